"""Examples that stay on a cluster's workers, and the round trip that maps a function over them."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import accumulate
from math import isnan
from typing import Any

import numpy as np

from ngml.algorithms.checks import PER_ROW, as_data, as_matrix, mismatch
from ngml.scale.cluster import worker
from ngml.scale.cluster.connection import ClusterError
from ngml.system.threads import slices

WORKER_SECONDS = 10  # to wait for a first worker, or for the last one's successor
ATTEMPTS = 8


class Partitions:
    """X (m, n), and y (m,) if given, cut by rows and held by the workers of a Dask client.

    A Dask array keeps its chunks of rows. Any other array is cut evenly, one piece for each of the
    workers' threads; it is sent again if a worker is lost, so must not change meanwhile.
    """

    def __init__(self, client: Any, X: Any, y: Any = None) -> None:
        from dask.array import Array as DaskArray

        self.client, self._labelled = client, y is not None
        self.rounds = 0
        """The number of map-reduce rounds so far."""
        with _reaching(self.client):
            self._await_worker()
            if isinstance(X, DaskArray):
                self.shape, self._pieces = _blocks(X, y)
                self._send = client.compute
            else:
                self.shape, self._pieces = _cut(X, y, sum(client.nthreads().values()))
                self._send = lambda pieces: client.scatter(pieces, hash=False)
            self._futures: dict[int, Any] = {}
            self._restore()
        if isinstance(X, DaskArray):
            self.map(worker.check)

    def map(self, function: Callable[..., Any], *args: Any) -> list[Any]:
        """Return `function(partition, *args)` for each partition, in the order of the rows.

        This is one message to each worker, not a task for each partition: a task costs several
        times as much, and the scheduler might move it, and its partition, to an idle worker.
        """
        results: dict[int, Any] = {}
        self.rounds += 1
        with _reaching(self.client):
            for attempt in range(ATTEMPTS):
                keys = {i: each.key for i, each in self._futures.items() if i not in results}
                replies = self.client.run(worker.apply, function, args, keys, on_error="return")
                failures = [reply for reply in replies.values() if isinstance(reply, Exception)]
                for reply in replies.values():
                    results |= {} if isinstance(reply, Exception) else reply
                if len(results) == len(self._pieces):
                    return [_unless_error(results[i]) for i in sorted(results)]
                time.sleep(0.02 * 2**attempt)  # for the scheduler to learn of the loss
                self._restore()
        cause = f" ({failures[0]!r:.200})" if failures else ""
        raise ClusterError(f"the workers failed {ATTEMPTS} times in a row{cause}")

    def total(self, function: Callable[..., Any], *args: Any) -> Any:
        """Return the sum of `map`'s results."""
        return sum(self.map(function, *args))

    def require_y(self) -> None:
        """Refuse examples that came without targets."""
        if not self._labelled:
            raise mismatch("data", "partitions of X and y", "X alone")

    def _restore(self) -> None:
        """Send the partitions that are nowhere, and wait for those that Dask computes anew."""
        from distributed import CancelledError, KilledWorker, wait

        self._await_worker()
        futures = self._futures
        gone = [i for i in range(len(self._pieces)) if i not in futures or futures[i].cancelled()]
        with suppress(CancelledError, OSError):  # another loss: the next attempt finds out
            if gone:
                futures.update(zip(gone, self._send([self._pieces[i] for i in gone]), strict=True))
            wait(list(futures.values()))
        for future in futures.values():
            if future.status == "error":
                if isinstance(error := future.exception(), KilledWorker):
                    raise ClusterError("each worker that loads X dies. Are its chunks too large?")
                raise error

    def _await_worker(self) -> None:
        try:
            self.client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError as error:
            raise ClusterError(
                f"the cluster has had no worker for {WORKER_SECONDS} seconds. "
                f"Start one with 'dask worker {self.client.scheduler.address}'."
            ) from error


@contextmanager
def _reaching(client: Any) -> Iterator[None]:
    from distributed.comm import CommClosedError

    try:
        yield
    except Exception as error:
        if client.status == "running" and not isinstance(error, CommClosedError):
            raise
        raise ClusterError("the connection to the Dask scheduler was lost or closed") from error


def _unless_error(result: Any) -> Any:
    if isinstance(result, Exception):
        raise result
    return result


def _cut(X: Any, y: Any, count: int) -> tuple[tuple[int, int], list[Any]]:
    X, y = (as_matrix("X", X), None) if y is None else as_data(X, y)
    pieces = slices(len(X), -(-len(X) // count))
    return X.shape, [worker.Partition(X[s], y if y is None else y[s], s.start) for s in pieces]


def _blocks(X: Any, y: Any) -> tuple[tuple[int, int], list[Any]]:
    """Return the shape of a Dask array, and a recipe for each block of rows that is not empty."""
    import dask

    X = _sized(X[:, None] if X.ndim == 1 else X)
    if X.ndim != 2 or 0 in X.shape:
        raise mismatch("X", "shape (m, n), with at least one row and one column", X.shape)
    m, sizes = len(X), X.chunks[0]
    blocks, targets = X.rechunk({1: -1}).to_delayed().ravel(), [None] * len(sizes)
    if y is not None:
        y = _sized(y if isinstance(y, dask.array.Array) else dask.array.asarray(np.asarray(y)))
        if y.shape not in ((m,), (m, 1), (1, m)):
            raise mismatch("y", f"shape ({m},)", y.shape, PER_ROW)
        targets = y.ravel().rechunk((sizes,)).to_delayed()
    rows = zip(blocks, targets, accumulate(sizes, initial=0), sizes, strict=False)
    return X.shape, [dask.delayed(worker.from_blocks)(*piece) for *piece, size in rows if size]


def _sized(array: Any) -> Any:
    """A filtered array, or a data frame's, does not know the sizes of its chunks."""
    return array.copy().compute_chunk_sizes() if isnan(array.size) else array
