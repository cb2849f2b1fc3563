"""Structs, cell arrays and Maps, and functions that apply a function."""

from collections.abc import Sequence

from ngml.parity.translate.library.making import dimensions
from ngml.parity.translate.library.table import Call, built_in, outputs, patterns
from ngml.parity.translate.values.code import Value, listed, shared_by, single, truth
from ngml.parity.translate.values.conversions import as_flat, as_kind, as_numbers
from ngml.parity.translate.values.joining import joined
from ngml.parity.translate.values.types import (
    BOOL,
    COLUMN,
    EMPTY,
    FLAT,
    MATRIX,
    NOTHING,
    REAL,
    ROW,
    SCALAR,
    TEXT,
    TRUTH,
    UNKNOWN,
    Kind,
    Type,
    array,
    cell,
    item_of,
    struct,
)


@built_in("struct optimset")
def _struct(_: Call, *args: Value) -> Value | None:
    names, values = args[::2], args[1::2]
    if len(names) != len(values) or any(not isinstance(each.constant, str) for each in names):
        return None
    if any(each.type.kind is Kind.CELL for each in values):
        return None
    pairs = list(zip(names, values, strict=True))
    code = ", ".join(f"{name}: {value}" for name, value in pairs)
    return Value(
        f"{{{code}}}", struct({n.constant: v.type for n, v in pairs}), shares=shared_by(values)
    )


@built_in("isfield")
def _isfield(_: Call, s: Value, name: Value) -> Value | None:
    if name.type.kind is not Kind.TEXT:
        return None
    if s.type.is_open:
        return Value(f"isinstance({s}, dict) and {name:|} in {s:|}", TRUTH, "and")
    return (
        Value(f"{name:|} in {s:|}", TRUTH, "==")
        if s.type.kind is Kind.STRUCT
        else truth(False)
        if s.type.kind is not Kind.RECORDS
        else None
    )


@built_in("rmfield")
def _rmfield(_: Call, s: Value, name: Value) -> Value | None:
    s, sign = as_kind(s, Kind.STRUCT), "not in" if name.type.kind is Kind.CELL else "!="
    return s.view(f"{{_k: _x for _k, _x in {s:.}.items() if _k {sign} {name:|}}}", s.type)


@built_in("fieldnames")
def _fieldnames(_: Call, s: Value) -> Value:
    return Value(f"list({as_kind(s, Kind.STRUCT)})", cell(TEXT, COLUMN))


@built_in("cell")
def _cell(_: Call, *args: Value) -> Value | None:
    sizes = dimensions(args) if args else []
    ones = [each.constant == 1 for each in sizes]
    if not sizes or any(each.constant == 0 for each in sizes):
        return Value("[]", cell(None, EMPTY))
    if len(sizes) != 2:
        return None
    if not any(ones):
        return Value(
            f"[[np.empty((0, 0))] * {sizes[1]:neg} for _ in range({sizes[0]})]",
            cell(NOTHING, MATRIX),
        )
    return Value(
        f"[np.empty((0, 0))] * {sizes[ones[0]]:neg}", cell(NOTHING, ROW if ones[0] else COLUMN), "*"
    )


@built_in("num2cell")
def _num2cell(_: Call, x: Value) -> Value | None:
    x = as_numbers(x)
    return (
        Value(f"list({x})", cell(x.type.shaped(SCALAR), x.type.shape))
        if x.type.shape in FLAT
        else None
    )


@built_in("cell2mat")
def _cell2mat(_: Call, c: Value) -> Value:
    c = as_kind(c, Kind.CELL)
    return joined(
        [Value(c.code, c.type, c.sign, spreads=True)], COLUMN if c.type.shape is COLUMN else ROW
    )


@built_in("deal")
def _deal(call: Call, *args: Value) -> Value:
    given = args * max(call.outputs, 1) if len(args) == 1 else args
    value = outputs(f"({listed(given)},)", *(each.type for each in given))
    value.shares = shared_by(args)
    return value


@built_in("feval")
def _feval(call: Call, f: Value, *args: Value) -> Value:
    return call.apply(f, args, call.outputs)


@built_in("arrayfun cellfun")
def _apply_to_each(call: Call, f: Value, *args: Value) -> Value | None:
    is_uniform = True
    if len(args) > 2 and str(args[-2].constant).lower().startswith("uni"):
        is_uniform, args = bool(args[-1].constant), args[:-2]
    arrays = [as_kind(v, Kind.CELL) if call.name == "cellfun" else v for v in args]
    arrays = [as_numbers(each) if each.type.is_open else each for each in arrays]
    names = ["_x"] if len(arrays) == 1 else [f"_x{k}" for k in range(1, len(arrays) + 1)]
    result = call.apply(
        f, list(map(Value, names, map(_element, arrays), strict=False)), max(call.outputs, 1)
    )
    shape = arrays[0].type.shape if arrays[0].type.shape not in (SCALAR, EMPTY) else ROW
    loop = f"for {', '.join(names)} in {_sequence(arrays)}"
    types = (
        result.type.items[: max(call.outputs, 1)]
        if result.type.kind is Kind.SEVERAL
        else (result.type,)
    )
    if call.outputs < 2:
        result = single(result)
    if not is_uniform:
        is_easy = shape in FLAT and call.outputs < 2
        return Value(f"[{result} {loop}]", cell(result.type, shape)) if is_easy else None
    types = tuple(
        array(shape, each.element if each.kind is Kind.NUMBER else REAL) for each in types
    )
    if call.outputs < 2:
        dtype = ", bool" * (types[0].element is BOOL)
        layout = f'.reshape({arrays[0]:.}.shape, order="F")' * (shape not in FLAT)
        item = result if result.type.is_one else Value(f"np.squeeze({result})", result.type)
        return Value(f"np.array([{item} {loop}]{dtype}){layout}", types[0])
    if shape is MATRIX or any(result.shifts):
        return None
    code = f"np.array([{result:.}[: {len(types)}] {loop}], float).reshape(-1, {len(types)}).T"
    return outputs(code, *(each.of(REAL) for each in types))


def _element(x: Value) -> Type:
    if x.type.kind is Kind.NUMBER:
        return x.type.shaped(SCALAR)
    return TEXT._replace(shape=SCALAR) if x.type.kind is Kind.TEXT else item_of(x.type) or UNKNOWN


def _sequence(arrays: Sequence[Value]) -> str:
    flat = listed(as_flat(each) if each.type.kind is Kind.NUMBER else each for each in arrays)
    return flat if len(arrays) == 1 else f"zip({flat}, strict=True)"


@built_in("containers.Map")
def _map(_: Call, *args: Value) -> Value | None:
    if not args or args[0].constant == "KeyType":
        return Value("{}", Type(Kind.MAP))
    if (
        len(args) != 2
        or any(each.type.shape not in FLAT for each in args)
        or args[0].type.kind is Kind.TEXT
    ):
        return None
    return Value(f"dict({_sequence(args)})", Type(Kind.MAP, item=_element(args[1])))


@built_in("keys values")
def _keys(call: Call, m: Value) -> Value:
    m = as_kind(m, Kind.MAP)
    if call.name == "keys":
        return Value(f"sorted({m})", cell(Type(Kind.MIXED)))
    return Value(f"[{m:.}[_k] for _k in sorted({m})]", cell(m.type.item))


patterns(
    """
    isKey(map, any) -> truth: {1:|} in {0:|}
    remove(map, any) -> nothing: del {0:.}[{1}]
    numfields(struct) -> count: len({0})
    """
)
