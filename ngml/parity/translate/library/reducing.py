"""Functions along a dimension. Unless it is given, that is the first whose length is not 1."""

from dataclasses import replace
from typing import NamedTuple

from ngml.parity.translate.library.elementwise import mapped
from ngml.parity.translate.library.table import Call, built_in, option, outputs, patterns
from ngml.parity.translate.values import operators
from ngml.parity.translate.values.code import Value, listed, number
from ngml.parity.translate.values.conversions import (
    as_arithmetic,
    as_count,
    as_flat,
    as_float,
    as_matrix,
    as_numbers,
    as_shape,
)
from ngml.parity.translate.values.types import (
    BOOL,
    COLUMN,
    COMPLEX,
    CUBE,
    EMPTY,
    FLAT,
    INT,
    MATRIX,
    REAL,
    ROW,
    SCALAR,
    WHOLE,
    Element,
    Kind,
    Type,
    array,
)

_TWICE = {"np.sum", "np.prod", "np.any", "np.all", "np.nanmax", "np.nanmin", "np.mean"}


class Reduced(NamedTuple):
    """A matrix reduced along its first dimension. To do that again is to reduce all of it."""

    function: str
    matrix: Value


def along(
    function: str, x: Value, dim: Value | None, *options: str
) -> tuple[str, Value, int | None]:
    """Return the call of a function with NumPy's `axis`, the array that it gets, and that axis.

    The axis is None if it is not known until the code runs.
    """
    x, more = as_numbers(x), "".join(f", {each}" for each in options)
    axis = dim.constant - 1 if dim and isinstance(dim.constant, int) else None
    if x.type.shape in (SCALAR, EMPTY) and (not dim or x.type.is_one):
        x, dim = as_shape(x, COLUMN), None
    if x.type.shape in FLAT and (not dim or (axis, x.type.shape) in ((0, COLUMN), (1, ROW))):
        return f"{function}({x}{more})", x, 0
    x = as_shape(x, CUBE) if x.type.shape is CUBE or axis == 2 else as_matrix(x)
    if dim:
        return f"{function}({x}, axis={as_count(dim).plus(-1)}{more})", x, axis
    return f"_along_first({function}, {x}{more})", x, None


def remaining(x: Value, dim: Value | None, axis: int | None, element: Element) -> tuple[Type, bool]:
    """Return the type that is left without an axis, and whether that axis must stay at length 1."""
    if x.type.shape in FLAT:
        return array(SCALAR, element), False
    if x.type.shape is CUBE:
        return (
            (array(MATRIX, element), False) if axis == 2 else (array(CUBE, element, SCALAR), True)
        )
    if dim and axis is None:
        return array(MATRIX, element, ROW, COLUMN), True
    lone = {0: {COLUMN}, 1: {ROW}, None: FLAT}[axis] & x.type.maybe
    return array(COLUMN if axis else ROW, element, *[SCALAR] * bool(lone)), False


def reduced(function: str, x: Value, dim: Value | None, element: Element, *options: str) -> Value:
    inner = x.made_of
    if isinstance(inner, Reduced) and inner.function == function in _TWICE and not dim:
        return Value(f"{function}({inner.matrix})", array(SCALAR, element))
    if x.type.is_one and function in _TWICE and x.type.element is not BOOL and element is not BOOL:
        return x.retyped(x.type)
    code, x, axis = along(function, x, dim, *options)
    type, stays = remaining(x, dim, axis, element)
    if stays:
        return Value(f"{code[:-1]}, keepdims=True)", type)
    return Value(code, type).made(Reduced(function, x) if x.type.shape is MATRIX else None)


@built_in("sum prod")
def _sum(call: Call, x: Value, dim: Value | None = None) -> Value | None:
    if dim and isinstance(dim.constant, str):
        return None
    x = as_float(x) if call.name == "prod" and not x.code.endswith(".shape)") else as_numbers(x)
    return reduced(f"np.{call.name}", x, dim, max(x.type.element, INT))


