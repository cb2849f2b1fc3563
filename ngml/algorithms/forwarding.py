"""Seeing through a function that only passes its argument on, as the course's handles do.

Course code hands `fmincg` something like `lambda p: nnCostFunction(p, 400, 25, 10, X, y, 1)`.
Knowing that, `fmincg` can check the data once and use the cost's split form. The function is read,
not run, and one that does anything besides naming values and making one call is left alone.
"""

import dis
from collections.abc import Callable
from functools import partial
from inspect import getclosurevars, signature
from types import FunctionType, ModuleType
from typing import Any

_BOOKKEEPING = {"RESUME", "COPY_FREE_VARS", "PUSH_NULL", "PRECALL", "NOP"}


def forwarded_call(f: Callable[..., Any], args: tuple[Any, ...]) -> partial[Any] | None:
    """Return the one call that `f(*args)` comes to, or None if f does more than forward."""
    if isinstance(f, partial):
        return partial(f, *args)
    if not isinstance(f, FunctionType):
        return None
    steps = [step for step in dis.get_instructions(f) if step.opname not in _BOOKKEEPING]
    if [step.opname for step in steps[-2:]] != ["CALL", "RETURN_VALUE"]:
        return None
    try:
        given = signature(f, follow_wrapped=False).bind(*args)
        given.apply_defaults()
        known = {**f.__globals__, **getclosurevars(f).nonlocals, **given.arguments}
        values: list[Any] = []
        for step in steps[:-2]:
            if step.opname in ("LOAD_CONST", "LOAD_SMALL_INT"):
                values.append(step.argval)
            elif step.opname.startswith(("LOAD_FAST", "LOAD_DEREF", "LOAD_GLOBAL")):
                names = step.argval if isinstance(step.argval, tuple) else [step.argval]
                values += [known[name] for name in names]
            elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(values[-1], ModuleType):
                values[-1] = getattr(values[-1], step.argval)
            else:
                return None
        return partial(values[0], *values[1:])
    except (AttributeError, KeyError, TypeError, ValueError):  # calling f will show the fault
        return None
