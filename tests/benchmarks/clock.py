"""Hands pytest-benchmark times that were taken elsewhere, such as inside Octave."""

_now = [0.0]


def CLOCK():
    return _now[0]


def record(benchmark, seconds):
    """Enter each of these durations as one round. The test's timer must be CLOCK."""
    durations = iter(seconds)

    def advance():
        _now[0] += next(durations, 0.0)

    benchmark.pedantic(advance, rounds=len(seconds))
