"""Assigning to a part of an array or a text, and deleting one."""

from collections.abc import Sequence
from dataclasses import dataclass

from ngml.parity.translate.values.code import ByHand, Value, truth
from ngml.parity.translate.values.conversions import (
    as_flat,
    as_numbers,
    as_shape,
    as_text,
)
from ngml.parity.translate.values.subscripts import Subscript, along_vector, indexing, only
from ngml.parity.translate.values.types import (
    BOOL,
    COLUMN,
    CUBE,
    EMPTY,
    FLAT,
    MATRIX,
    ROW,
    SCALAR,
    TEXT,
    Kind,
    Shape,
    Type,
    item_of,
)


@dataclass(frozen=True)
class Change:
    """A statement, and the type that the changed value must have for it to be right."""

    code: str
    type: Type


def stored(base: Value, subscripts: Sequence[Subscript], value: Value, grows: bool) -> Change:
    """Return `base(subscripts) = value`. Only if it `grows` may they lie past its end."""
    if base.type.kind is Kind.TEXT or (base.type.is_nothing and value.type.kind is Kind.TEXT):
        where = only(TEXT, subscripts).code
        return Change(
            f"{base} = _text(_put(_codes({base}), np.s_[{where}], {as_numbers(as_text(value))}))",
            TEXT,
        )
    if base.type.kind is not Kind.NUMBER:
        raise ByHand(f"assigning numbers to a part of a {base.type.kind}")
    if base.type.narrow:
        raise ByHand("assigning to an array of an integer class, or of single precision")
    value = as_numbers(value)
    if base.type.element is BOOL and not base.type.is_nothing and value.constant in (0, 1):
        value = truth(bool(value.constant))  # a mask stays a mask
    shape, subscripts = _shape_for(base.type, subscripts, value)
    type = base.type._replace(shape=shape, element=max(base.type.element, value.type.element))
    type = type._replace(maybe=type.maybe | ({EMPTY} if base.type.is_nothing else set()))
    if shape is SCALAR:
        return Change(f"{base} = {as_shape(value, SCALAR)}", type)
    if len(subscripts) > 1:
        where, part = indexing(subscripts)
        target = f"{base}[{where}]"
    else:
        one = subscripts[0].flat()
        where, part = one.code, SCALAR if one.is_one else COLUMN
        target = f"{base}[{where}]" if shape in FLAT else f"{base}.T.flat[{where}]"
        if shape not in FLAT and one.is_mask:
            if subscripts[0].shape is shape and value.type.shape is SCALAR:
                return Change(f"{base}[{subscripts[0].code}] = {value}", type)
            target = f"{base}.T.flat[np.flatnonzero({where})]"
        grows &= shape in FLAT
        if one.appends and shape in FLAT:
            return Change(f"{base} = np.append({base}, {_fitted(value, part)})", type)
    if grows or any(each.appends for each in subscripts):
        return Change(f"{base} = _put({base}, np.s_[{where}], {_fitted(value, part)})", type)
    return Change(f"{target} = {_fitted(value, part)}", type)


def deleted(base: Value, subscripts: Sequence[Subscript]) -> Change:
    """Return `base(subscripts) = []`."""
    type = base.type
    if type.kind in (Kind.CELL, Kind.RECORDS, Kind.TEXT):
        where = only(type, subscripts)
        if type.kind is Kind.TEXT:
            return Change(f"{base} = _text(np.delete(_codes({base}), {_as_object(where)}))", TEXT)
        kept = f"np.delete(np.arange(len({base})), {_as_object(where)})"
        code = (
            f"{base} = [{base}[_k] for _k in {kept}]"
            if where.listed
            else f"del {base}[{where.code}]"
        )
        shape = ROW if type.shape is SCALAR else type.shape
        return Change(code, type._replace(shape=shape, items=(), item=item_of(type)))
    if type.shape in (SCALAR, EMPTY):
        return Change("", type.shaped(ROW, EMPTY))
    if type.shape in FLAT:
        found = subscripts if len(subscripts) == 1 else along_vector(type, subscripts)
        if not found or found[0].code == "0:":
            return Change("", type.shaped(MATRIX))
        return Change(f"{base} = np.delete({base}, {_as_object(found[0])})", type)
    if len(subscripts) == 1:
        if subscripts[0].listed and not type.maybe & FLAT:
            raise ByHand(
                "deleting listed elements of a matrix, which Octave and MATLAB lay out apart"
            )
        rest = f"np.delete({as_flat(base)}, {_as_object(subscripts[0])})"
        return Change(f"{base} = _like({base}, {rest}, 'row')", type.shaped(MATRIX, ROW))
    axes = [axis for axis, each in enumerate(subscripts) if each.code not in (":", "0:")] or [0]
    if len(axes) > 1:
        raise ByHand("deleting with two subscripts that are not colons")
    return Change(
        f"{base} = np.delete({base}, {_as_object(subscripts[axes[0]])}, axis={axes[0]})", type
    )


def _as_object(where: Subscript) -> str:
    return where.flat().code if where.listed or where.is_one else f"np.s_[{where.code}]"


def _shape_for(
    type: Type, subscripts: Sequence[Subscript], value: Value
) -> tuple[Shape, Sequence[Subscript]]:
    """Return the shape that an array needs to take these subscripts, and those that count."""
    shape = type.shape
    if len(subscripts) == 1:
        if shape is SCALAR and subscripts[0].constant == 0:
            return SCALAR, subscripts
        return (ROW if shape in (SCALAR, EMPTY) else shape), subscripts
    if len(subscripts) > 3 or (shape is CUBE and len(subscripts) == 2):
        raise ByHand(f"{len(subscripts)} subscripts of a {shape} array")
    if len(subscripts) == 3:
        return CUBE, subscripts
    for way in (COLUMN, ROW) if shape in (SCALAR, EMPTY) else (shape,):
        across = subscripts[way is COLUMN]
        widens = (
            across.is_all
            and (shape is EMPTY or EMPTY in type.maybe)
            and value.type.shape is not SCALAR
        )
        if not widens and (found := along_vector(type.shaped(way), subscripts)):
            return way, found
    return MATRIX, subscripts


def _fitted(value: Value, part: Shape) -> Value:
    """Return a value with the axes of the part that it is to fill."""
    if value.type.shape is SCALAR or value.type.shape is part:
        return value
    if part is SCALAR:
        return as_shape(value, SCALAR)
    if part in FLAT:
        return as_flat(value)
    if part is CUBE:
        raise ByHand(f"assigning a {value.type.shape} to a 3-D part")
    return as_shape(value, part)
