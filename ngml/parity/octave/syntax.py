"""Finding the functions in Octave source: their signatures, and where they begin and return."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

_TOKEN = re.compile(
    r"""(?P<block>^[ \t]*[%\#][{}][ \t]*\r?$)
      | [%\#][^\r\n]* | \.\.\.[^\n]*\n?
      | (?P<code>"(?:[^"\\\n]|\\\r?\n|\\.)*" | (?<![\w)\]}.'"])'(?:[^'\n]|'')*'
        | (?<=[\w)}])\.[A-Za-z_]\w* | \w+ | \S | \n)""",
    re.VERBOSE | re.MULTILINE | re.ASCII,
)
_OPENERS = {"if", "for", "parfor", "while", "switch", "try", "do", "unwind_protect", "function"}
_CLOSERS = {"end", "until", "end_try_catch", "end_unwind_protect", "endarguments"} | {
    f"end{opener}" for opener in ("if", "for", "parfor", "while", "switch", "function")
}
_SEPARATORS = {"\n", ";", ","}
# In `hold on` or `disp the end`, all after the first word is text.
_COMMAND = re.compile(r"[A-Za-z]\w*[ \t]+[A-Za-z]")
_KEYWORDS = {"else", "elseif", "case", "otherwise", "catch", "global", "persistent", "return"}
_KEYWORDS |= _OPENERS | _CLOSERS | {"unwind_protect_cleanup", "break", "continue"}


@dataclass(frozen=True)
class Token:
    """A word, string or sign outside comments, its offset, and how many brackets enclose it."""

    text: str
    at: int
    depth: int


@dataclass
class Definition:
    """A function. `start` and `exits` are offsets in the source; `words` is its body's code."""

    name: str
    inputs: list[str]
    outputs: list[str]
    header: int
    start: int
    nested: bool = False
    exits: list[int] = field(default_factory=list)
    words: list[str] = field(default_factory=list)


def tokens(source: str) -> Iterator[Token]:
    """Yield the code's tokens, and a last newline."""
    comments = depth = 0
    starts_statement, in_command = True, False
    for match in _TOKEN.finditer(source):
        if match["block"]:
            comments = max(comments + (1 if "{" in match[0] else -1), 0)
        elif (text := match["code"]) and not comments:
            if in_command and text not in _SEPARATORS:
                continue
            depth = max(depth - (text in ")]}"), 0)
            yield Token(text, match.start(), depth)
            depth += text in "([{"
            in_command = bool(
                starts_statement and text not in _KEYWORDS and _COMMAND.match(source, match.start())
            )
            starts_statement = text in _SEPARATORS and not depth
    yield Token("\n", len(source), 0)


def is_function_file(source: str) -> bool:
    """Whether the file is a function's, rather than a script."""
    return _first_word(source) == "function"


def definitions(source: str) -> list[Definition]:
    """Return the functions that the source defines. A class's methods are left out."""
    if _first_word(source) == "classdef":
        return []
    code = list(tokens(source))
    found: list[Definition] = []
    blocks: list[Definition | None] = []  # those now open; None is any other than a function
    index = 0
    while index < len(code):
        token = code[index]
        index += 1
        current = next(filter(None, reversed(blocks)), None)
        if current:
            current.words.append(token.text)
        if token.depth:
            continue
        if token.text == "function":
            definition, index = _header(code, index)
            definition.nested = current is not None
            found.append(definition)
            blocks.append(definition)
        elif token.text in _OPENERS:
            blocks.append(None)
        elif token.text == "return" and current:
            current.exits.append(token.at)
        elif token.text in _CLOSERS and blocks and (closed := blocks.pop()):
            closed.exits.append(token.at)
    if any(blocks):  # the style without `end`: each function runs up to the next
        ends = [definition.header for definition in found[1:]] + [len(source)]
        for definition, end in zip(found, ends, strict=True):
            definition.nested = False
            definition.exits.append(end)
    return [definition for definition in found if definition.name]


def _first_word(source: str) -> str:
    words = (token.text for token in tokens(source) if token.text.isascii())  # not a BOM
    return next(filter(str.isalnum, words), "")


def _header(code: list[Token], index: int) -> tuple[Definition, int]:
    """Read what follows the word `function`. Also return the index of the body's first token."""
    header, last = code[index - 1].at, len(code) - 1
    names, inputs = [], []
    while index < last and (code[index].depth or code[index].text not in {"(", *_SEPARATORS}):
        if code[index].text.isidentifier():
            names.append(code[index].text)
        index += 1
    if code[index].text == "(":
        index += 1
        expected = True
        while code[index].depth:
            text = code[index].text
            if expected and text != "\n":
                inputs.append(text)
            expected = (text == "," and code[index].depth == 1) or (expected and text == "\n")
            index += 1
        index = min(index + 1, last)
    in_arguments = False  # an `arguments` block has to stay first
    while index < last:
        text = code[index].text
        if text == "arguments" and code[index + 1].text == "\n":
            in_arguments = True
        elif in_arguments:
            in_arguments = text not in _CLOSERS
        elif text not in _SEPARATORS:
            break
        index += 1
    return Definition("".join(names[-1:]), inputs, names[:-1], header, code[index].at), index
