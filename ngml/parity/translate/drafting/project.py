"""Many functions that call each other, in one namespace."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ngml.parity.script.original.functions import Function
from ngml.parity.source import tree
from ngml.parity.source.parser import definitions, parse
from ngml.parity.source.printing import printed
from ngml.parity.translate.drafting.evidence import Seen, Signature, Target
from ngml.parity.translate.drafting.functions import Draft, Drafter
from ngml.parity.translate.drafting.scope import safe_name
from ngml.parity.translate.values.types import Type, join


class Project:
    """Translates functions as they are first needed, the callees before their callers."""

    def __init__(
        self,
        functions: Sequence[Function],
        wanted: Sequence[Function],
        seen: Mapping[Function, Seen],
    ) -> None:
        self._seen = seen
        self._by_name: dict[str, list[Function]] = {}
        for function in functions:
            self._by_name.setdefault(function.definition.name, []).append(function)
        self._found: dict[tuple[str, Path], Function | None] = {}
        self.functions = self._with_callees(wanted)
        self._names = _names(self.functions, seen)
        self._drafts: dict[Function, Draft] = {}
        self._busy: dict[Function, Drafter] = {}
        self._results: dict[object, Sequence[Type | None]] = {}
        self.names_handles = any("func2str" in each.definition.names for each in self.functions)
        self.shared: dict[str, Type] = {}
        for each in seen.values():
            self.shared |= {
                name: join(self.shared.get(name), type) for name, type in each.globals.items()
            }

    def drafts(self) -> list[Draft]:
        """Return every function's translation. One that was not run learns from its callers."""
        named = {name for each in self.functions for name in each.definition.names}
        for function in sorted(
            self.functions, key=lambda f: (f not in self._seen, f.definition.name in named)
        ):
            self.signature(function, [])
        return [self._drafts[each] for each in self.functions]

    def find(self, name: str, caller: Function) -> Function | None:
        """Return the user's function that this name means in a caller, as Octave would choose."""
        if (name, caller.file) not in self._found:
            *packages, own = name.split(".")
            candidates = (
                f
                for f in self._by_name.get(own, ())
                if f.packages * f.is_main == packages
                or f.file.parent == caller.file.parent / "private"
            )
            visible = [f for f in candidates if _nearness(f, caller) is not None]
            self._found[name, caller.file] = min(
                visible, key=lambda f: (_nearness(f, caller), f not in self._seen), default=None
            )
        return self._found[name, caller.file]

    def name_of(self, function: Function) -> str:
        return self._names.get(function, function.definition.name)

    def signature(self, function: Function, args: Sequence[Type]) -> Signature:
        if function in self._busy:
            return self._busy[function].signature()
        if function not in self._drafts:
            self._busy[function] = Drafter(function, self._seen.get(function) or Seen(args), self)
            try:
                self._drafts[function] = self._busy[function].draft()
            finally:
                del self._busy[function]
        return self._drafts[function].signature

    def results(
        self, target: Target, caller: Function, args: Sequence[Type], count: int
    ) -> Sequence[Type | None]:
        """Return the types of what a handle gives, by translating a function that does the same."""
        key = target, tuple(args), count
        if key not in self._results:
            self._results[key] = []
            match parse(target.source).body:
                case [tree.Evaluate(value=tree.Lambda(inputs=inputs, value=value))]:
                    call = printed(value)
                case _:
                    inputs = [f"x{k}" for k in range(len(args))]
                    call = f"{target.source[1:]}({', '.join(inputs)})"
            outputs = f"[{', '.join(f'y__{k}' for k in range(count))}]"
            names = [*(name for name, _ in target.captured), *inputs]
            source = f"function {outputs} = f__({', '.join(names)})\n{outputs} = {call};\nend"
            for definition in definitions(source)[:1]:
                alike = replace(caller, definition=definition, source=source)
                seen = Seen([*(type for _, type in target.captured), *args])
                draft = Drafter(alike, seen, self).draft()
                self._results[key] = [] if draft.by_hand else draft.signature.outputs
        return self._results[key]

    def _with_callees(self, wanted: Sequence[Function]) -> list[Function]:
        found = dict.fromkeys(wanted)
        for function in (waiting := list(wanted)):
            fields = (
                printed(e)
                for e in tree.expressions(function.definition.body)
                if isinstance(e, tree.Field)
            )
            own = {*function.definition.inputs, *function.definition.outputs}
            for name in sorted({*function.definition.names, *fields} - own):
                if (callee := self.find(name, function)) and callee not in found:
                    found[callee] = None
                    waiting.append(callee)
        return list(found)


def _nearness(function: Function, caller: Function) -> int | None:
    """Return how soon Octave would come to a function from a caller, or None if it cannot."""
    folder, home = function.file.parent, caller.file.parent
    if function.file == caller.file:
        return 0
    if folder.name == "private" and function.is_main:
        return 1 if home in (folder, folder.parent) else None
    if function.is_hidden or folder.name.startswith("@"):
        return None
    return 2 if folder == home else 3


def _names(functions: Sequence[Function], seen: Mapping[Function, Seen]) -> dict[Function, str]:
    """Octave's own name where that is free. Else its file's or its folder's is put before it."""
    counts = Counter(each.definition.name for each in functions)
    names: dict[Function, str] = {}
    for function in sorted(functions, key=lambda f: (f.is_hidden, f not in seen)):
        name = function.definition.name
        if counts[name] > 1 and (not function.is_main or safe_name(name) in names.values()):
            name = f"{function.within[function.is_main]}_{name}"
        name = safe_name("".join(c if c.isascii() and c.isalnum() else "_" for c in name))
        name = f"_{name}" if name[0].isdigit() else name
        while name in names.values():
            name += "_"
        names[function] = name
    return names
