"""Rewriting Octave's shorthands as plain assignments, so that the translation meets fewer forms."""

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any

from ngml.parity.source import tree
from ngml.parity.source.parser import parse
from ngml.parity.source.tree import Expression, Statement

EXPECT = "__expect__"  # a call that checks the text for `eval`


def rewritten(body: Sequence[Statement], texts: Callable[[], dict[str, str]]) -> list[Statement]:
    """Return a body without `+=`, `++` and `a = b = c`, and with `eval` of a known text opened.

    `texts` gives the text that each variable was seen to hold.
    """
    return [new for old in body for new in _statement(old, texts)]


def _statement(old: Statement, texts: Callable[[], dict[str, str]]) -> Iterator[Statement]:
    match old:
        case tree.Evaluate():
            *before, last = _steps(old.value, texts)
            yield from (replace(old, value=each, prints=False) for each in before)
            yield replace(old, value=last)
        case tree.Choice():
            branches = [replace(each, body=rewritten(each.body, texts)) for each in old.branches]
            yield replace(old, branches=branches)
        case tree.For() | tree.While():
            yield replace(old, body=rewritten(old.body, texts))
        case tree.Try():
            yield replace(
                old, body=rewritten(old.body, texts), handler=rewritten(old.handler, texts)
            )
        case _:
            yield old


def _steps(node: Expression, texts: Callable[[], dict[str, str]]) -> Iterator[Expression]:
    if isinstance(node, tree.Unary) and node.operator in ("++", "--"):
        node = tree.Assign(node.at, [node.operand], f"{node.operator[0]}=", tree.Number(node.at, 1))
    if not isinstance(node, tree.Assign):
        yield from _opened(node, texts)
        return
    *before, value = (
        _steps(node.value, texts)
        if isinstance(node.value, tree.Assign)
        else _opened(node.value, texts)
    )
    yield from before
    if isinstance(value, tree.Assign):
        yield value
        value = deepcopy(value.targets[0])
    if node.operator != "=":
        value = tree.Binary(node.at, node.operator[:-1], deepcopy(node.targets[0]), value)
    yield tree.Assign(node.at, node.targets, "=", value)


def _opened(node: Expression, texts: Callable[[], dict[str, str]]) -> Iterator[Expression]:
    match tree.as_call(node):
        case "eval", [tree.String(value=code)]:
            checks = []
        case "eval", [tree.Name(name=name) as given] if name in texts():
            code = texts()[name]
            seen = tree.String(node.at, code)
            checks = [tree.Index(node.at, tree.Name(node.at, EXPECT), [given, seen])]
        case _:
            code = ""
    match parse(code).body:
        case [tree.Evaluate(value=value)]:
            for each in tree.walk(value):
                each.at = node.at
            yield from (*checks, *_steps(value, dict))
        case _:
            yield node


def with_defaults(definition: tree.Definition) -> list[Statement]:
    """Return a function's body, after an `if` for each parameter that has a default."""
    at, first = definition.start, list[Statement]()
    where: dict[str, Any] = {"at": at, "end": at, "lines": definition.lines[:1]}
    for name, value in definition.defaults.items():
        given = tree.Index(at, tree.Name(at, "exist"), [tree.String(at, name)])
        setting = tree.Evaluate(tree.Assign(at, [tree.Name(at, name)], "=", value), **where)
        first.append(
            tree.Choice(None, [tree.Branch(tree.Unary(at, "!", given), [setting])], **where)
        )
    return [*first, *definition.body]
