"""Says what was generated, what it covers, and what it doesn't and why."""

from collections.abc import Iterator
from pathlib import Path

from .reach import Gap, Reach
from .suite import Suite

_SHOWN_GAPS, _SHOWN_PARTS = 10, 3


def report(suite: Suite, folder: str, in_full: bool) -> Iterator[str]:
    """`folder` is as the user typed it."""
    yield f"Wrote {_counted(sum(suite.written.values()), 'case')} in {_counted(len(suite.written), 'file')}."
    for path, count in suite.written.items():
        yield f"  {Path(folder, path.name).as_posix()}: {_counted(count, 'case')}"
    if suite.existing:
        yield "\nThese were there already, and are left as they are. To get one anew, delete it:"
        yield from (f"  {Path(folder, path.name).as_posix()}" for path in suite.existing)
    if suite.failed:
        yield "\nCases are missing for these operations:"
        yield from (f"  {operation.name}: {reason}" for operation, reason in suite.failed.items())
    yield from _coverage(suite.reach, in_full)
    if suite.written:
        yield "\nThe expectations record what the project does today, which may be wrong, so read them."
        yield f"To run the cases: pytest {folder}"


def _coverage(reach: Reach, in_full: bool) -> Iterator[str]:
    summary, reachable = reach.summary, reach.reachable()
    yield (
        f"\nThe generated cases cover {reachable.percent} of what can be reached ({reachable}), and "
        f"{summary.total.percent} of the whole project ({summary.total}):"
    )
    yield "  " + ", ".join(f"{name} {tally}" for name, tally in summary.measures.items() if tally.total)
    if reach.stand_ins:
        yield "\nA mock stands in for each of these:"
        yield from (f"  {name}: {reason}" for name, reason in reach.stand_ins.items())
    by_reason: dict[str, list[Gap]] = {}
    for gap in reach.gaps():
        by_reason.setdefault(gap.reason, []).append(gap)
    for reason, gaps in by_reason.items():
        yield f"\nNot reached. {reason}"
        for gap in gaps if in_full else gaps[:_SHOWN_GAPS]:
            shown = gap.missed if in_full else gap.missed[:_SHOWN_PARTS]
            more = f"; and {len(gap.missed) - len(shown)} more" if shown != gap.missed else ""
            yield f"  {gap.entry.kind} {gap.entry.title}: {'; '.join(shown)}{more}"
        if gaps[_SHOWN_GAPS:] and not in_full:
            yield f"  and {len(gaps) - _SHOWN_GAPS} more, which -v lists"


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
