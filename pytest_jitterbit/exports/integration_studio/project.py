"""Makes a component of each entry in the list."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ...formats.script_tags import as_javascript
from ...model.components import Component, Encrypted, Invoke, Operation, Reading, Script, Unsupported
from ...model.project import BaseProject
from ..operations import add_operation
from ..settings import project_variables, revealed
from ..structures import stored_script
from . import stored as codes
from .fingerprints import as_stored
from .operations import read_operation
from .places import steps_by_id, surroundings_by_id
from .reader import ActivityForm, FormReader, read_endpoint, setting_names
from .schemas import Schemas
from .stored import Export, Stored, identity, is_partial, other_keys, parse_export, text
from .tools import read_invoke
from .transformations import read_transformations
from .unreadable import shape_of

_NOT_COMPONENTS = (codes.SCHEMA, codes.PROJECT_VARIABLE, codes.GLOBAL_VARIABLE)
# Activities hold endpoints, and operations hold the rest.
_READING_ORDER = {codes.ENDPOINT: -1, codes.OPERATION: 1}
_JAVASCRIPT = 0
# After the two that are read comes what the editor has worked out from the script, or remembers about it.
_SCRIPT_KEYS = {"scriptBody", "scriptType", "scriptBodyCleansed", "globalVariables", "cursor"}


def read_project(path: Path, data: bytes, readers: Sequence[FormReader]) -> BaseProject:
    export = parse_export(path, data)
    listed = export.by_id.values()
    variables = [each for each in listed if each["type"] == codes.PROJECT_VARIABLE]
    project = BaseProject(
        export.name,
        project_variables((each["name"], _value(each)) for each in variables),
        hidden=[each["name"] for each in variables if each.get("hidevalue")],
    )
    components = _Components(path, export, readers)
    for stored in sorted(listed, key=lambda each: _READING_ORDER.get(each["type"], 0)):
        if stored["type"] in _NOT_COMPONENTS or components.is_invoke(stored):
            continue
        component = components.read(stored)
        if isinstance(component, Operation):
            add_operation(project, component)
        else:
            project.components.add(component)
    return project


class _Components:
    """Reads components, and keeps them for the later ones that hold them."""

    def __init__(self, path: Path, export: Export, readers: Sequence[FormReader]) -> None:
        self._readers = readers
        self._by_id = export.by_id
        self._places = surroundings_by_id(export.by_id)
        self._steps = steps_by_id(export.by_id)
        self._schemas = Schemas(path, export, readers)
        # By id, and transformations also by an operation's id and a step's number.
        self._components: dict[object, Component] = {}

    def is_invoke(self, stored: Stored) -> bool:
        """Such a tool is no component here: it is read as a step, wherever it stands."""
        return all(isinstance(each, Invoke) for each in self._as_tool(stored))

    def _as_tool(self, stored: Stored) -> Iterator[Invoke | str]:
        """How it reads in each step that names it."""
        for step in self._steps.get(stored["id"], [{}]):
            yield "" if stored["type"] == codes.OPERATION else read_invoke(step, stored, self._by_id)

    def read(self, stored: Stored) -> Component:
        try:
            component = self._read(stored)
        # Other versions of Studio store other shapes, and one of those shouldn't cost the whole project.
        except (AttributeError, KeyError, RecursionError, TypeError) as error:
            reason = f"it is stored in an unknown form ({type(error).__name__}: {error})"
            component = self._unsupported(stored, reason)
        self._components[stored["id"]] = component
        return component

    def _read(self, stored: Stored) -> Component:
        if is_partial(stored):
            return self._unsupported(stored, "the export holds only a part of it")
        for reason in self._as_tool(stored):
            if reason and isinstance(reason, str):
                return self._unsupported(stored, reason)
        places = self._places.get(stored["id"], [])
        match stored["type"]:
            case codes.SCRIPT:
                return _script(stored)
            case codes.ENDPOINT:
                return read_endpoint(stored, self._readers)
            case codes.ACTIVITY:
                form = ActivityForm(stored, places, self._by_id, self._components, self._readers)
                return next(filter(None, (reader.read_activity(form) for reader in self._readers)))
            case codes.TRANSFORMATION:
                transformations = read_transformations(stored, places, self._schemas)
                for place, transformation in zip(places, transformations, strict=False):
                    self._components[place.operation["id"], place.number] = transformation
                return transformations[0]
            case codes.OPERATION:
                return read_operation(stored, self._by_id, self._components)
        component = next(filter(None, (reader.read(stored) for reader in self._readers)), None)
        return component or self._unsupported(stored, f"its type code, {stored['type']}, isn't known")

    def _unsupported(self, stored: Stored, reason: str) -> Component:
        if stored["type"] == codes.OPERATION:
            return Operation(**identity(stored), steps=(Unsupported(f"{stored['name']}, steps", reason),))
        parts = [*(step for step in self._steps.get(stored["id"], ()) if other_keys(step)), stored]
        reading = Reading(shape=shape_of(self._by_id, *parts), as_stored=as_stored(self._by_id, *parts))
        return Unsupported(
            **identity(stored), reason=reason, unknown_settings=setting_names(stored), reading=reading
        )


def _value(variable: Stored) -> str | Encrypted:
    value = variable.get("defaultValue")
    return Encrypted() if value is None else revealed(value, bool(variable.get("hidevalue")))


def _script(stored: Stored) -> Script:
    source = text(stored["scriptBody"])
    if stored.get("scriptType") == _JAVASCRIPT and source.strip():
        source = as_javascript(source)
    unknown = other_keys(stored, _SCRIPT_KEYS)
    return Script(**identity(stored), source=stored_script(source), unknown_settings=unknown)
