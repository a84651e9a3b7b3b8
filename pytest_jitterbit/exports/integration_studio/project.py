"""Makes a component of each entry in the list."""

from pathlib import Path

from ...connectors.email.model import Email
from ...model.components import Component, Encrypted, Operation, Script, Unsupported
from ...model.project import BaseProject
from ...script import is_javascript
from ..mappings import stored_script
from ..operations import add_operation
from ..settings import revealed
from . import stored as codes
from .activities import read_activity
from .endpoints import read_endpoint
from .export import Export, is_partial, parse_export
from .forms import setting_names
from .operations import read_operation
from .places import places_by_id
from .schemas import Schemas
from .stored import Stored, identity, other_keys, settings_of, text
from .transformations import read_transformations

_NOT_COMPONENTS = (codes.SCHEMA, codes.PROJECT_VARIABLE, codes.GLOBAL_VARIABLE)
# Activities hold endpoints, and operations hold the rest.
_READING_ORDER = {codes.ENDPOINT: -1, codes.OPERATION: 1}
_JAVASCRIPT = 0
# After the two that are read comes what the editor has worked out from the script, or remembers about it.
_SCRIPT_KEYS = {"scriptBody", "scriptType", "scriptBodyCleansed", "globalVariables", "cursor"}
# After those that are read comes how to reach the mail server, which a test never does.
_EMAIL_KEYS = {"to", "cc", "bcc", "subject", "message", "from", "replyTo"}
_EMAIL_KEYS |= {"mailServer", "useSSL", "useAuthentication"}


def read_project(path: Path, data: bytes) -> BaseProject:
    export = parse_export(path, data)
    listed = export.by_id.values()
    variables = [each for each in listed if each["type"] == codes.PROJECT_VARIABLE]
    project = BaseProject(
        export.name,
        {each["name"]: _value(each) for each in variables},
        hidden=[each["name"] for each in variables if each.get("hidevalue")],
    )
    reader = _Reader(path, export)
    for stored in sorted(listed, key=lambda each: _READING_ORDER.get(each["type"], 0)):
        if stored["type"] in _NOT_COMPONENTS:
            continue
        component = reader.read(stored)
        if isinstance(component, Operation):
            add_operation(project, component)
        else:
            project.components.add(component)
    return project


class _Reader:
    """Reads components, and keeps them for the later ones that hold them."""

    def __init__(self, path: Path, export: Export) -> None:
        self._by_id = export.by_id
        self._places = places_by_id(export.by_id)
        self._schemas = Schemas(path, export.assets, export.by_id)
        self._components: dict[str, Component] = {}
        # Transformations, by an operation's id and a step's number.
        self._placed: dict[tuple[str, int], Component] = {}

    def read(self, stored: Stored) -> Component:
        try:
            partial = is_partial(stored)
            component = (
                _unsupported(stored, "the export holds only a part of it") if partial else self._read(stored)
            )
        # Other versions of Studio store other shapes, and one of those shouldn't cost the whole project.
        except (AttributeError, KeyError, RecursionError, TypeError) as error:
            component = _unsupported(
                stored, f"it is stored in an unknown form ({type(error).__name__}: {error})"
            )
        self._components[stored["id"]] = component
        return component

    def _read(self, stored: Stored) -> Component:
        places = self._places.get(stored["id"], [])
        match stored["type"]:
            case codes.SCRIPT:
                return _script(stored)
            case codes.EMAIL:
                return _email(stored)
            case codes.ENDPOINT:
                return read_endpoint(stored)
            case codes.ACTIVITY:
                return read_activity(stored, places, self._by_id, self._components)
            case codes.TRANSFORMATION:
                transformations = read_transformations(stored, places, self._schemas)
                for place, transformation in zip(places, transformations, strict=False):
                    self._placed[place.operation["id"], place.number] = transformation
                return transformations[0]
            case codes.OPERATION:
                return self._operation(stored)
        return _unsupported(stored, f"its type code, {stored['type']}, isn't known")

    def _operation(self, stored: Stored) -> Operation:
        def component_at(number: int, step_id: str) -> Component | None:
            return self._placed.get((stored["id"], number)) or self._components.get(step_id)

        return read_operation(stored, self._by_id, component_at)


def _unsupported(stored: Stored, reason: str) -> Component:
    if stored["type"] == codes.OPERATION:
        return Operation(**identity(stored), steps=(Unsupported(f"{stored['name']}, steps", reason),))
    return Unsupported(**identity(stored), reason=reason, unknown_settings=setting_names(stored))


def _value(variable: Stored) -> str | Encrypted:
    value = variable.get("defaultValue")
    return Encrypted() if value is None else revealed(value, bool(variable.get("hidevalue")))


def _script(stored: Stored) -> Script:
    source = text(stored["scriptBody"])
    if stored.get("scriptType") == _JAVASCRIPT and source.strip() and not is_javascript(source):
        source = f"<javascript>{source}</javascript>"
    unknown = other_keys(stored, _SCRIPT_KEYS)
    return Script(**identity(stored), source=stored_script(source), unknown_settings=unknown)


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
        unknown_settings=other_keys(stored, _EMAIL_KEYS),
    )
    return Unsupported(**identity(stored), reason=settings.problem) if settings.problem else email
