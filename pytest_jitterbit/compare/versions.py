"""Two exports of one project, made ready to run side by side."""

from dataclasses import fields, replace
from functools import cached_property
from typing import Any, NamedTuple

from ..analysis.changes import VARIABLE, by_address, changes_between, kind_and_name, outlines_of
from ..analysis.contents import Part, contents_of, formats_of, script_in
from ..analysis.graph import Graph, graph_of
from ..analysis.references import resolve_action
from ..analysis.variables import globals_in
from ..errors import JitterbitError
from ..formats.grouping import by_key
from ..model.activities import Activity, connection_of
from ..model.components import Component, Encrypted, Operation, Script
from ..project import Project
from ..script.variables import variable_key
from ..secrets.stored import invent_credentials

# With a smaller share of their operations in common, projects of different names have nothing to compare.
_RELATED = 0.3


class Edit(NamedTuple):
    """A component or project variable of both exports. `parts` are those that differ, old and new."""

    address: str
    parts: dict[str, tuple[Part | None, Part | None]]
    old: Component | None = None
    new: Component | None = None

    @property
    def variable(self) -> str:
        return "" if self.new else kind_and_name(self.address)[1]

    @property
    def scripts(self) -> list[tuple[Script | None, Script | None]]:
        """The old and the new version of each script that was edited."""
        pairs = ((script_in(old), script_in(new)) for old, new in self.parts.values())
        return [pair for pair in pairs if any(pair)]


