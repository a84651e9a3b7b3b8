"""Coverage as a table for the terminal."""

from collections.abc import Iterator
from textwrap import wrap

from ...formats.brief import first_few
from ..printable import one_line
from .missed import EVERYTHING, missed
from .summary import Entry, Summary, Tally

_MOST_MISSED = 8
_NARROWEST_COLUMN = 30


def render_table(summary: Summary, width: int, verbose: bool = False) -> Iterator[str]:
    """Unless `verbose`, components that are fully covered are left out, and long lists are cut."""
    for project, entries in summary.projects.items():
        shown = [entry for entry in entries if verbose or entry.tally.covered < entry.tally.total]
        rows = [
            ("Covered", f"In {one_line(project)}", "Never ran"),
            *(_row(entry, verbose) for entry in shown),
        ]
        if shown:
            yield from _aligned(rows, width)
            yield ""
    if summary.unused:
        yield from _unused(summary, verbose)
        yield ""
    for measure, tally in summary.measures.items():
        yield _total(measure.capitalize(), tally)
    yield _total("Total", summary.total)


def _unused(summary: Summary, verbose: bool) -> Iterator[str]:
    heading = "Not counted, since nothing uses them:"
    if not verbose and summary.unused[_MOST_MISSED:]:
        yield f"{heading} {len(summary.unused):,} components, which -v lists."
        return
    yield heading
    has_several = len({each.project for each in summary.entry_of.values()}) > 1
    for each in summary.unused:
        yield one_line(f"  {each.kind} {each.title}" + f", in {each.project}" * has_several)


def _row(entry: Entry, verbose: bool) -> tuple[str, str, str]:
    never_ran = first_few(missed(entry), None if verbose else _MOST_MISSED)
    return str(entry.tally), f"{entry.kind} {one_line(entry.title)}", one_line(never_ran)


def _aligned(rows: list[tuple[str, str, str]], width: int) -> Iterator[str]:
    """If the names leave too little room, what never ran goes below each."""
    figures, names = (max(len(row[column]) for row in rows) for column in (0, 1))
    is_beside = figures + names + 4 <= width - _NARROWEST_COLUMN
    indent = " " * (figures + (names + 4 if is_beside else 6))
    for figure, name, text in rows:
        start = f"{figure:>{figures}}  {name}"
        lines = wrap(
            text, max(width - len(indent), _NARROWEST_COLUMN), break_long_words=False, break_on_hyphens=False
        )
        yield start.ljust(len(indent)) + lines.pop(0) if is_beside and lines else start
        if text != EVERYTHING:  # The figure says so already, and a line of its own would double the table.
            yield from (indent + line for line in lines)


def _total(name: str, tally: Tally) -> str:
    return f"{name:<11} {tally!s:>11}  {tally.percent:>6}"
