"""1,000 small cases in one batch, compared too, beside 1,000 plain oct2py calls."""

from time import perf_counter

import numpy as np

from ngml.parity import Call, Octave, compare
from tests.shared import needs_octave

CASES = np.random.default_rng(0).normal(size=(1000, 5, 3))


def plain_seconds():
    import oct2py

    oct2py.octave.exit()  # the import starts an Octave of its own
    with oct2py.Oct2Py(load_octaverc=False) as octave:
        octave.feval("cumsum", CASES[0])
        start = perf_counter()
        answers = [octave.feval("cumsum", case) for case in CASES]
        seconds = perf_counter() - start
    assert compare(CASES.cumsum(axis=1), np.array(answers))
    return seconds


def test_a_batch_beside_plain_calls(benchmark, tmp_path, monkeypatch):
    needs_octave()
    monkeypatch.chdir(tmp_path)  # oct2py may delete files in its current folder
    with Octave() as octave:
        library = octave.folder()

        def batch():
            outcomes = library.call_many([Call("cumsum", (case,)) for case in CASES])
            return [
                compare(case.cumsum(axis=0), outcome.outputs[0])
                for case, outcome in zip(CASES, outcomes, strict=True)
            ]

        assert all(benchmark.pedantic(batch, rounds=3, warmup_rounds=1))
    plain = plain_seconds()
    benchmark.extra_info.update(oct2py=plain, ratio=benchmark.stats["median"] / plain)
