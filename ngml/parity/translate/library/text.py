"""Text, printing, errors and files."""

import re
from collections.abc import Sequence

from ngml.parity.source.expression_parser import unquoted
from ngml.parity.translate.library.table import Call, built_in, option, patterns
from ngml.parity.translate.values.code import Value, listed, text, truth
from ngml.parity.translate.values.conversions import as_condition, as_count, as_text
from ngml.parity.translate.values.types import (
    BOOL,
    EMPTY,
    INT,
    ROW,
    SCALAR,
    TEXT,
    TRUTH,
    Kind,
    Type,
    array,
    cell,
)

NO_RESULT = Type(Kind.SEVERAL)
_IDENTIFIER = re.compile(r"[\w-]+(:[\w-]+)+")
_EASY = re.compile(r"%[sd]")


def _escaped(value: Value) -> Value:
    """Return a template with its escapes resolved, as printf does even in single quotes."""
    if not isinstance(value.constant, str):
        return as_text(value)
    return text(re.sub(r"\\(?:[0-7]{1,3}|.)", lambda m: unquoted(f'"{m[0]}"'), value.constant))


def _formatted(args: Sequence[Value]) -> Value:
    template, rest = _escaped(args[0]), args[1:]
    if template.constant is None:
        return Value(f"_sprintf({listed([template, *rest])})", TEXT)
    if not rest and "%" not in template.constant.replace("%%", ""):
        return text(template.constant.replace("%%", "%"))
    kinds = [
        "%s" if v.type.kind is Kind.TEXT else "%d" * (v.type.is_one and v.type.element is INT)
        for v in rest
    ]
    is_plain = all(re.fullmatch(r"[\w +-]+", str(each)) and not each.spreads for each in rest)
    if is_plain and re.findall("%.?", template.constant) == kinds:
        values = iter(rest)
        braced = repr(template.constant).replace("{", "{{").replace("}", "}}")
        return Value("f" + _EASY.sub(lambda _: f"{{{next(values)}}}", braced), TEXT)
    return Value(f"_sprintf({listed([template, *rest])})", TEXT)


def _message(args: Sequence[Value]) -> Value:
    has_identifier = len(args) > 1 and _IDENTIFIER.fullmatch(str(args[0].constant))
    return _formatted(args[bool(has_identifier) :])


@built_in("sprintf")
def _sprintf(_: Call, template: Value, *args: Value) -> Value:
    return _formatted([template, *args])


@built_in("printf fprintf puts fputs")
def _printf(call: Call, first: Value, *args: Value) -> Value:
    is_file = call.name[0] == "f" and first.type.kind is not Kind.TEXT
    given = args if is_file else (first, *args)
    words = as_text(given[0]) if call.name.endswith("puts") else _formatted(given)
    if is_file and first.constant != 1 and first.code != "sys.stdout":
        file = "sys.stderr" if first.constant == 2 else f"{first:.}"
        return Value(f"{file}.write({words})", NO_RESULT)
    code, quote = str(words), str(words)[-1]
    if words.code[0] != "_" and words.sign == "." and re.search(r"(?<!\\)\\n['\"]$", code):
        return Value(f"print({code[:-3]}{quote})", NO_RESULT)
    return Value(f'print({words}, end="")', NO_RESULT)


@built_in("error")
def _error(_: Call, first: Value, *args: Value) -> Value:
    return Value(f"raise ValueError({_message([first, *args])})", NO_RESULT)


@built_in("warning")
def _warning(_: Call, first: Value, *args: Value) -> Value:
    if first.constant in ("on", "off"):
        return Value("", NO_RESULT)
    return Value(f"warnings.warn({_message([first, *args])}, stacklevel=2)", NO_RESULT)


@built_in("assert")
def _assert(_: Call, test: Value, *message: Value) -> Value | None:
    if message and message[0].type.kind is not Kind.TEXT:
        return None
    words = f", {_message(message)}" if message else ""
    return Value(f"assert {as_condition(test)}{words}", NO_RESULT)


@built_in("more format fflush svd_driver narginchk nargoutchk validateattributes")
def _ignored(_: Call, *args: Value) -> Value:
    """These change no result of a call that succeeds."""
    return Value("", NO_RESULT)


@built_in("strcmp strcmpi strncmp strncmpi")
def _strcmp(call: Call, a: Value, b: Value, n: Value | None = None) -> Value | None:
    kinds = {a.type.kind, b.type.kind}
    if not (kinds <= {Kind.TEXT, Kind.CELL} or a.type.is_open or b.type.is_open):
        return truth(False)
    if kinds == {Kind.CELL} or bool(n) != ("n" in call.name):
        return None
    if Kind.CELL in kinds:
        items, word = (a, b) if a.type.kind is Kind.CELL else (b, a)
        each = _strcmp(call, Value("_x", TEXT), word, n)
        shape = ROW if items.type.shape in (SCALAR, EMPTY) else items.type.shape
        return Value(f"np.array([{each} for _x in {items}], bool)", array(shape, BOOL))
    tests = [f"isinstance({each}, str)" for each in (a, b) if each.type.is_open]
    tests += [f"len({a}) >= {as_count(n):|}"] if n else []
    cut = (f"[: {as_count(n)}]" if n else "") + ".lower()" * call.name.endswith("i")
    left, right = (f"{each:.}{cut}" if cut else f"{each:|}" for each in (a, b))
    return Value(" and ".join([*tests, f"{left} == {right}"]), TRUTH, "and" if tests else "==")


