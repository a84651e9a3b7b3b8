"""Salesforce orgs in a case file."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from ...analysis.graph import graph_of
from ...analysis.vocabulary import vocabulary, words_in
from ...errors import Remedy, suggestion
from ...formats.patterns import may_be_equal
from ...grammar.keys import Keys, Layers, mocked_problem, named, only_mocked
from ...grammar.literals import DATA, EXPECTED_ROWS, TEXT
from ...grammar.offers import Entry, Offer, Reach
from ...grammar.parts import Either, Entries, Fields, ListOf, MapOf, Record, Shape, as_rows, at_line, plain
from ...script.registry import Trait, has_trait
from ...trace.events import Called
from ..outside.model import ConnectorActivity
from .model import endpoint_of
from .orgs import Orgs, find_org, org_named

if TYPE_CHECKING:
    from ...services.salesforce.org import Org

_REJECTION = Record({"object": TEXT, "where": TEXT, "error": TEXT}, required=["object", "error"])
_ORG = Record(
    {
        "records": MapOf(as_rows(ListOf(MapOf(DATA)))),
        "reject": ListOf(_REJECTION),
        "fields": MapOf(ListOf(TEXT)),
        "run_as": TEXT,
    }
)


def _one_or_by_name(org: Record) -> Shape:
    """A project with one org needn't name it."""
    return Either(
        lambda node: not isinstance(node.value, dict) or node.keys.keys() <= org.fields.keys(),
        org,
        MapOf(org),
    )


class SalesforceKeys(Keys):
    given = "salesforce", "The records of a Salesforce org, and those that it refuses.", _one_or_by_name(_ORG)
    expect: ClassVar = {"salesforce": _one_or_by_name(Record({"records": MapOf(EXPECTED_ROWS)}))}
    observed = True

    def set_up(self, layers: Layers) -> None:
        super().set_up([(_by_org(orgs), entry) for orgs, entry in layers])

    def give(self, name: str, given: Fields, entry: Entry) -> None:
        org, full_name = self._org_named(name), find_org(name or None, [self.project])
        self.offers.append(Offer(entry, lambda reach: reach.without(find_org(name or None, [reach.project]))))
        if not entry.is_shared:
            self.offers.append(Offer(entry, lambda _: mocked_problem(full_name, self._calls_of(full_name))))
        for kind, fields in given.get("fields", {}).items():
            org.add_fields(kind, *fields)
        for kind, records in (objects := given.get("records", Fields())).items():
            with at_line(objects.lines[kind]):
                # Reading refuses a misspelt object, whose records no query would ever find.
                org.records(kind)
                org.add(kind, plain(records))
            if records:
                place = entry.inner("records", kind, line=objects.lines[kind])
                self.offers.append(
                    Offer(place, partial(_records_problem, kind, objects), partial(self._is_queried, kind))
                )
        for number, rule in enumerate(given.get("reject", ())):
            place = entry.inner("reject", number, line=rule.line)
            self.offers.append(Offer(place, partial(_rule_problem, rule["object"])))
            with at_line(rule.line):
                org.reject(rule["object"], rule["error"], where=rule.get("where", ""))
        if "run_as" in given:
            org.run_as(given["run_as"])

    def lacks(self, reach: Reach) -> Iterator[Remedy]:
        for endpoint in filter(None, map(endpoint_of, reach.unmocked)):
            if endpoint.full_name not in self.org.scope.get(Orgs):
                yield org_named(endpoint.full_name)

    def observe(self, wanted: Entries) -> object:
        orgs = {name: {"records": self._records(name, org)} for name, org in _by_org(wanted).items()}
        return orgs[""] if isinstance(wanted, Fields) else orgs

    def bypassing(self, expected: Any) -> Called | None:
        for name, org in ({"": expected} if "records" in expected else expected).items():
            calls = self._calls_of(find_org(name or None, [self.project]))
            for kind in map(str.lower, org["records"]):
                writes = (each for each in calls if "records" in each.envelope)
                if call := only_mocked(
                    [each for each in writes if str(each.envelope.get("object")).lower() == kind]
                ):
                    return call
        return None

    def _calls_of(self, org: str) -> list[Called]:
        """A function's mock isn't told which org is meant."""
        return [
            each
            for each in self.calls
            if each.envelope.get("endpoint") == org
            or ("arguments" in each.envelope and has_trait(each.name, Trait.NEEDS_ORG))
        ]

    def _is_queried(self, kind: str) -> bool:
        return any(kind.lower() in str(each.envelope.get("query", "")).lower().split() for each in self.calls)

    def _records(self, name: str, wanted: Fields) -> dict[str, object]:
        for kind in named(wanted.get("records"), "object"):
            if meant := _meant_by(kind, vocabulary(graph_of(self.project))):
                raise ValueError(f"Nothing in the project uses {kind!r}. Did you mean {meant!r}?")
        return {kind: self._org_named(name).records(kind) for kind in wanted["records"]}

    def _org_named(self, name: str) -> "Org":
        return self.org.scope.get(Orgs).open(name or None, [self.project], self.org.clock, self.org.scheduler)


def _meant_by(kind: str, words: set[str]) -> str:
    """The object of which this is the plural, or the label."""
    from ...services.salesforce.naming import STANDARD_OBJECTS, child_objects

    if kind.lower() in words or kind.lower() in STANDARD_OBJECTS:
        return ""
    stems = child_objects(kind.removesuffix("__c"))
    spellings = (each for stem in stems for each in (f"{stem}__c", STANDARD_OBJECTS.get(stem)) if each)
    return next((each[0].upper() + each[1:] for each in spellings if each.lower() in words), "")


def _records_problem(kind: str, objects: Entries, reach: Reach) -> str | None:
    """A record with an `Id` may be reached by a link whose name is unlike its object's."""
    words, stem = words_in(reach.parts), kind.lower().removesuffix("__c").removesuffix("y")
    meant = _meant_by(kind, vocabulary(reach.graph))
    fields = {field.lower() for records in objects.values() for each in records for field in each}
    is_linked = kind.lower() == "user" or any("id" in map(str.lower, each) for each in objects[kind])
    # A query may be made of a variable's value.
    given = [(each["run"], each.get("given", {}).get("variables")) for each in reach.cases]
    values = f"{dict(reach.project.variables)} {given}"
    is_named = any(stem in each for each in (*words, *fields, values.lower()))
    if not meant and (is_linked or is_named or reach.minds("salesforce")):
        return None
    return f"{reach.nothing} uses records of {kind!r}.{f' Did you mean {meant!r}?' if meant else ''}"


def _rule_problem(kind: str, reach: Reach) -> str | None:
    written = [
        each.object_name for each in reach.real(ConnectorActivity) if endpoint_of(each) and not each.query
    ]
    if any(not each or may_be_equal(each.lower(), kind.lower()) for each in written):
        return None
    return f"{reach.nothing} writes to {kind!r}, so this rule has no effect.{suggestion(kind, written)}"


def _by_org(orgs: Entries) -> Entries:
    """The org that has no name is under ""."""
    if not isinstance(orgs, Fields):
        return orgs
    by_name = Entries(orgs.line)
    by_name.put("", orgs, orgs.line)
    return by_name
