"""Write docs/functions.md from the docstrings: `make docs`."""

from importlib import import_module
from inspect import Parameter, getdoc, signature
from pathlib import Path

PAGE = Path(__file__).with_suffix(".md")
HEADER = """# Function reference

Import each function from its exercise: `from ngml.ex4 import nnCostFunction`. The text is that of
`help()`. There are m examples and n features, and g is the logistic function;
[conventions](conventions.md) has the rules that hold for all of them.
"""


def call_form(name, function):
    plain = signature(function)
    parameters = [p.replace(annotation=Parameter.empty) for p in plain.parameters.values()]
    return f"{name}{plain.replace(parameters=parameters, return_annotation=Parameter.empty)}"


def render():
    parts, first_seen = [HEADER], {}
    for number in range(1, 9):
        module = import_module(f"ngml.ex{number}")
        parts.append(f"## `ngml.ex{number}`\n\n{module.__doc__}\n")
        repeats = []
        for name in sorted(module.__all__, key=str.lower):
            function = getattr(module, name)
            if function in first_seen:
                repeats.append(f"`{name}` ({first_seen[function]})")
                continue
            first_seen[function] = f"`ex{number}.{name}`"
            parts.append(f"### `{call_form(name, function)}`\n\n```text\n{getdoc(function)}\n```\n")
        if repeats:
            parts.append(f"Also here, and described above: {', '.join(repeats)}.\n")
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")