class Versions:
    """Both have invented credentials, and `old` has the names of `new`, so that a rename is no difference."""

    def __init__(self, old: Project, new: Project) -> None:
        self.stored = old, new
        before, self.new = invent_credentials(old), invent_credentials(new)
        self.changes = changes_between(outlines_of(graph_of(before)), outlines_of(graph_of(self.new)))
        self.old = _with_names_of(self.new, before, self.changes.renamed)
        self._refuse_strangers(old.name)

    @cached_property
    def graphs(self) -> tuple[Graph, Graph]:
        return graph_of(self.old), graph_of(self.new)

    def _refuse_strangers(self, old_name: str) -> None:
        counts = [len(each.operations) for each in self.graphs]
        shared = counts[0] - sum(each.startswith("operation ") for each in self.changes.removed)
        if not all(counts):
            raise JitterbitError(f"The {'old' if counts[1] else 'new'} export holds no operation to compare.")
        if old_name != self.new.name and shared < _RELATED * min(counts):
            raise JitterbitError(
                f"{old_name!r} and {self.new.name!r} seem to be different projects: they have {shared} "
                f"of their {counts[0]} and {counts[1]} operations in common. "
                "Compare two exports of one project."
            )

    @cached_property
    def edits(self) -> dict[str, Edit]:
        """By address. A project variable that only one export has counts too: scripts may read it."""
        old, new = map(by_address, self.graphs)
        found = [
            self._edit(address, old[address], new[address])
            for address in new
            if old.get(address, new[address]) is not new[address]
        ]
        before, after = (
            {variable_key(name): (name, value) for name, value in each.variables.items()}
            for each in (self.old, self.new)
        )
        for key, (name, _) in (before | after).items():
            values = [_value(each[key][1]) if key in each else None for each in (before, after)]
            found.append(
                Edit(
                    f"{VARIABLE} {name!r}",
                    {"value": (values[0], values[1])} if values[0] != values[1] else {},
                )
            )
        return {each.address: each for each in found if each.parts}

    def _edit(self, address: str, old: Component, new: Component) -> Edit:
        before, after = self.parts_of(0, old), self.parts_of(1, new)
        names = [
            name
            for name in {**after, **before}
            if self._said(0, before.get(name)) != self._said(1, after.get(name))
        ]
        return Edit(address, {name: (before.get(name), after.get(name)) for name in names}, old, new)

    def parts_of(self, side: int, component: Component) -> dict[str, Part]:
        return contents_of(self.graphs[side], component) | formats_of(self.graphs[side], component)

    def _said(self, side: int, part: Part | None) -> object:
        address = self.graphs[side].project.components.address
        return part and (part.form, [*map(address, part.links)])

    def undoing(self, edit: Edit) -> Project:
        """The new export, with the old version of this one component."""
        project, before = self.new.copy(), edit.old
        if not (before and edit.new):
            names = (name for name in self.old.variables if variable_key(name) == variable_key(edit.variable))
            others = {name: value for name, value in self.new.variables.items() if name != edit.variable}
            project.variables = others | {name: self.old.variables[name] for name in names}
            return project
        catalog, old = project.components, by_address(self.graphs[0])
        now = by_address(self.graphs[1])
        # What the old version links to may have gone, or have had another name.
        for address in self.changes.removed:
            if address in old and not isinstance(old[address], Operation):
                catalog.add(old[address])
        if isinstance(before, Operation):

            def current(part: Any) -> Any:
                known = resolve_action(self.old, part) if isinstance(part, str) else part
                return (
                    now.get(self.old.components.address(known), known)
                    if isinstance(known, Component)
                    else part
                )

            lists = ("steps", *(each.name for each in fields(before) if each.name.startswith("on_")))
            before = replace(before, **{name: tuple(map(current, getattr(before, name))) for name in lists})  # type: ignore[arg-type]
        catalog.substitute(edit.new, before)
        return project

    def users_of(self, edit: Edit) -> list[Operation]:
        """The operations that both exports have and that use it in either. They are the new export's."""
        users = (each for side in (1, 0) for each in self._users[side].get(self._subject(edit, side), ()))
        return [*filter(None, map(self._shared_by_name.get, dict.fromkeys(each.full_name for each in users)))]

    @cached_property
    def _shared_by_name(self) -> dict[str, Operation]:
        return {each.full_name: each for each in self.shared}

    @cached_property
    def edits_by_user(self) -> dict[Operation, list[Edit]]:
        return by_key((user, edit) for edit in self.edits.values() for user in self.users_of(edit))

    def is_in_use(self, edit: Edit) -> bool:
        return self._subject(edit, 1) in self._users[1]

    def _subject(self, edit: Edit, side: int) -> object:
        return variable_key(edit.variable) if edit.variable else (edit.old, edit.new)[side]

    @cached_property
    def shared(self) -> dict[Operation, Operation]:
        """Each operation of the new export that the old one has too, with its old version."""
        old = {each.full_name: each for each in self.graphs[0].operations}
        return {each: old[each.full_name] for each in self.graphs[1].operations if each.full_name in old}

    @cached_property
    def _users(self) -> list[dict[object, list[Operation]]]:
        return [*map(_users_in, self.graphs)]


def _users_in(graph: Graph) -> dict[object, list[Operation]]:
    """Of each component, endpoint and global. Any operation may read the platform's variables."""
    settings = [key for key in map(variable_key, graph.project.variables) if key.startswith("jitterbit.")]

    def used_by(operation: Operation) -> set[object]:
        parts, known = graph.parts(operation), globals_in(graph, operation)
        return {operation, *parts, *map(connection_of, parts), *known.readers, *known.quoted, *settings}

    return by_key((used, each) for each in graph.operations for used in used_by(each))


def _value(value: object) -> Part:
    return Part(value, "(encrypted)" if isinstance(value, Encrypted) else repr(value), ())


def _with_names_of(new: Project, old: Project, renamed: dict[str, str]) -> Project:
    """Its scripts still have the old names, which lead to the renamed components."""
    project, before, after = old.copy(), by_address(graph_of(old)), by_address(graph_of(new))
    project.name = new.name
    for address, now in renamed.items():
        component, model = project.components.current(before[address]), after[now]
        names: dict[str, Any] = {"name": model.name, "folder": model.folder, "twin": model.twin}
        # In Design Studio, a source is its own endpoint.
        if isinstance(model, Activity) and model.endpoint not in new.components:
            names["endpoint"] = model.endpoint
        project.components.substitute(component, replace(component, **names))
    return project
