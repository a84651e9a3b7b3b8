"""At the end of a run of case files: the distinct things that went wrong, and what no case reaches."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress
from os.path import basename, dirname
from pathlib import Path
from typing import Any

import pytest

from ...cases.causes import Cause, grouped
from ...cases.manifest import manifests_in
from ...errors import JitterbitError
from ...formats.brief import counted, first_few
from ...formats.grouping import by_key
from ...project import load_project
from ..stash import ACCOUNT

# With more failed cases or lines than this, those that share a cause are told under it and nowhere else.
_FEW, _PAGE = 5, 60
_MOST_SYMPTOMS, _MOST_CAUSES, _MOST_OPERATIONS = 4, 20, 10


def summary(terminal: Any) -> Generator[None, None, None]:
    """It goes around pytest's own account of the failures."""
    stats = {outcome: terminal.stats[outcome] for outcome in ("failed", "error") if outcome in terminal.stats}
    failed = [report for reports in stats.values() for report in reports if _account(report).get("symptoms")]
    causes = causes_of(failed)
    is_brief = terminal.verbosity <= 0 and (len(failed) > _FEW or sum(map(_length, failed)) > _PAGE)
    shared = {case for cause in causes if is_brief and cause.cases[1:] for case in cause.cases}
    for outcome, reports in stats.items():
        terminal.stats[outcome] = [each for each in reports if each.nodeid not in shared]
    try:
        yield
    finally:
        terminal.stats.update(stats)
    for line in _unreached(terminal):
        terminal.line(line, yellow=True)
    if len(failed) > 1:
        count = f"{len(causes)} distinct things" if causes[1:] else "1 thing"
        terminal.section(f"Jitterbit: {count} went wrong, in {len(failed)} cases")
        for line in _lines(causes, terminal.verbosity > 0):
            terminal.line(line)
        if shared:
            terminal.line("Add -v to see each case's failure, or name one case to run it alone.")


def causes_of(reports: Iterable[pytest.TestReport | pytest.CollectReport]) -> list[Cause]:
    return grouped((report.nodeid, _account(report).get("symptoms", ())) for report in reports)


def _length(report: pytest.TestReport) -> int:
    return "\n".join([report.longreprtext, *(text for _, text in report.sections)]).count("\n")


def _account(report: object) -> dict[str, Any]:
    return getattr(report, ACCOUNT, {})


def _lines(causes: list[Cause], in_full: bool) -> Iterator[str]:
    for number, cause in enumerate(causes if in_full else causes[:_MOST_CAUSES], 1):
        yield f"{number}. {cause.title} ({counted(len(cause.cases), 'case')})"
        yield from (f"   {line}" for line in details_of(cause, in_full))
        yield f"   first in {cause.cases[0]}"
    if not in_full and (more := len(causes[_MOST_CAUSES:])):
        yield f"And {more} more, which -v lists."


def details_of(cause: Cause, in_full: bool = False) -> Iterator[str]:
    place = ""
    for each in cause.symptoms if in_full else cause.symptoms[:_MOST_SYMPTOMS]:
        if each.place and each.place != place:
            yield (place := each.place)
        yield from (f"  {line}" for line in each.text.splitlines())
    if not in_full and (more := len(cause.symptoms[_MOST_SYMPTOMS:])):
        yield f"  and {more} more"


def is_narrowed(config: pytest.Config) -> bool:
    """Whether only some of a file's cases may have been asked for."""
    options = ("keyword", "markexpr", "deselect", "lf", "stepwise", "maxfail")
    return any(config.getoption(each, None) for each in options) or any("::" in each for each in config.args)


def by_suite(accounts: Iterable[dict[str, Any]]) -> dict[tuple[Path, Path], list[dict[str, Any]]]:
    """By the folder of the case files and by their export."""
    suites = by_key(
        ((dirname(each["path"]), each["export"]), each) for each in accounts if each.get("export")
    )
    return {(Path(folder), Path(export)): each for (folder, export), each in suites.items()}


def _unreached(terminal: Any) -> Iterator[str]:
    """Only once all of a generated suite has run."""
    if is_narrowed(terminal.config):
        return
    accounts = (_account(report) for reports in terminal.stats.values() for report in reports)
    for (folder, export), suite in by_suite(accounts).items():
        files = {basename(each["path"]) for each in suite}
        ran = {name for each in suite for name in each["ran"]}
        with suppress(JitterbitError):
            generated = (
                {name for name in each.files if (folder / name).exists()} for each in manifests_in(folder)
            )
            if not any(each and each <= files for each in generated):
                continue
            names = (each.full_name for each in load_project(export).operations.values())
            if missed := sorted(name for name in names if name not in ran):
                listed = first_few([*map(repr, missed)], None if terminal.verbosity > 0 else _MOST_OPERATIONS)
                yield f"No case reaches these operations: {listed}."
                yield "To add cases for them, generate again."
