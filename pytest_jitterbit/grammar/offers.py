"""What a case is given, and what that is judged against once all has run."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

from ..analysis.graph import Graph, graph_of
from ..analysis.references import closure, reached
from ..analysis.variables import templates_of
from ..model.activities import Activity, connection_of
from ..model.catalog import is_kind
from ..model.components import Component, Operation, PythonScript, Script
from ..model.project import BaseProject
from ..script import usage_of
from ..script.usage import Usage
from ..script.variables import variable_key
from .parts import Fields

_C = TypeVar("_C", bound=Component)


class Entry(NamedTuple):
    """Where something is given: `keys` lead to it from `given`, which is its file's if it `is_shared`.

    One that is given within `run` serves only those `items` of it.
    """

    keys: tuple[str | int, ...]
    line: int
    is_shared: bool
    items: range | None = None

    def inner(self, *keys: str | int, line: int) -> "Entry":
        return self._replace(keys=(*self.keys, *keys), line=line)


class Reach:
    """What some operations could use, whichever way their conditions go. `nothing` starts a complaint.

    If the case's run `has_gone_wrong`, something that is sure to happen may not have.
    `cases` start with the one that has run, and go on with any that share its `given`.
    """

    def __init__(
        self,
        project: BaseProject,
        roots: Iterable[Operation],
        nothing: str = "Nothing that this case runs",
        is_mocked: Callable[[Component | str], bool] = lambda _: False,
        cases: Sequence[Fields] = (),
        has_gone_wrong: bool = False,
    ) -> None:
        self.project, self.nothing, self.is_mocked = project, nothing, is_mocked
        self._roots, self.cases, self.has_gone_wrong = roots, cases, has_gone_wrong

    @cached_property
    def graph(self) -> Graph:
        return graph_of(self.project)

    @cached_property
    def operations(self) -> list[Operation]:
        """A mocked one runs no steps, but its actions fire."""

        def started_by(operation: Operation) -> Iterable[Operation]:
            triggers, runs = self.graph.triggers(operation), not self.is_mocked(operation)
            return (each.target for each in triggers if runs or each.position is None)

        return closure(self._roots, started_by)

    @cached_property
    def named(self) -> list[Component]:
        """The steps, and all that they name."""
        return self.graph.parts_of(each for each in self.operations if not self.is_mocked(each))

    @cached_property
    def parts(self) -> set[Component]:
        """A script that works out a tag may mean anything of that kind."""
        kinds = {
            kind for each in self.named if isinstance(each, Script) for kind in _usage(each).computed_kinds
        }
        others = [each for kind in kinds for each in self.project.components if is_kind(each, kind)]
        operations = [*self.operations, *(each for each in others if isinstance(each, Operation))]
        scripts = (each for each in others if isinstance(each, Script))
        further = self.graph.parts_of(operations) + reached(self.project, scripts) if kinds else self.named
        actions = (each for one in operations for each in (*one.actions, *one.unknown_actions))
        emails = (each for one in operations for each in self.graph.parts(one) if each.kind == "email")
        parts = {*operations, *further, *others, *emails, *(a for a in actions if isinstance(a, Component))}
        return parts | set(map(connection_of, parts))

    @cached_property
    def unmocked(self) -> list[Component]:
        return [each for each in self.named if not self.is_mocked(each)]

    def real(self, kind: type[_C]) -> list[_C]:
        """The parts of that type for which no mock stands in."""
        found = (each for each in self.parts if isinstance(each, kind) and not self.is_mocked(each))
        return sorted(found, key=lambda each: each.full_name)

    @cached_property
    def scripts(self) -> list[Usage]:
        return [_usage(each) for each in self.parts if isinstance(each, Script)]

    @cached_property
    def texts(self) -> list[str]:
        """Its settings, and the strings in its scripts."""
        settings = (
            text for each in self.parts if isinstance(each, Activity) for _, text in templates_of(each)
        )
        return [*settings, *(text.value for each in self.scripts for text in each.strings)]

    @cached_property
    def is_open(self) -> bool:
        """There is no telling what a Python step does."""
        return any(isinstance(each, PythonScript) for each in self.parts)

    def minds(self, key: str, name: str = "") -> bool:
        """Whether a case says what becomes of a key of `expect`, or of the variable `name` in it.

        It may then mean to show that something isn't used. An update fills an empty `expect` with effects.
        """
        return self._stated is None or (key, variable_key(name)) in self._stated

    @cached_property
    def _stated(self) -> set[tuple[str, str]] | None:
        """None for everything."""
        stated = set()
        for case in self.cases:
            expects = [each["expect"] for each in (case, *case["run"]) if each.get("expect")]
            if "xfail" in case or any("nothing_else" in each for each in expects):
                return None
            stated |= {(key, "") for each in expects or [("calls", "requests")] for key in each}
            names = (name for each in expects for name in each.get("variables", ()) if name is not ...)
            stated |= {("variables", variable_key(name)) for name in names}
        return stated

    def without(self, *names: str) -> str | None:
        """The complaint, if it uses nothing of these names, nor their endpoints."""
        named = (each for name in names for each in self.project.components.matches(name))
        return (
            None
            if self.parts.intersection(map(connection_of, named))
            else f"{self.nothing} uses {names[0]!r}."
        )


def _usage(script: Script) -> Usage:
    return usage_of(script.source)


class Offer(NamedTuple):
    """Something that was given. Unless the run shows that it `was_used`, `problem` says why it couldn't be.

    What could have been used is welcome, as when a case expects no request. A problem that `rests_on_run`
    must be looked for after each of the cases that share the entry.
    """

    entry: Entry
    problem: Callable[[Reach], str | None]
    was_used: Callable[[], object] = bool
    rests_on_run: bool = False
