"""Translating a few lines in this process, and holding them to Octave on given values."""

import re
import warnings
from itertools import count

import numpy as np

from ngml.parity.comparing.walk import compare
from ngml.parity.octave.calls import Call
from ngml.parity.octave.values import Cell
from ngml.parity.script.judging.matching import shaped_like
from ngml.parity.script.original.functions import find_functions
from ngml.parity.script.port.forms import flattened
from ngml.parity.script.task import map_places
from ngml.parity.source import tree
from ngml.parity.source.parser import parse
from ngml.parity.translate.drafting.evidence import Seen
from ngml.parity.translate.drafting.module import module_text
from ngml.parity.translate.drafting.project import Project
from ngml.parity.translate.observing import type_of
from ngml.parity.translate.values.types import COLUMN, ROW, SCALAR, Kind

VALUES = {
    "x": 2.5,
    "n": 3.0,
    "r": np.array([[3.5, -1.5, 0.5, 3.5]]),
    "c": np.array([[2.0], [-0.5], [7.25]]),
    "k": np.array([[3.0, 1.0, 3.0, 2.0]]),
    "p": np.array([[0.1, 0.7, 0.4]]),
    "A": np.array([[1.5, -2.0, 0.0, 4.0], [0.5, 3.0, -2.5, 4.0], [7.0, 0.0, 1.0, -1.25]]),
    "S": np.array([[4.0, 1.0, 0.5], [1.0, 3.0, -1.0], [0.5, -1.0, 5.0]]),
    "T": np.arange(12.0).reshape(2, 3, 2) / 4,
    "w": " Two words ",
    "L": Cell(["pear", "fig", "pear"]),
    "s": {"a": 1.5, "v": np.array([[1.5, 2.0]])},
}
_numbers = count()


class Trial:
    """Statements that set y, and perhaps z and u, from some of VALUES. An expression gives y."""

    def __init__(self, code, values=VALUES):
        self.name = f"trial{next(_numbers)}"
        body, _, rest = code.partition("\nfunction")
        body = body if re.search(r"\by\b", body) else f"y = {body};"
        names = {e.name for e in tree.expressions(parse(body).body) if isinstance(e, tree.Name)}
        self.outputs = [name for name in "yzu" if name in names]
        self.args = {name: value for name, value in values.items() if name in names}
        header = f"function [{', '.join(self.outputs)}] = {self.name}({', '.join(self.args)})"
        self.source = f"{header}\n{body}\nend\n" + f"function{rest}\n" * bool(rest)

    def call(self, folder, args=None):
        (folder / f"{self.name}.m").write_text(self.source, encoding="utf-8")
        return Call(self.name, tuple((args or self.args).values()), len(self.outputs))

    def translate(self, folder):
        functions = find_functions({folder / f"{self.name}.m": self.source})
        seen = Seen([*map(type_of, self.args.values())], fewest=len(self.args), is_run=True)
        self.drafts = Project(functions, functions, {functions[0]: seen}).drafts()
        self.code = module_text(self.drafts)
        return [note.text for draft in self.drafts for note in draft.by_hand]

    def run(self, args=None):
        """Return the outputs. The arguments must stay as they were."""
        exec(self.code, module := {})
        given = list((args or self.args).values())
        shapes = [each and each.shape for each in self.drafts[0].signature.inputs]
        flat = [map_places(lambda _, v: flattened(v), [each])[0] for each in given]
        passed = [
            v if shape == "matrix" else f for v, f, shape in zip(given, flat, shapes, strict=True)
        ]
        before = repr(passed)
        with warnings.catch_warnings(action="ignore"):
            result = module[self.name](*passed)
        assert repr(passed) == before, "it changed an argument"
        return result if len(self.outputs) > 1 else (result,)

    def fault(self, due, args=None):
        """Say how the translation differs from Octave's outputs, in value or in the way it lies."""
        for got, one, type in zip(
            self.run(args), due, self.drafts[0].signature.outputs, strict=True
        ):
            if not (verdict := compare(shaped_like(None, got, one), one)):
                return verdict.message
            if (
                type.kind is Kind.NUMBER
                and np.size(one)
                and not any(self.drafts[0].signature.follows)
            ):
                rows, columns, *_ = np.shape(one) or (1, 1)
                fits = {SCALAR: rows == columns == 1, ROW: rows == 1, COLUMN: columns == 1}
                axes = {"scalar": 0, "matrix": 2, "3-D": 3}.get(type.shape, 1)
                if not fits.get(type.shape, True) or np.ndim(got) != axes:
                    return f"a {type.shape} of shape {np.shape(got)} stands for {np.shape(one)}"
        return ""
