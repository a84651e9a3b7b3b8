"""Fills in the page's templates."""

from base64 import b64encode
from collections import Counter, defaultdict
from functools import partial
from hashlib import sha256
from importlib.resources import files
from typing import Literal, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ...masking import Secrets
from ..coverage.parts import OperationPart, Point, ScriptPart
from ..coverage.summary import Entry, Summary
from ..printable import printable
from .edits import Mutation
from .graph import Box, trees
from .journal import Journal, Outcomes
from .masking import Mask
from .timeline import Timeline

_LONGEST_FAILURE = 20_000


class _Test(NamedTuple):
    name: str
    outcome: str
    failure: str
    timeline: Timeline | None

    @property
    def hazards(self) -> list[str]:
        return self.timeline.hazards if self.timeline else []


class _Chains(NamedTuple):
    """`operations` has each operation's versions, by name."""

    trees: list[Box]
    operations: dict[str, list[OperationPart]]


def render_page(
    title: str,
    outcomes: Outcomes,
    journal: Journal,
    coverage: Summary,
    secrets: Secrets,
    mutation: Mutation | None,
) -> str:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    parts = (
        part for entries in coverage.projects.values() for each in entries for part in each.parts.values()
    )
    mask = Mask(
        secrets, journal.hidden_names, {part.source for part in parts if isinstance(part, ScriptPart)}
    )
    environment.filters["mask"] = mask.text
    tests = _tests(outcomes, journal, mask)
    script = (files(__package__) / "templates" / "page.js").read_text(encoding="utf-8")
    page = environment.get_template("page.html").render(
        title=title,
        tests=tests,
        counts=Counter(test.outcome for test in tests),
        coverage=coverage,
        mutation=mutation,
        chains={name: _chains(name, entries, journal) for name, entries in coverage.projects.items()},
        listing=partial(listing, mask=mask),
        anchor=_anchor,
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
    return printable(page)


def _tests(outcomes: Outcomes, journal: Journal, mask: Mask) -> list[_Test]:
    """Failures first, then tests with hazards. A test that has nothing to show is left out."""
    tests = []
    for name, outcome in outcomes.by_test.items():
        if outcome == "failed" or name in journal.timelines:
            failure = mask("\n\n".join(outcomes.failures.get(name, ())))
            if len(failure) > _LONGEST_FAILURE:
                failure = "…" + failure[-_LONGEST_FAILURE:]
            function, bracket, parameters = name.partition("[")
            shown = function + bracket + mask(parameters)
            tests.append(_Test(shown, outcome, failure, journal.timelines.get(name)))
    return sorted(tests, key=lambda test: (test.outcome != "failed", not test.hazards))


def _chains(project: str, entries: list[Entry], journal: Journal) -> _Chains:
    operations = defaultdict(list)
    for entry in entries:
        if isinstance(part := entry.parts.get(""), OperationPart):
            operations[entry.name].append(part)
    written = {edge: label for edge, label in journal.written.items() if edge.project == project}
    taken = {edge for edge in journal.taken if edge.project == project}
    return _Chains(trees(operations, written, taken), dict(operations))


def _anchor(*names: str) -> str:
    """A link keeps working from one run's page to the next."""
    return "at-" + sha256(ascii(names).encode()).hexdigest()[:12]


class Line(NamedTuple):
    number: int
    text: str
    state: Literal["", "ran", "partly", "missed"]
    missed_branches: list[str]


def listing(part: ScriptPart, mask: Mask) -> list[Line]:
    points: defaultdict[int, dict[Point, bool]] = defaultdict(dict)
    for point, ran in part.points.items():
        points[point.line][point] = ran
    texts = mask.lines(part.source)
    return [_line(number, text, points[number]) for number, text in enumerate(texts, 1)]


def _line(number: int, text: str, points: dict[Point, bool]) -> Line:
    if not any(points.values()):
        return Line(number, text, "missed" if points else "", [])
    missed = [point.label for point, ran in points.items() if not ran]
    return Line(number, text, "partly" if missed else "ran", missed)