@built_in("mean median mode any all")
def _typical(call: Call, x: Value, dim: Value | None = None) -> Value | None:
    if dim and isinstance(dim.constant, str):
        return None
    x = as_numbers(x)
    if call.name == "any" and x.type.element > WHOLE:  # it takes NaN for false
        x = operators.binary(">", mapped("np.abs({0})", [x], REAL), number(0))
    element = {"any": BOOL, "all": BOOL, "mode": x.type.element}.get(
        call.name, max(x.type.element, REAL)
    )
    return reduced("_mode" if call.name == "mode" else f"np.{call.name}", x, dim, element)


@built_in("sumsq meansq")
def _sumsq(call: Call, x: Value, dim: Value | None = None) -> Value:
    x = mapped("np.abs({0})", [x], REAL) if x.type.element is COMPLEX else as_float(x)
    return reduced(f"np.{call.name[:-2]}", operators.binary(".^", x, number(2)), dim, REAL)


@built_in("var std")
def _variance(
    call: Call, x: Value, weight: Value | None = None, dim: Value | None = None
) -> Value | None:
    biased = 0 if not weight or weight.type.is_nothing else weight.constant
    if biased not in (0, 1):
        return None
    value = reduced("_variance", x, dim, REAL, *["ddof=0"] * biased)
    return value if call.name == "var" else mapped("np.sqrt({0})", [value], REAL)


@built_in("dot")
def _dot(_: Call, a: Value, b: Value, dim: Value | None = None) -> Value:
    a, b = as_arithmetic(a), as_numbers(b)
    a = mapped("np.conj({0})", [a]) if a.type.element is COMPLEX else a
    element = max(a.type.element, b.type.element)
    if {a.type.shape, b.type.shape} <= FLAT and not dim:
        return Value(f"{a:*} @ {b:neg}", array(SCALAR, element), "@")
    if not dim and (a.type.shape in FLAT or b.type.shape in FLAT):
        return Value(f"{as_flat(a):*} @ {as_flat(b):neg}", array(SCALAR, element), "@")
    return reduced("np.sum", operators.binary(".*", a, b), dim, element)


@built_in("max min")
def _extreme(call: Call, x: Value, y: Value | None = None, dim: Value | None = None) -> Value:
    x = as_numbers(x)
    if x.type.element is COMPLEX:
        raise call.refuse("of complex numbers")
    if y and not dim:
        y = as_numbers(y)
        is_plain = all(v.type.is_one and v.type.element is INT and not v.follows for v in (x, y))
        value = mapped((call.name if is_plain else f"np.f{call.name}") + "({0}, {1})", [x, y])
        return replace(value, type=value.type._replace(origin=x.type.origin)) if is_plain else value
    if call.outputs < 2:
        if (
            (call.may_be_empty or EMPTY in x.type.maybe)
            and x.type.shape in (*FLAT, SCALAR)
            and not dim
        ):
            x = as_flat(x)
            return Value(f"_unless_empty(np.nan{call.name}, {x})", x.type.shaped(SCALAR, EMPTY))
        return reduced(f"np.nan{call.name}", x, dim, x.type.element)
    code, x, axis = along("_largest" if call.name == "max" else "_smallest", x, dim)
    type, stays = remaining(x, dim, axis, x.type.element)
    if stays:
        raise call.refuse("with two outputs, along this dimension")
    return outputs(code, type, type.of(INT), shifts=(0, 1))


@built_in("cumsum cumprod cummax cummin")
def _cumulative(call: Call, x: Value, dim: Value | None = None) -> Value:
    x = as_float(x) if call.name == "cumprod" else as_arithmetic(x)
    function = f"np.f{call.name[3:]}.accumulate" if call.name[3] == "m" else f"np.{call.name}"
    code, x, _ = along(function, x, dim)
    return Value(code, x.type.shaped(x.type.shape, *x.type.maybe))


@built_in("diff")
def _diff(_: Call, x: Value, order: Value | None = None, dim: Value | None = None) -> Value:
    times = (
        [f"n={as_count(order)}"]
        if order and order.constant != 1 and not order.type.is_nothing
        else []
    )
    code, x, _axis = along("np.diff", as_arithmetic(x), dim, *times)
    return Value(code, x.type.shaped(x.type.shape, *x.type.maybe))


