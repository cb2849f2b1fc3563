"""Making arrays: filled, random, spaced and gridded."""

from collections.abc import Sequence
from dataclasses import replace

from ngml.parity.translate.library.sizes import Size
from ngml.parity.translate.library.table import Call, built_in, option, outputs, patterns
from ngml.parity.translate.values import operators
from ngml.parity.translate.values.code import ByHand, Value, listed, number, truth
from ngml.parity.translate.values.conversions import (
    as_count,
    as_flat,
    as_integers,
    as_matrix,
    as_numbers,
)
from ngml.parity.translate.values.joining import Listed
from ngml.parity.translate.values.types import (
    BOOL,
    COLUMN,
    CUBE,
    INT,
    MATRIX,
    REAL,
    ROW,
    SCALAR,
    WHOLE,
    Kind,
    Shape,
    Type,
    array,
    shape_with,
)

FILLED = {
    "zeros": ("np.zeros({})", WHOLE),
    "ones": ("np.ones({})", WHOLE),
    "true": ("np.ones({}, dtype=bool)", BOOL),
    "false": ("np.zeros({}, dtype=bool)", BOOL),
    **dict.fromkeys(["nan", "NaN", "NA"], ("np.full({}, np.nan)", REAL)),
    **dict.fromkeys(["inf", "Inf"], ("np.full({}, np.inf)", REAL)),
    "rand": ("np.random.random({})", REAL),
    "randn": ("np.random.standard_normal({})", REAL),
}
_SINGLES = {"zeros": number(0), "ones": number(1), "true": truth(True), "false": truth(False)}


def dimensions(args: Sequence[Value]) -> list[Value]:
    """Return the sizes in the arguments of `zeros`, `reshape` and the like. `[]` is −1."""
    made_of = _made_of(args)
    if isinstance(made_of, Size):
        return made_of.dimensions()
    if isinstance(made_of, Listed):
        args = made_of.parts
    elif len(args) == 1 and not as_numbers(args[0]).type.is_one:
        return [Value(f"*{as_integers(as_flat(args[0])):.}", Type(element=INT))]
    sizes = [number(-1) if each.type.is_nothing else as_count(each) for each in args]
    while len(sizes) > 2 and sizes[-1].constant == 1:
        sizes.pop()
    if len(sizes) > 3:
        raise ByHand("an array with more than three dimensions")
    return sizes * 2 if len(sizes) == 1 else sizes


def layout(args: Sequence[Value]) -> tuple[str, Type]:
    """Return NumPy's shape for these sizes, and the type of such an array."""
    if isinstance(size := _made_of(args), Size):
        like = size.of
        if like.type.kind is Kind.NUMBER and not like.type.is_nothing:
            is_array = like.type.shape is not SCALAR and not like.follows
            code = f"{like:.}.shape" if is_array else f"np.shape({like})"
            return code, array(like.type.shape, REAL, *like.type.maybe)
    sizes = dimensions(args) if args else [number(1)] * 2
    if len(sizes) == 1:
        return f"_as_shape({sizes[0].code[1:]})", array(MATRIX, REAL, ROW, COLUMN)
    shape: Shape = CUBE
    if len(sizes) == 2:
        shape = shape_with(sizes[0].constant == 1, sizes[1].constant == 1)
    kept = {SCALAR: [], ROW: sizes[1:], COLUMN: sizes[:1]}.get(shape, sizes)
    return (listed(kept) if len(kept) == 1 else f"({listed(kept)})"), array(shape)


def _made_of(args: Sequence[Value]) -> object:
    return args[0].made_of if len(args) == 1 else None


def _shaped_like(args: Sequence[Value], value: Value) -> Value:
    """An array of another's size follows that one."""
    is_like = isinstance(_made_of(args), Size)
    return replace(value, follows=args[0].follows) if is_like else value


@built_in(" ".join(FILLED))
def _filled(call: Call, *args: Value) -> Value | None:
    sizes, _ = option(args, "double")
    if any(isinstance(each.constant, str) for each in sizes):
        return None
    template, element = FILLED[call.name]
    shape, type = layout(sizes)
    if shape == "()" and call.name in ("rand", "randn"):
        return Value(template.format(""), type)
    if shape == "()":
        return _SINGLES.get(call.name) or number(float(call.name.replace("NA", "nan")))
    code = template.format(shape) + "[()]" * (type.shape is SCALAR)
    return _shaped_like(sizes, Value(code, type.of(element)))


