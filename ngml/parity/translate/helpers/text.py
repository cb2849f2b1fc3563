"""Helpers for text."""

import re
from typing import Any

import numpy as np


def _codes(text: str) -> Any:
    """Return the code of each character."""
    return np.array([ord(letter) for letter in text], int)


def _text(codes: Any) -> str:
    """Return the text that has these codes."""
    return "".join(chr(int(code)) for code in codes)


def _sprintf(template: str, *args: Any) -> str:
    """Format as Octave does: arrays go in by columns, and the template repeats for them."""
    values = [x for a in args for x in ([a] if isinstance(a, str) else np.ravel(a, order="F"))]
    pieces = re.findall(r"%%|%[-+ #0]*[\d*]*(?:\.[\d*]*)?l?[a-zA-Z]|[^%]+", template)
    is_bare, out = not values, ""
    while True:
        before = len(values)
        for piece in pieces:
            if piece == "%%" or piece[0] != "%":
                out += piece.replace("%%", "%")
                continue
            while "*" in piece:
                piece = piece.replace("*", str(int(values.pop(0))), 1)
            if not (values or is_bare):
                return out
            x, spec, kind = values.pop(0) if values else "", piece[:-1].rstrip("l"), piece[-1]
            if isinstance(x, str) and x and kind != "s" and (kind == "c" or len(x) == 1):
                values[:0] = map(ord, x)
                x = values.pop(0)
            if isinstance(x, str):
                out += (spec + "s") % x
            elif not np.isfinite(x):
                word = "NaN" if np.isnan(x) else f"{x:{'+' * ('+' in spec)}}".replace("i", "I")
                out += (re.sub(r"\..*|(?<=%)0", "", spec) + "s") % word
            elif kind in "sc" and x == int(x):
                out += (spec + "s") % chr(int(x))
            elif kind in "sc" or (kind in "diuxXo" and x != int(x)):
                out += (spec + ("f" if "." in spec and kind != "s" else "g")) % x
            else:
                out += (spec + kind) % (int(x) if kind in "diuxXo" else x)
        if len(values) in (0, before):
            return out


def _num2str(x: Any) -> str:
    """Return a number with four decimals at most."""
    if not np.isfinite(x) or x == int(x):
        return _sprintf("%d", x)
    return _sprintf(f"%.{min(max(int(np.floor(np.log10(abs(x)))) + 5, 5), 16)}g", x)


def _str2double(text: str) -> Any:
    """Return the number in a text, or NaN."""
    try:
        return np.float64(text.replace(",", "").replace("_", "?"))
    except ValueError:
        return np.float64("nan")


def _strtok(text: str, delimiters: str = " \t\n\v\f\r\0") -> tuple[str, str]:
    """Return the first word, and the rest from the delimiter after it."""
    text = text.lstrip(delimiters)
    end = next((k for k, letter in enumerate(text) if letter in delimiters), len(text))
    return text[:end], text[end:]


def _strfind(text: str, part: str) -> Any:
    """Return each place, from 0, at which a part begins."""
    return np.array([m.start() for m in re.finditer(f"(?={re.escape(part)})", text) if part], int)


def _fgetl(file: Any) -> Any:
    """Return the next line without its end, or −1."""
    line = file.readline()
    return line.rstrip("\r\n") if line else -1


def _first_match(pattern: str, text: str) -> Any:
    """Return the place, from 0, of the first match, or else an empty array."""
    match = re.search(pattern, text)
    return match.start() if match else np.empty(0, int)


def _mat2str(A: Any) -> str:
    """Return a matrix as Octave code."""
    rows = (
        " ".join(str(x).lower() if A.dtype == bool else _sprintf("%.15g", x) for x in row)
        for row in A
    )
    return ("{}" if A.size == 1 else "[{}]").format(";".join(rows))
