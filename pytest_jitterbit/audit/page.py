"""The audit's one page: each cause once, the most harmful first."""

from collections.abc import Iterable, Iterator, Mapping

from ..check.findings import AUDIT_RULES
from ..formats.brief import counted, cut_short
from ..model.catalog import noun
from ..reports.digest import Digest, Entry, Section
from .auditing import Result
from .findings import Flaw, listed

# From what always fails, through data that is wrong or lost, to what needs bad luck or is only a suspicion.
_BY_HARM = (
    *("syntax", "argument-count", "missing-reference", "wrong-field", "merged-records", "truncation"),
    *("repeated-write", "secret-exposed", "unflushed-read", "overwrite", "order-dependent"),
    *("unset-placeholder", "unselected-field", "chunk-variables", "agent-affinity", "expired-file"),
    *("silent-failure", "breaking-value", "too-many-records"),
)
# The lines that a terminal gives to cases, and the most that one may take.
_LINES_FOR_CASES, _LONGEST_CASE = 70, 45
_TOLD_IN_FULL, _IN_BRIEF = 3, 10


def digest_of(
    export: str, result: Result, hidden: Mapping[str, int], in_full: bool, shows_cases: bool
) -> Digest:
    """`hidden` counts the findings that are left out, by the reason."""
    groups, room = _by_cause(result.flaws), _LINES_FOR_CASES
    scheduled: list[Entry] = []
    others: list[Entry] = []
    for group in groups:
        case = next((each.case for each in group if each.case), "")
        is_shown = bool(case) and (shows_cases or case.count("\n") <= min(room, _LONGEST_CASE))
        room -= case.count("\n") * is_shown
        entry = Entry(_title(group), list(_body(group, in_full)), case, is_shown, fails=True)
        (scheduled if group[0].is_scheduled else others).append(entry)
    sections = [
        Section("In scheduled operations", scheduled),
        Section("In other operations" if scheduled else "Findings", others),
    ]
    counts = "".join(f" {count} more: {why}." for why, count in hidden.items() if count)
    verdict = f"{counted(len(groups), 'finding')} in {counted(len(result.roots), 'root operation')}.{counts}"
    notes = list(_notes(result, scheduled + others))
    return Digest("Audit", f"Audit of {export}", verdict, sections, notes, has_passed=not groups)


def in_brief(flaws: list[Flaw], export: str) -> Iterator[str]:
    """For the end of another command."""
    if groups := _by_cause(flaws):
        yield "\nThese look like bugs, and the cases expect them as they are:"
        lines = [f"  {_title(each)}: {_told(each[0])}" for each in groups]
        yield from cut_short(lines, _IN_BRIEF, "  and {} more".format)
    yield f'To look for {"more " * bool(groups)}bugs, each with a case: pytest --jitterbit-audit="{export}"'


def _by_cause(flaws: Iterable[Flaw]) -> list[list[Flaw]]:
    """Those that one change would mend go together."""
    groups: dict[tuple[str, str], list[Flaw]] = {}
    for flaw in sorted(flaws, key=_rank):
        rule = "agent-affinity" if flaw.rule == "expired-file" else flaw.rule
        groups.setdefault((rule, flaw.cause or flaw.key), []).append(flaw)
    return list(groups.values())


def _rank(flaw: Flaw) -> tuple[bool, int, bool]:
    harm = _BY_HARM.index(flaw.rule) if flaw.rule in _BY_HARM else len(_BY_HARM)
    return not flaw.is_scheduled, harm, not flaw.case


def _title(group: list[Flaw]) -> str:
    first, *others = dict.fromkeys(each.component for each in group)
    more = f" and {len(others)} more" if others else ""
    return f"{listed(each.rule for each in group)} in {noun(first)} {first.name!r}{more}"


def _body(group: list[Flaw], in_full: bool) -> Iterator[str]:
    first, *others = group
    yield _told(first)
    # One with a `brief` would only repeat the first in other names.
    different = [each for each in others if not each.brief and each.message != first.message]
    told = others if in_full else different[: _TOLD_IN_FULL - 1]
    for each in told:
        yield f"In {each.component.name!r}: " * (each.component is not first.component) + _told(each)
    if rest := [each.brief or repr(each.component.name) for each in others if each not in told]:
        yield f"The same goes for {listed(rest)}."
    # A hazard's message ends with its fix.
    if fix := first.fix or AUDIT_RULES.get(first.rule):
        yield fix


def _told(flaw: Flaw) -> str:
    place = f"{flaw.location.script}, line {flaw.location.line}: " if flaw.location else ""
    return place + flaw.message


def _notes(result: Result, entries: list[Entry]) -> Iterator[str]:
    for root, gap in result.gaps.items():
        yield f"Not all of {root!r} could be tried. {gap}"
    if result.leftovers:
        names = listed(repr(each.name) for each in result.leftovers)
        yield f"These look like leftovers, so they were checked, but run only with --jitterbit-only: {names}."
    if any(each.case for each in entries):
        yield "Each case fails while its bug is there. To run one, save it here as test_bug.jitterbit.yaml."
    if any(each.case and not each.shows_case for each in entries):
        yield "To see every case, add -v, --jitterbit-only=OPERATION or --jitterbit-report=FILE."
    if entries:
        yield "To silence a finding: --jitterbit-check-ignore=KIND, COMPONENT or KIND:COMPONENT"
