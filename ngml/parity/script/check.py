"""From a script and a port to a verdict on each function."""

import re
from dataclasses import replace
from pathlib import Path

from ngml.errors import InputError
from ngml.parity.comparing.rules import Rule
from ngml.parity.script.capture import Function, record
from ngml.parity.script.mirror import Mirror
from ngml.parity.script.port import Port
from ngml.parity.script.replay import Task
from ngml.parity.script.results import Finding, Results, Row, Status
from ngml.system.scratch import Scratch

# What a result can depend on besides the arguments, as patterns of tokens joined by spaces.
# INPUT and OUTPUT stand for the function's own.
_HIDDEN = {
    r"global": "a global variable",
    r"persistent": "a persistent variable",
    r"evalin|inputname": "its caller's variables",
    r"OUTPUT [^;=\n]*=[^;\n]* (?:toc|cputime|clock|now|time \( \))": "the clock",
    r"(?:fgetl|fgets|fscanf|fread) \( INPUT": "an open file",
}


def check_script(
    script: Path, port: str, rtol: float | None = None, timeout: float = 600.0, seed: int = 0
) -> Results:
    """Run an Octave script, and hold the port's functions to the calls that it makes."""
    if not (script.is_file() and script.suffix == ".m"):
        raise InputError(f"--script: there is no .m file {script}")
    Rule(rtol or 0.0)  # refuses a bad tolerance before the script runs
    script, python = script.resolve(), Port(port)
    with Scratch() as temporary:
        scratch = temporary.folder
        mirror = Mirror(scratch / "mirror")
        recording = record(script, mirror, scratch, seed, timeout)
        functions = [f for f in recording.functions if _is_listed(f, script)]
        called = [function for function in functions if function.calls]
        tasks = [
            Task(f.definition.name, f.samples, rtol, _has_free_signs(f), _is_residual(f))
            for f in called
        ]
        replayed = python.replay(tasks, mirror.copy_of(script.parent), scratch, timeout)
    found = {f: _qualify(f, finding) for f, finding in zip(called, replayed, strict=True)}
    differing = {function for function, finding in found.items() if finding.ok is False}
    rows = []
    for function in functions:
        finding = found.get(function, Finding(Status.NEVER_CALLED, "the script did not call it"))
        # Functions that call each other are equally far in.
        inner = [f for f in function.callees & differing if function not in f.callees]
        if inner and function in differing:
            names = ", ".join(sorted(f.definition.name for f in inner))
            finding = replace(finding, reason=f"{finding.reason}; it calls what differs: {names}")
        innermost = function in differing and not inner
        rows.append(
            Row(function.definition.name, function.file, function.calls, finding, innermost)
        )
    rows.sort(key=lambda row: (list(Status).index(row.finding.status), not row.innermost, row.name))
    return Results(rows, recording.failed, recording.ending)


def _is_listed(function: Function, script: Path) -> bool:
    if function.file == script and function.definition.name == script.stem:
        return False  # a script written as a function
    return bool(function.calls) or function.file.parent in (
        script.parent,
        script.parent / "private",
    )


def _has_free_signs(function: Function) -> bool:
    """Whether it returns a matrix straight from svd or eig, whose columns' signs are arbitrary."""
    code = " ".join(function.definition.words)
    factors = " ".join(re.findall(r"\[ ([^\]\n]*) \] = (?:svds?|eigs?) \(", code)).split()
    return bool(set(factors) & set(function.definition.outputs[:1])) and "sign" not in code.split()


def _is_residual(function: Function) -> bool:
    codes = (" ".join(f.definition.words) for f in (function, *function.callees))
    return any(re.search(r"\bnorm \( [^;\n]* - ", code) for code in codes)


def _qualify(function: Function, finding: Finding) -> Finding:
    """A difference proves nothing if Octave's answer rests on more than the arguments."""
    if finding.status == Status.NOT_COMPARABLE and not function.definition.outputs:
        return replace(finding, reason="has no outputs")
    if finding.status != Status.DIFFERING:
        return finding
    for source in function, *sorted(function.callees, key=lambda f: f.definition.name):
        if state := _hidden_state(source, is_callee=source is not function):
            through = "" if source is function else f", through {source.definition.name}"
            reason = f"may depend on {state}{through}. On the arguments alone, {finding.reason}"
            return Finding(Status.NOT_COMPARABLE, reason)
    return finding


def _hidden_state(function: Function, is_callee: bool) -> str:
    words = function.definition.words
    if is_callee and not function.definition.outputs and "global" not in words:
        return ""  # such as a logger: nothing comes back from it
    if function.definition.nested and not is_callee:
        return "the variables of the function around it"
    code = " ".join(word for word in words if word[0] not in "'\"")
    inputs, outputs = (
        f"(?:{'|'.join(names)})"
        for names in (function.definition.inputs, function.definition.outputs)
    )
    for pattern, what in _HIDDEN.items():
        own = pattern.replace("INPUT", inputs).replace("OUTPUT", outputs)
        if re.search(f" (?:{own}) ", f" {code} "):
            return what
    return ""
