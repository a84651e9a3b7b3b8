"""Which edits a run is asked to try."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ..analysis.changes import by_address, changes_between, outlines_of
from ..analysis.contents import formats_of
from ..analysis.graph import Graph, graph_of
from ..analysis.references import reached
from ..model.components import Component, Operation
from ..secrets.stored import invent_credentials
from .edits import ID_LENGTH, Edit
from .inventory import Inventory

_ID = re.compile(f"[0-9a-f]{{{ID_LENGTH}}}")


class Selection:
    """`only` has ids, and names of components or script files. Each of `silenced` is an id, then any remark.

    With an `earlier` export, only the components that differ from it are edited. An edit that is asked for
    by its id is tried, whatever else would leave it out.
    """

    def __init__(
        self, only: Sequence[str], silenced: Iterable[str], with_wording: bool, earlier: Inventory | None
    ) -> None:
        self._earlier = earlier
        self.only = only
        self.silenced = [entry.split()[0] for entry in silenced]
        self._with_wording = with_wording
        for entry in self.silenced:
            if not _ID.fullmatch(entry):
                raise ValueError(
                    f"A line of jitterbit_mutate_ignore starts with an edit's id, not {entry!r}."
                )

    def among(self, inventory: Inventory, edits: Iterable[Edit]) -> Iterator[Edit]:
        """Silenced ones too."""
        owners = {owner for name in self.only for owner in self.owners_named(inventory, name)}
        same = _unchanged(inventory, self._earlier) if self._earlier else set()
        for edit in edits:
            is_wanted = (edit.owner in owners or not self.only) and (
                self._with_wording or not edit.is_wording
            )
            if (is_wanted and edit.owner not in same) or edit.id in self.only:
                yield edit

    def silences(self, edit: Edit) -> bool:
        return edit.id in self.silenced and edit.id not in self.only

    @staticmethod
    def owners_named(inventory: Inventory, name: str) -> set[str]:
        """An operation stands for its steps too, and for the scripts and activities that they name."""
        project = inventory.project
        named: list[Component] = project.components.matches(name)
        steps = (step for each in named if isinstance(each, Operation) for step in each.steps)
        used = reached(project, steps)
        return {name.replace("\\", "/"), *map(inventory.owner_of, named + used)} & inventory.owners.keys()


def _unchanged(inventory: Inventory, earlier: Inventory) -> set[str]:
    """The owners that do what they did, perhaps under another name."""
    old, new = (graph_of(invent_credentials(each.graph.project)) for each in (earlier, inventory))
    changes = changes_between(outlines_of(old), outlines_of(new))
    before = {changes.renamed.get(address, address): each for address, each in by_address(old).items()}
    # Inventing keeps the order of the components, but not every name.
    stored = dict(zip(new.project.components, inventory.graph.project.components, strict=True))
    same = {
        stored[component]
        for address, component in by_address(new).items()
        if address in before
        and address not in changes.edited
        and _formats(old, before[address]) == _formats(new, component)
    }
    return {owner for owner, components in inventory.owners.items() if same.issuperset(components)}


def _formats(graph: Graph, component: Component) -> list[str]:
    return [each.form for each in formats_of(graph, component).values()]
