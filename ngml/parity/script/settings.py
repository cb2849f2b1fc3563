"""The settings file: what a port does differently that cannot be inferred."""

import re
import tomllib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from difflib import get_close_matches
from math import inf
from pathlib import Path
from typing import Any

from ngml.errors import InputError
from ngml.parity.comparing.rules import Rule
from ngml.parity.source.tree import Definition

FILE_NAME = "parity.toml"

_INDEX = re.compile(r"([\w.]+)(?:\( *: *, *(\d{1,3})(?: *: *(\d{1,3}))? *\))?")
IN_A_FILE = re.compile(r".+\.py:\w+")
_KINDS = {
    **dict.fromkeys(["python", "prefix"], "a name in quotes"),
    "convert": 'a table such as { options = "glue.py:as_dict" }',
    "rtol": "a number",
    "atol": "a number",
    **dict.fromkeys(["arguments", "outputs", "from_zero", "ignore"], "a list of names in quotes"),
    **dict.fromkeys(["omit", "answers", "skip"], "a list of names in quotes"),
    **dict.fromkeys(["up_to_sign", "up_to_order", "in_place", "vary"], "true or false"),
}
_AT_THE_TOP = {"answers", "skip", "prefix"}
_TYPES = {"a name in quotes": (str,), "a number": (int, float), "true or false": (bool,)}


@dataclass(frozen=True)
class Options:
    """What is declared about one function. docs/parity-script.md describes each setting.

    guard: is no setting. A translation has a function of this name that checks its arguments: it
    takes vectors as they lie in Octave, and its errors refuse a varied input.
    """

    python: str = ""
    arguments: Sequence[str] | None = None
    outputs: Sequence[str] | None = None
    from_zero: Sequence[str] = ()
    omit: Sequence[str] = ()
    convert: Sequence[tuple[str, str]] = ()
    ignore: Sequence[str] = ()
    rtol: float = Rule.rtol
    atol: float = 0.0
    up_to_sign: bool = False
    up_to_order: bool = False
    in_place: bool = False
    vary: bool = True
    guard: str = ""

    def __post_init__(self) -> None:
        Rule(self.rtol, self.atol)  # refuses a bad tolerance
        if not (self.rtol < 1 and self.atol < inf):
            raise InputError(f"rtol = {self.rtol} and atol = {self.atol} would let anything pass")
        for text in self.from_zero:
            if not _INDEX.fullmatch(text):
                raise InputError(f'from_zero: expected "i", "s.i" or "A(:, 1:2)"; got {text!r}')

    def zero_columns(self, name: str) -> list[int | None]:
        """Return the columns, from 0, that are declared to count from 0. None is the whole."""
        columns: list[int | None] = []
        for match in filter(None, map(_INDEX.fullmatch, self.from_zero)):
            if is_named(name, [match[1]]):
                first, last = match[2], match[3] or match[2]
                columns += range(int(first) - 1, int(last)) if first else [None]
        return columns

    def declared(self) -> dict[str, Any]:
        """Return those that are not at their defaults."""
        values = ((each, getattr(self, each.name)) for each in fields(self))
        return {each.name: value for each, value in values if value != each.default}


@dataclass(frozen=True)
class Settings:
    """A whole file: options for every function, and for some in particular."""

    path: Path | None = None
    answers: Sequence[str] = ()
    skip: Sequence[str] = ()
    prefix: str = ""
    common: Mapping[str, Any] = field(default_factory=dict)
    functions: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    def options(self, name: str) -> Options:
        own = self.functions.get(name, {})
        both = {
            k: [*self.common[k], *own[k]]
            for k in ("from_zero", "omit", "convert", "ignore")
            if k in self.common and k in own
        }
        is_prefixed = self.prefix and name.startswith(self.prefix)
        renamed = {"python": name.removeprefix(self.prefix)} if is_prefixed else {}
        return Options(**{**self.common, **renamed, **own, **both})

    def check_names(self, functions: Sequence[tuple[str, Definition]]) -> None:
        """Refuse a name that these Octave functions lack."""
        for name in (*self.functions, *self.skip):
            _expect(name, dict(functions), f"{self.path}: there is no Octave function")
            own = [definition for other, definition in functions if other == name]
            inputs = [each for definition in own for each in definition.inputs]
            outputs = [each for definition in own for each in definition.outputs]
            for key, known in ("arguments", inputs), ("outputs", outputs):
                for each in self.functions.get(name, {}).get(key, ()):
                    _expect(each, [*known, "~"], f"{self.path}: the {key} of {name} include no")


