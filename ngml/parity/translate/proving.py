"""The whole job: run the scripts, translate, and hold the translation to the scripts' calls."""

import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from ngml.errors import InputError
from ngml.parity.octave.session import Octave
from ngml.parity.script.check import checked_script, judge_port, record, relate, tasks_of
from ngml.parity.script.judging.inquiry import Limits
from ngml.parity.script.judging.worker import Worker
from ngml.parity.script.mirror import octave_sources
from ngml.parity.script.original.capture import Run
from ngml.parity.script.original.functions import Function, find_functions
from ngml.parity.script.original.rerun import Rerun
from ngml.parity.script.results import Row
from ngml.parity.script.settings import Options, Settings
from ngml.parity.translate.drafting.evidence import Seen
from ngml.parity.translate.drafting.module import write_module
from ngml.parity.translate.drafting.project import Project
from ngml.parity.translate.observing import Calls, observed
from ngml.parity.translate.verdicts import Verdict, verdicts
from ngml.system.progress import progress
from ngml.system.scratch import Scratch

Places = dict[tuple[Path, int], Function]
"""Functions by their files and offsets, which are the same in every run."""

_LEAST, _PER_FUNCTION = 10.0, 1.0  # seconds for comparing, beside as long as the script took


@dataclass(frozen=True)
class Translation:
    """Python's source, a verdict on each function, and how any script that failed ended."""

    code: str
    verdicts: list[Verdict]
    failures: list[str]


def translate(
    path: Path,
    scripts: Sequence[Path] = (),
    settings: Settings | None = None,
    timeout: float = 600.0,
    budget: float | None = None,
    seed: int = 0,
) -> Translation:
    """Translate the functions in a .m file or a folder, and those beside it that they call.

    budget: the seconds for comparing and varying, for each script.
    """
    if not (path.is_dir() or (path.is_file() and path.suffix == ".m")):
        raise InputError(f"there is no folder or .m file {path}")
    scripts, settings = list(map(checked_script, scripts)), settings or Settings()
    path = path.resolve()
    folder = path if path.is_dir() else path.parent
    limits = Limits(timeout, seed, max((budget or 0) / _LEAST, 1.0), keeps_calls=False)
    with ExitStack() as stack:
        sources = octave_sources(folder)
        runs = [record(script, settings, limits, stack, [folder])[0] for script in scripts]
        for run in runs:
            sources |= run.sources
        functions = _distinct(find_functions(sources), runs, path)
        every = list(dict.fromkeys(functions.values()))
        if not (wanted := [each for each in every if each.file.is_relative_to(path)]):
            raise InputError(f"there is no function in {path}: scripts are not translated")
        with progress("Translating"), ExitStack() as sessions:
            drafts = Project(every, wanted, _seen(runs, functions, sessions)).drafts()
        port = stack.enter_context(Scratch()).folder / "translation.py"
        write_module(drafts, port)
        names = {each.function: each.signature.name for each in drafts if not each.by_hand}
        rows: dict[Function, list[Row]] = {}
        for run in runs:
            ported = {
                f: names[own] for f in run.functions if (own := functions.get(_key(f))) in names
            }
            for row in _judged(run, port, ported, limits, budget):
                rows.setdefault(functions[_key(row.function)], []).append(row)
        failures = [f"{run.script.name}: {run.ending}" for run in runs if run.failed]
        code = port.read_text(encoding="utf-8")
    return Translation(code, verdicts(drafts, rows if runs else None), failures)


def _seen(runs: Sequence[Run], functions: Places, sessions: ExitStack) -> dict[Function, Seen]:
    calls: dict[Function, list[Calls]] = {}
    for run in runs:
        rerun = Rerun(sessions.enter_context(Octave(sandbox=run.mirror.sandbox)), run)
        for own in run.functions:
            if own.calls and _key(own) in functions and (samples := run.samples(own)):
                calls.setdefault(functions[_key(own)], []).append((own, rerun, samples))
    return {function: observed(each) for function, each in calls.items()}


def _judged(
    run: Run, port: Path, names: Mapping[Function, str], limits: Limits, budget: float | None
) -> list[Row]:
    """Compare the functions that have these names in the translation, with no setting to help."""
    tasks = {
        function: replace(
            task, options=Options(python=names[function], guard="_as"), indices=frozenset()
        )
        for function, task in tasks_of(run, Settings()).items()
        if function in names
    }
    seconds = max(_LEAST, _PER_FUNCTION * len(tasks)) + run.seconds if budget is None else budget
    with Worker(port, run.mirror, run.script.parent, limits) as worker:
        worker.start()
        rows = judge_port(run, worker, tasks, (), time.monotonic() + seconds)
    relate(rows)
    return rows


def _key(function: Function) -> tuple[Path, int]:
    return function.file, function.definition.header


def _distinct(functions: Sequence[Function], runs: Sequence[Run], path: Path) -> Places:
    """Return the functions by their places. The copies of a file count as the first of them.

    A script that is written as a function is left out.
    """
    scripts, first = {run.script for run in runs}, dict[tuple[str, str, int], Function]()
    called = {_key(each) for run in runs for each in run.functions if each.calls}
    return {
        _key(each): first.setdefault((each.name, each.source, each.definition.header), each)
        for each in sorted(
            functions,
            key=lambda f: (not f.file.is_relative_to(path), _key(f) not in called, _key(f)),
        )
        if not (each.is_main and each.file in scripts)
    }
