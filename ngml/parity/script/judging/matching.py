"""Comparing what the port made of one call with Octave's results."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ngml.parity.comparing.containers import Where, pairs, plain_name
from ngml.parity.comparing.rules import SAME, Comparison, Rule, all_matching, mismatch
from ngml.parity.comparing.walk import compare
from ngml.parity.octave.no_graphics import is_graphics
from ngml.parity.octave.values import Handle, Opaque
from ngml.parity.script.original.samples import GLOBAL, Results, Sample
from ngml.parity.script.port.calling import Reply
from ngml.parity.script.port.forms import Form, renumbered
from ngml.parity.script.settings import is_named
from ngml.parity.script.task import Task, leaves, map_places, place_of
from ngml.parity.testing.attempts import describe_error, in_place

RAISED = "Python raised"


def match(task: Task, sample: Sample, form: Form, reply: Reply) -> Comparison:
    """Return the verdict, on the evidence that the sample holds. `where` begins with a result."""
    error = reply.tried.error
    if sample.error:
        return SAME if error else mismatch(f"Octave raised ({sample.error}); Python returned")
    if error:
        return mismatch(f"{RAISED} {describe_error(error)}")
    nearby = [each and expected(task, sample, each, form) for each in sample.nearby]
    verdicts = {}
    for key, due in expected(task, sample, sample.results, form).items():
        got = reply.results.get(key)
        if due is None or (got is None and isinstance(key, int) and key not in sample.taken):
            continue
        if 0 in sample.results and str(key).removeprefix(GLOBAL) in reply.lacks:
            continue  # beside outputs, a global variable is most often working space
        if key in reply.results:
            near = [each.get(key) if each else None for each in nearby]
            verdicts[key] = compare(shaped_like(task, got, due), due, _rule(task, key), near)
        else:
            verdicts[key] = mismatch("Python gave nothing for it", "shape")
    for (key, *within), verdict in reply.handles.items():
        if verdicts.get(key, SAME).ok and not _is_ignored(task, (key, *within)):
            name = task.name_of(place_of("out", (key, *within)))
            verdicts[key] = replace(verdict, message=f"the function {name}: {verdict.message}")
    whole = _joined(task, verdicts)
    return whole if task.options.in_place else in_place(reply.tried, whole)


def expected(task: Task, sample: Sample, results: Results, form: Form) -> Results:
    """Return Octave's results as the port is to give them, with None for what is not compared."""

    def convert(where: Where, value: Any) -> Any:
        if where in sample.unsteady or isinstance(value, Handle | Opaque) or is_graphics(value):
            return None
        return renumbered(value, place_of("out", where), form)

    return map_places(convert, _without_ignored(task, results, ()))


def has_results(task: Task, sample: Sample) -> bool:
    """Whether anything of a call's results is compared."""
    due = expected(task, sample, sample.results, frozenset())
    was_called = bool(sample.callbacks) and any(
        isinstance(v, Handle) for _, v in leaves(sample.results)
    )
    return was_called or any(value is not None for _, value in leaves(due))


def side_by_side(
    task: Task, sample: Sample, form: Form, reply: Reply, others: Sequence[Results]
) -> Iterator[tuple[Where, Any, list[Any]]]:
    """Yield each part that differs: the port's value, then the sample's and each of the others'."""
    dues = [expected(task, sample, each, form) for each in (sample.results, *others)]
    parts = [dict(leaves(each)) for each in dues]
    for where, pair in pairs(shaped_like(task, reply.results, dues[0]), dues[0], Rule()):
        if isinstance(pair, tuple) and not compare(*pair):
            yield where, pair[0], [each.get(where) for each in parts]


def shaped_like(task: Task, got: Any, due: Any) -> Any:
    """Return the port's value laid out and named as Octave's is, with None where `due` has it."""
    if isinstance(due, dict) and due:
        is_one = isinstance(got, list) and len(got) == 1  # a struct array may have one element
        return _fields_like(task, got[0] if is_one else got, due)
    if got is None and getattr(due, "size", None) == 0:
        return due
    shape: tuple[int, ...] = getattr(due, "shape", ())
    if isinstance(due, list) and isinstance(got, list) and len(shape) == 2 and min(shape) > 1:
        is_rows = [len(row) if isinstance(row, list) else 0 for row in got] == [shape[1]] * shape[0]
        got = [item for column in zip(*got, strict=True) for item in column] if is_rows else got
    if isinstance(due, list) and isinstance(got, list | tuple) and len(got) == len(due):
        return [shaped_like(task, *pair) for pair in zip(got, due, strict=True)]
    return None if due is None else got


def _fields_like(task: Task, got: Any, due: dict[Any, Any]) -> Any:
    """A dict must have just the struct's fields. An object may have further attributes."""
    is_dict = isinstance(got, Mapping)
    own = set(got) if is_dict else {name for name in dir(got) if name[0] != "_"}
    spare = {plain_name(name): name for name in own - due.keys()}
    fields: dict[Any, Any] = {}
    for key, item in due.items():
        name = key if key in own else spare.pop(plain_name(key), None)
        if item is None:
            fields[key] = None
        elif name is not None:
            fields[key] = shaped_like(task, got[name] if is_dict else getattr(got, name), item)
    if not is_dict:
        return fields or got
    extra = (name for name in spare.values() if not is_named(str(name), task.options.ignore))
    return fields | {name: got[name] for name in extra}


def _joined(task: Task, verdicts: dict[int | str, Comparison]) -> Comparison:
    failures = {key: verdict for key, verdict in verdicts.items() if not verdict.ok}
    if not failures:
        return all_matching(list(verdicts.values()))
    key, first = next(iter(failures.items()))
    name, *others = (task.name_of(("out", each)) for each in failures)
    message = first.message if list(verdicts) == [0] else f"{name}: {first.message}"
    message = (
        f"{message.removesuffix('.')}. Also differing: {', '.join(others)}" if others else message
    )
    worst = max(verdict.error for verdict in failures.values())
    return replace(first, error=worst, message=message, where=(key, *first.where))


def _without_ignored(task: Task, value: Any, where: Where) -> Any:
    if not task.options.ignore:
        return value
    if where and _is_ignored(task, where):
        return None
    if not isinstance(value, dict):
        return value
    return {key: _without_ignored(task, item, (*where, key)) for key, item in value.items()}


def _is_ignored(task: Task, where: Where) -> bool:
    return is_named(task.name_of(place_of("out", where)), task.options.ignore)


def _rule(task: Task, key: int | str) -> Rule:
    options = task.options
    up_to_sign = options.up_to_sign or ("out", key) in task.free_signs
    return Rule(options.rtol, options.atol, up_to_sign, options.up_to_order)
