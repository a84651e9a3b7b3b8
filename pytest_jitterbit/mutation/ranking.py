"""Which of the missed edits matter most."""

from collections import Counter
from collections.abc import Iterable

from .edits import Edit
from .ledger import Ledger

# These often make no difference, as when they change a value that is set again before it is read.
_OFTEN_IDLE = ("changed constant", "dropped statement")


def ranked(edits: Iterable[Edit], ledger: Ledger) -> list[Edit]:
    """By what is at stake, and then a transformation's first. Otherwise they keep their order."""
    in_order = sorted(edits, key=lambda each: not each.component.startswith("transformation "))
    return sorted(in_order, key=lambda each: -ledger.bearings[each].stake)


def foremost(edits: Iterable[Edit], ledger: Ledger, most: int) -> list[Edit]:
    """Of those with most at stake, the likeliest to matter, from each component in turn."""
    turns, counts = {}, Counter[str]()
    for edit in sorted(ranked(edits, ledger), key=lambda each: each.kind in _OFTEN_IDLE):
        counts[edit.owner] += 1
        turns[edit] = -ledger.bearings[edit].stake, edit.kind in _OFTEN_IDLE, counts[edit.owner]
    return sorted(turns, key=turns.__getitem__)[:most]
