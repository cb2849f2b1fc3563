"""Rearranging the elements of arrays."""

from ngml.parity.translate.library.making import dimensions, layout
from ngml.parity.translate.library.table import Call, built_in, outputs, patterns
from ngml.parity.translate.values import operators
from ngml.parity.translate.values.code import Value, listed
from ngml.parity.translate.values.conversions import (
    as_count,
    as_flat,
    as_integers,
    as_matrix,
    as_numbers,
    as_shape,
)
from ngml.parity.translate.values.joining import Listed, joined
from ngml.parity.translate.values.types import (
    COLUMN,
    CUBE,
    FLAT,
    INT,
    MATRIX,
    ROW,
    SCALAR,
    TEXT,
    VECTOR,
    Kind,
    array,
)


@built_in("reshape")
def _reshape(_: Call, x: Value, *sizes: Value) -> Value | None:
    if x.type.kind is not Kind.NUMBER and not x.type.is_open:
        return None
    x = as_numbers(x)
    shape, like = layout(sizes)
    type = x.type.shaped(like.shape, *like.maybe)
    if shape == "()":
        return as_shape(x, SCALAR)
    if shape == "-1":
        return as_flat(x).retyped(type)
    if x.type.shape is SCALAR:
        return Value(f"np.reshape({x}, {shape})", type)
    return x.view(f'{x:.}.reshape({shape}, order="F")', type)


@built_in("vec")
def _vec(_: Call, x: Value) -> Value:
    return as_flat(x)


@built_in("transpose ctranspose")
def _transpose(call: Call, x: Value) -> Value:
    return operators.transposed(x, conjugate=call.name == "ctranspose")


@built_in("repmat")
def _repmat(_: Call, x: Value, *counts: Value) -> Value | None:
    sizes = dimensions(counts)
    ones = [each.constant == 1 for each in sizes]
    if x.type.kind is Kind.TEXT:
        return Value(f"{x:*} * {sizes[1]:neg}", TEXT, "*") if ones == [True, False] else None
    x = as_numbers(x)
    if x.type.is_one:
        shape, type = layout(counts)
        return Value(f"np.full({shape}, {x})", type.of(x.type.element))
    if (x.type.shape, ones) in ((COLUMN, [False, True]), (ROW, [True, False])):
        return Value(f"np.tile({x}, {sizes[ones[0]]})", x.type.shaped(x.type.shape))
    shape = CUBE if len(sizes) == 3 or x.type.shape is CUBE else MATRIX
    more = ", 1" * (shape is CUBE and len(sizes) == 2)
    whole = x if (x.type.shape, shape) == (ROW, MATRIX) else as_shape(x, shape)
    return Value(
        f"np.tile({whole}, ({listed(sizes)}{more}{',' * (len(sizes) == 1)}))", x.type.shaped(shape)
    )


@built_in("fliplr flipud flip")
def _flip(call: Call, x: Value, dim: Value | None = None) -> Value | None:
    if dim and dim.constant not in (1, 2):
        return None
    axis = dim.constant - 1 if dim else {"flipud": 0, "fliplr": 1}.get(call.name)
    if x.type.shape in (MATRIX, CUBE):
        code = f"_along_first(np.flip, {x})" if axis is None else f"np.flip({x}, axis={axis})"
        return x.view(code, x.type)
    if axis is not None and x.type.shape is VECTOR:
        as_matrix(x)
    if x.type.shape is SCALAR or axis == {ROW: 0, COLUMN: 1}.get(x.type.shape, -1):
        return x.retyped(x.type)
    return x.view(f"{x:.}[::-1]", x.type._replace(items=x.type.items[::-1]))


@built_in("circshift")
def _circshift(_: Call, x: Value, by: Value, dim: Value | None = None) -> Value | None:
    x = as_numbers(x)
    if not by.type.is_one or dim:
        axis = as_count(dim).plus(-1) if dim else "(0, 1)"
        whole = x if x.type.shape is CUBE else as_matrix(x)
        rolled = Value(f"np.roll({whole}, {as_integers(by)}, axis={axis})", whole.type)
        return as_shape(rolled, x.type.shape) if x.type.shape in FLAT else rolled
    if x.type.shape is MATRIX:
        return Value(f"_along_first(np.roll, {x}, shift={as_count(by)})", x.type)
    return Value(f"np.roll({x}, {as_count(by)})", x.type) if x.type.shape in FLAT else None