@built_in("regexprep")
def _regexprep(_: Call, words: Value, pattern: Value, new: Value, *options: Value) -> Value | None:
    rest, once = option(options, "once")
    if (
        rest
        or new.constant is None
        or "[:" in str(pattern.constant)
        or pattern.type.kind is not Kind.TEXT
    ):
        return None
    replacement = text(re.sub(r"\$(\d)", r"\\g<\1>", new.constant))
    call = f"re.sub({pattern}, {replacement}, {{}}{', count=1' * bool(once)})"
    if words.type.kind is Kind.CELL:
        return Value(
            f"[{call.rpartition('{}')[0]}_x{call.rpartition('{}')[2]} for _x in {words}]",
            cell(TEXT, words.type.shape),
        )
    return Value(f"{call.rpartition('{}')[0]}{as_text(words)}{call.rpartition('{}')[2]}", TEXT)


@built_in("regexp")
def _regexp(call: Call, words: Value, pattern: Value, *options: Value) -> Value | None:
    asked = tuple(sorted(str(each.constant) for each in options))
    if call.outputs > 1 or "[:" in str(pattern.constant):
        return None
    given = f"{as_text(pattern)}, {as_text(words)}"
    starts = f"np.array([_m.start() for _m in re.finditer({given})], int)"
    return {
        (): Value(starts, array(ROW, INT), shift=1),
        ("once",): Value(f"_first_match({given})", array(SCALAR, INT, EMPTY), shift=1),
        ("match",): Value(f"[_m[0] for _m in re.finditer({given})]", cell(TEXT)),
        ("split",): Value(f"re.split({given})", cell(TEXT))
        if "(" not in str(pattern.constant or "(")
        else None,
        ("match", "once"): Value(f'(re.search({given}) or [""])[0]', TEXT),
    }.get(asked)


@built_in("char")
def _char(_: Call, x: Value) -> Value | None:
    return None if x.type.kind is Kind.CELL else as_text(x)


@built_in("strcat")
def _strcat(_: Call, *parts: Value) -> Value | None:
    if any(each.type.kind is not Kind.TEXT for each in parts):
        return None
    return Value(" + ".join(map(_without_padding, parts)), TEXT, "+")


def _without_padding(words: Value) -> str:
    return repr(words.constant.rstrip(" ")) if words.constant else f'{words:.}.rstrip(" ")'


@built_in("lower upper tolower toupper")
def _case(call: Call, x: Value) -> Value:
    method = call.name.removeprefix("to")
    if x.type.kind is Kind.CELL:
        return Value(f"[_x.{method}() for _x in {x}]", cell(TEXT, x.type.shape))
    return x if x.type.kind is Kind.NUMBER else Value(f"{as_text(x):.}.{method}()", as_text(x).type)


@built_in("isspace isdigit isalpha isletter isupper islower isalnum")
def _is_class(call: Call, x: Value) -> Value:
    method, x = call.name.replace("letter", "alpha"), as_text(x)
    if x.type.shape is SCALAR:
        return Value(f"{x:.}.{method}()", TRUTH)
    return Value(f"np.array([_x.{method}() for _x in {x}], bool)", array(ROW, BOOL))


@built_in("strsplit strjoin")
def _split(call: Call, x: Value, delimiter: Value | None = None) -> Value | None:
    if delimiter and delimiter.type.kind is not Kind.TEXT:
        return None
    between = _escaped(delimiter or text(" "))
    if call.name == "strjoin":
        return Value(f"{between:.}.join({x})", TEXT)
    return Value(f're.split(f"(?:{{re.escape({between})}})+", {as_text(x)})', cell(TEXT))


@built_in("fgetl")
def _fgetl(_: Call, file: Value) -> Value:
    return Value(f"_fgetl({file})", Type(Kind.MIXED, items=(TEXT, Type(element=INT))))


patterns(
    r"""
    disp display(any) -> nothing: print({0})
    print_usage() -> nothing: raise TypeError("invalid call")
    rethrow(any) -> nothing: raise {0}
    num2str(text) -> text: {0:.}
    num2str(one) -> text: _num2str({0})
    num2str(one, text) -> text: _sprintf({1}, {0}).strip()
    num2str(one, count) -> text: _sprintf("%.*g", {1}, {0})
    int2str(one) -> text: _sprintf("%d", _round({0}))
    str2double(text) -> scalar: _str2double({0})
    str2num(text) -> scalar: np.float64({0})
    strtrim(text) -> text: {0:.}.strip()
    strtrim(cell) -> same: [_x.strip() for _x in {0}]
    strrep(text, text, text) -> text: {0:.}.replace({1}, {2})
    strfind(text, text) -> index row: _strfind({0}, {1})
    strtok(text) -> text, text: _strtok({0})
    strtok(text, text) -> text, text: _strtok({0}, {1})
    strtok(text) -> text: _strtok({0})[0]
    strtok(text, text) -> text: _strtok({0}, {1})[0]
    ostrsplit(text, text) -> texts: re.split("|".join(map(re.escape, {1})), {0})
    mat2str(array) -> text: _mat2str({0})
    dec2bin(count, count) -> text: format({0}, "b").zfill({1})
    blanks(count) -> text: " " * {0:neg}
    dec2bin(count) -> text: format({0}, "b")
    bin2dec(text) -> count: int({0}, 2)
    func2str(any) -> text: {0:.}.__name__
    stdout stderr() -> file: sys.{name}
    fopen(text) -> file: open({0}, encoding="utf-8")
    fopen(text, text) -> file: open({0}, {1}, encoding="utf-8")
    fclose(file) -> nothing: {0:.}.close()
    fileread(text) -> text: pathlib.Path({0}).read_text("utf-8")
    isfile(text) -> truth: os.path.isfile({0})
    isfolder(text) -> truth: os.path.isdir({0})
    fullfile(text, text) -> text: os.path.join({0}, {1})
    getenv(text) -> text: os.environ.get({0}, "")
    """
)
