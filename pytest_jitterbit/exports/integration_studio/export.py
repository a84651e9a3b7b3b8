"""The file as a whole, checked so that everything after can rely on each component's id, type and name."""

import json
from pathlib import Path
from typing import NamedTuple

from ...errors import ExportError
from .stored import Stored


class Export(NamedTuple):
    """The project's name, its components by id, and its assets."""

    name: str
    by_id: dict[str, Stored]
    assets: list[Stored]


def parse_export(path: Path, data: bytes) -> Export:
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
