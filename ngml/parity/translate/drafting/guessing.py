"""Telling a value's type from how the code uses it, where no run has shown it."""

from collections.abc import Iterable

from ngml.parity.source import tree
from ngml.parity.source.tree import Expression
from ngml.parity.translate.values.types import (
    COLUMN,
    CUBE,
    FUNCTION,
    MATRIX,
    REAL,
    ROW,
    SCALAR,
    TEXT,
    UNKNOWN,
    WHOLE,
    Kind,
    Shape,
    Type,
    array,
    cell,
    struct,
)

_OF_TEXT = {
    "strcmp",
    "strcmpi",
    "strncmp",
    "lower",
    "upper",
    "regexp",
    "regexprep",
    "strtok",
    "strtrim",
    "fopen",
}
_OF_VECTORS = {
    "length",
    "numel",
    "sum",
    "mean",
    "cumsum",
    "sort",
    "norm",
    "diff",
    "find",
    "std",
    "prod",
    "any",
    "all",
}
_OF_MATRICES = {"rows", "columns", "size", "trace", "det", "inv", "pinv", "chol", "svd", "eig"}
_FUNCTION_NAMES = {"f", "fn", "fun", "func", "fcn", "objective", "cost"}


def least_shape(name: str, uses: Iterable[Expression], seen: Shape) -> Shape | None:
    """Return a shape that a parameter is plainly meant for, if it was only seen narrower."""
    found = None
    for use in uses:
        function, args = tree.as_call(use)
        is_first = bool(args) and args[0] == tree.Name(0, name)
        across = int(seen is not ROW)
        if function == name and len(args) == 2:
            if not isinstance(args[across], tree.Number | tree.Marker):
                return MATRIX
        elif is_first and seen in (ROW, COLUMN):
            if (function, args[1:]) == ("size", [tree.Number(0, across + 1)]):
                return MATRIX
        elif seen is SCALAR and is_first and function in ("length", "numel", "sum", "mean"):
            found = ROW
        if seen is SCALAR and function == name and args and not isinstance(args[0], tree.Number):
            found = ROW
    return found


def guessed(name: str, uses: Iterable[Expression]) -> Type:
    """Return the likeliest type for a parameter. `uses` are all the function's expressions."""
    own, shapes, fields = tree.Name(0, name), set[Shape](), dict[str, Type]()
    for use in uses:
        function, args = tree.as_call(use)
        if isinstance(use, tree.Field) and use.base == own and isinstance(use.name, str):
            fields[use.name] = UNKNOWN
        elif isinstance(use, tree.Index) and use.base == own:
            if use.braces:
                return cell(UNKNOWN)
            if name in _FUNCTION_NAMES or name.endswith(("Function", "Func", "Fcn")):
                return FUNCTION
            shapes.add({1: COLUMN, 2: MATRIX}.get(len(args), CUBE))
        elif own in args[:1]:
            if function in ("feval", "func2str"):
                return FUNCTION
            if function in _OF_TEXT:
                return TEXT
            if function == "isfield":
                return Type(Kind.STRUCT)
            shapes |= (
                {MATRIX}
                if function in _OF_MATRICES
                else {COLUMN}
                if function in _OF_VECTORS
                else set()
            )
        elif isinstance(use, tree.Unary) and use.postfix and use.operand == own:
            shapes.add(COLUMN)
        elif isinstance(use, tree.Range) and own in use.parts():
            shapes.add(SCALAR)
        elif isinstance(use, tree.Binary) and use.operator == "*" and use.right == own:
            shapes |= (
                {COLUMN}
                if isinstance(use.left, tree.Name) and _is_capital(use.left.name)
                else set()
            )
    if fields:
        return struct(fields)
    if shapes == {SCALAR}:
        return array(SCALAR, WHOLE)
    shapes |= {MATRIX} if _is_capital(name) else set()
    return array(next((each for each in (CUBE, MATRIX, COLUMN) if each in shapes), SCALAR), REAL)


def _is_capital(name: str) -> bool:
    """Whether it is named as a matrix usually is."""
    return name[0] in "ABHQRSUVWXYZ" or name.startswith(("Theta", "Sigma"))
