"""All numba: the loops in which another algorithm pays on large work."""

from importlib.util import find_spec

CAN_COMPILE = find_spec("numba") is not None  # if not, as on Intel Macs, callers keep to NumPy
