"""Makes a component of each entry in the list."""

import json
from collections.abc import Callable
from pathlib import Path

from ...errors import ExportError
from ...model.activities import Email, Endpoint
from ...model.components import Component, Encrypted, Operation, Script, Unsupported
from ...model.project import Project
from ..mappings import stored_script
from ..operations import add_operation
from ..settings import revealed
from . import stored as codes
from .activities import read_activity
from .operations import read_operation
from .stored import Stored, identity, settings_of, text
from .transformations import read_transformation

_NOT_COMPONENTS = (codes.SCHEMA, codes.PROJECT_VARIABLE, codes.GLOBAL_VARIABLE)
# Activities hold endpoints, and operations hold the rest.
_READING_ORDER = {codes.ENDPOINT: -1, codes.OPERATION: 1}


def read_project(path: Path, data: bytes) -> Project:
    name, listed = _parse(path, data)
    variables = [each for each in listed if each["type"] == codes.PROJECT_VARIABLE]
    project = Project(
        name,
        {each["name"]: _value(each) for each in variables},
        hidden=[each["name"] for each in variables if each.get("hidevalue")],
    )
    by_id = {each["id"]: each for each in listed}
    components: dict[str, Component] = {}
    readers: dict[int, Callable[[Stored], Component]] = {
        codes.SCRIPT: lambda stored: Script(**identity(stored), source=stored_script(stored["scriptBody"])),
        codes.EMAIL: _email,
        codes.ENDPOINT: lambda stored: Endpoint(**identity(stored), adapter=text(stored["adapterId"])),
        codes.ACTIVITY: lambda stored: read_activity(stored, components),
        codes.TRANSFORMATION: lambda stored: read_transformation(stored, by_id),
        codes.OPERATION: lambda stored: read_operation(stored, by_id, components),
    }
    for stored in sorted(listed, key=lambda each: _READING_ORDER.get(each["type"], 0)):
        if stored["type"] in _NOT_COMPONENTS:
            continue
        component = components[stored["id"]] = _component(stored, readers.get(stored["type"]))
        if isinstance(component, Operation):
            add_operation(project, component)
        else:
            project.components.add(component)
    return project


def _parse(path: Path, data: bytes) -> tuple[str, list[Stored]]:
    """The project's name, and its components."""
    try:
        export = json.loads(data)
    except ValueError as error:
        raise ExportError(f"{path} is neither a Jitterpak nor well-formed JSON: {error}") from None
    except RecursionError:
        raise ExportError(f"{path} is nested far more deeply than any export.") from None
    match export:
        case {"project": {"components": list(listed)} as project}:
            for number, stored in enumerate(listed):
                match stored:
                    case {"id": str(), "type": int(), "name": str()}:
                        continue
                raise ExportError(
                    f"{path}: project.components[{number}] needs an id, a type code and a name."
                )
            return str(project.get("name") or path.stem), listed
    raise ExportError(f"{path} isn't an Integration Studio export: it has no list at project.components.")


def _component(stored: Stored, read: Callable[[Stored], Component] | None) -> Component:
    if read is None:
        reason = f"its type code, {stored['type']}, isn't known"
    elif stored.get("partial") or stored.get("chunks", 1) not in (0, 1, None):
        reason = "the export holds only a part of it"
    else:
        try:
            return read(stored)
        # Other versions of Studio store other shapes, and one of those shouldn't cost the whole project.
        except (AttributeError, KeyError, RecursionError, TypeError) as error:
            reason = f"it is stored in an unknown form ({type(error).__name__}: {error})"
    if stored["type"] == codes.OPERATION:
        return Operation(**identity(stored), steps=(Unsupported(f"{stored['name']}, steps", reason),))
    return Unsupported(**identity(stored), reason=reason)


def _value(variable: Stored) -> str | Encrypted:
    value = variable.get("defaultValue")
    return Encrypted() if value is None else revealed(value, bool(variable.get("hidevalue")))


def _email(stored: Stored) -> Component:
    settings = settings_of(stored)
    email = Email(
        **identity(stored),
        to=settings.text("to"),
        cc=settings.text("cc"),
        bcc=settings.text("bcc"),
        subject=settings.text("subject"),
        body=settings.text("message"),
        sender=settings.text("from"),
        reply_to=settings.text("replyto"),
    )
    return Unsupported(**identity(stored), reason=settings.problem) if settings.problem else email
