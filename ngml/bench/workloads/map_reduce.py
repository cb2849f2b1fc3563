"""Map-reduce. Starting the workers and giving them the examples is outside the timing for all."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ngml import ex4
from ngml.algorithms.logistic import logistic_cost
from ngml.bench.workload import Attempt, InPython, Workload
from ngml.scale import cluster

# Each solver gets the fewest iterations that end within a millionth of the least cost.
SEARCHES, NEWTON, LBFGS = 12, 3, 12
HIDDEN, LABELS = 25, 10


@dataclass(frozen=True)
class OnCluster(InPython):
    """`run` is given `place(client, X, y)`, on one-thread workers that end with the measurement."""

    needs: str = "distributed"
    workers: int = 2
    place: Callable[..., Any] = cluster.Partitions

    @contextmanager
    def open(self, prepare: Callable[[], Any], threads: int) -> Iterator[tuple[Any, Attempt, int]]:
        data = prepare()
        with (
            cluster.connect(self.workers) as client,
            super().open(partial(self.place, client, *data), threads) as (_, attempt, pid),
        ):
            yield data, attempt, pid


def _two_classes(m: int) -> Any:
    rng = np.random.default_rng(0)
    X = rng.standard_normal((m, 50))
    X[:, 2:] += X[:, 1:2] / 2  # correlated, as real features are
    X[:, 0] = 1.0
    return X, (X @ rng.normal(0, 0.3, 50) > rng.logistic(size=m)).astype(float)


def _train(data: cluster.Partitions) -> Any:
    return ex4.fmincg(cluster.logistic_cost(data), np.zeros(50), {"MaxIter": SEARCHES})[0]


def _persisted(client: Any, X: Any, y: Any) -> Any:
    """One chunk a worker, with which dask-ml is fastest."""
    import dask.array as da
    from distributed import wait

    half = len(X) // 2
    arrays = client.persist([da.from_array(X, (half, -1)), da.from_array(y, half)])
    wait(arrays)
    return arrays


def _dask_ml(solver: str, iterations: int) -> OnCluster:
    def train(arrays: Any) -> Any:
        from dask_ml.linear_model import LogisticRegression

        # No penalty, as dask-ml's would include the intercept; no scaling, which takes time.
        options = {"C": 1e12, "fit_intercept": False, "solver_kwargs": {"normalize": False}}
        model = LogisticRegression(solver=solver, max_iter=iterations, tol=1e-12, **options)
        return model.fit(*arrays).coef_

    return OnCluster(train, needs="dask_ml.linear_model", place=_persisted)


def _above_least(data: Any, theta: Any) -> dict[str, float]:
    cost = logistic_cost(data[0], data[1], 0)
    J, least = cost(theta)[0], ex4.fmincg(cost, theta, {"MaxIter": 30})[0]
    return {"cost": J, "above the least": J / cost(least)[0] - 1}


def _digits_sized() -> Any:
    rng = np.random.default_rng(0)
    X = rng.standard_normal((100_000, 400))
    return X, X[:, :LABELS].argmax(axis=1) + 1


def _train_network(data: cluster.Partitions) -> Any:
    cost = cluster.network_cost(data, HIDDEN, LABELS, 1)
    start = np.random.default_rng(0).uniform(-0.12, 0.12, cost.size)
    return ex4.fmincg(cost, start, {"MaxIter": 5})[1][-1]


def _rounds(data: cluster.Partitions) -> Any:
    cost = cluster.logistic_cost(data)
    return [cost(np.zeros(50))[0] for _ in range(99)][-1]  # making the cost is a round too


WORKLOADS = (
    Workload(
        "cluster-logistic",
        "logistic regression on 500,000 × 50 and two workers, to within 1e-6 of the least cost",
        partial(_two_classes, 500_000),
        {
            "ngml": OnCluster(_train),
            "dask-ml newton": _dask_ml("newton", NEWTON),
            "dask-ml lbfgs": _dask_ml("lbfgs", LBFGS),
        },
        _above_least,
        {"dask-ml newton": 2, "dask-ml lbfgs": 2},
    ),
    Workload(
        "cluster-scaling",
        "5 iterations of fmincg on a 400-25-10 network and 100,000 examples, on two workers",
        _digits_sized,
        {"ngml": OnCluster(_train_network), "one worker": OnCluster(_train_network, workers=1)},
        lambda _, J: {"cost": J},
        {"one worker": 1.6},
    ),
    Workload(
        "cluster-round",
        "100 rounds of map-reduce with almost nothing to sum, on two workers",
        partial(_two_classes, 100),
        {
            "ngml": OnCluster(_rounds),
            "one worker": OnCluster(_rounds, workers=1),
            "eight workers": OnCluster(_rounds, workers=8),
        },
        lambda _, J: {"cost": J},
    ),
)
