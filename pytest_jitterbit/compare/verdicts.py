"""Gives each changed component one verdict."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum

from ..analysis.changes import by_address, kind_and_name
from ..connectors import connector_of
from ..model.activities import Activity
from ..model.components import Operation, schedule_in_words
from ..trials.supplying import feed_of
from .comparison import Comparison
from .hidden import hidden_changes
from .judging import Evidence, places_to_reach
from .showing import Example
from .versions import Edit


class Kind(Enum):
    """In the order of importance. The first two fail the run."""

    DIFFERS = "Differs"
    UNTRIED = "Couldn't be tried"
    SAME = "No difference found"
    SET_ASIDE = "Set by your given, and so not compared"
    ADDED = "Added"
    REMOVED = "Removed"
    RENAMED = "Renamed"
    UNUSED = "Edited, but not in use"


@dataclass
class Verdict:
    """`roots` are the scheduled and root operations that feel it. `note` says why, or what was tried."""

    kind: Kind
    address: str
    edit: Edit | None = None
    note: str = ""
    example: Example | None = None
    roots: list[Operation] = field(default_factory=list)
    evidence: list[Evidence] = field(default_factory=list)

    @property
    def fails(self) -> bool:
        return self.kind in (Kind.DIFFERS, Kind.UNTRIED)


def verdicts(comparison: Comparison, results: list[dict[str, Evidence]]) -> list[Verdict]:
    versions, found = comparison.versions, []
    for edit in versions.edits.values():
        evidence = [
            (start.entry, each[edit.address])
            for start, each in zip(comparison.starts, results, strict=True)
            if edit.address in each
        ]
        users = versions.users_of(edit)
        if users and (evidence or not comparison.only):
            found.append(_of_edit(comparison, edit, evidence))
        elif not (comparison.only or edit.address in (*versions.changes.added, *versions.changes.removed)):
            is_new_use = versions.is_in_use(edit)
            found.append(
                Verdict(Kind.ADDED, edit.address, note="edited, and only new operations use it")
                if is_new_use
                else Verdict(Kind.UNUSED, edit.address, edit)
            )
    if comparison.stored:
        found += _unseen(comparison, {each.address for each in found if each.fails})
    judged = {each.address: each for each in [*_of_names(comparison), *found]}
    return sorted(
        judged.values(),
        key=lambda each: (
            list(Kind).index(each.kind),
            not any(root.schedule for root in each.roots),
            each.address,
        ),
    )


def _of_edit(comparison: Comparison, edit: Edit, evidence: list[tuple[Operation, Evidence]]) -> Verdict:
    graph, all_evidence = comparison.versions.graphs[1], [each for _, each in evidence]
    if examples := [each.example for each in all_evidence if each.example]:
        feeling = {each for entry, found in evidence if found.example for each in graph.roots_of(entry)}
        roots = sorted(feeling, key=lambda each: (not each.schedule, each.full_name))
        example = min(examples, key=lambda each: each.rank)
        return Verdict(Kind.DIFFERS, edit.address, edit, _witness(edit), example, roots)
    if breakage := next((each.breakage for each in all_evidence if each.breakage), ""):
        return Verdict(Kind.DIFFERS, edit.address, edit, breakage)
    if reason := _why_untried(edit, all_evidence):
        return Verdict(Kind.UNTRIED, edit.address, edit, reason)
    return Verdict(Kind.SAME, edit.address, edit, evidence=all_evidence)


def _why_untried(edit: Edit, evidence: list[Evidence]) -> str:
    if obstacle := next((each.obstacle for each in evidence if each.obstacle), ""):
        return obstacle
    if not any(each.tries for each in evidence):
        return "None of the inputs that were tried leads to it."
    reached = {place for each in evidence for place in each.reached}
    if missed := [text for place, text in places_to_reach(edit).items() if place not in reached]:
        return f"None of the inputs that were tried reaches: {missed[0]}"
    if edit.new and feed_of(edit.new).by in ("mock", "query"):
        return "A mock stands in for it, and the call doesn't show this setting."
    # A script can be rewritten to do the same, but a filter or a switch is edited to do something.
    if isinstance(edit.new, Activity) and not any(each.inside for each in evidence):
        return "None of the inputs that were tried shows what this setting does."
    return ""


def _witness(edit: Edit) -> str:
    """A mock gives both versions of a query the same records, which a real system wouldn't."""
    is_same_kind = edit.new and type(edit.old) is type(edit.new)
    return connector_of(edit.new).witness(edit.old, edit.new) if edit.new and is_same_kind else ""


def _of_names(comparison: Comparison) -> Iterator[Verdict]:
    """A schedule that comes or goes with its operation is seen by the outside."""
    versions = comparison.versions
    old, new = map(by_address, versions.graphs)
    within = versions.graphs[1].within(comparison.scope)
    for kind, addresses, components in (
        (Kind.ADDED, versions.changes.added, new),
        (Kind.REMOVED, versions.changes.removed, old),
    ):
        for address in addresses:
            component = components.get(address)
            if comparison.only and component not in within:
                continue
            if isinstance(component, Operation) and component.schedule:
                note = f"It is {kind.value.lower()}, and with it a schedule: {schedule_in_words(component)}."
                yield Verdict(Kind.DIFFERS, address, note=note)
            else:
                yield Verdict(kind, address)
    for before, address in versions.changes.renamed.items():
        if not comparison.only or new[address] in within:
            yield Verdict(Kind.RENAMED, address, note=f"it was {kind_and_name(before)[1]!r}")


def _unseen(comparison: Comparison, failing: set[str]) -> Iterator[Verdict]:
    """The changes that no run can show."""
    exported, names = comparison.exported, {each.full_name for each in comparison.scope}

    def is_felt(edit: Edit) -> bool:
        return edit.address not in failing and any(
            each.full_name in names for each in exported.users_of(edit)
        )

    for edit in filter(is_felt, exported.edits.values()):
        if edit.address not in comparison.versions.edits:
            yield Verdict(Kind.SET_ASIDE, edit.address, edit)
    for edit, reason in hidden_changes(comparison):
        if is_felt(edit):
            yield Verdict(Kind.UNTRIED, edit.address, exported.edits.get(edit.address), reason)
