"""Salesforce orgs in a case file."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar

from ...errors import Remedy
from ...grammar.keys import Keys, Layers, named
from ...grammar.literals import DATA, EXPECTED_ROWS, TEXT
from ...grammar.offers import Entry, Offer, Reach
from ...grammar.parts import Either, Entries, Fields, ListOf, MapOf, Record, Rows, Shape, at_line, plain
from .model import endpoint_of
from .orgs import Orgs, find_org, org_named

if TYPE_CHECKING:
    from ...services.salesforce import Org

_REJECTION = Record({"object": TEXT, "where": TEXT, "error": TEXT}, required=["object", "error"])
_ORG = Record(
    {
        "records": MapOf(Rows(ListOf(MapOf(DATA)))),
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
        org = self._org_named(name)
        self.offers.append(Offer(entry, lambda reach: reach.without(find_org(name or None, [reach.project]))))
        for kind, fields in given.get("fields", {}).items():
            org.add_fields(kind, *fields)
        for kind, records in (objects := given.get("records", Fields())).items():
            with at_line(objects.lines[kind]):
                # Reading refuses a misspelt object, whose records no query would ever find.
                org.records(kind)
                org.add(kind, plain(records))
        for rule in given.get("reject", ()):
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

    def _records(self, name: str, wanted: Fields) -> dict[str, object]:
        return {kind: self._org_named(name).records(kind) for kind in named(wanted.get("records"), "object")}

    def _org_named(self, name: str) -> "Org":
        return self.org.scope.get(Orgs).open(name or None, [self.project], self.org.clock, self.org.scheduler)


def _by_org(orgs: Entries) -> Entries:
    """The org that has no name is under ""."""
    if not isinstance(orgs, Fields):
        return orgs
    by_name = Entries(orgs.line)
    by_name.put("", orgs, orgs.line)
    return by_name