@built_in("horzcat vertcat")
def _concatenate(call: Call, *parts: Value) -> Value:
    return joined(parts, ROW if call.name == "horzcat" else COLUMN)


@built_in("cat")
def _cat(_: Call, dim: Value, *parts: Value) -> Value | None:
    if dim.constant != 3:
        return joined(parts, (COLUMN, ROW)[dim.constant - 1]) if dim.constant in (1, 2) else None
    cubes = [as_shape(as_numbers(each), CUBE) for each in parts if not each.type.is_nothing]
    element = max(each.type.element for each in parts)
    return Value(f"np.concatenate([{listed(cubes)}], axis=2)", array(CUBE, element))


@built_in("permute")
def _permute(_: Call, x: Value, order: Value) -> Value | None:
    axes = (
        [each.constant for each in order.made_of.parts] if isinstance(order.made_of, Listed) else []
    )
    if axes == [2, 1]:
        return operators.transposed(x)
    if set(axes) != {1, 2, 3}:
        return None
    x = as_shape(as_numbers(x), CUBE)
    return x.view(f"{x:.}.transpose({', '.join(str(k - 1) for k in axes)})", x.type.shaped(CUBE))


@built_in("squeeze")
def _squeeze(_: Call, x: Value) -> Value:
    if x.type.shape is not CUBE:
        return x
    return x.view(f"_squeeze({x})", x.type.shaped(MATRIX, COLUMN))


@built_in("diag")
def _diag(call: Call, x: Value, k: Value | None = None) -> Value:
    x, offset = as_numbers(x), f", {as_count(k)}" if k else ""
    if x.type.is_one and not k:
        return x.retyped(x.type)
    if x.type.shape is not MATRIX:
        return Value(f"np.diag({as_flat(x)}{offset})", x.type.shaped(MATRIX))
    if x.type.maybe & FLAT:
        return Value(f"_diag({x}{offset})", x.type.shaped(MATRIX, COLUMN))
    return Value(f"_diagonal({x}{offset})", x.type.shaped(COLUMN))


@built_in("sub2ind")
def _sub2ind(_: Call, size: Value, *places: Value) -> Value:
    sizes = listed(dimensions([size])) + ", 1" * (len(places) > len(dimensions([size])) > 1)
    given, like = operators.aligned([as_integers(each).plus(-1) for each in places])
    code = f'np.ravel_multi_index(({listed(given)}), ({sizes},), order="F")'
    return Value(code, like.type.of(INT), shift=1)


@built_in("ind2sub")
def _ind2sub(call: Call, size: Value, places: Value) -> Value | None:
    sizes, places = dimensions([size]), as_integers(places)
    if len(sizes) not in (1, call.outputs):
        return None
    code = f'np.unravel_index({places.plus(-1)}, ({listed(sizes)},), order="F")'
    return outputs(code, *[places.type] * call.outputs, shifts=(1,) * call.outputs)


patterns(
    """
    triu tril(array) -> like matrix: np.{name}({0})
    triu tril(array, count) -> like matrix: np.{name}({0}, {1})
    rot90(array) -> view like matrix: np.rot90({0})
    rot90(array, count) -> view like matrix: np.rot90({0}, {1})
    blkdiag(matrix, matrix) -> matrix: scipy.linalg.block_diag({0}, {1})
    kron(column, column) -> like both column: np.kron({0}, {1})
    kron(row, row) -> like both row: np.kron({0}, {1})
    kron(matrix, matrix) -> matrix: np.kron({0}, {1})
    repelem(vector, count) -> like same: np.repeat({0}, {1})
    nonzeros(flat) -> like column: {0:.}[np.flatnonzero({0})]
    """
)
