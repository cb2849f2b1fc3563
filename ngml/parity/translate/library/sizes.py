"""Asking for a value's size or kind. An answer that is settled when translating is a constant."""

from typing import NamedTuple

from ngml.parity.translate.library.table import Call, built_in, outputs
from ngml.parity.translate.values import operators
from ngml.parity.translate.values.code import Value, listed, number, text, truth
from ngml.parity.translate.values.conversions import as_count, as_matrix, as_numbers
from ngml.parity.translate.values.subscripts import count_of, size_along
from ngml.parity.translate.values.types import (
    BOOL,
    COUNT,
    CUBE,
    EMPTY,
    FLAT,
    INT,
    MATRIX,
    ROW,
    SCALAR,
    TRUTH,
    VECTOR,
    Kind,
    array,
    item_of,
)

# For each question, the kinds of which it is true, and the test of a value whose kind is open.
_KINDS = {
    "ischar": ({Kind.TEXT}, "isinstance({}, str)"),
    "iscell": ({Kind.CELL}, "isinstance({}, list)"),
    "isstruct": ({Kind.STRUCT, Kind.RECORDS}, "isinstance({}, dict)"),
    "is_function_handle": ({Kind.FUNCTION}, "callable({})"),
    "isnumeric": ({Kind.NUMBER}, 'np.asarray({}).dtype.kind in "ifc"'),
    "isfloat": ({Kind.NUMBER}, 'np.asarray({}).dtype.kind in "ifc"'),
    "islogical": (set(), "np.asarray({}).dtype == bool"),
    "isbool": (set(), "np.asarray({}).dtype == bool"),
    "isinteger": (set(), "False"),
    "issparse": (set(), "False"),
    "isobject": (set(), "False"),
    "isstring": (set(), "False"),
}
_CLASSES = {"char": "ischar", "cell": "iscell", "struct": "isstruct", "logical": "islogical"}
_CLASSES |= {"function_handle": "is_function_handle", "numeric": "isnumeric", "double": "isfloat"}
_CLASSES |= {"float": "isfloat", "integer": "isinteger", "single": "isinteger"}
WHICH_WAY = "_which_way"  # stands for the size of a vector that may lie either way


class Size(NamedTuple):
    """The whole size of `of`, which is not worked out if it only gives another array its shape."""

    of: Value

    def dimensions(self) -> list[Value]:
        return [size_along(self.of, axis) for axis in range(2 + (self.of.type.shape is CUBE))]


@built_in("size")
def _size(call: Call, x: Value, dim: Value | None = None) -> Value:
    if dim and isinstance(dim.constant, int):
        return size_along(x, dim.constant - 1)
    if dim:
        shape = f"{x:.}.shape" if x.type.shape is CUBE else f"({listed(_both(x))}, 1)"
        return Value(f"{shape}[{as_count(dim).plus(-1)}]", COUNT)
    if call.outputs > 1:
        if call.outputs == {MATRIX: 2, CUBE: 3}.get(x.type.shape) and x.type.kind is Kind.NUMBER:
            return outputs(f"{x:.}.shape", *[COUNT] * call.outputs)
        if x.type.shape is CUBE and call.outputs == 2:
            raise call.refuse("of a 3-D array, with two outputs")
        sizes = [size_along(x, axis) for axis in range(call.outputs)]
        return outputs(f"({listed(sizes)})", *[COUNT] * call.outputs)
    is_whole = x.type.kind is Kind.NUMBER and x.type.shape in (MATRIX, CUBE)
    is_open = x.type[:2] == (Kind.NUMBER, VECTOR)
    code = f"{x:.}.shape" if is_whole else WHICH_WAY if is_open else f"[{listed(_both(x))}]"
    return Value(f"np.array({code})", array(ROW, INT), follows=x.follows).made(Size(x))


def _both(x: Value) -> list[Value]:
    return [size_along(x, 0), size_along(x, 1)]


@built_in("rows columns")
def _rows(call: Call, x: Value) -> Value:
    return size_along(x, int(call.name == "columns"))


@built_in("numel")
def _numel(_: Call, x: Value) -> Value:
    return count_of(x)


@built_in("length")
def _length(_: Call, x: Value) -> Value:
    if x.type.is_open:
        return Value(f"min(max(_size({x})), {count_of(x)})", COUNT)
    if x.type.shape in (MATRIX, CUBE):
        return Value(f"min(max({x:.}.shape), {x:.}.size)", COUNT)
    return count_of(x)


