"""Sharing compiled loops among the cores.

ngml uses as many threads as NumPy's BLAS may, so OMP_NUM_THREADS or threadpoolctl limits both.
Threads last for one call only, which leaves nothing to go wrong in a fork.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any


def cores() -> int:
    """Return the number of cores that this process may use."""
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1
