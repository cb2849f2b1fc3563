"""Plant small mistakes in a port, one at a time, and count those that are found and placed.

    python -m tests.parity.script.planting RUN.m PORT [--settings FILE] [--count 50] [--seed 0]

The script runs once. Each mistake goes into a function that matches when left alone, in memory
only, and that function is judged again with the time that it had. A mistake *changes a result* if
the port's answer changes on a recorded call, or else on an input from `plausible`, which shares
nothing with ngml's own varied inputs. It is *placed* if the first difference is on its statement,
and *near* if that is so or it is on the first statement that it governs or that uses its result.
"""

import argparse
import json
import random
import tempfile
import time
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from types import CodeType

import numpy as np

from ngml.algorithms.checks import is_sparse
from ngml.parity.octave.session import Octave
from ngml.parity.script import check
from ngml.parity.script.judging import worker as child
from ngml.parity.script.judging.inquiry import Limits
from ngml.parity.script.mirror import Mirror
from ngml.parity.script.original.capture import capture, prepare
from ngml.parity.script.port.calling import Caller
from ngml.parity.script.port.deadline import OutOfTime
from ngml.parity.script.port.namesakes import locate
from ngml.parity.script.port.tracing import python_function
from ngml.parity.script.results import Status
from ngml.parity.script.settings import find_settings, is_named
from ngml.parity.script.task import leaves, map_places, place_of
from ngml.system.child import ChildStoppedError
from ngml.system.scratch import Scratch
from tests.parity.script.mistakes import mistakes

RECORDED, OTHER = "recorded calls", "other inputs only"
_TIMEOUT = 5.0  # seconds for a call, since a mistake can make a loop endless
_MOST_CALLS, _OTHER_INPUTS, _SECONDS = 200, 60, 1.5  # for telling whether a result changes


class TimedWorker(child.Worker):
    """Gives a function that is judged again the time that it had at first."""

    def __init__(self, *args):
        super().__init__(*args)
        self._seconds = {}

    def judge(self, run, number, task, *seconds):
        return super().judge(run, number, task, *self._seconds.setdefault(number, seconds))


def plant(script, port, settings, count, seed):
    """Yield what came of each of `count` mistakes that change a result."""
    started, rng = time.monotonic(), random.Random(seed)
    script, target = script.resolve(), locate(port, Path.cwd())
    with ExitStack() as stack:
        mirror = Mirror(stack.enter_context(Scratch()).folder / "mirror")
        octave = stack.enter_context(Octave(600, sandbox=mirror.sandbox)).warm_up()
        limits = Limits(_TIMEOUT, 0, 1.0, False)
        worker = stack.enter_context(TimedWorker(target, mirror, script.parent, limits))
        run = prepare(script, mirror)
        worker.start()
        capture(run, octave, settings.answers, 0, 1.0)
        until = started + check._SECONDS + check._TIMES * run.seconds
        rows = check.judge_port(run, worker, check.tasks_of(run, settings), settings.skip, until)
        rows = [row for row in rows if row.finding.status == Status.MATCHING]
        waiting = _drawn([row for row in rows if row.finding.python.file], rng)
        while count and (drawn := next(waiting, None)):
            if outcome := _try(worker, run, *drawn, seed):
                count -= 1
                yield outcome


def _drawn(rows, rng):
    """A function is drawn by the root of its number of mistakes, and then a kind evenly."""
    stock = []
    for row in rows:
        text = Path(row.finding.python.file).read_text(encoding="utf-8")
        words = set(text.replace(",", " ").replace("(", " ").split())
        stock.append(list(mistakes(text, row.finding.python.first, words)))
    while any(stock):
        (k,) = rng.choices(range(len(rows)), [len(each) ** 0.5 for each in stock])
        kind = rng.choice(sorted({each.kind for each in stock[k]}))
        mistake = rng.choice([each for each in stock[k] if each.kind == kind])
        stock[k].remove(mistake)
        yield rows[k], mistake


def _try(worker, run, row, mistake, seed):
    number, form = row.function.number, row.finding.form
    if not worker._has_run:  # the last mistake ended the child
        worker.judge(run, number, row.task)
    try:
        changes = worker.start().call(
            _spoil, number, row.task, form, mistake.text, seed, seconds=60
        )
    except ChildStoppedError:
        worker.start()
        return None
    finding = changes and worker.judge(run, number, row.task)
    worker.start().call(_mend, seconds=60)
    if not finding:
        return None
    first = next(iter(finding.differences), None)
    is_placed = bool(first) and first.python_line in mistake.lines
    return {
        "function": row.name,
        "kind": mistake.kind,
        "file": row.finding.python.file,
        "line": mistake.lines[0],
        "was": mistake.was,
        "now": mistake.now,
        "changes": changes,
        "found": finding.status == Status.DIFFERING,
        "placed": is_placed,
        "near": is_placed or (bool(first) and first.python_line == mistake.next_line),
        "reason": finding.reason,
        "remark": finding.remark,
        "first_difference": first and vars(first),
    }


# In the child:
_unspoilt = {}  # the code of a function that has a mistake in it
_answers = {}  # by function, the unspoilt port's answers to each kind of call


