"""Which assignments reach which uses.

Octave code often gives one name values of several shapes in turn. The assignments that reach a
common use are one `Variable`, which has one type.
"""

from collections.abc import Iterable, Iterator, Sequence

from ngml.parity.source import tree
from ngml.parity.source.tree import Definition, Expression, Statement
from ngml.parity.translate.values.code import Variable

Key = int | str  # the identity of a Name that is assigned to, or a parameter's name
State = dict[str, frozenset[Key | None]] | None  # None: no path leads here; or in a set, unset

_UNSET: frozenset[Key | None] = frozenset([None])


class Variables:
    """The variable of each `Name` in a body. A name that has none is a function's."""

    def __init__(self, definition: Definition, body: Sequence[Statement]) -> None:
        self._parent: dict[Key, Key] = {}
        self._names: dict[Key, str] = {}
        self._uses: dict[int | str, Key] = {}
        self._changes: dict[int, int] = {}  # the offset of each assignment to a part
        self._unset: dict[int | str, bool] = {}  # whether it surely is
        self._subscripts: set[int] = set()
        self._shared = {*definition.globals, *definition.persistents}
        self._loops: list[tuple[list[State], list[State]]] = []
        self._exits: list[State] = []
        self._tried: list[list[State]] = []
        state: State = {}
        for name in (*definition.inputs, *self._shared):
            state = self._define(state, name, name)
        self._exits.append(self._run(body, state))
        at_end = _merged(self._exits) or {}
        for name in definition.outputs:
            self._use(at_end, f"return {name}", name)
        self._gather(definition)

    def of(self, node: tree.Name) -> Variable | None:
        return self._by_node.get(id(node))

    def parameter(self, name: str, within: tree.Lambda | None = None) -> Variable:
        """Return an input, or a global or persistent variable, or an input of a lambda."""
        return self._variables[self._root(f"{id(within)} {name}" if within else name)]

    def output(self, name: str) -> Variable | None:
        key = self._uses.get(f"return {name}")
        return None if key is None else self._variables[self._root(key)]

    def may_be_unset(self, output: str) -> bool:
        return f"return {output}" in self._unset

    def is_first_set_by(self, node: tree.Name) -> bool:
        """Whether this assignment to a part always finds its variable unset."""
        return self._unset.get(id(node), False)

    def __iter__(self) -> Iterator[Variable]:
        return iter(self._variables.values())

    def _gather(self, definition: Definition) -> None:
        self._variables: dict[Key, Variable] = {}
        self._by_node: dict[int | str, Variable] = {}
        for key, name in self._names.items():
            variable = self._variables.setdefault(self._root(key), Variable(name))
            variable.definitions += 1
            variable.is_parameter |= isinstance(key, str) and name not in self._shared
            variable.is_shared = name in self._shared
            self._by_node[key] = variable
        for use, key in self._uses.items():
            variable = self._by_node[use] = self._variables[self._root(key)]
            variable.uses += 1
            variable.is_output |= isinstance(use, str)
            variable.is_subscript |= use in self._subscripts
        for node, at in self._changes.items():
            self._by_node[node].changes.append(at)
            self._by_node[node].may_be_unset |= self._unset.get(node) is False

    def _root(self, key: Key) -> Key:
        while (parent := self._parent[key]) != key:
            self._parent[key] = key = self._parent[parent]
        return key

    def _define(self, state: State, key: Key, name: str) -> State:
        self._parent.setdefault(key, key)
        self._names[key] = name
        if name in self._shared and key != name:
            self._parent[self._root(key)] = self._root(name)
        state = {**(state or {}), name: frozenset([key])}
        for states in self._tried:
            states.append(state)
        return state

    def _use(self, state: State, use: int | str, name: str, *also: Key) -> None:
        reaching = (state or {}).get(name, _UNSET)
        keys = [*also, *(key for key in reaching if key is not None)]
        if None in reaching:
            self._unset[use] = reaching == _UNSET
        for key in keys:
            self._parent[self._root(key)] = self._root(keys[0])
            self._uses[use] = key

    def _read(self, state: State, node: Expression, in_subscript: bool = False) -> None:
        if isinstance(node, tree.Name):
            self._use(state, id(node), node.name)
            self._subscripts |= {id(node)} if in_subscript else set()
        elif isinstance(node, tree.Lambda):
            for name in node.inputs:
                state = self._define(state, f"{id(node)} {name}", name)
            self._read(state, node.value)
        elif isinstance(node, tree.Index):
            self._read(state, node.base)
            is_variable = tree.variable_of(node) in (state or {})
            for each in node.arguments:
                self._read(state, each, is_variable)
        else:
            for part in node.parts():
                self._read(state, part, in_subscript)

    def _assign(self, state: State, targets: Iterable[Expression]) -> State:
        for target in targets:
            root = target
            while isinstance(root, tree.Index | tree.Field):
                for part in list(root.parts())[1:]:
                    self._read(state, part, in_subscript=True)
                root = root.base
            if isinstance(root, tree.Name):
                before, state = state, self._define(state, id(root), root.name)
                if root is not target:
                    self._changes[id(root)] = root.at
                    self._use(before, id(root), root.name, id(root))
        return state

    def _run(self, body: Iterable[Statement], state: State) -> State:
        for statement in body:
            state = self._step(statement, state) if state is not None else None
        return state

    def _step(self, statement: Statement, state: State) -> State:
        match statement:
            case tree.Evaluate(value=tree.Assign(targets=targets, value=value)):
                self._read(state, value)
                return self._assign(state, targets)
            case tree.Jump(keyword=keyword):
                is_loop = keyword != "return" and self._loops
                (self._loops[-1][keyword == "continue"] if is_loop else self._exits).append(state)
                return None
            case tree.For() | tree.While():
                return self._loop(statement, state)
            case tree.Try():
                self._tried.append(states := [state])
                done = self._run(statement.body, state)
                self._tried.pop()
                handled = self._handle(statement, _merged(states))
                return (
                    self._run(statement.handler, done)
                    if statement.always
                    else _merged([done, handled])
                )
        for each in statement.expressions():
            self._read(state, each)
        if isinstance(statement, tree.Choice):
            ends = [self._run(branch.body, state) for branch in statement.branches]
            is_complete = any(branch.test is None for branch in statement.branches)
            return _merged(ends if is_complete else [*ends, state])
        return None if is_raise(statement) else state

    def _handle(self, statement: tree.Try, state: State) -> State:
        if statement.error:
            state = self._define(state, f"error {statement.error}", statement.error)
        return self._run(statement.handler, state)

    def _loop(self, loop: tree.For | tree.While, state: State) -> State:
        if isinstance(loop, tree.For):
            self._read(state, loop.values)
        top, breaks = state, list[State]()
        while True:
            self._loops.append((breaks, continues := list[State]()))
            inside = self._assign(top, loop.targets) if isinstance(loop, tree.For) else top
            bottom = _merged([self._run(loop.body, inside), *continues])
            self._loops.pop()
            if (merged := _merged([top, bottom])) == top:
                break
            top = merged
        if isinstance(loop, tree.While):
            top = bottom if loop.until else top
            self._read(top, loop.test)
        return _merged([top, *breaks])


def is_raise(statement: Statement) -> bool:
    """Whether a statement always raises an error."""
    if not isinstance(statement, tree.Evaluate):
        return False
    name, arguments = tree.as_call(statement.value)
    has_message = bool(arguments) and isinstance(arguments[0], tree.String)
    return name == "print_usage" or (name == "error" and has_message)


def _merged(states: Iterable[State]) -> State:
    live = [state for state in states if state is not None]
    if len(live) < 2:
        return live[0] if live else None
    merged = dict(live[0])
    for state in live[1:]:
        for name in merged.keys() | state.keys():
            old, new = merged.get(name, _UNSET), state.get(name, _UNSET)
            merged[name] = old if old is new else old | new
    return merged