@built_in("ndims")
def _ndims(_: Call, x: Value) -> Value:
    return Value(f"2 + ({x:.}.shape[2] != 1)", COUNT, "+") if x.type.shape is CUBE else number(2)


@built_in("isempty")
def _isempty(_: Call, x: Value) -> Value:
    return _emptiness(x)


def _emptiness(x: Value) -> Value:
    if x.type.kind is Kind.FUNCTION and EMPTY in x.type.maybe:
        return Value(f"not callable({x})", TRUTH, "not")
    return operators.binary("==", count_of(x), number(0))


@built_in("isscalar")
def _isscalar(_: Call, x: Value) -> Value:
    return operators.binary("==", count_of(x), number(1))


@built_in("isvector isrow iscolumn ismatrix issquare")
def _has_shape(call: Call, x: Value) -> Value:
    if x.type.shape is CUBE:
        raise call.refuse("of a 3-D array")
    if call.name == "ismatrix" or (
        call.name == "isvector" and x.type.shape in FLAT and EMPTY not in x.type.maybe
    ):
        return truth(True)
    height, width = _both(x)
    if call.name == "issquare":
        return operators.binary("==", height, width)
    row, column = (operators.binary("==", each, number(1)) for each in (height, width))
    return {"isrow": row, "iscolumn": column}.get(call.name) or operators.binary("||", row, column)


@built_in("size_equal")
def _size_equal(_: Call, a: Value, b: Value) -> Value:
    if (
        a.type.shape is b.type.shape is SCALAR
        or {a.type.shape, b.type.shape} == {a.type.shape} <= FLAT
    ):
        return operators.binary("==", count_of(a), count_of(b))
    return Value(f"{as_matrix(a):.}.shape == {as_matrix(b):.}.shape", TRUTH, "==")


@built_in(" ".join(_KINDS))
def _is_kind(call: Call, x: Value) -> Value:
    kinds, test = _KINDS[call.name]
    if x.type.narrow and call.name in ("isinteger", "isfloat"):
        raise call.refuse("of an integer class, or a single")
    if x.type.is_open:
        return truth(False) if test == "False" else Value(test.format(x), TRUTH, "==")
    if x.type.kind is Kind.NUMBER and x.type.element is BOOL and not x.type.is_nothing:
        return truth(call.name in ("islogical", "isbool"))
    if (
        EMPTY in x.type.maybe
        and x.type.kind is not Kind.NUMBER
        and kinds & {x.type.kind, Kind.NUMBER}
    ):
        is_empty = _emptiness(x)
        return operators.unary("!", is_empty) if x.type.kind in kinds else is_empty
    return truth(x.type.kind in kinds)


@built_in("iscellstr")
def _iscellstr(_: Call, x: Value) -> Value:
    if x.type.kind is not Kind.CELL and not x.type.is_open:
        return truth(False)
    if (item := item_of(x.type)) and item.kind is Kind.TEXT:
        return truth(True)
    return Value(f"isinstance({x}, list) and all(isinstance(_x, str) for _x in {x})", TRUTH, "and")


@built_in("isa")
def _isa(call: Call, x: Value, name: Value) -> Value | None:
    if name.constant not in _CLASSES:
        return None
    return _is_kind(Call(_CLASSES[name.constant], 1, call.apply), x)


@built_in("class")
def _class(call: Call, x: Value) -> Value | None:
    if x.type.is_open or x.type.narrow:
        return None
    found = (
        name for name in _CLASSES if name != "numeric" and _isa(call, x, text(name)) == truth(True)
    )
    return next(map(text, found), None)


@built_in("isequal")
def _isequal(_: Call, a: Value, b: Value) -> Value:
    return is_equal(a, b)


def is_equal(a: Value, b: Value) -> Value:
    if a.type.kind is b.type.kind is Kind.TEXT or (a.type.is_one and b.type.is_one):
        return Value(f"{a:|} == {b:|}", TRUTH, "==")
    if Kind.NUMBER not in (a.type.kind, b.type.kind) or a.type.is_open or b.type.is_open:
        return Value(f"_is_equal({a}, {b})", TRUTH)
    if {a.type.kind, b.type.kind} - {Kind.NUMBER, Kind.TEXT}:
        return truth(False)
    a, b = as_numbers(a), as_numbers(b)
    if a.type.shape is not b.type.shape:
        a, b = as_matrix(a), as_matrix(b)
    return Value(f"np.array_equal({a}, {b})", TRUTH)
