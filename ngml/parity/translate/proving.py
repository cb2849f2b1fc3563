"""The whole job: run the scripts, translate, and hold the translation to the scripts' calls."""

import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from ngml.errors import InputError
from ngml.parity.octave.session import Octave
from ngml.parity.script.check import judge_port, record
from ngml.parity.script.judging.inquiry import Limits
from ngml.parity.script.judging.worker import Worker
from ngml.parity.script.mirror import octave_sources
from ngml.parity.script.original.capture import Run
from ngml.parity.script.original.functions import Function, find_functions
from ngml.parity.script.original.rerun import Rerun
from ngml.parity.script.results import Row
from ngml.parity.script.settings import Settings
from ngml.parity.translate.drafting.module import write_module
from ngml.parity.translate.drafting.project import Project
from ngml.parity.translate.observing import observed
from ngml.parity.translate.verdicts import Verdict, verdicts
from ngml.system.progress import progress
from ngml.system.scratch import Scratch

_LEAST, _PER_FUNCTION, _TIMES = 10.0, 1.0, 2.5  # seconds for comparing; and times the script's own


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
    path, settings = path.resolve(), settings or Settings()
    limits = Limits(timeout, seed, max((budget or 0) / _LEAST, 1.0), keeps_calls=False)
    with ExitStack() as stack:
        folder = path if path.is_dir() else path.parent
        sources = octave_sources(folder)
        runs = [record(script, settings, limits, stack, [folder])[0] for script in scripts]
        for run in runs:
            sources |= run.sources
        functions = _distinct(find_functions(sources), runs, path)
        if not (
            wanted := [f for f in dict.fromkeys(functions.values()) if f.file.is_relative_to(path)]
        ):
            raise InputError(f"there is no function in {path}: scripts are not translated")
        with progress("Translating"), ExitStack() as sessions:
            calls: dict[Function, list] = {}
            for run in runs:
                octave = sessions.enter_context(Octave(sandbox=run.mirror.sandbox))
                rerun = Rerun(octave, run)
                for own in run.functions:
                    if own.calls and _key(own) in functions and (samples := run.samples(own)):
                        calls.setdefault(functions[_key(own)], []).append((own, rerun, samples))
            seen = {function: observed(each) for function, each in calls.items()}
            project = Project(list(dict.fromkeys(functions.values())), wanted, seen)
            drafts = project.drafts()
        port = stack.enter_context(Scratch()).folder / "translation.py"
        write_module(drafts, port)
        names = {each.function: each.signature.name for each in drafts if not each.by_hand}
        rows: dict[Function, list[Row]] = {}
        for run in runs:
            ported = {
                f: names[functions[_key(f)]]
                for f in run.functions
                if f.calls and functions.get(_key(f)) in names
            }
            seconds = budget or max(_LEAST, _PER_FUNCTION * len(ported)) + _TIMES * run.seconds
            with Worker(port, run.mirror, run.script.parent, limits) as worker:
                worker.start()
                for row in judge_port(run, worker, settings, time.monotonic() + seconds, ported):
                    rows.setdefault(functions[_key(row.function)], []).append(row)
        failures = [f"{run.script.name}: {run.ending}" for run in runs if run.failed]
        return Translation(
            port.read_text(encoding="utf-8"), verdicts(drafts, rows if runs else None), failures
        )


def _key(function: Function) -> tuple[Path, int]:
    return function.file, function.definition.header


def _distinct(
    functions: Sequence[Function], runs: Sequence[Run], path: Path
) -> dict[tuple[Path, int], Function]:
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