def is_named(name: str, names: Sequence[str]) -> bool:
    """Whether a value such as "info.time" is among names such as "time"."""
    return any(f".{name}".endswith(f".{each}") for each in names)


def find_settings(named: Path | None, script: Path, port: Path, rtol: float | None) -> Settings:
    """Return the named settings, or those beside the port or the script. `rtol` is for all."""
    usual = (folder / FILE_NAME for folder in (port, port.parent, script.parent))
    path = named or next(filter(Path.is_file, usual), None)
    settings = read_settings(path) if path else Settings()
    if rtol is not None:
        settings = replace(settings, common={**settings.common, "rtol": Options(rtol=rtol).rtol})
    return settings


def read_settings(path: Path) -> Settings:
    """Read a settings file, and refuse anything in it that would have no effect."""
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"--settings: cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not in UTF-8, as TOML must be: save it so") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not TOML: {error}") from None
    functions, folder = table.pop("functions", {}), path.resolve().parent
    if not isinstance(functions, dict):
        raise InputError(f"{path}: functions must be a table, as in [functions.NAME]")
    if isinstance(table.get("answers"), list):
        table["answers"] = [str(each) for each in table["answers"]]
    _check(table, _KINDS.keys() - {"python", "arguments", "outputs"}, str(path), folder)
    named = dict(_by_function(functions, ""))
    for name, options in named.items():
        _check(options, _KINDS.keys() - _AT_THE_TOP, f"{path}, for {name}", folder)
    top = {key: table.pop(key) for key in _AT_THE_TOP & table.keys()}
    return Settings(path, common=table, functions=named, **top)


def _by_function(table: dict[str, Any], package: str) -> list[tuple[str, dict[str, Any]]]:
    """A name alone stands for `python`. TOML makes a table of the `pk` in `pk.f`."""
    found = []
    for name, value in table.items():
        if not isinstance(value, dict):
            found.append((package + name, {"python": value}))
        elif value.keys().isdisjoint(_KINDS) and all(
            isinstance(v, dict | str) for v in value.values()
        ):
            found += _by_function(value, f"{package}{name}.")
        else:
            found.append((package + name, value))
    return found


def _check(table: dict[str, Any], keys: Collection[str], where: str, folder: Path) -> None:
    """Also give each FILE.py:NAME its file's full path."""
    for key, value in table.items():
        _expect(key, keys, f"{where}: there is no setting")
        if _KINDS[key] in _TYPES:
            fits = type(value) in _TYPES[_KINDS[key]]
        elif key == "convert":
            fits = isinstance(value, dict) and all(
                map(IN_A_FILE.fullmatch, map(str, value.values()))
            )
        else:
            fits = isinstance(value, list) and all(isinstance(each, str) for each in value)
        if not fits:
            raise InputError(f"{where}: {key} must be {_KINDS[key]}; got {value!r}")
    if IN_A_FILE.fullmatch(table.get("python", "")):
        table["python"] = _full_path(table["python"], folder, where)
    if "convert" in table:
        table["convert"] = [
            (name, _full_path(text, folder, where)) for name, text in table["convert"].items()
        ]
    try:
        Options(**{key: value for key, value in table.items() if key not in _AT_THE_TOP})
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def _full_path(text: str, folder: Path, where: str) -> str:
    if not (file := folder / text.rpartition(":")[0]).is_file():
        raise InputError(f"{where}: there is no file {file}")
    return str(folder / text)


def _expect(name: str, known: Collection[str], complaint: str) -> None:
    if name not in known:
        close = get_close_matches(name, list(known), 1)
        raise InputError(
            f"{complaint} {name!r}" + (f"; did you mean {close[0]!r}?" if close else "")
        )
