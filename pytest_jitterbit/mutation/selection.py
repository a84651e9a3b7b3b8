"""Which edits a run is asked to try."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial

from ..analysis.references import reached
from ..model.components import Component, Operation
from ..reports.description import describe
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
        differs = cache(partial(self._differs, inventory))
        for edit in edits:
            is_wanted = (edit.owner in owners or not self.only) and (
                self._with_wording or not edit.is_wording
            )
            if (is_wanted and differs(edit.owner)) or edit.id in self.only:
                yield edit

    def _differs(self, inventory: Inventory, owner: str) -> bool:
        def texts(of: Inventory) -> set[str]:
            return {describe(component, of.project) for component in of.owners.get(owner, ())}

        return self._earlier is None or not texts(inventory) <= texts(self._earlier)

    def silences(self, edit: Edit) -> bool:
        return edit.id in self.silenced and edit.id not in self.only

    @staticmethod
    def owners_named(inventory: Inventory, name: str) -> set[str]:
        """An operation stands for its steps too, and for the scripts and activities that they name."""
        project = inventory.project
        named: list[Component] = project.components.matches(name)
        used = [part for each in named if isinstance(each, Operation) for part in reached(project, each)]
        return {name.replace("\\", "/"), *map(inventory.owner_of, named + used)} & inventory.owners.keys()
