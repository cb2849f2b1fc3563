"""Octave's operators, but for those that join matrices."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ngml.parity.translate.values.code import ByHand, Value, WhichWayError, infix, number, truth
from ngml.parity.translate.values.conversions import (
    as_arithmetic,
    as_condition,
    as_count,
    as_float,
    as_logical,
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
    TRUTH,
    VECTOR,
    WHOLE,
    Element,
    Kind,
    Origin,
    Type,
    array,
    shape_with,
)

_COMPARISONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_ELEMENTWISE = {".+": "+", ".-": "-", "+": "+", "-": "-", ".*": "*", "./": "/", ".^": "**"}
_OPPOSITES = {
    "==": "!=",
    "!=": "==",
    "is": "is not",
    "is not": "is",
    "in": "not in",
    "not in": "in",
}
_SIMPLE_TEST = re.compile(r"""([\w.\[\]()'"]+) (==|!=|is not|is|not in|in) ([\w.\[\]()'"]+)""")
_TURNED = {ROW: COLUMN, COLUMN: ROW}


def aligned(values: Sequence[Value]) -> tuple[list[Value], Value]:
    """Give values the axes with which NumPy broadcasts them as Octave does.

    Also return a value with no code, which has the type and the provenance of the result.
    """
    values = [as_numbers(each) for each in values]
    arrays = [each for each in values if each.type.shape is not SCALAR]
    shapes = {each.type.shape for each in arrays}
    maybe = frozenset().union(*(each.type.maybe for each in arrays or values))
    is_free = all(each.follows for each in arrays) and len(shapes) < 2
    if any(SCALAR not in each.type.maybe for each in arrays):
        maybe -= {SCALAR}
    if EMPTY in shapes or len(shapes) < 2:
        shape = EMPTY if EMPTY in shapes else next(iter(shapes), SCALAR)
    else:
        shape = CUBE if CUBE in shapes else MATRIX
        if any(each.type.shape is shape and not each.type.maybe for each in arrays):
            maybe = frozenset()
        as_they_are = (SCALAR, ROW) if shape is MATRIX else (SCALAR,)
        values = [v if v.type.shape in as_they_are else as_shape(v, shape) for v in values]
    origins = [each.type.origin for each in values]
    type = Type(
        shape=shape,
        element=max(each.type.element for each in values),
        maybe=maybe,
        origin=max(origins) if min(origins) else Origin.NUMPY,
    )
    follows = frozenset().union(*(each.follows for each in values)) if is_free else frozenset()
    reads = frozenset().union(*(each.reads for each in values))
    return values, Value("", type, follows=follows, reads=reads)


def binary(operator: str, left: Value, right: Value) -> Value:
    """Return `left operator right`."""
    if operator in ("&&", "||"):
        return _either("and" if operator == "&&" else "or", left, right)
    if operator in _COMPARISONS:
        return _comparison(operator, left, right)
    if operator in ("&", "|"):
        if left.type.is_one and right.type.is_one and not (left.follows or right.follows):
            return _either("and" if operator == "&" else "or", left, right)
        return _elementwise(operator, as_logical(left), as_logical(right), BOOL)
    left, right = as_numbers(left), as_numbers(right)
    if left.type.narrow or right.type.narrow:
        raise ByHand("arithmetic in an integer class, or in single precision")
    if operator in ("\\", ".\\") and (operator == ".\\" or left.type.shape is SCALAR):
        return binary("./", right, left if operator == ".\\" else _fixed(left))
    if operator in _ELEMENTWISE:
        return _arithmetic(_ELEMENTWISE[operator], left, right)
    if operator == "^":
        return _power(left, right)
    if operator == "*":
        return _product(left, right)
    if operator == "/" and right.type.shape is SCALAR:
        return _arithmetic("/", left, _fixed(right))
    if operator == "/":
        return transposed(_solved(transposed(right), transposed(left)))
    if operator == "\\":
        return _solved(left, right)
    raise ByHand(f"the operator {operator}")


def unary(operator: str, value: Value) -> Value:
    """Return `+value`, `-value` or `!value`."""
    if operator == "!":
        return _negation(value)
    if isinstance(value.constant, int | float):
        return number(-value.constant if operator == "-" else +value.constant)
    value = as_arithmetic(value)
    if operator == "+":
        return value
    return Value(f"-{value:**}", value.type, "neg", follows=value.follows, reads=value.reads)


def transposed(value: Value, conjugate: bool = False) -> Value:
    if value.type[:2] == (Kind.CELL, MATRIX):
        return value.view(f"[list(_x) for _x in zip(*{value:.}, strict=True)]", value.type)
    if value.type.kind in (Kind.CELL, Kind.RECORDS):
        return value.retyped(value.type._replace(shape=_TURNED.get(value.type.shape, ROW)))
    if value.type.kind is Kind.TEXT and value.type.shape is not SCALAR:
        raise ByHand("a column of characters")
    value = as_numbers(value)
    turned = frozenset(_TURNED.get(each, each) for each in value.type.maybe)
    type = value.type._replace(shape=_TURNED.get(value.type.shape, value.type.shape), maybe=turned)
    if conjugate and type.element is COMPLEX:
        value = Value(f"np.conj({value})", value.type)
    if type.shape is CUBE:
        value, type = as_matrix(value), type.shaped(MATRIX)
    if type.shape is not MATRIX:
        return value.retyped(type)
    is_turned = value.sign == "." and value.code.endswith(".T") and not value.shift
    return value.view(value.code[:-2] if is_turned else f"{value:.}.T", type)


def range_arguments(first: Value, step: Value | None, limit: Value) -> str | None:
    """Return the arguments of `range` for `first:step:limit`, if that can give its values."""
    stride = 1 if step is None else step.constant
    if first.type.element is not INT or not isinstance(stride, int) or not stride:
        return None
    first, limit = as_count(first), as_shape(as_numbers(limit), SCALAR)
    if limit.type.element > WHOLE:
        limit = Value(f"math.{'floor' if stride > 0 else 'ceil'}({limit})", limit.type.of(INT))
    stop = as_count(limit).plus(1 if stride > 0 else -1)
    if stride != 1:
        return f"{first}, {stop}, {stride}"
    return str(stop) if first.constant == 0 else f"{first}, {stop}"


def colon(first: Value, step: Value | None, limit: Value) -> Value:
    """Return `first:step:limit` as an array."""
    first, limit = (as_shape(as_arithmetic(each), SCALAR) for each in (first, limit))
    if arguments := range_arguments(first, step, limit):
        return Value(f"np.arange({arguments})", array(ROW, INT))
    step = as_shape(as_arithmetic(step or number(1)), SCALAR)
    element = max(first.type.element, step.type.element, WHOLE)
    return Value(f"_colon({first}, {step}, {limit})", array(ROW, element))


def _fixed(value: Value) -> Value:
    """Return a value whose shape the code relies on."""
    return replace(value, follows=frozenset())


def _elementwise(operator: str, left: Value, right: Value, element: Element) -> Value:
    (left, right), like = aligned([left, right])
    value = infix(left, operator, right, like.type.of(element))
    value.follows, value.reads = like.follows, like.reads
    return value


def _arithmetic(operator: str, left: Value, right: Value) -> Value:
    element = max(left.type.element, right.type.element, INT)
    if left.type.element is BOOL and (right.type.element is BOOL or operator == "**"):
        left = as_arithmetic(left)
    if operator in "+-" and element is INT and BOOL not in (left.type.element, right.type.element):
        if right.constant is not None:
            return left.plus(right.constant * (1 if operator == "+" else -1))
        if left.constant is not None and operator == "+":
            return right.plus(left.constant)
        shift = left.shift + (right.shift if operator == "+" else -right.shift)
        left, right = replace(left, shift=0), replace(right, shift=0)
        return replace(_elementwise(operator, left, right, INT), shift=shift)
    if operator == "**" and right.constant not in (0, 1, 2, 3):  # an integer would overflow
        left = as_float(left) if right.type.element < WHOLE else left
        element = max(element, REAL)
    if operator == "/":
        element = max(element, REAL)
        if right.type.origin is Origin.PYTHON_ZERO and left.type.origin is not Origin.NUMPY:
            return Value(f"np.divide({left}, {right})", Type(element=element))
    return _elementwise(operator, left, right, element)


def _comparison(operator: str, left: Value, right: Value) -> Value:
    if (
        left.type.kind is right.type.kind is Kind.TEXT
        and left.type.shape is right.type.shape is SCALAR
    ):
        return infix(left, operator, right, TRUTH)
    if isinstance(left.constant, int | float) and isinstance(right.constant, int | float):
        return truth(getattr(float(left.constant), f"__{_COMPARISONS[operator]}__")(right.constant))
    if left.type.element is BOOL and left.type.is_one and (operator, right.constant) == ("==", 1):
        return left
    if left.shift and (right.shift or isinstance(right.constant, int)):
        left, right = left.plus(-left.shift), right.plus(-left.shift)
    value = _elementwise(operator, left, right, BOOL)
    value.reads = frozenset()
    return value


def _either(word: str, left: Value, right: Value) -> Value:
    left, right = (as_condition(each) for each in (left, right))
    left, right = (v if v.type.element is BOOL else as_logical(v) for v in (left, right))
    decisive = word == "or"
    if left.constant is not None:
        return _fixed(left if left.constant is decisive else right)
    if right.constant is not None:
        return _fixed(right if right.constant is decisive else left)
    return infix(left, word, right, TRUTH)


def _negation(value: Value) -> Value:
    value = as_numbers(value)
    if value.constant is not None:
        return truth(not value.constant)
    if value.type.shape is not SCALAR or value.type.maybe or value.follows:
        if value.type.element is not BOOL:
            return _comparison("==", value, number(0))
        code, sign = (
            (f"np.logical_not({value})", ".")
            if value.type.shape is SCALAR
            else (f"~{value:**}", "neg")
        )
        return Value(code, value.type, sign, follows=value.follows)
    if value.sign in ("==", "!=") and (match := _SIMPLE_TEST.fullmatch(value.code)):
        return Value(f"{match[1]} {_OPPOSITES[match[2]]} {match[3]}", TRUTH, "==")
    return Value(f"not {value:|}", TRUTH, "not")


def _power(base: Value, exponent: Value) -> Value:
    if (
        base.type.shape is not MATRIX and exponent.type.shape is not MATRIX
    ):  # so each has one element
        return _fixed(_arithmetic("**", base, exponent))
    if exponent.type.shape is not SCALAR or exponent.type.element > WHOLE:
        raise ByHand("a matrix power that is not whole")
    base = as_float(base)
    return Value(
        f"np.linalg.matrix_power({base}, {as_count(exponent)})",
        base.type.of(max(base.type.element, REAL)),
    )


def _product(left: Value, right: Value) -> Value:
    a, b = left.type.shape, right.type.shape
    if SCALAR in (a, b) or EMPTY in (a, b):
        if a is SCALAR and (b is not SCALAR or right.follows):
            return _arithmetic("*", _fixed(left), right)
        return _arithmetic("*", left, _fixed(right))
    if VECTOR in (a, b):
        raise WhichWayError
    if a is b and a in FLAT:  # so one of them has one element
        return _fixed(_arithmetic("*", left, right))
    left = as_arithmetic(left) if right.type.element is BOOL else left
    element = max(left.type.element, right.type.element)
    if SCALAR in left.type.maybe | right.type.maybe:
        code = f"_times({as_matrix(left)}, {as_matrix(right)})"
        return Value(code, array(MATRIX, element, SCALAR, ROW, COLUMN))
    if (a, b) == (COLUMN, ROW):
        return Value(f"np.outer({left}, {right})", array(MATRIX, element))
    shape = shape_with(a is ROW, b is COLUMN)
    maybe = (left.type.maybe & {ROW}) | (right.type.maybe & {COLUMN}) if shape is MATRIX else ()
    left = left if a is ROW else as_matrix(left)
    right = right if b is COLUMN else as_matrix(right)
    return infix(left, "@", right, array(shape, element, *maybe))


def _solved(A: Value, b: Value) -> Value:
    """Return `A \\ b`."""
    element = max(A.type.element, b.type.element, REAL)
    if SCALAR in A.type.maybe:
        code = f"_solve({as_matrix(A)}, {as_matrix(b)})"
        return Value(code, array(MATRIX, element, SCALAR, ROW, COLUMN))
    is_flat, has_one = b.type.shape is COLUMN, A.type.shape is COLUMN
    code = f"_solve({as_matrix(A)}, {b if is_flat else as_matrix(b)})"
    shape = shape_with(has_one, is_flat)
    return Value(code + ".squeeze(0)[()]" * has_one, array(shape, element))
