"""Finding the non-zero entries of a matrix; of a dense one, much faster than NumPy does."""

import numpy as np

from ngml.algorithms.checks import Array, Indices, Matrix, is_sparse
from ngml.compiled.jit import compiled


def nonzero_entries(matrix: Matrix) -> tuple[Indices, Indices, Array]:
    """Return the rows, columns and values of the non-zero entries, in the order of memory."""
    if is_sparse(matrix):
        entries = matrix.tocoo(copy=False)
        kept = slice(None) if entries.data.all() else entries.data != 0
        return entries.row[kept], entries.col[kept], entries.data[kept]
    if matrix.flags.f_contiguous:
        columns, rows, values = _scan(matrix.T)
        return rows, columns, values
    return _scan(np.ascontiguousarray(matrix))


@compiled()
def count_nonzero(flat: Array) -> int:
    """Return how many entries of a flat array are not 0."""
    count = 0
    for i in range(flat.size):
        count += flat[i] != 0
    return count


@compiled()
def _scan(matrix: Array) -> tuple[Indices, Indices, Array]:
    total = count_nonzero(matrix.ravel())
    rows, columns = np.empty(total, np.int64), np.empty(total + 1, np.int64)
    values = np.empty(total)
    end = np.uint64(0)
    for i in range(len(matrix)):
        row, start = matrix[i], end
        for j in range(row.size):  # always writing, and moving on only if needed, needs no branch
            columns[end] = j
            end += np.uint64(row[j] != 0)
        for k in range(start, end):
            rows[k], values[k] = i, row[columns[k]]
    return rows, columns[:total], values
