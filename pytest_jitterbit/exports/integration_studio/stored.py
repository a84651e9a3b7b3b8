"""The file, and its components as the JSON holds them."""

import json
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import ExportError
from ..files import MAX_PARTS
from ..settings import Identity, StoredSettings, revealed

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
# These say which connector's form it is, and how far the user got in it.
ABOUT_THE_FORM = {
    *("adapterId", "functionName", "endpoint", "endpointType", "polarity", "kind", "isFileBased"),
    *("discoveryType", "isSchemaDiscovered", "isConfigurationComplete", "pageStatus", "inputRequired"),
    *("operationTypePatterns", "properties", "input", "output", "plugins", "entityId"),
}


class Export(NamedTuple):
    """The project's name, its components by id, and its assets."""

    name: str
    by_id: dict[str, Stored]
    assets: list[Stored]


def parse_export(path: Path, data: bytes) -> Export:
    """Checks enough that everything after can rely on each component's id, type and name."""
    if sum(map(data.count, (b",", b"[", b"{"))) > MAX_PARTS:
        raise ExportError(f"{path} holds more than the limit of {MAX_PARTS:,} JSON values.")
    try:
        export = json.loads(data)
    except ValueError as error:
        raise ExportError(f"{path} is neither a Jitterpak nor well-formed JSON: {error}") from None
    except RecursionError:
        raise ExportError(f"{path} is nested far more deeply than any export.") from None
    match export:
        case {"project": {"components": list(listed)} as project}:
            return Export(
                str(project.get("name") or path.stem), _by_id(path, listed), export.get("assets") or []
            )
        case {"mappings": list()}:
            raise ExportError(
                f"{path} is the mapping file of one transformation, which holds no schemas and no "
                "operations. Export the whole project from Integration Studio, and load that."
            )
    raise ExportError(f"{path} isn't an Integration Studio export: it has no list at project.components.")


def is_partial(stored: Stored) -> bool:
    return bool(stored.get("partial")) or stored.get("chunks") not in (0, 1, None)


def _by_id(path: Path, listed: list[Stored]) -> dict[str, Stored]:
    by_id: dict[str, Stored] = {}
    for number, stored in enumerate(listed):
        match stored:
            case {"id": str(), "type": int(), "name": str()}:
                first = by_id.setdefault(stored["id"], stored)
            case _:
                raise ExportError(
                    f"{path}: project.components[{number}] needs an id, a type code and a name."
                )
        # The parts of one component may well share its id. It stops any run that reaches it.
        if first is not stored and first != stored and not is_partial(first):
            raise ExportError(
                f"{path}: the components {first['name']!r} and {stored['name']!r} both have the id "
                f"{stored['id']}, so it isn't known which one is meant. Export the project again."
            )
    return by_id


def identity(stored: Stored) -> Identity:
    return Identity(name=stored["name"], folder="", id=stored["id"])


def settings_of(values: Stored) -> StoredSettings:
    return StoredSettings(
        (key, revealed(None if value in ({}, []) else value)) for key, value in values.items()
    )


def other_keys(stored: Stored, known: Collection[str] = ()) -> tuple[str, ...]:
    """The keys that hold a value, and are neither bookkeeping nor among the `known`."""
    return tuple(
        key for key, value in stored.items() if value and key not in BOOKKEEPING and key not in known
    )


def text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"expected text, not {type(value).__name__}")
    return value
