"""What a connector extends to read its part of an Integration Studio export.

The settings of endpoints and activities are the answers in a configuration form.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar, Literal

from ...model.activities import Activity, Endpoint, Role
from ...model.components import Component, Encrypted
from ..settings import StoredSettings
from .places import Surroundings
from .stored import BOOKKEEPING, TRANSFORMATION, Stored, identity, other_keys, settings_of, text

# What an adapter's activities exchange: plain documents, messages, or messages that are batches of records.
Exchanged = Literal["documents", "messages", "batches"]

_ROLES: dict[str, Role] = {"source": "source", "target": "target", "neutral": "call"}
# These say which connector's form it is, and how far the user got in it.
_ABOUT_THE_FORM = {
    *("adapterId", "functionName", "endpoint", "endpointType", "polarity", "kind", "isFileBased"),
    *("discoveryType", "isSchemaDiscovered", "isConfigurationComplete", "pageStatus", "inputRequired"),
    *("operationTypePatterns", "properties", "input", "output", "plugins", "entityId"),
}
# Parts of any activity's form: a preview button, and file types that are set even with no file.
_FURNITURE = {"ispreviewable", "v.request_discovery_configuration", "v.response_discovery_configuration"}
# Hidden fields that a built-in connector fixes, whatever the user does. Its activities have the real ones.
_FIXED = {
    *("source_type_id", "document_id", "encrypt_choice", "http_verb", "http_ssl_version", "timeout", "port"),
    *("transfer_type", "passive_mode", "secured", "file_share_create_directories"),
    *("ui.test-connection-enabled", "clearpasswordfields", "status"),
}


class ActivityForm:
    """A stored activity, with what its endpoint and its places in operations say about it."""

    def __init__(
        self,
        stored: Stored,
        places: Sequence[Surroundings],
        by_id: Mapping[str, Stored],
        components: Mapping[object, Component],
    ) -> None:
        self.answers = answers_in(stored)
        self.adapter = text(stored["adapterId"])
        self.settings = settings_of(self.answers)
        self.polarity = _ROLES[stored["polarity"]]
        self._stored = stored
        self._places = places
        endpoint_id = (stored.get("endpoint") or {}).get("id", "")
        self._stored_endpoint = by_id.get(endpoint_id, {})
        held = components.get(endpoint_id)
        self._endpoint = held if isinstance(held, Endpoint) else Endpoint(stored["name"], self.adapter)
        if stored.get("plugins"):
            self.settings.refuse("plugins aren't simulated")

    @property
    def role(self) -> Role:
        """Polarity doesn't tell a call: a connector may call anything a source, and some targets answer."""
        if self.polarity == "target":
            is_call = self._stored.get("output")
        elif self._places:
            is_call = any(place.before.get("type") == TRANSFORMATION for place in self._places)
        else:
            is_call = self._stored.get("input")
        return "call" if is_call else self.polarity

    def schema_root(self, direction: Literal["input", "output"]) -> Stored | None:
        """The stored tree of its request or its response."""
        return (self._stored.get(direction) or {}).get("root")

    def endpoint_setting(self, key: str) -> str | Encrypted:
        """The setting that says where its endpoint's data is, such as a host."""
        location = settings_of(answers_in(self._stored_endpoint)).location(key, "server")
        if not location:
            self.settings.refuse(f"the export doesn't hold the {key} of its endpoint")
        return location

    def activity(
        self, kind: type[Activity], role: Role, no_effect: str | None, /, **options: Any
    ) -> Activity:
        """Call it once the settings have been read. `no_effect` is None if the form isn't known."""
        return kind(
            **identity(self._stored),
            **options,
            endpoint=self._endpoint,
            function=text(self._stored["functionName"]),
            role=role,
            unsupported=self.settings.problem,
            unknown_settings=_unknown_settings(self._stored, self.settings, no_effect, _FURNITURE),
        )


class FormReader:
    """Reads one connector's components. A method that gives None leaves a component to the next reader."""

    # The adapters whose forms it knows, each with the keys of its endpoint that need no more reading:
    # where its data is, and how to reach and log in to a server, which a test never does.
    endpoints: ClassVar[dict[str, str]] = {}
    payload: ClassVar[Exchanged] = "messages"
    # The keys of their activities that change nothing offline.
    no_effect: ClassVar[str] = ""

    def read_activity(self, form: ActivityForm) -> Activity | None:
        """An activity of any adapter."""

    def read(self, stored: Stored) -> Component | None:
        """A component whose type code is the connector's own."""


def read_endpoint(stored: Stored, readers: Sequence[FormReader]) -> Endpoint:
    adapter = text(stored["adapterId"])
    no_effect = next((each.endpoints[adapter] for each in readers if adapter in each.endpoints), None)
    unknown = _unknown_settings(stored, settings_of(answers_in(stored)), no_effect, _FIXED)
    return Endpoint(**identity(stored), adapter=adapter, unknown_settings=unknown)


def _unknown_settings(
    stored: Stored, settings: StoredSettings, no_effect: str | None, common: set[str]
) -> tuple[str, ...]:
    if no_effect is None:
        return setting_names(stored)
    return settings.unknown({*common, *no_effect.split()}) + other_keys(stored, _ABOUT_THE_FORM)


def setting_names(stored: Stored) -> tuple[str, ...]:
    """Of a component whose form isn't known. A setting that is off counts too."""
    names = [field["name"] for field in _fields(stored.get("properties"))]
    for key, value in stored.items():
        if key in ("properties", "options") and isinstance(value, dict):
            names += value
        elif key not in BOOKKEEPING:
            names.append(key)
    return tuple(name for name in dict.fromkeys(names) if name not in _ABOUT_THE_FORM)


def answers_in(stored: Stored) -> dict[str, Any]:
    """Credentials are left out, so that nothing can keep or show one."""
    return {
        field["name"]: _answer(field)
        for field in _fields(stored.get("properties"))
        if field.get("widgetHint") != "password"
        and field.get("secret") not in (True, "true")
        and field["name"] not in _ABOUT_THE_FORM
    }


def _answer(field: Stored) -> Any:
    value, default = field.get("value"), field.get("defaultValue")
    # A list of defaults holds alternatives for the form to choose from.
    return default if value is None and not isinstance(default, list) else value


def _fields(form: object) -> Iterator[Stored]:
    """The fields of a configuration form, without the pages and groups around them."""
    for field in form if isinstance(form, list) else ():
        match field:
            case {"children": list(children)} if children:
                yield from _fields(children)
            case {"name": str()}:
                yield field
