"""Fills in the page's templates."""

import re
from base64 import b64encode
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, partial
from hashlib import sha256
from importlib.resources import files
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ...secrets.masking import Secrets
from ...secrets.showing import Mask, shortened
from ...trace.hazards import HAZARD_KINDS
from ..coverage.parts import OperationPart, ScriptPart
from ..coverage.summary import Entry, Summary
from ..digest import Digest
from ..printable import one_line, printable
from .edits import Mutation
from .graph import Box, trees
from .journal import Journal
from .links import Anchors
from .listing import listing
from .outcomes import CATEGORIES, Ending, Failure, Outcome
from .timeline import Timeline

_LONGEST_HEADLINE = 240
_LONGEST_ERROR = 10_000
_LONGEST_TRACEBACK = 20_000
_MOST_SHARED_ERRORS = 3


class _Test(NamedTuple):
    """`headline` is its first error, or the reason to skip it or to expect a failure."""

    nodeid: str
    file: str
    name: str
    categories: list[str]
    headline: str
    failures: list[Failure]
    is_lost: bool
    timeline: Timeline

    @property
    def badges(self) -> list[str]:
        return [*self.categories, *self.timeline.hazards]


class _Chains(NamedTuple):
    """`operations` has each operation's versions, by name."""

    trees: list[Box]
    operations: dict[str, list[Entry]]
    # The roots of the trees with an operation that isn't covered, or an arrow that was never taken.
    incomplete: set[str]


def render_page(
    title: str,
    ending: Ending,
    journal: Journal,
    coverage: Summary,
    secrets: Secrets,
    mutation: Mutation | None,
) -> str:
    environment = _environment()
    parts = (part for entry in coverage.entries for part in entry.parts.values())
    scripts = {part.source for part in parts if isinstance(part, ScriptPart)}
    mask = Mask(secrets, journal.hidden_names, scripts)
    environment.filters |= {"mask": cache(mask.text), "number": "{:,}".format}
    # An operation's name, as the filter takes it between quotes.
    environment.filters["quotable"] = cache(lambda name: one_line(mask.text(name)).replace('"', "'"))
    tests = [_test(nodeid, outcome, journal, mask) for nodeid, outcome in ending.outcomes.items()]
    tests.sort(key=_order)
    script = (files(__package__) / "templates" / "page.js").read_text(encoding="utf-8")
    environment.globals |= {"anchor": Anchors(mask), "listing": partial(listing, mask=mask)}
    uses, used_by = _uses(journal, coverage)
    page = environment.get_template("page.html").render(
        title=title,
        ending=ending,
        tests=tests,
        categories=CATEGORIES,
        hazard_kinds=HAZARD_KINDS,
        hazards=Counter(kind for test in tests for kind in test.timeline.hazards),
        runs=Counter(name for test in tests for name in test.timeline.operations),
        errors=_errors(tests),
        coverage=coverage,
        uses=uses,
        used_by=used_by,
        mutation=mutation,
        chains={name: _chains(name, entries, journal) for name, entries in coverage.projects.items()},
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
    return printable(page)


def render_digests(digests: Sequence[Digest]) -> str:
    """For the commands that run no tests."""
    return printable(_environment().get_template("digests.html").render(digests=digests))


def _environment() -> Environment:
    loader = PackageLoader(__package__)
    return Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )


def _test(nodeid: str, outcome: Outcome, journal: Journal, mask: Mask) -> _Test:
    file, colons, rest = nodeid.partition("::")
    name, bracket, parameters = (rest or file).partition("[")
    failures = [_masked(failure, mask) for failure in outcome.failures]
    headline = failures[0].headline if failures else " ".join(mask(outcome.reason).split())
    return _Test(
        nodeid,
        file + colons if rest else "",
        # A case's name is free text, and a function's is not.
        (name if re.fullmatch(r"[\w:]+", name) else mask.name(name)) + bracket + mask(parameters),
        sorted(set(outcome.categories), key=CATEGORIES.index),
        headline[:_LONGEST_HEADLINE] + "…" * (len(headline) > _LONGEST_HEADLINE),
        failures,
        outcome.is_lost,
        journal.timelines.get(nodeid) or Timeline([], [], [], []),
    )


def _masked(failure: Failure, mask: Mask) -> Failure:
    """A traceback ends with what matters most."""
    traceback = mask(failure.traceback)
    return failure._replace(
        error=shortened(failure.error, _LONGEST_ERROR, mask),
        statement=mask(failure.statement),
        sections=tuple((title, shortened(text, _LONGEST_ERROR, mask)) for title, text in failure.sections),
        traceback="…" * (len(traceback) > _LONGEST_TRACEBACK) + traceback[-_LONGEST_TRACEBACK:],
    )


def _order(test: _Test) -> tuple[bool, bool, str]:
    """Failures first, then tests with hazards. xdist's workers report in any order, so it goes on by file."""
    return not test.failures, not (test.failures or test.timeline.hazards), test.file


def _errors(tests: list[_Test]) -> list[tuple[_Test, int]]:
    """The commonest errors that kept tests from starting, each as its first test and how many it kept."""
    alike: defaultdict[str, list[_Test]] = defaultdict(list)
    for test in tests:
        if test.failures and test.failures[0].phase in ("collection", "setup"):
            alike[test.headline].append(test)
    commonest = sorted(alike.values(), key=len, reverse=True)[:_MOST_SHARED_ERRORS]
    return [(each[0], len(each)) for each in commonest]


def _uses(journal: Journal, coverage: Summary) -> tuple[dict[Entry, list[Entry]], dict[Entry, list[Entry]]]:
    """Each operation's scripts and transformations, and the other way round."""
    uses: defaultdict[Entry, list[Entry]] = defaultdict(list)
    used_by: defaultdict[Entry, list[Entry]] = defaultdict(list)
    for operation in sorted(journal.uses.keys() & coverage.entry_of.keys()):
        keys = journal.uses[operation]
        for entry in dict.fromkeys(coverage.entry_of[key] for key in keys if key in coverage.entry_of):
            uses[coverage.entry_of[operation]].append(entry)
            used_by[entry].append(coverage.entry_of[operation])
    return uses, used_by


def _chains(project: str, entries: list[Entry], journal: Journal) -> _Chains:
    operations = defaultdict(list)
    for entry in entries:
        if isinstance(entry.parts.get(""), OperationPart):
            operations[entry.name].append(entry)
    written = {edge: label for edge, label in journal.written.items() if edge.project == project}
    taken = {edge for edge in journal.taken if edge.project == project}
    roots = trees(operations, written, taken)
    missed = {
        name for name, versions in operations.items() if any(each.state != "covered" for each in versions)
    }
    incomplete = {
        root.name
        for root in roots
        for box in root.walk()
        if box.name in missed or (box.edge and not box.taken)
    }
    return _Chains(roots, dict(operations), incomplete)
