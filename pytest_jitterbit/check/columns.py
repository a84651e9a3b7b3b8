"""Delimited text that one operation writes, and another reads with its columns in other places."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ..analysis.fields import fields_read
from ..analysis.flow import Use, is_source, layout_made, layout_read, reads, takers, uses, writers
from ..analysis.graph import Graph
from ..analysis.references import closure
from ..model.components import Component
from ..model.transformation import Delimited, Transformation
from ..safeguards.slips import letters_and_digits
from .findings import Finding, label


@dataclass(frozen=True)
class _Side:
    """A source or a target, with the step that reads or makes its columns."""

    use: Use
    step: Component
    layout: Delimited

    @cached_property
    def columns(self) -> dict[str, int]:
        """The position of each name that occurs once."""
        keys = [letters_and_digits(each.name) for each in self.layout.fields]
        counts = Counter(keys)
        return {key: position for position, key in enumerate(keys, 1) if key and counts[key] == 1}

    @property
    def is_mapped(self) -> bool:
        return isinstance(self.step, Transformation)

    @cached_property
    def used(self) -> dict[str, int]:
        if not isinstance(self.step, Transformation):
            return self.columns
        read = {letters_and_digits(name) for names in fields_read(self.step) for name in names}
        return {key: position for key, position in self.columns.items() if key in read}


def shifted_columns(graph: Graph) -> Iterator[Finding]:
    for read in _reads(graph):
        writes = list(_writes(graph, read.use))
        # One name often serves for several files, so any doubt about the writer leaves none.
        if not (found := [each for each in writes if _is_handed_over(graph, each.use, read.use)]):
            alike = [each for each in writes if _are_alike(each, read)]
            found = alike if all(_problem(each, read) for each in alike) else []
        for write in found:
            if problem := _problem(write, read):
                subject = f"{label(read.step)} after {write.use.operation.full_name!r}"
                fails, cause = _is_proven(write, read), label(write.use.operation)
                yield Finding("column-order", read.use.operation, problem, None, fails, subject, cause)


def _reads(graph: Graph) -> Iterator[_Side]:
    for read in reads(graph):
        for at in () if read.position is None else takers(read.operation, read.position):
            step = read.operation.steps[at]
            if isinstance(step, Component) and (layout := layout_read(read.operation, at)):
                yield _Side(read, step, layout)


def _writes(graph: Graph, read: Use) -> Iterator[_Side]:
    """Those that made the columns, however often the text was copied since."""

    def copied_from(write: Use) -> list[Use]:
        at = write.giver
        sources = (each for each in uses(graph, write.operation) if at is not None and each.position == at)
        return [earlier for each in sources if is_source(each.activity) for earlier in writers(graph, each)]

    for write in closure(writers(graph, read), copied_from):
        if (at := write.giver) is not None and (layout := layout_made(write.operation, at)):
            step = write.operation.steps[at]
            assert isinstance(step, Component)
            yield _Side(write, step, layout)


def _is_handed_over(graph: Graph, write: Use, read: Use) -> bool:
    is_named = not read.store or bool(write.store and read.store.takes(write.store))
    return is_named and write.operation in (read.operation, *graph.callers(read.operation))


def _are_alike(write: _Side, read: _Side) -> bool:
    """A load names only the columns that it takes."""
    whole = max(len(write.columns), len(read.columns)) if read.is_mapped else len(read.columns)
    return 2 * len(write.columns.keys() & read.columns.keys()) > whole


def _is_proven(write: _Side, read: _Side) -> bool:
    """A load's names are those of its own fields, and it may fill one from another column on purpose."""
    return _are_alike(write, read) and (read.is_mapped or len(_misplaced(write, read)) > 1)


def _misplaced(write: _Side, read: _Side) -> list[str]:
    """The columns in use that are written elsewhere, and then those that lie past the end of the line."""
    written, width = write.columns, len(write.layout.fields)
    moved = [key for key, at in read.used.items() if written.get(key, at) != at]
    lacking = [key for key, at in read.used.items() if at > width and key not in written]
    return moved + lacking if _are_alike(write, read) else moved


def _problem(write: _Side, read: _Side) -> str:
    if not (wrong := _misplaced(write, read)):
        return ""
    expected, written = read.used[wrong[0]], write.columns.get(wrong[0])
    needed, width = max(read.used.values()), len(write.layout.fields)
    truth = f"it in column {written} of" if written else f"only {width} columns to"
    others = f" In all, {len(wrong)} columns that it uses are out of place." if wrong[1:] else ""
    short = f" It needs {needed} columns, and gets {width}." if written and needed > width else ""
    return (
        f"Its {label(read.step)} reads {read.layout.fields[expected - 1].name!r} from column {expected}, but "
        f"{write.use.operation.name!r} writes {truth} its {label(write.use.activity)}.{others}{short}"
    )
