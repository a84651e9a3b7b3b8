"""Fills in the page's templates."""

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
from ...secrets.showing import Mask
from ...trace.hazards import HAZARD_KINDS
from ..coverage.parts import ScriptPart
from ..coverage.summary import Entry, Summary
from ..digest import Digest
from ..fields import COLUMNS
from ..printable import one_line, printable
from .chains import Chains
from .edits import Mutation
from .journal import Journal
from .links import Anchors
from .listing import listing
from .outcomes import CATEGORIES, Ending
from .rows import causes_of, rows_of, shared_errors


class _View(NamedTuple):
    """A part of the page. Its `badges` filter exactly, and those between two bars exclude each other."""

    name: str
    template: str
    needs_attention: bool = False
    figure: str = ""
    badges: str = ""
    digest: Digest | None = None


def render_page(
    title: str,
    ending: Ending,
    journal: Journal,
    coverage: Summary,
    secrets: Secrets,
    mutation: Mutation | None,
    *,
    lacks_coverage: bool,
) -> str:
    scripts = {part.source for part in coverage.parts.values() if isinstance(part, ScriptPart)}
    mask = Mask(secrets, journal.hidden_names, scripts)
    tests = rows_of(ending, journal, mask)
    failed = sum(bool(each.failures) for each in tests.values())
    causes = causes_of(ending, tests, mask)
    uses, used_by = _uses(journal, coverage)
    labels = _labels(coverage, mask)
    ran = {nodeid: [coverage.entry_of[key] for key in keys] for nodeid, keys in journal.ran.items()}
    views = [_View("Causes", "causes", True, f"{len(causes):,}")] if failed > 1 else []
    views += [
        _View("Tests", "tests", failed > 0, badges=f"{' '.join(CATEGORIES)}|{' '.join(HAZARD_KINDS)}"),
        _View("Chains", "chains", badges="missed|scheduled"),
        _View(
            "Coverage",
            "coverage",
            lacks_coverage,
            coverage.total.percent if coverage.total.total else "",
            "missed covered partly-ran mocked never-ran unused|operation script transformation",
        ),
    ]
    if mutation:
        score = mutation.score.percent if mutation.score.total else ""
        badges = "survived unreached stopped|leaves steers inside|has-case"
        views.append(_View("Edits", "edits", bool(mutation.missed), score, badges))
    return _render(
        "run.html",
        views,
        mask,
        title=title,
        ending=ending,
        tests=tests,
        causes=causes,
        hazards=Counter(kind for test in tests.values() for kind in test.timeline.hazards),
        labels=labels,
        ran={nodeid: [name for each in entries for name in labels[each]] for nodeid, entries in ran.items()},
        runs=Counter(each for entries in ran.values() for each in entries),
        errors=shared_errors(tests),
        coverage=coverage,
        uses=uses,
        used_by=used_by,
        mutation=mutation,
        chains={name: Chains(name, journal, coverage, uses) for name in coverage.projects},
    )


def render_digests(digests: Sequence[Digest], fields: Sequence[Sequence[str]] | None = None) -> str:
    """For the commands that run no tests. `fields` has the rows of a field map."""
    views = [_View(each.name, "digest", not each.has_passed, digest=each) for each in digests]
    views += [] if fields is None else [_View("Fields", "fields", figure=f"{len(fields):,}")]
    targets: defaultdict[tuple[str, ...], list[dict[str, str]]] = defaultdict(list)
    for row in (dict(zip(COLUMNS, each, strict=True)) for each in fields or ()):
        targets[row["Folder"], row["Operation"], row["System"], row["Target"]].append(row)
    return _render(
        "digests.html",
        views,
        Mask((), ()),
        digests=sorted(digests, key=lambda each: each.has_passed),
        targets=targets,
    )


def _render(template: str, views: list[_View], mask: Mask, **values: object) -> str:
    """The page opens on its first view, which is also the first that a reader without scripts sees."""
    loader = PackageLoader(__package__)
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"mask": cache(mask.text), "number": "{:,}".format}
    environment.globals |= {"anchor": Anchors(mask), "listing": partial(listing, mask=mask)}
    script = (files(__package__) / "templates" / "page.js").read_text(encoding="utf-8")
    page = environment.get_template(template).render(
        views=sorted(views, key=lambda each: not each.needs_attention),
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        **values,
    )
    return printable(page)


def _labels(coverage: Summary, mask: Mask) -> dict[Entry, list[str]]:
    """What `ran:` takes for each operation, between quotes. The last stands for that one alone."""
    operations = [each for each in coverage.entries if each.kind == "operation"]
    titles, labels = Counter(each.title for each in operations), {}
    for each in operations:
        own = f"{each.project}: {each.title}" if titles[each.title] > 1 else each.title
        labels[each] = [
            one_line(mask.text(name)).replace('"', "'") for name in dict.fromkeys((each.name, own))
        ]
    return labels


def _uses(journal: Journal, coverage: Summary) -> tuple[dict[Entry, list[Entry]], dict[Entry, list[Entry]]]:
    """Each operation's scripts and transformations, and the other way round."""
    uses: defaultdict[Entry, list[Entry]] = defaultdict(list)
    used_by: defaultdict[Entry, list[Entry]] = defaultdict(list)
    for operation in sorted(journal.outlines.keys() & coverage.entry_of.keys()):
        keys = journal.outlines[operation].uses
        for entry in dict.fromkeys(coverage.entry_of[key] for key in keys if key in coverage.entry_of):
            uses[coverage.entry_of[operation]].append(entry)
            used_by[entry].append(coverage.entry_of[operation])
    return uses, used_by
