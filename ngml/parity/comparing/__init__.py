"""One rule for "the same", and the causes of a difference."""
