"""Following a query's names through an org: up to parents, and down to children."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from ...errors import UnknownNameError, UnsupportedError
from . import naming
from .field_types import FieldType, Value, to_text
from .schema import FieldSchema
from .soql.nodes import Path
from .soql.problems import refused
from .store import Store, new_object
from .table import Row, Table


class Route(NamedTuple):
    """The way from a record to a field of `table`: the links to follow, and the field's key, in lower case.

    With `derive`, `field` describes what it makes of the stored value.
    """

    store: Store
    links: tuple[str, ...]
    key: str
    table: Table
    field: FieldSchema
    derive: Callable[[Value], Value] | None = None

    @property
    def type(self) -> FieldType | None:
        return self.field.type

    @property
    def apparent_type(self) -> FieldType | None:
        return self.table.apparent_type(self.field)

    def read(self, row: Row) -> Value:
        for link in self.links:
            if (parent := self.store.row(row.values.get(link))) is None:
                return None
            row = parent
        value = row.values.get(self.key)
        return value if self.derive is None or value is None else self.derive(value)


def find_route(store: Store, start: Table, path: Path, soql: str) -> Route:
    table = start
    links: list[str] = []
    for relationship, following in pairwise(path):
        link = table.link(relationship, soql)
        if asks_for_type(link, following, soql):
            store.consult(None)
            kind = FieldSchema("Type", FieldType.TEXT)
            return Route(store, tuple(links), link.name.lower(), table, kind, lambda id: type_at(store, id))
        links.append(link.name.lower())
        table = parent_table(store, link)
    return Route(store, tuple(links), path[-1].lower(), table, table.field_to_read(path[-1], soql))


def asks_for_type(link: FieldSchema, name: str, soql: str) -> bool:
    """Whether the name after a link is that of its parent's object. It refuses one that the link lacks."""
    is_type = name.lower() == "type"
    if link.is_polymorphic and name.lower() not in map(str.lower, naming.POLYMORPHIC_FIELDS):
        problem = f"{link.relationship} may lead to several objects, so it has no {name}"
    elif is_type and link.parent == "User" and not link.is_polymorphic:
        problem = f"{link.relationship} is always a User, so it has no {name}"
    else:
        return is_type and link.is_polymorphic
    raise refused(problem, soql, f"{link.relationship}.{name}")


def type_at(store: Store, id: Value) -> str | None:
    """The object of a record. An id's start tells that of one that the test didn't add."""
    by_prefix = (name for name, prefix in naming.KEY_PREFIXES.items() if to_text(id).startswith(prefix))
    name = row.table.name if (row := store.row(id)) else next(by_prefix, None)
    # Only a queue, of all groups, can own a record.
    return "Queue" if name == "Group" else name


def parent_table(store: Store, link: FieldSchema) -> Table:
    """Where a link leads. If only its ids can tell, this is an empty object that allows any field."""
    return store.consult(link.parent) or Table(store.name, "sObject", store.zone)


def find_children(store: Store, parent: Table, relationship: str) -> tuple[Table, str]:
    """The object of a child relationship, and its field, in lower case, that names the parent."""
    child = _child_table(store, parent, relationship)
    store.touch(child)
    if not naming.is_custom(relationship):
        links = [naming.standard_link(parent.name, relationship).lower()]
        if links[0] in child.fields or not child.rows:
            return child, links[0]
    links = [
        key
        for key, field in child.fields.items()
        if naming.is_custom(key) == naming.is_custom(relationship) and _leads_to(store, child, field, parent)
    ]
    if len(links) > 1:
        names = " and ".join(child.fields[link].name for link in links)
        raise UnsupportedError(
            f"{child.name} is linked to {parent.name} by {names}, and it isn't known which of them "
            f"{relationship} follows. Mock the activity or function that sends this query."
        )
    # No field has an empty name, so without a link there are no children.
    return child, links[0] if links else ""


def _child_table(store: Store, parent: Table, relationship: str) -> Table:
    if described := parent.children.get(relationship.lower()):
        return store.table(described[1])
    if parent.children:
        raise parent.unknown(
            "child relationship", relationship, [name for name, _ in parent.children.values()]
        )
    if relationship.lower() in naming.STANDARD_OBJECTS or relationship.lower().endswith("__c"):
        raise UnknownNameError(
            f"{relationship} is an object. A child query names a relationship, such as Contacts or Lines__r."
        )
    for name in naming.child_objects(relationship):
        if name in store.tables or name in naming.STANDARD_OBJECTS:
            return store.table(name)
    raise UnsupportedError(
        f"It isn't known which object the relationship {relationship} of {parent.name} leads to. If it is "
        "named after its object, as Lines__r is after Line__c, give the org that object. Otherwise, mock the "
        "activity or function that sends this query. An object is added like this:",
        remedies=[new_object("Line__c")],
    )


def _leads_to(store: Store, child: Table, field: FieldSchema, parent: Table) -> bool:
    if field.parent or not field.relationship:
        return (field.parent or "").lower() == parent.key
    # All the ids in one field are of one object, so any of them tells.
    example = store.row(child.any_id_in(field.name.lower()))
    return example is not None and example.table is parent
