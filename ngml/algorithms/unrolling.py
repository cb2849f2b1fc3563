"""Matrices as one vector of parameters."""

import numpy as np

from ngml.algorithms.checks import Array


def unroll(*matrices: Array) -> Array:
    """Return Octave's [A(:); B(:); …]: each matrix column by column, one after another."""
    return np.concatenate([matrix.ravel("F") for matrix in matrices])
