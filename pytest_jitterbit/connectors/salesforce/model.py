"""What Design Studio's Salesforce wizards add to a call."""

from dataclasses import dataclass

from ...model.components import Component
from ..outside.model import ConnectorActivity


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SalesforceWrite(ConnectorActivity):
    """An insert, update, upsert or delete. `failure_email` names the e-mail that reports refused records.

    Its operation skips at least `skipped_lines` at the start of each source file.
    """

    skipped_lines: int = 0
    failure_email: str = ""

    @property
    def parts(self) -> list[str]:
        return [self.failure_email]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class BulkLoad(SalesforceWrite):
    """Writes the rows of a CSV file. Each of `columns` is a position, from 0, and the field that it fills."""

    columns: tuple[tuple[int, str], ...]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class BulkQuery(ConnectorActivity):
    """A query whose result is a CSV file."""


@dataclass(frozen=True, eq=False, repr=False)
class WizardResponse(Component):
    """The built-in last step of a wizard's write, which logs the records that Salesforce refused."""

    kind = "activity"
