"""Asks the comparison for an input that tells a surviving edit from the export."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..compare.comparison import Comparison
from ..compare.page import case_text
from ..compare.verdicts import Kind, verdicts
from ..project import Project, load_project
from ..trials.real.data import path_from
from .edits import Draft, Edit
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


def tell_apart(ledger: Ledger, root: Path, settings: Mapping[str, object]) -> dict[Edit, Told]:
    """For the foremost survivors that could be tried. Only an export can be run without its tests."""
    survivors = (each for each in ledger.with_verdict(Verdict.SURVIVED) if each.project in ledger.exports)
    settings = {name: value for name, value in settings.items() if name != "project"}
    inventories, told = Inventories(root), {}
    for edit in foremost(survivors, ledger, _MOST_SEARCHES):
        project = load_project(export := ledger.exports[edit.project])
        edited = _with_edit(project, inventories.of_project(project).drafts_of(edit))
        # A comparison's case holds for the second of its two projects.
        search = Comparison(edited, project, settings)
        found = next(iter(verdicts(search, search.results())), None)
        if found and found.example:
            # The case is written for the folder of a test that let the edit through.
            folder = (root / min(ledger.outcomes[edit].tests).partition("::")[0]).parent
            named = replace(found, address=f"{edit.component} ({edit.kind}, {edit.id})")
            case = case_text(named, path_from(folder, export), settings, folder)
            told[edit] = Told(found.example.input, [text for _, text in found.example.effects], case)
        elif found and found.kind is Kind.SAME:
            told[edit] = Told()
    return told


def _with_edit(project: Project, drafts: list[Draft]) -> Project:
    edited = project.copy()
    for draft in drafts:
        edited.components.substitute(draft.target, replace(draft.target, **draft.change(draft.target) or {}))
    return edited