def _spoil(number, task, form, text, seed):
    """Put a mistake in place, and return the kind of call whose result it changes."""
    function = next(each for each in child._run.functions if each.number == number)
    bench = child._bench
    ported = bench.port.namesake(task.options.python or function.name, function.within)
    caller = Caller(ported, task, bench.rerun.callbacks.call)

    def answer(sample):
        try:
            reply = bench.deadline.call(lambda: caller.call(sample, form), 1 + 50 * sample.seconds)
        except OutOfTime:
            return {}
        return {} if reply.tried.error else _compared(task, sample, reply.results)

    def answers(samples):
        until = time.monotonic() + _SECONDS
        tries = (
            (each, [answer(each) for _ in "abc"]) for each in samples if time.monotonic() < until
        )
        return [(each, _steady(*thrice)) for each, thrice in tries if all(thrice)]

    if number not in _answers:
        rng, samples = np.random.default_rng(seed), child._run.samples(function)
        samples = [samples[k] for k in rng.permutation(len(samples))[:_MOST_CALLS]]
        others = (plausible(samples, rng) for _ in range(_OTHER_INPUTS))
        _answers[number] = {RECORDED: answers(samples), OTHER: answers(others)}
    _swap_code(python_function(ported), text)
    for kind, pairs in _answers[number].items():
        if not all(_is_same(due, answer(sample)) for sample, due in pairs):
            return kind
    return ""


def _swap_code(function, text):
    file = Path(tempfile.mkdtemp()) / Path(function.__code__.co_filename).name
    file.write_text(text, encoding="utf-8")
    old = _unspoilt[function] = function.__code__
    codes = (each for each in compile(text, file, "exec").co_consts if isinstance(each, CodeType))
    function.__code__ = next((c for c in codes if c.co_firstlineno == old.co_firstlineno), old)


def _mend():
    while _unspoilt:
        function, function.__code__ = _unspoilt.popitem()


def _compared(task, sample, results):
    """The parts of the outputs that Octave gave too, and that the settings do not ignore."""

    def is_ignored(where):
        names = (task.name_of(place_of("out", where[:k])) for k in range(1, len(where) + 1))
        return any(is_named(name, task.options.ignore) for name in names)

    parts = leaves({key: results.get(key) for key in sample.results})
    return {where: value for where, value in parts if not is_ignored(where)}


def _steady(first, *others):
    """The parts that are the same each time, as a time taken is not."""
    return {at: part for at, part in first.items() if all(_is_same({at: part}, o) for o in others)}


def _is_same(due, got):
    """Whether the parts agree to six digits, however their vectors are laid."""
    return all(at in got and _is_close(part, got[at]) for at, part in due.items())


def _is_close(*pair):
    try:
        a, b = (np.squeeze(np.asarray(x.toarray() if is_sparse(x) else x, complex)) for x in pair)
    except TypeError, ValueError:
        return repr(pair[0]) == repr(pair[1])
    scale = np.abs(a).max(where=np.isfinite(a), initial=1.0)
    return a.shape == b.shape and np.allclose(a, b, 1e-6, 1e-10 * scale, equal_nan=True)


def plausible(samples, rng):
    """Return a recorded call with other measurements, and with a part of any network in it."""
    sample = samples[rng.integers(len(samples))]
    seen = [dict(leaves(each.args)) for each in samples]
    shapes = {np.shape(value) for _, value in leaves(sample.args) if np.ndim(value)}
    nodes = max((max(shape) for shape in shapes), default=0)
    is_network = nodes > 8 and (nodes, nodes) in shapes
    is_network &= all(isinstance(v, np.ndarray | float | str) for _, v in leaves(sample.args))
    is_network &= shapes <= {(nodes, nodes), (nodes, 1), (1, nodes)}
    kept = rng.permutation(nodes)[: rng.integers(6, nodes)] if is_network else None

    def measured_again(where, value):
        if isinstance(value, float):
            values = [each[where] for each in seen if isinstance(each.get(where), float)]
            if all(each.is_integer() for each in values) and np.ptp(values) < 10:
                return float(rng.choice(values))  # a flag or a count
            new = rng.uniform(min(values), max(values)) * rng.uniform(0.7, 1.3)
            return float(round(new)) if all(each.is_integer() for each in values) else new
        if not (isinstance(value, np.ndarray) and value.dtype.kind in "fc" and value.ndim == 2):
            return value
        if is_network:
            value = value[np.ix_(*(kept if size == nodes else [0] for size in value.shape))]
        factors = rng.uniform(0.7, 1.3, value.shape)
        if np.array_equal(value, value.T):
            factors = (factors + factors.T) / 2
        return np.where(np.all(value == np.round(value), axis=0), value, value * factors)

    return replace(sample, args=map_places(measured_again, sample.args))


def summary(outcomes):
    """Yield a line for each kind of change, and one for both."""
    for kinds in [RECORDED], [OTHER], [RECORDED, OTHER]:
        if some := [each for each in outcomes if each["changes"] in kinds]:
            counts = {key: sum(each[key] for each in some) for key in ("found", "placed", "near")}
            shares = ", ".join(f"{n} {key} ({n / len(some):.0%})" for key, n in counts.items())
            yield f"{kinds[0] if len(kinds) == 1 else 'all'}: {len(some)} mistakes, {shares}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("script", type=Path)
    parser.add_argument("port")
    parser.add_argument("--settings", type=Path)
    parser.add_argument("--count", type=int, default=50, help="mistakes that change a result")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--log", type=Path, help="a file to which each outcome is added, as JSON")
    args = parser.parse_args()
    settings, outcomes = find_settings(args.settings, args.script, Path(args.port), None), []
    for each in plant(args.script, args.port, settings, args.count, args.seed):
        outcomes.append(each)
        if not each["placed"]:
            line = (each["first_difference"] or {}).get("python_line")
            verdict = f"placed on line {line}" if each["found"] else "not found"
            print("{function} line {line}: {was} -> {now}:".format(**each), verdict, flush=True)
        if args.log:
            with args.log.open("a", encoding="utf-8") as log:
                print(json.dumps(each), file=log)
    print(*summary(outcomes), sep="\n")


if __name__ == "__main__":
    from tests.parity.script import planting  # by this name, the child can import it too

    planting.main()
