"""Says what was generated, what it covers, and what it doesn't and why."""

from collections.abc import Iterator
from pathlib import Path

from ..analysis.changes import kind_and_name
from ..formats.brief import counted, cut_short
from ..formats.grouping import by_key
from .reach import UNUSED, Gap, Reach
from .suite import Outcome, Suite

_SHOWN, _SHOWN_PARTS = 10, 3


def report(suite: Suite, folder: str, in_full: bool) -> Iterator[str]:
    """`folder` is as the user typed it."""
    new = [each for each in suite.outcomes if each.is_new]
    changed = [each for each in suite.outcomes if each.data is not None and not each.is_new]
    same = [each for each in suite.outcomes if each.data is None and not each.problem]
    if renamed := suite.changes.renamed:
        yield "These have new names, which the generated cases now use:"
        yield from (f"  {old} is now {kind_and_name(name)[1]!r}" for old, name in renamed.items())
    if new or not (changed or same):
        count = sum(len(each.tidings.added) for each in new)
        yield f"Wrote {counted(count, 'case')} in {counted(len(new), 'file')}."
    listed = [
        f"  {Path(folder, each.name).as_posix()}: {counted(len(each.tidings.added), 'case')}" for each in new
    ]
    yield from _some(listed, in_full)
    if changed or same:
        yield f"Changed {len(changed)} of the {counted(len(changed) + len(same), 'file')} already there."
    for each in (*changed, *(each for each in same if each.tidings.stuck)):
        yield f"  {Path(folder, each.name).as_posix()}"
        yield from (f"    {line}" for line in _some(list(_tidings(each)), in_full))
    if failed := [each for each in suite.outcomes if each.problem]:
        yield "\nNo case could be written or renewed for these operations:"
        yield from (f"  {each.operation}: {each.problem}" for each in failed)
    if samples := list(suite.files.lines()):
        yield from ("", *samples)
    yield from _coverage(suite.reach, in_full)
    if changed or (same and new) or suite.changes.edited:
        yield "\nNo expectation was changed. To see what now behaves differently, and then to accept it:"
        yield from (f"  pytest {folder}", f"  pytest {folder} --jitterbit-update")
    elif new:
        yield "\nThe expectations record what the project does today, which may be wrong."
        yield f"To run the cases: pytest {folder}"


def _tidings(outcome: Outcome) -> Iterator[str]:
    tidings = outcome.tidings
    if outcome.is_set_aside:
        yield f"its operation has gone. It holds your comments, so it is now {outcome.name}.off"
    elif not outcome.data and tidings.dropped:
        yield "deleted, since its operation has gone"
    else:
        yield from (
            f"{what} {'; '.join(sorted(entries))}" for what, entries in sorted(tidings.entries.items())
        )
        yield from (f"added the case {name!r}" for name in tidings.added)
        yield from (f"dropped the case {name!r}: {reason}" for name, reason in tidings.dropped.items())
    yield from (
        f"you edited {name!r}, so it stays, but it can't run: {why}" for name, why in tidings.stuck.items()
    )


def _some(lines: list[str], in_full: bool) -> list[str]:
    return lines if in_full else cut_short(lines, _SHOWN, "  and {} more, which -v lists".format)


def _coverage(reach: Reach, in_full: bool) -> Iterator[str]:
    summary, reachable = reach.summary, reach.reachable()
    yield (
        f"\nThe generated cases cover {reachable.percent} of what can be reached ({reachable}), and "
        f"{summary.total.percent} of all that is in use ({summary.total}):"
    )
    yield "  " + ", ".join(f"{name} {tally}" for name, tally in summary.measures.items() if tally.total)
    if reach.stand_ins:
        yield "\nA mock stands in for each of these:"
        yield from (f"  {name}: {reason}" for name, reason in reach.stand_ins.items())
    for reason, gaps in by_key((gap.reason, gap) for gap in reach.gaps()).items():
        yield f"\nNot reached. {reason}"
        lines = [_gap(each, in_full) for each in gaps]
        yield from (
            _some(lines, in_full)
            if in_full or reason != UNUSED
            else [f"  {counted(len(lines), 'component')}, which -v lists"]
        )


def _gap(gap: Gap, in_full: bool) -> str:
    shown = gap.missed if in_full else gap.missed[:_SHOWN_PARTS]
    more = f"; and {len(gap.missed) - len(shown)} more" if shown != gap.missed else ""
    return f"  {gap.entry.kind} {gap.entry.title}: {'; '.join(shown)}{more}"
