"""Coverage as a table for the terminal."""

from collections.abc import Iterator
from textwrap import wrap

from ..printable import one_line
from .missed import missed
from .summary import Entry, Summary, Tally

_MOST_MISSED = 8
_WIDEST_NAME = 60


def render_table(summary: Summary, width: int, verbose: bool = False) -> Iterator[str]:
    """Unless `verbose`, components that are fully covered are left out, and long lists are cut."""
    for project, entries in summary.projects.items():
        shown = [entry for entry in entries if verbose or entry.tally.covered < entry.tally.total]
        rows = [(one_line(project), "Covered", "Never ran"), *(_row(entry, verbose) for entry in shown)]
        if shown:
            yield from _aligned(rows, width)
            yield ""
    for measure, tally in summary.measures.items():
        yield _total(measure.capitalize(), tally)
    yield _total("Total", summary.total)


def _row(entry: Entry, verbose: bool) -> tuple[str, str, str]:
    texts = missed(entry)
    if not verbose and len(texts) > _MOST_MISSED:
        texts[_MOST_MISSED:] = [f"and {len(texts) - _MOST_MISSED} more"]
    return f"  {entry.kind} {one_line(entry.title)}", str(entry.tally), one_line(", ".join(texts))


def _aligned(rows: list[tuple[str, str, str]], width: int) -> Iterator[str]:
    names = min(max(len(name) for name, _, _ in rows), _WIDEST_NAME)
    figures = max(len(figure) for _, figure, _ in rows)
    indent = names + figures + 4
    for name, figure, text in rows:
        if len(name) > names:
            yield name
            name = ""
        first, *rest = wrap(
            text, max(width - indent, 30), break_long_words=False, break_on_hyphens=False
        ) or [""]
        yield f"{name:<{names}}  {figure:>{figures}}  {first}".rstrip()
        yield from (" " * indent + line for line in rest)


def _total(name: str, tally: Tally) -> str:
    return f"{name:<10}  {tally!s:>11}  {tally.percent:>6}"