@built_in("randi")
def _randi(_: Call, top: Value, *sizes: Value) -> Value:
    low, high = top.made_of.parts if isinstance(top.made_of, Listed) else (number(1), top)
    shape, type = layout(sizes)
    size = "" if shape == "()" else f", size={shape}"
    return Value(
        f"np.random.randint({as_count(low)}, {as_count(high).plus(1)}{size})", type.of(INT)
    )


@built_in("eye speye")
def _eye(_: Call, *args: Value) -> Value:
    sizes = dimensions(option(args, "double")[0])
    is_square = len(sizes) == 2 and str(sizes[0]) == str(sizes[1])
    return Value(f"np.eye({listed(sizes[: 2 - is_square])})", array(MATRIX, WHOLE))


@built_in("linspace")
def _linspace(_: Call, first: Value, last: Value, count: Value | None = None) -> Value | None:
    if not (first.type.is_one and last.type.is_one):
        return None
    count = as_count(count or number(100))
    if count.constant is None or count.constant < 2:  # Octave gives a lone point at the end
        first = Value(f"{first:or} if {count:|} > 1 else {last}", first.type)
    return Value(f"np.linspace({first}, {last}, {count})", array(ROW))


@built_in("colon")
def _colon(_: Call, first: Value, second: Value, third: Value | None = None) -> Value:
    return operators.colon(first, second, third) if third else operators.colon(first, None, second)


@built_in("meshgrid ndgrid")
def _grid(call: Call, x: Value, y: Value | None = None) -> Value:
    x, y = as_flat(x), as_flat(y or x)
    how = ', indexing="ij"' * (call.name == "ndgrid")
    types = x.type.shaped(MATRIX), y.type.shaped(MATRIX)
    return outputs(f"np.meshgrid({x}, {y}{how})", *types)


@built_in("sparse")
def _sparse(_: Call, *args: Value) -> Value | None:
    """A sparse matrix is held as a full one."""
    if len(args) < 3:
        return (
            as_numbers(args[0])
            if len(args) == 1
            else Value(f"np.zeros(({listed(dimensions(args))}))", array(MATRIX, WHOLE))
        )
    places = listed(as_integers(v if v.type.is_one else as_flat(v)).plus(-1) for v in args[:2])
    values = args[2] if args[2].type.is_one else as_flat(args[2])
    shape = f", ({listed(map(as_count, args[3:5]))})" * (len(args) > 3)
    return Value(
        f"_accumulate([{places}], {values}{shape})", array(MATRIX, max(values.type.element, WHOLE))
    )


@built_in("accumarray")
def _accumarray(_: Call, places: Value, values: Value, size: Value | None = None) -> Value | None:
    values = values if values.type.is_one else as_flat(values)
    shape, type = layout([size]) if size and not size.type.is_nothing else ("None", array(COLUMN))
    element = max(values.type.element, WHOLE)
    if places.type.shape is MATRIX:
        columns = f"{as_integers(as_matrix(places)).plus(-1):.}.T"
        return Value(f"_accumulate({columns}, {values}, {shape})", array(MATRIX, element))
    if places.type.shape not in (COLUMN, SCALAR) or type.shape is MATRIX:
        return None
    return Value(
        f"_accumulate([{as_integers(places).plus(-1)}], {values}, {shape})", type.of(element)
    )


patterns(
    """
    logspace(scalar, scalar) -> row: np.logspace({0}, {1}, 50)
    logspace(scalar, scalar, count) -> row: np.logspace({0}, {1}, {2})
    randperm(count) -> index row: np.random.permutation({0})
    randperm(count, count) -> index row: np.random.permutation({0})[: {1}]
    hankel(vector) -> like matrix: scipy.linalg.hankel({0})
    hankel(vector, vector) -> like both matrix: scipy.linalg.hankel({0}, {1})
    spdiags(matrix, flat, count, count) -> matrix: _from_diagonals({0}, {1}, {2}, {3})
    hilb(count) -> matrix: scipy.linalg.hilbert({0})
    vander(vector) -> matrix: np.vander({0:*} * 1.0)
    toeplitz(vector, vector) -> like both matrix: scipy.linalg.toeplitz({0}, {1})
    toeplitz(vector) -> like matrix: scipy.linalg.toeplitz({0})
    """
)
