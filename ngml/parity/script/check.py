"""From a script and a port to a verdict on each function."""

import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from ngml.errors import InputError
from ngml.parity.octave.session import Octave
from ngml.parity.script.judging.inquiry import Limits
from ngml.parity.script.judging.worker import Worker
from ngml.parity.script.lasting.keeping import keep_for_tests
from ngml.parity.script.mirror import Mirror
from ngml.parity.script.original.capture import Run, capture, prepare
from ngml.parity.script.original.functions import Function
from ngml.parity.script.port.namesakes import locate
from ngml.parity.script.results import Finding, Results, Row, Status
from ngml.parity.script.settings import Settings
from ngml.parity.script.task import Task
from ngml.parity.source.indices import free_signs, index_evidence
from ngml.system.progress import progress, track
from ngml.system.scratch import Scratch

_SECONDS, _TIMES = 10.0, 2.5  # the usual time for it all: so many seconds, and times the script's
_USUAL_BUDGET = 10.0
_SLOW = 0.1  # the share of the script's time that makes a call slow, if that is 0.2 s or more
_SPARE = 2.0  # seconds that all functions share, however late it is


def check_script(
    script: Path,
    port: str,
    settings: Settings,
    timeout: float = 600.0,
    budget: float | None = None,
    seed: int = 0,
    keep_calls: bool = False,
) -> Results:
    """Run an Octave script, and hold the port's functions to the calls that it makes.

    budget: the seconds for comparing and varying, once the script has run.
    keep_calls: each finding is to hold calls for lasting tests.
    """
    started = time.monotonic()
    script, target = checked_script(script), locate(port, Path.cwd())
    limits = Limits(timeout, seed, max((budget or 0) / _USUAL_BUDGET, 1.0), keep_calls)
    with ExitStack() as stack:
        run, worker = record(script, settings, limits, stack, port=target)
        assert worker
        settings.check_names([(each.name, each.definition) for each in run.functions])
        usual = started + _SECONDS + _TIMES * run.seconds
        until = usual if budget is None else time.monotonic() + budget
        rows = judge_port(run, worker, tasks_of(run, settings), settings.skip, until)
        beside = script.parent, script.parent / "private"
        idle = [each for each in run.functions if not each.calls and each.file.parent in beside]
        rows += [Row(f, Finding(Status.NEVER_CALLED, "the script did not call it")) for f in idle]
        relate(rows)
        for row in rows if keep_calls else ():
            keep_for_tests(row, run)
        used = run.files_used()
    rows.sort(key=_urgency)
    return Results(script, target, rows, run.failed, run.ending, run.version, run.mirror, used)


def record(
    script: Path,
    settings: Settings,
    limits: Limits,
    stack: ExitStack,
    others: Sequence[Path] = (),
    port: Path | str | None = None,
) -> tuple[Run, Worker | None]:
    """Run a script in a mirror of its folder and the others, which lasts as long as `stack`.

    If a port is given, it is imported first, so that a bad one is found out at once.
    """
    with progress(f"Running {script.name}"):
        for is_last in False, True:
            own = stack.enter_context(ExitStack())
            mirror = Mirror(own.enter_context(Scratch()).folder / "mirror")
            octave = own.enter_context(Octave(limits.timeout, sandbox=mirror.sandbox)).warm_up()
            worker = (
                own.enter_context(Worker(port, mirror, script.parent, limits)) if port else None
            )
            run = prepare(script, mirror, others)
            if worker:
                worker.start()
            capture(run, octave, settings.answers, limits.seed, limits.share)
            outside = mirror.code_outside()  # named by a full path, so it had no probes
            if not outside or is_last:
                break
            own.close()
            others = [*others, *outside]
    return run, worker


def checked_script(script: Path) -> Path:
    """Return a script's full path."""
    if not (script.is_file() and script.suffix == ".m"):
        raise InputError(f"--script: there is no .m file {script}")
    return script.resolve()


def _urgency(row: Row) -> tuple[bool, int, bool, str]:
    status = list(Status).index(row.finding.status)
    return row.verdict.ok is not False, status, not row.innermost, row.name


def judge_port(
    run: Run, worker: Worker, tasks: Mapping[Function, Task], skip: Sequence[str], until: float
) -> list[Row]:
    """Return a row for each function that has a task.

    Each function may vary for an equal share of the time left, and compare for a third of it.
    Slow ones come first, since the least evidence on one call may take longer than any share.
    Then callees do: they are the quicker, and the time that they leave goes to the rest.
    """
    called = [f for f in tasks if not (f.file == run.script and f.is_main)]  # that is the script
    slow = {f for f in called if f.longest > max(0.2, _SLOW * run.seconds)}
    called.sort(key=lambda function: (function not in slow, len(function.callees)))
    rows: list[Row] = []
    for function in track(called, "Comparing"):
        waiting = len(called) - len(rows)
        left = max(until - time.monotonic(), _SPARE * waiting / len(called))
        finding = Finding(Status.SKIPPED, "the settings skip it")
        if function.name not in skip:
            shares = left / (waiting if function in slow else min(waiting, 3)), left / waiting
            finding = worker.judge(run, function.number, tasks[function], *shares)
            finding.reason = run.mirror.restore(finding.reason)
        rows.append(Row(function, finding, tasks[function]))
    return rows


def tasks_of(run: Run, settings: Settings) -> dict[Function, Task]:
    """Return what is to be judged of each function that was called."""
    called = [function for function in run.functions if function.calls]
    code = [function.definition for function in called]
    indices, signs = index_evidence(code, [run.sources[run.script]]), free_signs(code)
    return {
        f: Task(f.name, own.inputs, own.outputs, settings.options(f.name), *map(frozenset, places))
        for f, own, *places in zip(called, code, indices, signs, strict=True)
    }


def relate(rows: Sequence[Row]) -> None:
    """Work out what each function's verdict means for its callers and callees."""
    ran = frozenset().union(*(row.finding.ran for row in rows))
    differing = {row.function for row in rows if row.ok is False}
    for row in rows:
        function = row.function
        row.lines_not_run = function.lines_not_run(ran)
        if row.ok is False:
            # Functions that call each other are equally far in.
            inner = sorted(
                f.name for f in function.callees & differing if function not in f.callees
            )
            row.innermost = not inner
            row.finding.reason += f"; it calls what differs: {', '.join(inner)}" if inner else ""
        elif row.finding.status in (Status.NOT_PORTED, Status.NOT_COMPARABLE):
            row.proved_by = [r.name for r in rows if r.ok and (function.number, 0) in r.finding.ran]
