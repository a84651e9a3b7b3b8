"""Following a query's names through an org: up to parents, and down to children."""

from typing import NamedTuple

from ...errors import UnknownNameError, UnsupportedError
from . import naming
from .field_types import FieldType, Value
from .schema import FieldSchema
from .soql import Path
from .store import Store, new_object
from .table import Row, Table


class Route(NamedTuple):
    """The way from a record to a field: the links to follow, and the field's name, all in lower case."""

    store: Store
    links: tuple[str, ...]
    key: str
    type: FieldType | None

    def read(self, row: Row) -> Value:
        for link in self.links:
            if (parent := self.store.row(row.values.get(link))) is None:
                return None
            row = parent
        return row.values.get(self.key)


def find_route(store: Store, start: Table, path: Path) -> Route:
    table = start
    links = []
    for relationship in path[:-1]:
        link = table.link(relationship)
        links.append(link.name.lower())
        table = parent_table(store, link)
    return Route(store, tuple(links), path[-1].lower(), table.field(path[-1]).type)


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
