"""Values as a learner would type them, in Python or in Octave."""

from inspect import Parameter, signature
from typing import Any

import numpy as np

from ngml.algorithms.checks import Array
from ngml.course.case import Args, Case

_MOST_SHOWN = 60  # elements of an output
_SPECIAL = {
    "python": {"nan": "np.nan", "inf": "np.inf", "-inf": "-np.inf"},
    "octave": {"nan": "NaN", "inf": "Inf", "-inf": "-Inf", "True": "true", "False": "false"},
}


def argument_names(case: Case, language: str) -> list[str]:
    parameters = signature(case.function).parameters.values()
    names = [each.name for each in parameters if each.kind is not Parameter.KEYWORD_ONLY]
    return names if language == "python" else [name.rstrip("_") for name in names]


def typed_call(case: Case, args: Args, outputs: str, language: str, columns: bool) -> list[str]:
    """Return the lines that repeat a call, ready to paste."""
    names, octave = argument_names(case, language), language == "octave"
    lines = [
        f"{name} = {_argument(value, language, columns)}{';' * octave}"
        for name, value in zip(names, args, strict=True)
    ]
    results = ", ".join(outputs.split())
    results = f"[{results}]" if octave and case.outputs > 1 else results
    return [*lines, f"{results} = {case.name}({', '.join(names)})"]


def _argument(value: Any, language: str, columns: bool) -> str:
    if isinstance(value, str):
        return '"' + value.encode("unicode_escape").decode().replace('"', '\\"') + '"'
    array = np.asarray(value)
    text = _literal(array[:, None] if columns and array.ndim == 1 else array, language, 12)
    if language == "octave" or not array.ndim:
        return text
    whole = array.dtype.kind == "f" and "." not in text
    return f"np.array({text}, float)" if whole else f"np.array({text})"


def typed_element(name: str, index: tuple[int, ...], language: str) -> str:
    """Return `A[0, 2]` or `A(1, 3)`."""
    if language == "python":
        return f"{name}[{', '.join(map(str, index))}]"
    return f"{name}({', '.join(str(place + 1) for place in index)})"


def typed_output(array: Array, language: str) -> str:
    """Write an output with six digits; a long one by its places that are not 0, or cut short."""
    if array.size <= _MOST_SHOWN:
        return _literal(array, language, 6)
    flat = array.ravel("F" if language == "octave" else "C")
    places = np.flatnonzero(flat)
    if array.ndim == 1 and 0 < places.size <= 12:
        values, where = flat[places], places + (language == "octave")
        listed = (_literal(each, language, 6) for each in (values, where))
        return "{} zeros, but for {} at the indices {}".format(flat.size, *listed)
    return f"{shape_text(array)}, starting {_literal(flat[:12], language, 6)}"


def _literal(array: np.ndarray, language: str, digits: int) -> str:
    if not array.ndim:
        text = str(array) if array.dtype.kind == "b" else f"{array + 0:.{digits}g}"
        return _SPECIAL[language].get(text, text)
    items = [_literal(np.asarray(item), language, digits) for item in array]
    if language == "python":
        return f"[{', '.join(items)}]"
    return f"[{'; '.join(item.strip('[]').replace(';', '') for item in items)}]"


def shape_text(array: Array) -> str:
    if array.size == 1:
        return "one number"
    if array.squeeze().ndim == 1 or not array.size:
        return f"a vector of {array.size}"
    return f"a {'×'.join(map(str, array.shape))} {'matrix' if array.ndim == 2 else 'array'}"
