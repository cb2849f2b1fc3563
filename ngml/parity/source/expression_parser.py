"""From tokens to expressions, with Octave's precedence."""

import re

from ngml.parity.source import tree
from ngml.parity.source.tokens import Token, table_rows, tokens
from ngml.parity.source.tree import Expression

_LEVELS = ["||", "&&", "|", "&", "< <= == != >= >", ":", "+ -", r"* / \ .* ./ .\ ", "", "^ .^ ' .'"]
BINDING = {sign: level for level, signs in enumerate(_LEVELS, 1) for sign in signs.split()}
BINDING["++"] = BINDING["--"] = _POWER = BINDING["^"]
_PREFIXES = {"+", "-", "!", "++", "--"}
_SUFFIXES = {"'", ".'", "++", "--"}
_ASSIGNMENTS = {"=", "|=", "&=", *(f"{dot}{sign}=" for dot in ("", ".") for sign in "+-*/\\^")}
_ESCAPE = re.compile(
    r'""|(?:\\|\.\.\.[ \t]*)(?:\r\n?|\n)|\\(?:([0-7]{1,3})|x([\da-fA-F]{1,2})|(.))'
)
_ESCAPED = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))


class UnexpectedTokenError(Exception):
    """The current token cannot stand where it is."""


class ExpressionParser:
    """A cursor over a source's tokens, which reads expressions."""

    def __init__(self, source: str) -> None:
        self.tokens = list(tokens(source))
        self.position = 0
        self.token = self.tokens[0]

    def take(self) -> Token:
        """Return the current token, and move on. The caller knows that it is not the eof."""
        token = self.token
        self.position += 1
        self.token = self.tokens[self.position]
        return token

    def accept(self, kind: str) -> Token | None:
        """Take the current token if it is of this kind."""
        return self.take() if self.token.kind == kind else None

    def expect(self, kind: str) -> Token:
        """Take the current token, which has to be of this kind."""
        if self.token.kind != kind:
            raise UnexpectedTokenError
        return self.take()

    def expression(self) -> Expression:
        """Read an expression, which may be an assignment."""
        left = self.operation()
        if self.token.kind not in _ASSIGNMENTS:
            return left
        return tree.Assign(left.at, self.as_targets(left), self.take().kind, self.expression())

    def as_targets(self, left: Expression) -> list[Expression]:
        """Return what the left side of an `=` assigns to."""
        targets = list(left.parts()) if isinstance(left, tree.Matrix) else [left]
        if not all(isinstance(each, tree.Marker) or tree.variable_of(each) for each in targets):
            raise UnexpectedTokenError
        return targets

    def parameters(self) -> list[tuple[str, Expression | None]]:
        """Read `(a, ~, b = 1)`: each name, and its default."""
        found: list[tuple[str, Expression | None]] = []
        self.expect("(")
        while not self.accept(")"):
            if found:
                self.expect(",")
            name = "~" if self.accept("!") else self.expect("name").text
            found.append((name, self._argument() if self.accept("=") else None))
        return found

    def operation(self, level: int = 1) -> Expression:
        """Read operands, and the operators between them that bind at least so tightly."""
        if self.token.kind in _PREFIXES:
            sign = self.take()
            if sign.kind == "!" and self.token.kind in (",", "]", ")"):
                return tree.Marker(sign.at, "~")
            left: Expression = tree.Unary(sign.at, sign.kind, self.operation(max(level, _POWER)))
        else:
            left = self._subscripts(self._primary())
        while (binding := BINDING.get(self.token.kind, 0)) >= level:
            operator = self.take().kind
            if operator in _SUFFIXES:
                left = self._subscripts(tree.Unary(left.at, operator, left, postfix=True))
                continue
            right = self.operation(binding + 1)
            if operator != ":":
                left = tree.Binary(left.at, operator, left, right)
            elif self.accept(":"):
                left = tree.Range(left.at, left, right, self.operation(binding + 1))
            else:
                left = tree.Range(left.at, left, None, right)
        return left

    def _primary(self) -> Expression:
        token = self.token
        match token.kind:
            case "name":
                return tree.Name(token.at, self.take().text)
            case "number":
                return _number(self.take())
            case "string":
                return tree.String(token.at, unquoted(self.take().text))
            case "(":
                return self._parenthesized()
            case "[" | "{":
                return self._matrix()
            case "last":
                return tree.Marker(token.at, self.take().text)
            case "table":
                return tree.Table(token.at, table_rows(self.take().text))
        self.expect("@")
        if self.token.kind == "(":
            inputs = [name for name, _ in self.parameters()]
            return tree.Lambda(token.at, inputs, self.expression())
        name = self.expect("name").text
        while part := self.accept("field"):
            name += part.text
        return tree.FunctionHandle(token.at, name)

    def _parenthesized(self) -> Expression:
        self.expect("(")
        inner = self.expression()
        self.expect(")")
        return inner

    def _subscripts(self, base: Expression) -> Expression:
        while (kind := self.token.kind) in ("(", "{", "field", "."):
            token = self.take()
            if kind == "field":
                base = tree.Field(base.at, base, token.text[1:].lstrip())
            elif kind == ".":  # a name follows if the line was continued after the dot
                name = self.accept("name")
                base = tree.Field(base.at, base, name.text if name else self._parenthesized())
            else:
                arguments: list[Expression] = []
                while not self.accept(")" if kind == "(" else "}"):
                    if arguments:
                        self.expect(",")
                    arguments.append(self._argument())
                base = tree.Index(base.at, base, arguments, braces=kind == "{")
        return base

    def _argument(self) -> Expression:
        colon = self.accept(":")
        return tree.Marker(colon.at, ":") if colon else self.expression()

    def _matrix(self) -> Expression:
        opening = self.take()
        closing = "]" if opening.kind == "[" else "}"
        rows: list[list[Expression]] = [[]]
        while not self.accept(closing):
            if self.accept(";"):
                rows.append([])
            elif not self.accept(","):
                rows[-1].append(self._argument())
                if self.token.kind not in (",", ";", closing):
                    raise UnexpectedTokenError
        return tree.Matrix(opening.at, [row for row in rows if row], braces=closing == "}")


def unquoted(text: str) -> str:
    """Return the value of a string in either kind of quotes."""
    return text[1:-1].replace("''", "'") if text[0] == "'" else _ESCAPE.sub(_escaped, text[1:-1])


def _escaped(match: re.Match[str]) -> str:
    octal, hexadecimal, letter = match.groups()
    if octal or hexadecimal:
        return chr(int(octal, 8) if octal else int(hexadecimal, 16))
    return _ESCAPED.get(letter, letter) if letter else '"' * (match[0] == '""')


def _number(token: Token) -> tree.Number:
    text = token.text.lower().replace("_", "")
    try:
        if text.startswith(("0x", "0b")):
            return tree.Number(token.at, float(int(re.split("[su]", text)[0], 0)))
        return tree.Number(token.at, float(text.rstrip("ij").replace("d", "e")), text[-1] in "ij")
    except ValueError, OverflowError:
        raise UnexpectedTokenError from None
