"""What a write says about each of its records."""

import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar

_Given = TypeVar("_Given")
_Made = TypeVar("_Made")


class RecordError(NamedTuple):
    """Why a record was refused."""

    status_code: str
    message: str
    fields: tuple[str, ...] = ()


_ROLLED_BACK = RecordError(
    "ALL_OR_NONE_OPERATION_ROLLED_BACK", "The record wasn't saved, since another in the call was refused"
)


class SaveResult(NamedTuple):
    """The outcome for one record. One that was refused has no id."""

    id: str | None
    created: bool = False
    errors: tuple[RecordError, ...] = ()

    @property
    def success(self) -> bool:
        return not self.errors

    def as_dict(self) -> dict[str, Any]:
        """The result under Salesforce's names."""
        errors = [
            {"statusCode": error.status_code, "message": error.message, "fields": list(error.fields)}
            for error in self.errors
        ]
        return {"id": self.id, "success": self.success, "created": self.created, "errors": errors}


class Refusal(Exception):
    """Ends the work on one record of a call. It never leaves this package."""

    def __init__(self, status_code: str, message: str, *fields: str) -> None:
        super().__init__(f"{status_code}: {message}")
        self.error = RecordError(status_code, message, fields)

    @classmethod
    def from_rule(cls, text: str) -> "Refusal":
        """Read what a test's rule returned: "CODE: message", a code alone or a message alone."""
        if match := re.fullmatch(r"([A-Z]+(?:_[A-Z]+)+)(?::\s*(.*))?", text, re.DOTALL):
            return cls(match[1], match[2] or match[1])
        return cls("FIELD_CUSTOM_VALIDATION_EXCEPTION", text)


def attempt(
    work: Callable[[_Given], _Made], items: Iterable[_Given | SaveResult]
) -> list[_Made | SaveResult]:
    """Do some work for each record that hasn't been refused. A refused one becomes its result."""
    outcomes: list[_Made | SaveResult] = []
    for item in items:
        try:
            outcomes.append(item if isinstance(item, SaveResult) else work(item))
        except Refusal as refusal:
            outcomes.append(SaveResult(None, errors=(refusal.error,)))
    return outcomes


def conclude(
    save: Callable[[_Given], SaveResult], outcomes: list[_Given | SaveResult], all_or_none: bool
) -> list[SaveResult]:
    """Save what hasn't been refused, unless all must pass and some didn't."""
    if all_or_none and any(isinstance(outcome, SaveResult) for outcome in outcomes):
        return attempt(lambda _: SaveResult(None, errors=(_ROLLED_BACK,)), outcomes)
    return attempt(save, outcomes)