@built_in("sort")
def _sort(call: Call, x: Value, *args: Value) -> Value | None:
    dims, way = option(args, "ascend", "descend")
    if x.type.kind is Kind.CELL and call.outputs < 2 and not args:
        return Value(f"sorted({x})", x.type)
    if x.type.kind is Kind.TEXT and call.outputs < 2 and not args:
        return Value(f'"".join(sorted({x}))', x.type)
    if dims[1:] or any(v.type.kind is Kind.TEXT for v in (x, *dims)) or x.type.element is COMPLEX:
        return None
    dim = dims[0] if dims else None
    if call.outputs < 2 and way != "descend":
        code, x, _ = along("np.sort", x, dim)
        return Value(code, x.type)
    code, x, _ = along("_sort", x, dim, *["descend=True"] * (way == "descend"))
    return outputs(code, x.type, x.type.of(INT), shifts=(0, 1))


@built_in("fft ifft")
def _fft(call: Call, x: Value, n: Value | None = None, dim: Value | None = None) -> Value:
    length = [f"n={as_count(n)}"] if n and not n.type.is_nothing else []
    code, x, _ = along(f"np.fft.{call.name}", x, dim, *length)
    return Value(code, x.type.of(COMPLEX))


@built_in("filter")
def _filter(_: Call, b: Value, a: Value, x: Value) -> Value:
    function = f"functools.partial(scipy.signal.lfilter, {listed(map(as_flat, (b, a)))})"
    element = max(each.type.element for each in (as_numbers(x), a, b))
    if x.type.shape in FLAT:
        code = f"scipy.signal.lfilter({listed(map(as_flat, (b, a, as_float(x))))})"
    else:
        code, x, _axis = along(function, as_float(x), None)
    return Value(code, x.type.of(max(element, REAL)))


@built_in("cross")
def _cross(_: Call, a: Value, b: Value, dim: Value | None = None) -> Value | None:
    element = max(a.type.element, b.type.element)
    if {a.type.shape, b.type.shape} <= FLAT and (
        not dim or dim.constant == 1 + (a.type.shape is ROW)
    ):
        shape = a.type.shape if a.type.shape is b.type.shape else COLUMN
        return Value(f"np.cross({a}, {b})", array(shape, element))
    a, b = as_matrix(a), as_matrix(b)
    axis = as_count(dim).plus(-1) if dim else f"{a:.}.shape.index(3)"
    return Value(f"np.cross({a}, {b}, axis={axis})", array(MATRIX, element))


@built_in("vecnorm")
def _vecnorm(_: Call, x: Value, p: Value | None = None, dim: Value | None = None) -> Value:
    order = [f"ord={p}"] if p and not p.type.is_nothing else []
    return reduced("np.linalg.norm", as_float(x), dim, REAL, *order)


@built_in("center zscore")
def _centred(call: Call, x: Value) -> Value:
    code, x, _ = along("_centred", as_float(x), None, *["scaled=True"] * (call.name == "zscore"))
    return Value(code, x.type.of(REAL))


patterns(
    """
    nnz(numbers) -> integer scalar: np.count_nonzero({0})
    trapz(vector) -> scalar: np.trapezoid({0})
    trapz(vector, vector) -> scalar: np.trapezoid({1}, {0})
    cumtrapz(vector) -> same: scipy.integrate.cumulative_trapezoid({0}, initial=0)
    range(vector) -> like scalar: np.ptp({0})
    cov(vector) -> scalar: _variance({0})
    cov(matrix) -> matrix: np.atleast_2d(np.cov({0}, rowvar=False))
    corr(vector, vector) -> scalar: np.corrcoef({0}, {1})[0, 1]
    corr corrcoef(matrix) -> matrix: np.atleast_2d(np.corrcoef({0}, rowvar=False))
    corrcoef(vector, vector) -> matrix: np.corrcoef({0}, {1})
    quantile(vector, one) -> scalar: np.nanquantile({0}, {1}, method="hazen")
    prctile(vector, one) -> scalar: np.nanpercentile({0}, {1}, method="hazen")
    gradient(vector) -> same: np.gradient({0})
    unwrap(vector) -> same: np.unwrap({0})
    fftshift ifftshift(numbers) -> like same: np.fft.{name}({0})
    fft2 ifft2(matrix) -> complex matrix: np.fft.{name}({0})
    issorted(vector) -> truth: np.array_equal({0}, np.sort({0}), equal_nan=True)
    """
)
