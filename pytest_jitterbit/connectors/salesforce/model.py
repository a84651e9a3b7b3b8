"""Salesforce's activities."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ...formats.sql import select_list
from ...model.activities import Endpoint, connection_of
from ...model.components import Component
from ...model.transformation import Delimited, Field
from ..outside.model import ConnectorActivity

if TYPE_CHECKING:
    from ...services.salesforce.schema import ObjectSchema

# By the names that exports give them.
_ACTIONS = {
    **{action: action for action in ("insert", "update", "upsert", "delete", "login")},
    "create": "insert",
    "hard_delete": "delete",
}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SalesforceCall(ConnectorActivity):
    """An activity of a known form. `describe` gives what the export stores with it about objects."""

    describe: Callable[[], Iterable["ObjectSchema"]] = field(default=tuple, repr=False)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SalesforceQuery(SalesforceCall):
    """Sends SOQL. `include_deleted` is the designer's Query All."""

    include_deleted: bool = False


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class BulkQuery(SalesforceQuery):
    """A query whose result is a CSV file."""

    @property
    def layout(self) -> Delimited | None:
        names = [self.query[each.start : each.end] for each in select_list(self.query)]
        return Delimited(tuple(map(Field, names))) if names and "[" not in "".join(names) else None


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SalesforceWrite(SalesforceCall):
    """An insert, update, upsert or delete. `failure_email` names the e-mail that reports refused records.

    Its operation skips at least `skipped_lines` at the start of each source file.
    """

    all_or_none: bool = False
    insert_null_values: bool = False
    skipped_lines: int = 0
    failure_email: str = ""

    @property
    def parts(self) -> list[str]:
        return [self.failure_email]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class WizardWrite(SalesforceWrite):
    """One whose request's transformation maps its key and its headers."""

    fixed = ("external_id", "all_or_none")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class BulkLoad(SalesforceWrite):
    """Writes the rows of a CSV file. Each of `columns` is a position, from 0, and the field that it fills.

    The formats, in Java's notation, and `timezone` are those of the file's dates. A batch holds at most
    `batch_records` and `batch_characters`, where 0 is no limit, and batches may overlap
    unless the load `is_serial`.
    """

    columns: tuple[tuple[int, str], ...]
    date_format: str = ""
    datetime_format: str = ""
    timezone: str = ""
    batch_records: int = 10_000
    batch_characters: int = 10_000_000
    is_serial: bool = False

    @property
    def layout(self) -> Delimited | None:
        names = dict(self.columns)
        return Delimited(tuple(Field(names.get(at, "")) for at in range(max(names) + 1))) if names else None


@dataclass(frozen=True, eq=False, repr=False)
class WizardResponse(Component):
    """The built-in last step of a wizard's write, which logs the records that Salesforce refused."""

    kind = "activity"


def is_salesforce(endpoint: Endpoint) -> bool:
    """`project.connector("Salesforce")` counts too."""
    if endpoint.adapter == "connector":
        return "salesforce" in endpoint.name.lower()
    return endpoint.adapter == "salesforce"


def endpoint_of(component: Component) -> Endpoint | None:
    """The Salesforce endpoint that a component is, or uses."""
    endpoint = connection_of(component)
    return endpoint if isinstance(endpoint, Endpoint) and is_salesforce(endpoint) else None


def action_of(activity: ConnectorActivity) -> str:
    """Query, insert, update, upsert, delete or login, in lower case, or "" if the activity doesn't say."""
    return "query" if activity.query else _ACTIONS.get(activity.function, "")
