"""Replaying one function's recorded calls on its port."""

import inspect
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from ngml.parity.comparing.rules import Comparison, Rule
from ngml.parity.octave.values import Handle, Opaque
from ngml.parity.script.capture import load
from ngml.parity.script.forms import Form, describe, forms, in_form, leaves
from ngml.parity.script.results import Finding, Status
from ngml.parity.testing.attempts import assess, attempt

RTOL, SINGLE_RTOL = 1e-9, 1e-5
_ROUNDING = 1e-14
_USUAL_FORMS, _MOST_FORMS, _SEARCH_SECONDS = 12, 300, 5.0

Sample = dict[str, Any]


@dataclass(frozen=True)
class Task:
    """A function's recorded calls.

    free_signs: its columns may come with either sign.
    residual: it takes the norm of a difference, so its result may be nothing but rounding error.
    """

    name: str
    samples: Sequence[Path]
    rtol: float | None
    free_signs: bool
    residual: bool


def replay(task: Task, port: Callable[..., Any], allow: Callable[[float], None]) -> Finding:
    """Judge the port. Before each call, `allow` is told how long Octave took over it."""
    recorded = [load(path) for path in task.samples]
    obstacles = [_obstacle(sample) for sample in recorded]
    if any(sample["random"] for sample in recorded):
        return Finding(Status.NOT_COMPARABLE, "draws random numbers")
    samples = [sample for sample, why in zip(recorded, obstacles, strict=True) if not why]
    if not samples:
        return Finding(Status.NOT_COMPARABLE, next(iter(obstacles), "no call could be recorded"))
    largest = max(_magnitude(sample["outputs"]) for sample in samples)

    def check(sample: Sample, form: Form, floor: float = 0.0) -> Comparison:
        allow(sample["seconds"])
        rtol = (SINGLE_RTOL if sample["single"] else RTOL) if task.rtol is None else task.rtol
        # A result that cancels, as a gradient does at a minimum, keeps the rounding of its terms.
        rule = Rule(rtol, floor or min(rtol, _ROUNDING) * min(largest, _magnitude(sample["args"])))
        return _judge(port, sample, form, replace(rule, up_to_sign=task.free_signs))

    form, verdicts = _best_form(samples, check)
    verdicts += [check(sample, form) for sample in samples[len(verdicts) :]]
    error = max(verdict.error for verdict in verdicts)
    notes = [describe(form, [sample["args"] for sample in samples])]
    notes.append("up to the signs that svd and eig leave open" if task.free_signs else "")
    notes += [f"calls left out: it {why}" for why in dict.fromkeys(obstacles) if why]
    failures = [pair for pair in zip(samples, verdicts, strict=True) if not pair[1].ok]
    if failures and task.residual:
        floors = [(sample, RTOL * (_magnitude(sample["args"]) or 1.0)) for sample, _ in failures]
        if all(_magnitude(s["outputs"]) < floor and check(s, form, floor) for s, floor in floors):
            return Finding(Status.NOT_COMPARABLE, "returns only rounding error, on both sides")
    if failures:
        first, verdict = failures[0]
        share = f"{len(failures)} of {len(samples)} calls compared differ"
        notes.insert(0, f"{share}. Call {first['count']:.0f}: {verdict.message}")
    status = Status.DIFFERING if failures else Status.MATCHING
    return Finding(status, "; ".join(filter(None, notes)), len(samples), error)


def _best_form(
    samples: list[Sample], check: Callable[[Sample, Form], Comparison]
) -> tuple[Form, list[Comparison]]:
    """Return the form that matches throughout, or else gets furthest, with its verdicts so far."""
    started, tries = time.monotonic(), []
    for form in islice(forms([sample["args"] for sample in samples]), _MOST_FORMS):
        verdicts = []
        for sample in samples:
            verdicts.append(check(sample, form))
            if not verdicts[-1].ok:
                break
        else:
            return form, verdicts
        tries.append((form, verdicts))
        if len(tries) >= _USUAL_FORMS and time.monotonic() - started > _SEARCH_SECONDS:
            break

    def rank(pair: tuple[Form, list[Comparison]]) -> tuple[Any, ...]:
        last = pair[1][-1]
        return -len(pair[1]), np.isinf(last.error), last.message.startswith("Python raised")

    return min(tries, key=rank)


def _judge(port: Callable[..., Any], sample: Sample, form: Form, rule: Rule) -> Comparison:
    places = [int(place) - 1 for place in sample["places"]]
    if _takes_nargout(port):
        port = partial(port, nargout=places[-1] + 1)
    with np.errstate(all="ignore"):
        tried = attempt(port, in_form(sample["args"], form))
    expected = tuple(sample["outputs"])
    result = tried.result
    if sample["several"] and isinstance(result, list) and places[-1] > 0:
        result = tuple(result)
    if isinstance(result, tuple) and len(result) > places[-1] >= len(places):
        # The script ignored some outputs with ~. Stand-ins keep the others' numbers.
        taken = dict(zip(places, expected, strict=True))
        expected = tuple(taken.get(place) for place in range(places[-1] + 1))
        result = tuple(item if place in taken else None for place, item in enumerate(result))
    elif places[-1] >= len(places):
        expected = (None,) * (places[-1] + 1)  # too few outputs, as `assess` will say
    return assess(replace(tried, result=result), expected, rule)


def _takes_nargout(port: Callable[..., Any]) -> bool:
    return inspect.isfunction(port) and "nargout" in inspect.signature(port).parameters


def _obstacle(sample: Sample) -> str:
    for verb, values in ("takes", sample["args"]), ("returns", sample["outputs"]):
        for leaf in leaves(values):
            if isinstance(leaf, Handle):
                return f"{verb} a function handle"
            if isinstance(leaf, Opaque):
                return f"{verb} a {leaf.class_name} object"
    return "" if sample["outputs"] else "returns nothing"


def _magnitude(values: list[Any]) -> float:
    sizes = [np.abs(leaf) for leaf in leaves(values) if isinstance(leaf, np.ndarray | float)]
    return max((float(np.max(x, where=np.isfinite(x), initial=0)) for x in sizes), default=0.0)
