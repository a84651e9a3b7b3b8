"""What an export knows about an object."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from .field_types import FieldType


@dataclass(frozen=True)
class FieldSchema:
    """A field. What isn't known is left out, and the defaults forbid nothing.

    `relationship` and `parent` are the name and the object of a link, such as Owner and User for OwnerId.
    `identifies` says whether it is an external id or another field by which a record can be looked up.
    `domain` is Salesforce's own name of its type, in lower case, and `choices` are a picklist's, in order.
    """

    name: str
    type: FieldType | None = None
    relationship: str | None = None
    parent: str | None = None
    identifies: bool = True
    creatable: bool = True
    updatable: bool = True
    filterable: bool = True
    is_external_id: bool = False
    # Whether it is a link that may lead to records of several objects.
    is_polymorphic: bool = False
    domain: str = ""
    choices: tuple[str, ...] = ()

    @property
    def sortable(self) -> bool:
        return self.filterable and self.domain not in ("multipicklist", "encryptedstring")


@dataclass(frozen=True)
class ObjectSchema:
    """An object's fields, and its child relationships with their objects: {"Contacts": "Contact"}.

    Unless it is `complete`, the object may have other fields too. `forbidden` may hold "insert", "update"
    and "delete".
    """

    name: str
    fields: Sequence[FieldSchema] = ()
    children: Mapping[str, str] = field(default_factory=dict)
    complete: bool = True
    forbidden: frozenset[str] = frozenset()
