"""Turning a value into another form of the same value."""

from dataclasses import replace

from ngml.parity.translate.values.code import ByHand, Value, WhichWayError, infix, number, truth
from ngml.parity.translate.values.types import (
    BOOL,
    COLUMN,
    COMPLEX,
    COUNT,
    CUBE,
    EMPTY,
    FLAT,
    FUNCTION,
    INT,
    MATRIX,
    REAL,
    ROW,
    SCALAR,
    TEXT,
    TRUTH,
    UNKNOWN,
    VECTOR,
    WHOLE,
    Element,
    Kind,
    Shape,
    Type,
    array,
    cell,
    item_of,
)

DTYPES = {BOOL: "bool", INT: "int", WHOLE: "float", REAL: "float", COMPLEX: "complex"}
_ADJECTIVES = {BOOL: "logical ", INT: "integer ", COMPLEX: "complex "}
_PLAINEST = {Kind.TEXT: TEXT, Kind.CELL: cell(UNKNOWN), Kind.FUNCTION: FUNCTION}
_NOTHING_AS = {Kind.TEXT: '""', Kind.CELL: "[]", Kind.RECORDS: "[]", Kind.STRUCT: "{}"}


def described(type: Type, fields: set[str] | None = None) -> object:
    """Return what `_as` is to check a value against, or None. Only these `fields` matter."""
    match type.kind:
        case Kind.NUMBER:
            words = _ADJECTIVES.get(type.element, "") * (type.shape is not EMPTY) + type.shape
            if type.shape is MATRIX and (flat := type.maybe & FLAT):
                words += f" or {ROW if flat == {ROW} else COLUMN}"
            return words + " or empty" * (EMPTY in type.maybe)
        case Kind.TEXT:
            return "text"
        case Kind.STRUCT:
            used = ((n, t) for n, t in type.fields if fields is None or n in fields)
            return {n: kind for n, t in used if (kind := described(t, fields)) is not None}
        case Kind.CELL if type.shape is MATRIX:
            return [[type.item and described(type.item, fields)]]
        case Kind.CELL if type.items:
            return tuple(described(each, fields) for each in type.items)
        case Kind.CELL | Kind.RECORDS:
            return [type.item and described(type.item, fields)]
    return None


def checked(value: Value, type: Type) -> Value:
    """Return a value of which little is known, with a check that it has this type."""
    words = described(type)
    return value.view(f"_as({words!r}, {value})", type) if words else value.retyped(type)


def as_kind(value: Value, kind: Kind) -> Value:
    """Return a value that has to be of this kind."""
    if value.type.is_open:
        known = (each for each in value.type.items if each.kind is kind)
        return checked(value, next(known, None) or _PLAINEST.get(kind, Type(kind)))
    if value.type.is_nothing and kind in _NOTHING_AS:
        return Value(_NOTHING_AS[kind], Type(kind, ROW))
    if value.type.kind is not kind:
        raise ByHand(f"a {value.type.kind} where a {kind} is usual")
    return value


def as_numbers(value: Value) -> Value:
    """Return numbers as they are, and the codes of a text's characters."""
    if value.type.kind is Kind.NUMBER:
        return value
    if value.type.kind is not Kind.TEXT:
        return as_kind(value, Kind.NUMBER)
    if value.type.shape is SCALAR:
        return Value(f"ord({value})", COUNT)
    return Value(f"_codes({value})", array(ROW, INT))


def as_text(value: Value) -> Value:
    """Return a text as it is, and the characters that have these codes."""
    if value.type.kind is not Kind.NUMBER or value.type.is_nothing:
        return as_kind(value, Kind.TEXT)
    if value.type.is_one:
        code = repr(chr(value.constant)) if value.constant in range(128) else ""
        return Value(code or f"chr({as_element(value, INT)})", TEXT._replace(shape=SCALAR))
    return Value(f"_text({as_shape(value, ROW)})", TEXT)


def as_element(value: Value, element: Element) -> Value:
    """Return numbers with elements of this type."""
    type = value.type.of(element)
    if DTYPES[value.type.element] == DTYPES[element]:
        return replace(value, type=type)
    if value.type.is_nothing:
        return Value(f"np.empty((0, 0), {DTYPES[element]})", type)
    if value.constant is not None and element is not COMPLEX:
        constant = {BOOL: bool, INT: int}.get(element, float)(value.constant)
        return replace(value, code=repr(constant), type=type, constant=constant)
    if (value.type.is_one and not value.follows) or (value.type.is_one and element is INT):
        cast = "np.float64" if DTYPES[element] == "float" else DTYPES[element]
        return Value(f"{cast}({value})", type)
    if value.type.shape is SCALAR or value.follows:
        cast = f"np.{DTYPES[element]}{ {BOOL: '_', COMPLEX: '128'}.get(element, '64') }"
        return Value(f"{cast}({value})", type, follows=value.follows)
    if value.code.startswith(("np.zeros(", "np.ones(", "np.empty(", "np.array([")) and _is_one_call(
        value
    ):
        return Value(f"{value.code[:-1]}, dtype={DTYPES[element]})", type)
    return Value(f"{value:.}.astype({DTYPES[element]})", type)


def _is_one_call(value: Value) -> bool:
    depth = 0
    for place, letter in enumerate(code := str(value), 1):
        depth += (letter == "(") - (letter == ")")
        if letter == ")" and not depth:
            return place == len(code) and "dtype" not in code
    return False


def as_arithmetic(value: Value) -> Value:
    """Return numbers that add and subtract, as NumPy's booleans do not."""
    value = as_numbers(value)
    return as_element(value, INT) if value.type.element is BOOL else value


