"""Components as the JSON holds them."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from ..settings import Identity, Settings, revealed

Stored = Mapping[str, Any]

OPERATION, SCRIPT, ACTIVITY, ENDPOINT, TRANSFORMATION = 200, 400, 500, 600, 700
SCHEMA, PROJECT_VARIABLE, EMAIL, GLOBAL_VARIABLE = 900, 1000, 1200, 1300

# What Studio notes about any component, for its own display and for deployment.
BOOKKEEPING = {
    *("id", "type", "name", "displayName", "description", "notes", "hidden", "icon", "iconSvg", "isNew"),
    *("createdBy", "createdOn", "modifiedBy", "modifiedOn", "checksum", "metadataVersion", "duplicateRef"),
    *("chunks", "partial", "encryptedAtRest", "passwordEncAtAppLevel", "requiresDeploy"),
    *("validationState", "errorMessage", "entityTypeId", "metadata", "availability"),
}


def identity(stored: Stored) -> Identity:
    return Identity(name=stored["name"], folder="", id=stored["id"])


def settings_of(values: Stored) -> Settings:
    return Settings((key, revealed(None if value in ({}, []) else value)) for key, value in values.items())


def other_keys(stored: Stored, known: Collection[str] = ()) -> tuple[str, ...]:
    """The keys that hold a value, and are neither bookkeeping nor among the `known`."""
    return tuple(
        key for key, value in stored.items() if value and key not in BOOKKEEPING and key not in known
    )


def form_fields(form: object) -> Iterator[Stored]:
    """The fields of a configuration form, without the pages and groups around them."""
    for field in form if isinstance(form, list) else ():
        match field:
            case {"children": list(children)} if children:
                yield from form_fields(children)
            case {"name": str()}:
                yield field


def text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"expected text, not {type(value).__name__}")
    return value
