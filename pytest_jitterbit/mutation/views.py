"""A ledger as lines for the terminal, and as the missed edits of the page."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby, takewhile
from operator import eq

from ..reports.page.edits import MissedEdit
from ..reports.printable import one_line
from ..secrets.showing import Mask
from .edits import Edit
from .ledger import Ledger, Verdict

_CONTEXT = 24
_LONGEST_CHANGE = 60
_HEADINGS = {
    Verdict.SURVIVED: "Survived: the tests ran these edits, and still passed.",
    Verdict.UNREACHED: "Unreached: no test gets as far as these edits.",
    Verdict.STOPPED: "Stopped: with these edits a run loops, or can't be simulated. They aren't scored.",
    Verdict.CAUGHT: "Caught: a test failed.",
}
_END_OF_SENTENCE = re.compile(r"(?<=\.)\s|\n")


class Views:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self.mask = Mask(ledger.secrets, ledger.hidden_names, ledger.sources)

    def lines(self, replayed: Collection[str], verbose: bool) -> Iterator[str]:
        """An edit that was `replayed` by its id is listed whatever its verdict, and with its tests."""
        return (one_line(self.mask.text(line)) for line in self._lines(replayed, verbose))

    def _lines(self, replayed: Collection[str], verbose: bool) -> Iterator[str]:
        ledger = self._ledger
        has_several = len({edit.project for edit in ledger.outcomes} - {""}) > 1
        for verdict, heading in _HEADINGS.items():
            edits = ledger.with_verdict(verdict)
            if not (
                edits := [each for each in edits if verdict is not Verdict.CAUGHT or each.id in replayed]
            ):
                continue
            is_brief = verdict is Verdict.UNREACHED and not (verbose or replayed)
            yield heading + (" Add -v to list them." if is_brief else "")
            for (project, component), group in groupby(edits, lambda edit: (edit.project, edit.component)):
                title = f"  {component} of {project!r}" if has_several and project else f"  {component}"
                if is_brief:
                    yield f"{title}: {len(list(group))}"
                else:
                    yield title
                    yield from self._listed(group, replayed)
            yield ""
        if ledger.unsteady:
            yield "These tests fail when they are rerun with no edit, so they can catch nothing:"
            yield from (f"  {name}" for name in sorted(ledger.unsteady))
            yield ""

    def _listed(self, edits: Iterable[Edit], replayed: Collection[str]) -> Iterator[str]:
        for edit in edits:
            outcome = self._ledger.outcomes[edit]
            place = filter(None, (edit.part, edit.line and f"line {edit.line}", edit.kind))
            yield f"    {edit.id}  {', '.join(map(str, place))}:  {self._difference(edit)}"
            if outcome.reason:
                yield f"        {_END_OF_SENTENCE.split(self.mask.text(outcome.reason))[0]}"
            yield from (f"        {name}" for name in sorted(outcome.tests) if edit.id in replayed)

    def summary(self) -> str:
        score, others = self._ledger.score, []
        for verdict in (Verdict.SURVIVED, Verdict.UNREACHED, Verdict.STOPPED, Verdict.SILENCED):
            if count := len(self._ledger.with_verdict(verdict)):
                others.append(f"{count:,} {verdict.name.lower()}")
        rest = f" ({', '.join(others)})" if others else ""
        return f"Score: {score.percent}. The tests caught {score.covered:,} of {score.total:,} edits{rest}."

    def missed(self) -> list[MissedEdit]:
        return [
            MissedEdit(
                edit.project,
                edit.component,
                edit.part,
                edit.source,
                edit.line,
                edit.id,
                self._ledger.outcomes[edit].verdict.name.lower(),
                edit.kind,
                self._difference(edit),
            )
            for edit in self._ledger.with_verdict(Verdict.SURVIVED, Verdict.UNREACHED, Verdict.STOPPED)
        ]

    def _difference(self, edit: Edit) -> str:
        """Both texts around what changes. They are masked first, or a secret could be cut and missed."""
        before, after = (" ".join(self.mask(text).split()) for text in (edit.before, edit.after))
        head = _shared_start(before, after)
        tail = _shared_start(before[head:][::-1], after[head:][::-1])
        excerpts = (_excerpt(text, head, len(text) - tail) for text in (before, after))
        return "  ->  ".join(each or "(nothing)" for each in excerpts)


def _shared_start(one: str, other: str) -> int:
    return sum(takewhile(bool, map(eq, one, other)))


def _excerpt(text: str, start: int, end: int) -> str:
    first, last = max(start - _CONTEXT, 0), min(end + _CONTEXT, start + _LONGEST_CHANGE)
    return ("..." if first else "") + text[first:last] + ("..." if last < len(text) else "")
