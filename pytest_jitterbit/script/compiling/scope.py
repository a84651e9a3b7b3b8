"""Compiles the reading and writing of variables and source paths."""

import ast
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from ..running import runtime
from ..syntax import nodes
from ..usage import Usage
from .counters import numeric_locals
from .emitter import Code, Emitter, Kind

_ARGUMENT = re.compile(r"_([1-9][0-9]{0,8})")


@lru_cache(maxsize=8)
def _by_key(fields: frozenset[str]) -> dict[str, str]:
    """Each mapping of a transformation has the same fields."""
    return {field.lower(): field for field in sorted(fields)}


def field_named(name: str, fields: frozenset[str]) -> str | None:
    """One that is spelt exactly so comes before one in another case."""
    return name if name in fields else _by_key(fields).get(name.lower())


class Scope:
    """What each name in one script stands for: a local, an argument, a global or a field of the source.

    Locals become variables of the compiled function. `paths` numbers the source paths as they are met.
    """

    def __init__(self, emitter: Emitter, usage: Usage, fields: frozenset[str]) -> None:
        self._emit = emitter
        self._tree = usage.tree
        self._fields = fields
        self._written = usage.written_locals
        self._written_keys = {name.lower() for name in self._written}
        # The Python name of each, by its own in lower case.
        self.locals: dict[str, str] = {}
        self._arguments: dict[str, int] = {}
        # The locals that are sure to have a value at this point, oldest first.
        self._assigned: dict[str, None] = {}
        self._numeric: set[str] | None = None
        self.paths: dict[str, int] = {}

    def find_numbers(self) -> None:
        """From here on, say which locals are numbers. Finding out pays only where there is a loop."""
        if self._numeric is None and self._tree:
            self._numeric = numeric_locals(self._tree, self._is_given)

    def _is_given(self, key: str) -> bool:
        return key in _by_key(self._fields) or bool(_ARGUMENT.fullmatch(key))

    def prologue(self) -> None:
        """Emit what must come before the script's own code, once that has been compiled."""
        emit = self._emit
        emit.assign("variables", emit.attribute("host", "variables"))
        if emit.variables:
            emit.statements.append(emit.assignment(emit.variables, emit.reference(runtime.NOTHING)))
        for local, index in self._arguments.items():
            emit.assign(local, self.argument(index))

    @contextmanager
    def branch(self) -> Iterator[list[ast.stmt]]:
        """Collects statements that may not run, or not to their end."""
        known = len(self._assigned)
        with self._emit.into([]) as statements:
            yield statements
        while len(self._assigned) > known:
            self._assigned.popitem()

    def argument(self, index: int) -> Code:
        return self._emit.call(runtime.argument, self._emit.name("args"), self._emit.constant(index))

    def source(self, path: str) -> Code:
        emit = self._emit
        index = self.paths.setdefault(path, len(self.paths))
        refusal = emit.call(runtime.no_source, emit.constant(path))
        return emit.choose(emit.name("sources"), emit.call(emit.item("sources", index)), refusal)

    def read(self, variable: nodes.Name | nodes.Global, unset_is_null: bool = False) -> Code:
        emit = self._emit
        if isinstance(variable, nodes.Global):
            return emit.item("variables", variable.key)
        name, key = variable.name, variable.name.lower()
        field = field_named(name, self._fields)
        if field and (key not in self._written_keys or (field == name and name not in self._written)):
            return self.source(field)
        local = self._local(key)
        if local in self._assigned or local in self._arguments:
            return emit.name(local, Kind.NUMBER if self._numeric and key in self._numeric else Kind.ANY)
        if field:
            initial = self.source(field)
        else:
            initial = (
                emit.constant(None)
                if unset_is_null
                else emit.call(runtime.uninitialized, emit.constant(name))
            )
        return emit.choose(emit.is_(emit.name(local), runtime.NOTHING), initial, emit.name(local))

    def write(self, variable: nodes.Name | nodes.Global, code: Code) -> Code:
        """Returns code that reads the value back."""
        if isinstance(variable, nodes.Global):
            self._emit.assign_item("variables", variable.key, code)
            return Code(self.read(variable).expr, code.kind)
        local = self._local(variable.name.lower())
        self._assigned[local] = None
        return self._emit.assign(local, code)

    def _local(self, key: str) -> str:
        if key not in self.locals:
            self.locals[key] = self._emit.variable()
            if number := _ARGUMENT.fullmatch(key):
                self._arguments[self.locals[key]] = int(number[1]) - 1
        return self.locals[key]
