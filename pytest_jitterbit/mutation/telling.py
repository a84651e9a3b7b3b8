"""Asks the comparison for an input that tells a surviving edit from the export."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ..compare.comparison import Comparison
from ..compare.page import case_text
from ..compare.verdicts import Kind, verdicts
from ..project import load_project
from ..trials.real.data import path_from
from .edits import Edit
from .inventory import Inventories
from .ledger import Ledger, Verdict
from .ranking import foremost

# A search may take seconds.
_MOST_SEARCHES = 10


class Told(NamedTuple):
    """The input in words, what then differs, and a case file. All are empty if no input made a difference."""

    input: str = ""
    effects: Sequence[str] = ()
    case: str = ""


def worth_a_search(ledger: Ledger) -> list[Edit]:
    """Only an export can be run without its tests."""
    survivors = (each for each in ledger.with_verdict(Verdict.SURVIVED) if each.project in ledger.exports)
    return foremost(survivors, ledger, _MOST_SEARCHES)


class Teller:
    def __init__(self, root: Path, settings: Mapping[str, object]) -> None:
        self._inventories, self._settings = Inventories(root), settings
        self._load = cache(load_project)

    def tell_apart(self, edit: Edit, export: Path, folder: Path) -> Told | None:
        """None if it couldn't be tried. The case file is written for that `folder`."""
        project = self._load(export)
        edited = project.copy()
        for draft in self._inventories.of_project(project).drafts_of(edit):
            old = draft.target
            edited.components.substitute(old, replace(old, **draft.change(old) or {}))
        # A comparison's case holds for the second of its two projects.
        search = Comparison(edited, project, self._settings)
        found = next(iter(verdicts(search, search.results())), None)
        if found and found.example:
            named = replace(found, address=f"{edit.component} ({edit.kind}, {edit.id})")
            case = case_text(named, path_from(folder, export), self._settings, folder)
            return Told(found.example.input, [text for _, text in found.example.effects], case)
        return Told() if found and found.kind is Kind.SAME else None
