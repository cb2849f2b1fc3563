"""The pytest plugin and its recordings."""
