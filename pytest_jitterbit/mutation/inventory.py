"""Which components of a project ship, and the edits of each."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from copy import copy
from functools import cached_property
from itertools import chain
from pathlib import Path

from ..analysis.graph import Graph, graph_of
from ..formats.grouping import by_key
from ..model.activities import Activity
from ..model.catalog import Catalog
from ..model.components import Component, Operation, Script
from ..model.project import BaseProject
from ..model.transformation import Transformation
from ..secrets.masking import MASK
from ..secrets.stored import Stored, stored_in
from .edits import Draft, Edit, identified
from .operations import operation_drafts, setting_drafts
from .scripts import script_drafts
from .transformations import transformation_drafts


class Inventory:
    """Components that ship, by owner: the name that each has in every test and on every machine.

    Only an owner's own edits are listed when they are asked for, since a rerun needs just one.
    """

    def __init__(self, project: BaseProject, components: Iterable[Component], root: Path) -> None:
        self.project = project
        self._root = root
        self.owners: defaultdict[str, dict[Component, None]] = defaultdict(dict)
        self._edits: dict[Component, dict[Edit, Draft]] = {}
        self._components = list(components)
        for component in _with_steps(self._components):
            self.owners[self.owner_of(component)][component] = None

    @cached_property
    def graph(self) -> Graph:
        """Of what ships."""
        shipped = copy(self.project)
        shipped.components = Catalog()
        for component in self._components:
            shipped.components.add(component)
        return graph_of(shipped)

    def owner_of(self, component: Component) -> str:
        """A file is the same script under any name, and in any project."""
        if not (isinstance(component, Script) and component.file):
            return component.tag
        path = Path(component.file).absolute()
        return path.relative_to(self._root).as_posix() if path.is_relative_to(self._root) else path.name

    def edits_of(self, owner: str) -> Iterator[dict[Edit, Draft]]:
        """Those of each component that has the name."""
        for component in self.owners.get(owner, ()):
            if component not in self._edits:
                self._edits[component] = self._list(component, owner)
            yield self._edits[component]

    def drafts_of(self, edit: Edit) -> list[Draft]:
        return [edits[edit] for edits in self.edits_of(edit.owner) if edit in edits]

    @cached_property
    def by_point(self) -> Mapping[Hashable, list[Edit]]:
        """Every edit, under what a test must reach for it to matter."""
        groups = chain.from_iterable(map(self.edits_of, self.owners))
        return by_key((draft.point, edit) for edits in groups for edit, draft in edits.items())

    def _list(self, component: Component, owner: str) -> dict[Edit, Draft]:
        drafts = list(self._without_secrets(self._drafts(component)))
        if not drafts:
            return {}
        if owner != component.tag:
            return identified(drafts, "", owner, f"script {owner!r}")
        kind, name = component.kind, component.full_name
        if isinstance(component, Activity):
            kind = kind if component.role == "call" else component.role
            # An export's endpoint is often named after a login. A built activity is often just "Write".
            name = name if component.id else f"{component.endpoint.name}/{name}"
        return identified(drafts, self.project.name, owner, f"{kind} {name!r}")

    @cached_property
    def _stored(self) -> Stored:
        return stored_in(self.project)

    def _without_secrets(self, drafts: Iterable[Draft]) -> Iterator[Draft]:
        """An id is made from an edit's texts, and mustn't let anyone test a guess at a password."""
        for draft in drafts:
            before, after = (self._stored.neutral(each, draft.target) for each in (draft.before, draft.after))
            # A change inside a credential isn't one that a test should pin.
            if MASK not in before or before != re.sub(r"""(?<=["']\*{8})X""", "", after):
                yield draft._replace(before=before, after=after)

    def _drafts(self, component: Component) -> Iterator[Draft]:
        if isinstance(component, Script):
            yield from script_drafts(component)
        elif isinstance(component, Transformation):
            yield from transformation_drafts(component)
        elif isinstance(component, Operation):
            for step in dict.fromkeys(component.steps):
                if isinstance(step, Script) and _is_written_in(component, step):
                    yield from script_drafts(step, step.name.removeprefix(f"{component.name}, "))
            yield from operation_drafts(component, self.project)
        else:
            yield from setting_drafts(component)


def _is_written_in(operation: Component, step: Component) -> bool:
    """Such a script is named by its place, which isn't stable, so the operation owns its edits."""
    return isinstance(step, Script) and not step.file and step.name.startswith(f"{operation.name}, step ")


def _with_steps(components: Iterable[Component]) -> Iterator[Component]:
    for component in components:
        yield component
        for step in component.steps if isinstance(component, Operation) else ():
            if isinstance(step, Component) and not _is_written_in(component, step):
                yield step


class Inventories:
    """Tells what ships from what a test adds.

    An export ships as it is stored, and a built project as it was before any `replace`. A script file ships
    wherever it is used. The tests of an export share one inventory.
    """

    def __init__(self, root: Path) -> None:
        self._root = root
        self._of_exports: dict[Catalog, Inventory] = {}

    def of_project(self, project: BaseProject) -> Inventory:
        if (export := project.components.export) is None:
            return Inventory(project, project.components.originals(), self._root)
        if export not in self._of_exports:
            stored = copy(project)
            stored.components = export
            self._of_exports[export] = Inventory(stored, export, self._root)
        return self._of_exports[export]

    def of_files(self, project: BaseProject, components: Iterable[Component]) -> Inventory:
        """The script files among some components and their steps."""
        files = (each for each in _with_steps(components) if isinstance(each, Script) and each.file)
        return Inventory(project, files, self._root)