def as_float(value: Value) -> Value:
    value = as_numbers(value)
    return as_element(value, WHOLE) if value.type.element < WHOLE else value


def as_integers(value: Value) -> Value:
    """Return sizes or subscripts as integers. Their variables become integers where they can."""
    value = as_numbers(value)
    if value.type.element is not INT:
        for variable in value.reads:
            variable.counts = True
    return as_element(value, INT)


def as_count(value: Value) -> Value:
    if value.type.kind is Kind.TEXT:
        raise ByHand("a text where a number is usual")
    return as_integers(as_shape(as_numbers(value), SCALAR))


def as_condition(value: Value) -> Value:
    """Return something that is true in Python if Octave's `if` would take it."""
    if value.constant is not None:
        return truth(bool(value.constant))
    if value.type.is_one:
        return value
    if value.type.kind is Kind.TEXT:
        return Value(f"len({value}) > 0", TRUTH, ">")
    return Value(f"_holds({value if value.type.is_open else as_numbers(value)})", TRUTH)


def as_logical(value: Value) -> Value:
    value = as_numbers(value)
    if value.type.element is BOOL:
        return value
    test = infix(value, "!=", number(0), value.type.of(BOOL)._replace(narrow=False))
    return replace(test, follows=value.follows)


def as_flat(value: Value) -> Value:
    """Return `value(:)`."""
    value = as_numbers(value)
    type = value.type.shaped(COLUMN)
    if value.type.shape in FLAT:
        return value.retyped(type)
    if value.type.shape in (SCALAR, EMPTY):
        return value.view(f"np.ravel({value})", type)
    return value.view(f'{value:.}.ravel(order="F")', type)


def as_matrix(value: Value) -> Value:
    return as_shape(as_numbers(value), MATRIX)


def as_shape(value: Value, shape: Shape) -> Value:
    """Return the same numbers with more axes, or with fewer and a check that they fit."""
    old, maybe = value.type.shape, value.type.maybe
    if old is shape:
        return value
    if old is EMPTY:
        sizes = {MATRIX: "(0, 0)", CUBE: "(0, 0, 0)"}.get(shape, "0")
        return Value(f"np.empty({sizes})", value.type.shaped(shape, EMPTY).of(WHOLE))
    if old in FLAT and shape in FLAT:
        if VECTOR not in (old, shape):  # it fits only if it has one element
            return checked(as_shape(value, MATRIX), value.type.shaped(shape))
        return value.retyped(value.type.shaped(shape, *maybe))
    if shape is SCALAR:
        return Value(f"{value:.}.item()", value.type.shaped(SCALAR)._replace(origin=COUNT.origin))
    if old is CUBE:
        return as_shape(value.view(f"{value:.}.squeeze(2)", value.type.shaped(MATRIX)), shape)
    if old is MATRIX and shape in FLAT:
        return checked(value, value.type.shaped(shape))
    type = value.type.shaped(shape, old, *maybe)
    if old is VECTOR:
        raise WhichWayError
    if old is SCALAR:
        rank = {MATRIX: 2, CUBE: 3}.get(shape, 1)
        return Value(f"np.atleast_{rank}d({value})", type)
    axes = {ROW: "None, :", COLUMN: ":, None", MATRIX: ":, :"}[old] + ", None" * (shape is CUBE)
    return value.view(f"{value:.}[{axes}]", type)


def converted(value: Value, type: Type) -> Value:
    """Return a value in the form that a variable of this type has."""
    old = value.type
    if old == type or type.kind is Kind.UNKNOWN:
        return value
    if type.kind is Kind.MIXED:
        like = [each for each in type.items if each.kind is old.kind and not old.is_nothing]
        return converted(value, like[0]) if like else value
    if old.is_open:
        return checked(value, type)
    if old.is_nothing and type.kind is not Kind.NUMBER:
        return Value(_NOTHING_AS.get(type.kind, value.code), type)
    if old.kind is Kind.STRUCT and type.kind is Kind.RECORDS:
        return value.view(f"[{converted(value, type.item or old)}]", type)
    if type.kind is Kind.NUMBER:
        value = as_numbers(value)
        if type.shape is SCALAR and old.shape not in (SCALAR, EMPTY):
            value = as_shape(value, SCALAR)
        is_ready = value.type.shape is SCALAR and type.shape is not SCALAR
        value = as_element(value, type.element) if is_ready else value
        return as_element(as_shape(value, type.shape), type.element)
    value = as_kind(value, type.kind)
    return value if _is_alike(old, type) else _rebuilt(value, type)


def _is_alike(a: Type | None, b: Type | None) -> bool:
    """Whether a value of one type serves as a value of the other, just as it is."""
    if a is None or b is None or b.is_open or a.is_nothing:
        return True
    if a.kind is not b.kind:
        return False
    if a.kind is Kind.CELL and a.shape is not EMPTY and (a.shape is MATRIX) != (b.shape is MATRIX):
        raise ByHand("a cell array that is a vector at times, and a matrix at others")
    if a.kind is Kind.NUMBER:
        same_axes = a.shape is b.shape or {a.shape, b.shape} <= FLAT
        is_number = a.shape is SCALAR and INT <= a.element <= b.element
        return same_axes and (is_number or DTYPES[a.element] == DTYPES[b.element])
    if a.items and b.items:
        return all(map(_is_alike, a.items, b.items, strict=False))
    inner = [_is_alike(each, item_of(b)) for each in a.items or [a.item]]
    return all(inner) and all(_is_alike(each, b.field(name)) for name, each in a.fields)


def _rebuilt(value: Value, type: Type) -> Value:
    if type.kind is Kind.MAP:
        raise ByHand("a Map whose values change their shape")
    return checked(value, type)
