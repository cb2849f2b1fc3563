"""Loading a learner's function by running only the statements that it needs.

So scripts and training cells never run, and an import that is slow or fails costs nothing unless
the function uses it. The learner's own modules load by the same rule, a name at a time.
"""

import ast
import builtins
import linecache
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from ngml.grading.solutions.files import place, scripts_in
from ngml.grading.solutions.python_dated import builtins_for, restore_removed
from ngml.grading.solutions.python_statements import Statement, read_statements

OWN_PREFIX = "_solution_"
"""How the name of each of a learner's modules begins."""
UNSET = "__unset__"
"""A global of each such module: for each name left unset, an exception or the script's place."""

_ADDED = re.compile(r"""^\s*sys\.path\b[^'"\n]*['"]([^'"\n]+)""", re.MULTILINE)
_COURSE_DATA = re.compile(r"ex\d_?(?:data|weights|faces|movie)|spam(?:Train|Test)|bird_small")


def load_function(
    file: Path, index: int, folders: Sequence[Path] = (), copy: Path | None = None
) -> Callable[..., Any]:
    """Return the function that statement `index` defines.

    Modules that are found nowhere else are looked for in `folders`. `copy` becomes `__file__`.
    """
    statements = read_statements(file)
    name = statements[index].defines
    # One file may go on to another exercise's function of the same name.
    kept = [s for at, s in enumerate(statements) if at <= index or s.defines != name]
    source = _Source(file, kept, folders, {})
    source.module.__file__ = str(copy or file)
    return source.get(name)


class _Source:
    """A file or a package folder, and the module that is filled from it on demand."""

    def __init__(
        self,
        file: Path,
        statements: list[Statement],
        folders: Sequence[Path],
        loaded: dict[Path, _Source],
    ) -> None:
        self._file, self._statements = file, statements
        self._folders, self._loaded = folders, loaded
        self._defined = {statement.defines for statement in statements} - {""}
        self._done: set[Statement] = set()
        self._unset: dict[str, BaseException | str] = {}
        text = "\n".join(statement.text for statement in statements)
        self.module = ModuleType(OWN_PREFIX + file.stem)
        sys.modules[self.module.__name__] = self.module  # dataclasses look for it there
        vars(self.module).update(
            {UNSET: self._unset},
            __file__=str(file),
            __getattr__=self.get,
            __builtins__=builtins_for(text) | {"__import__": self._import},
        )

    def get(self, name: str) -> Any:
        """Return the value of a global name, or raise what kept it from being set."""
        namespace = vars(self.module)
        if name == "__all__":
            names = {n for s in self._statements for n in s.writes if n[0] not in "_*"}
            self._provide(names)
            return [n for n in namespace if n[0] != "_"]
        if not name.startswith("__"):
            self._provide([name])
        if name in namespace:
            return namespace[name]
        if isinstance(reason := self._unset.get(name), BaseException):
            raise reason
        if self._file.name == "__init__.py" and (member := self._open(self._file.parent / name)):
            return member.module
        raise AttributeError(f"{self._file.name} does not define {name}")

    def _provide(self, names: Iterable[str]) -> None:
        needed: set[Statement] = set()
        pending, seen = {"*", *names}, set()
        while pending:
            seen.add(name := pending.pop())
            for statement in self._statements:
                # A script's `predict = X @ theta` must not replace the function of that name.
                if name in ({statement.defines} if name in self._defined else statement.writes):
                    if _is_script(statement):
                        self._unset.setdefault(name, place(statement.where, statement.node.lineno))
                    else:
                        needed.add(statement)
                        pending |= statement.reads - seen
        for statement in self._statements:
            if statement in needed and statement not in self._done:
                self._done.add(statement)
                self._execute(statement)

    def _execute(self, statement: Statement) -> None:
        namespace = vars(self.module)
        try:
            code = statement.lenient_code
            restore_removed(statement.text)
            if statement.arity is not None:  # Python cannot read a cell for itself
                lines = [f"{line}\n" for line in statement.around.split("\n")]
                linecache.cache[statement.where] = 0, None, lines, statement.where
            exec(code, namespace)
        except (Exception, SystemExit) as error:
            reason: BaseException | str = error
            if isinstance(error, NameError) and isinstance(self._unset.get(error.name or ""), str):
                reason = (
                    error if statement.defines else place(statement.where, statement.node.lineno)
                )
            self._unset.update(dict.fromkeys(statement.writes, reason))
            if statement.arity is not None:  # an earlier version must not answer for this one
                namespace.pop(statement.defines, None)

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> Any:
        top, *rest = name.split(".")
        if level:
            folder = self._file.parents[level - 1]
            source = self._open(folder / top if top else folder)
        else:
            source = self._find(top, package=bool(rest))
        if not source:
            return builtins.__import__(name, globals, locals, fromlist, level)
        module = source.module
        for member in rest:
            module = getattr(module, member)
        return module if fromlist else source.module

    def _find(self, name: str, package: bool) -> _Source | None:
        """The learner's module so named: beside the file or, unless one is installed, nearby."""
        here = self._file.parent
        if name == "ngml" or name in sys.stdlib_module_names:
            return None
        beside = (here / f"{name}.py").is_file() and not package
        if beside or (here / name / "__init__.py").is_file():
            return self._open(here / name)
        # A mere folder does not count: on Windows, Python's own has one named Tools.
        if name in sys.modules or getattr(find_spec(name), "origin", None):
            return None
        scripts = (text for _, text in scripts_in(here))
        added = _ADDED.findall("\n".join([*(each.text for each in self._statements), *scripts]))
        folders = [here, *(here / each for each in added), *here.parents[:2], *self._folders]
        paths = (folder / name for folder in folders if not package or (folder / name).is_dir())
        return next(filter(None, map(self._open, paths)), None)

    def _open(self, path: Path) -> _Source | None:
        file = path.parent / f"{path.name}.py"
        if not (file.is_file() or path.is_dir()):
            # Git on Windows and macOS misses a renaming that changes only capitals.
            alike = (
                each for each in path.parent.glob("*.py") if each.stem.lower() == path.name.lower()
            )
            return next(
                (self._open(each.with_suffix("")) for each in alike if each.is_file()), None
            )
        if not file.is_file():
            file = path / "__init__.py"
        if file not in self._loaded:
            statements = read_statements(file) if file.is_file() else []
            self._loaded[file] = _Source(file, statements, self._folders, self._loaded)
        return self._loaded[file]


def _is_script(statement: Statement) -> bool:
    """Whether it belongs to the exercise's own run, rather than setting a function up."""
    if statement.defines:
        return False
    runs = isinstance(statement.node, ast.While) or "__name__" in statement.reads
    return runs or bool(_COURSE_DATA.search(statement.text))
