"""One stream of uniform random numbers for both languages."""

from numbers import Integral

import numpy as np

from ngml.errors import InputError


def check_seed(seed: object) -> None:
    """Refuse a seed that Octave and NumPy would read differently."""
    if not (isinstance(seed, Integral) and 0 <= int(seed) < 2**32):
        raise InputError(f"seed: expected a whole number from 0 to 2**32 - 1; got {seed!r}")


def octave_stream(seed: int) -> np.random.RandomState:
    """Return the stream that Octave's `rand` draws from after `rand('state', seed)`.

    `rand(m, n)` is `stream.random_sample(m * n).reshape(m, n, order="F")`, bit for bit.
    `randn` has a generator of its own, which NumPy cannot follow.
    """
    check_seed(seed)
    return np.random.RandomState([seed])  # the list matters: a bare seed is another stream
