"""All numba: the loops in which another algorithm pays on large work."""
