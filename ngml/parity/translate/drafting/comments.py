"""The comments of a source file, and its functions' help texts."""

import re
import textwrap
from bisect import bisect_left
from dataclasses import dataclass
from functools import lru_cache

from ngml.parity.source.tokens import tokens
from ngml.parity.source.tree import Definition

_COMMENT = re.compile(r"(?:[%#]+|\.\.\.)([^\r\n]*)|^[ \t]*([^%#\s][^\r\n]*)", re.MULTILINE)
_BLANK = re.compile(r"\n[ \t\r]*\n[ \t]*\Z")


@dataclass(frozen=True)
class Comment:
    """One line of comment. It `trails` if there is code before it on its line."""

    at: int
    text: str
    trails: bool
    follows_blank: bool


class Comments:
    """Deals out the comments of one function, in their order."""

    def __init__(self, source: str, definition: Definition) -> None:
        self._source = source
        every = _comments(source)
        places = [each.at for each in every]
        header, start, end = (
            bisect_left(places, at) for at in (definition.header, definition.start, definition.end)
        )
        is_first = not definition.in_file or definition is definition.in_file[0]
        above = (
            every[:header] if is_first else _block_before(every[:header], source, definition.header)
        )
        below = _first_block(every[header:start])
        if not definition.closed:  # what stands right above the next function is that one's
            end -= len(_block_before(every[start:end], source, definition.end)) * (
                definition.end < len(source)
            )
        self.above, self.help = (above, below) if below else _parted(above)
        self._waiting = every[header + len(below) : end]
        self._next = 0

    def restart(self) -> None:
        self._next = 0

    def before(self, at: int) -> list[str]:
        """Return the lines for the comments up to an offset, with the blank lines among them."""
        lines = []
        while self._next < len(self._waiting) and (comment := self._waiting[self._next]).at < at:
            lines += [""] * comment.follows_blank + [as_python(comment)]
            self._next += 1
        return lines + [""] * follows_blank(self._source, at)

    def trailing(self, end: int) -> str:
        """Return the comment that ends the line of a statement that ends here, if there is one."""
        if self._next < len(self._waiting):
            comment = self._waiting[self._next]
            if (
                comment.trails
                and not self._source[end : comment.at].strip(" \t;,")
                and comment.at >= end
            ):
                self._next += 1
                return f"  {as_python(comment)}" * bool(comment.text.strip())
        return ""

    def docstring(self) -> str:
        text = textwrap.dedent("\n".join(each.text for each in self.help)).strip()
        text = text.replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
        return text and f'"""{text}{"\n" * ("\n" in text or text[-1] == '"')}"""'


def as_python(comment: Comment) -> str:
    return f"#{' ' * (not comment.text.startswith(' '))}{comment.text}".rstrip()


def printable(line: str) -> str:
    """Return a line that is safe in a comment."""
    return "".join(filter(str.isprintable, line.expandtabs(4)))


def decoded(source: str) -> str:
    """Return source that was read as Latin-1, to keep its bytes, as the text that it is."""
    try:
        return source.encode("latin-1").decode()
    except UnicodeError:
        return source


def follows_blank(source: str, at: int) -> bool:
    return bool(_BLANK.search(source[max(at - 200, 0) : at]))


@lru_cache(4)
def _comments(source: str) -> list[Comment]:
    found, done = [], 0
    for token in tokens(source):
        if token.text.strip() or token.kind == "eof":
            upto = len(source) if token.kind == "eof" else token.at
            for match in _COMMENT.finditer(source, done, upto) if source[done:upto].strip() else ():
                text = decoded(match[1] if match[2] is None else match[2])
                text = printable(text)
                trails = bool(
                    source[source.rfind("\n", 0, match.start()) + 1 : match.start()].strip()
                )
                if (
                    text.strip() not in ("{", "}")
                    and (text.strip() or match[0][0] != ".")
                    and text[:1] != "!"
                ):
                    found.append(
                        Comment(match.start(), text, trails, follows_blank(source, match.start()))
                    )
            done = token.at + len(token.text)
    return found


def _first_block(comments: list[Comment]) -> list[Comment]:
    end = next((k for k, each in enumerate(comments) if k and each.follows_blank), len(comments))
    return comments[:end]


def _parted(comments: list[Comment]) -> tuple[list[Comment], list[Comment]]:
    """Part the last block, which is the help text, from those above it, such as a licence."""
    start = max((k for k, each in enumerate(comments) if each.follows_blank), default=0)
    return comments[:start], comments[start:]


def _block_before(comments: list[Comment], source: str, at: int) -> list[Comment]:
    """Return the lines of comment that stand right above an offset."""
    count = 0
    for comment in reversed(comments):
        if comment.trails or source.count("\n", comment.at, at) != 1:
            break
        count, at = count + 1, comment.at
    return comments[len(comments) - count :]
