"""Finding elements, and sets of them."""

from ngml.parity.translate.library.table import Call, built_in, option, outputs
from ngml.parity.translate.values.code import Value
from ngml.parity.translate.values.conversions import (
    as_count,
    as_flat,
    as_integers,
    as_matrix,
    as_numbers,
)
from ngml.parity.translate.values.types import (
    BOOL,
    COLUMN,
    EMPTY,
    FLAT,
    INT,
    MATRIX,
    REAL,
    ROW,
    SCALAR,
    TEXT,
    TRUTH,
    VECTOR,
    WHOLE,
    Kind,
    Shape,
    array,
    cell,
)

_SETS = {
    "union": "union1d",
    "intersect": "intersect1d",
    "setdiff": "setdiff1d",
    "setxor": "setxor1d",
}


def _way(x: Value) -> Shape:
    """Return how a list of an array's elements lies: as a row only if the array is one."""
    if x.type.shape in (*FLAT, SCALAR):
        return ROW if x.type.shape is SCALAR else x.type.shape
    return VECTOR if ROW in x.type.maybe else COLUMN


def _laid_out(x: Value, value: Value) -> Value:
    """Return such a list. If it is not known which way it lies, it is a matrix."""
    if value.type.shape is not VECTOR or x.type.shape is VECTOR:
        return value
    return Value(f'_like({x}, {value}, "column")', value.type.shaped(MATRIX, ROW, COLUMN))


@built_in("find")
def _find(
    call: Call, x: Value, count: Value | None = None, end: Value | None = None
) -> Value | None:
    x, is_last = as_numbers(x), bool(end and end.constant == "last")
    if call.outputs > 1:
        type = array(COLUMN if _way(x) is VECTOR else _way(x), INT)
        code = f"_find_all({as_matrix(x)})"
        return (
            None if count else outputs(code, type, type, type.of(x.type.element), shifts=(1, 1, 0))
        )
    if count and count.constant == 1:
        code = f"_find_one({x}{', last=True' * is_last})"
        return Value(code, array(SCALAR, INT, EMPTY), shift=1)
    code = f"np.flatnonzero({x if x.type.shape is SCALAR else as_flat(x)})"
    if count:
        code += f"[-{as_count(count):**} :]" if is_last else f"[: {as_count(count)}]"
    return _laid_out(x, Value(code, array(_way(x), INT), shift=1))


@built_in("unique")
def _unique(call: Call, x: Value, *options: Value) -> Value | None:
    rest, by_rows = option(options, "rows")
    rest, end = option(rest, "first", "last")
    if rest or (x.type.kind in (Kind.CELL, Kind.TEXT) and call.outputs > 1):
        return None
    if x.type.kind is Kind.CELL:
        return Value(f"sorted(set({x}))", cell(TEXT, x.type.shape))
    if x.type.kind is Kind.TEXT:
        return Value(f'"".join(sorted(set({x})))', TEXT)
    x = as_matrix(x) if by_rows else as_numbers(x)
    type = x.type.shaped(MATRIX if by_rows else _way(x))
    given = f"{x}, axis=0" if by_rows else str(as_flat(x))
    if call.outputs < 2:
        return _laid_out(x, Value(f"np.unique({given}, equal_nan=False)", type))
    places = array(COLUMN, INT)
    code = f"_unique({given}{', last=True' * (end == 'last')})"
    return outputs(code, type, places, places, shifts=(0, 1, 1))


@built_in(" ".join(_SETS))
def _sets(call: Call, a: Value, b: Value) -> Value | None:
    if a.type.kind is b.type.kind is Kind.CELL:
        sign = {"union": "|", "intersect": "&", "setdiff": "-", "setxor": "^"}[call.name]
        return Value(f"sorted(set({a}) {sign} set({b}))", cell(TEXT, a.type.shape))
    if Kind.TEXT in (a.type.kind, b.type.kind):
        return None
    a, b = as_numbers(a), as_numbers(b)
    ways = {
        _way(each)
        for each in ([a] if call.name == "setdiff" else [a, b])
        if not each.type.is_nothing
    }
    shape = (
        ROW
        if ways <= {ROW}
        else VECTOR
        if VECTOR in ways or SCALAR in (a.type.shape, b.type.shape)
        else COLUMN
    )
    element = a.type.element if call.name == "setdiff" else max(a.type.element, b.type.element)
    if any(each.type.is_nothing or EMPTY in each.type.maybe for each in (a, b)):
        element = max(element, WHOLE) if call.name != "setdiff" else element
    return Value(f"np.{_SETS[call.name]}({as_flat(a)}, {as_flat(b)})", array(shape, element))


@built_in("ismember")
def _ismember(call: Call, x: Value, among: Value) -> Value:
    if among.type.kind is Kind.CELL:
        type = array(
            SCALAR
            if x.type.kind is not Kind.CELL
            else ROW
            if x.type.shape is SCALAR
            else x.type.shape,
            BOOL,
        )
        if call.outputs < 2 and type.shape is SCALAR:
            return Value(f"{x:|} in {among:|}", TRUTH, "==")
    else:
        x, among = as_numbers(x), as_flat(among)
        type = array(x.type.shape, BOOL, *x.type.maybe)
        if call.outputs < 2:
            return (
                Value(f"{x:|} in {among:|}", TRUTH, "==")
                if x.type.is_one
                else Value(f"np.isin({x}, {among})", type)
            )
    return outputs(f"_member({x}, {among})", type, type.of(INT), shifts=(0, 1))


@built_in("ismember")
def _ismember_rows(_: Call, x: Value, among: Value, how: Value) -> Value | None:
    if how.constant != "rows":
        return None
    if x.type.shape is ROW:
        code, shape = f"_row_among({x}, {as_matrix(among)})", SCALAR
    else:
        code, shape = f"_row_among({as_matrix(x)}, {as_matrix(among)})", COLUMN
    return outputs(code, array(shape, BOOL), array(shape, INT), shifts=(0, 1))


@built_in("sortrows")
def _sortrows(_: Call, x: Value, columns: Value | None = None) -> Value:
    x, by = as_matrix(x), f", {as_integers(columns)}" if columns else ""
    return outputs(f"_sort_rows({x}{by})", x.type, array(COLUMN, INT), shifts=(0, 1))


@built_in("lookup")
def _lookup(_: Call, table: Value, x: Value) -> Value:
    code = f'np.searchsorted({as_flat(table)}, {as_numbers(x)}, side="right")'
    return Value(code, as_numbers(x).type.of(INT))


@built_in("interp1")
def _interp1(_: Call, x: Value, y: Value, at: Value, method: Value | None = None) -> Value | None:
    if y.type.shape not in FLAT or (method and method.constant != "linear"):
        return None
    line = f"scipy.interpolate.interp1d({as_flat(x)}, {y}, bounds_error=False)"
    return Value(f"{line}({at})[()]", as_numbers(at).type.of(REAL))


@built_in("histc")
def _histc(_: Call, x: Value, edges: Value) -> Value | None:
    if x.type.shape not in FLAT:
        return None
    return Value(f"_counts({x}, {as_flat(edges)})", array(x.type.shape, INT))
