"""The comparison on one page."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path

from ..cases.text.writing import format_cases
from ..check import Finding, check
from ..formats.brief import counted, cut_short, first_few
from ..model.catalog import noun
from ..reports.digest import Code, Digest, Entry, Section
from ..trials.bench import agents_in
from ..trials.givens import file_given
from ..trials.real.data import referring_from
from .comparison import Comparison
from .lines import edit_lines
from .verdicts import Kind, Verdict

_MOST_LINES, _MOST_EFFECTS, _MOST_NAMES, _MOST_LISTED = 6, 3, 3, 12
_INSIDE = {
    "logs": "logs",
    "variables": "globals",
    "files": "temporary files",
    "operations": "the operations that ran",
}
_NOTES = (
    "Changes to encrypted values can't be seen: each export encrypts them anew.",
    "Where no difference was found, that is no proof that there is none.",
)


def digest_of(
    title: str, verdicts: list[Verdict], findings: list[Finding], cases: Mapping[str, str], in_full: bool
) -> Digest:
    sections = []
    for kind, group in groupby(verdicts, lambda each: each.kind):
        entries = [_entry(each, cases.get(each.address, ""), in_full) for each in group]
        heading = f"{kind.value} ({len(entries)})"
        if not (in_full or any(each.body for each in entries)):
            entries = cut_short(entries, _MOST_LISTED, lambda left: Entry(f"and {left} more, which -v lists"))
        sections.append(Section(heading, entries))
    news = [
        Entry(
            f"{each.rule}: {noun(each.component)} {each.component.name!r}", [each.message], fails=each.fails
        )
        for each in findings
    ]
    place = sum(any(each.fails for each in section.entries) for section in sections)
    sections.insert(place, Section(f"Findings that are new ({len(news)})", news))
    has_passed = not (any(each.fails for each in verdicts) or any(each.fails for each in findings))
    notes = _NOTES if any(each.kind is Kind.SAME for each in verdicts) else _NOTES[:1]
    return Digest("Comparison", title, _verdict(verdicts, findings), sections, notes, has_passed)


def new_findings(comparison: Comparison) -> list[Finding]:
    """Those of the check that the old export doesn't have."""
    versions, agents = comparison.versions, agents_in(comparison.settings)
    if not (versions.edits or versions.changes.added or versions.changes.removed):
        return []
    old, new = versions.graphs
    within = new.within(comparison.scope)
    found = [each for each in check(new, agents) if each.component in within]
    known = {each.key for each in check(old, agents)} if found else set()
    return [each for each in found if each.key not in known]


def case_text(verdict: Verdict, export: str, settings: Mapping[str, object], folder: Path) -> str:
    """It holds for the new export, and not for the old."""
    if not (verdict.example and verdict.example.case):
        return ""
    cases = {f"the edit of {verdict.address}": verdict.example.case}
    data = {"project": export, "given": file_given(settings) | verdict.example.given, "cases": cases}
    return format_cases(referring_from(folder, data), is_dense=True)


def _verdict(verdicts: list[Verdict], findings: list[Finding]) -> str:
    differing, untried, same = (sum(each.kind is kind for each in verdicts) for kind in list(Kind)[:3])
    parts = [
        f"{differing} {'change behaves' if differing == 1 else 'changes behave'} differently"
        * bool(differing),
        f"{untried} couldn't be tried" * bool(untried),
        f"{same} made no difference that was found" * bool(same and (differing or untried)),
        f"{len(findings)} of the check's findings {'is' if len(findings) == 1 else 'are'} new"
        * bool(findings),
    ]
    start = (
        []
        if differing or untried
        else ["No difference in behaviour was found" if verdicts else "Nothing has changed"]
    )
    return "; ".join(filter(None, [*start, *parts])) + "."


def _entry(verdict: Verdict, case: str, in_full: bool) -> Entry:
    if verdict.kind not in (Kind.DIFFERS, Kind.UNTRIED, Kind.SAME):
        return Entry(f"{verdict.address}: {verdict.note}" if verdict.note else verdict.address)
    lines = edit_lines(verdict.edit) if verdict.edit else []
    if not in_full:
        lines = cut_short(
            lines, _MOST_LINES if verdict.fails else _MOST_LINES // 2, "  and {} more lines".format
        )
    body = [*([Code("\n".join(lines), "diff")] if lines else ()), *_account(verdict, in_full)]
    return Entry(verdict.address, body, case, in_full and bool(case), verdict.fails)


def _account(verdict: Verdict, in_full: bool) -> Iterator[str | Code]:
    if example := verdict.example:
        yield f"Run {example.input}"
        effects, lines = example.effects, []
        if not in_full:
            effects = cut_short(effects, _MOST_EFFECTS, lambda left: ("", f"and {left} more"))
        for place, group in groupby(effects, lambda each: each[0]):
            lines += [*filter(None, [place]), *(f"{'  ' * bool(place)}{text}" for _, text in group)]
        yield Code("\n".join(lines))
        yield from filter(None, [verdict.note])
        roots = [repr(each.name) + " (scheduled)" * bool(each.schedule) for each in verdict.roots]
        yield f"Felt by {_listed(roots, in_full)}."
    elif verdict.evidence:
        tries = list(
            dict.fromkeys(each or "typical data" for found in verdict.evidence for each in found.tries)
        )
        inside = [
            word for key, word in _INSIDE.items() if any(key in each.inside for each in verdict.evidence)
        ]
        yield f"Tried {counted(len(tries), 'input')}: {_listed(tries, in_full, '; ')}."
        yield from (
            [f"Only these differ, which the outside doesn't see: {', '.join(inside)}."] if inside else ()
        )
    else:
        yield verdict.note


def _listed(names: list[str], in_full: bool, separator: str = ", ") -> str:
    return first_few(names, None if in_full or len(names) <= _MOST_NAMES + 1 else _MOST_NAMES, separator)
