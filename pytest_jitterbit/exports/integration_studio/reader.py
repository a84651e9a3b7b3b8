"""What a connector extends to read its part of an Integration Studio export.

The settings of endpoints and activities are the answers in a configuration form.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, ClassVar, Literal

from ...model.activities import Activity, Endpoint, Role
from ...model.components import Component, Reading
from ...model.transformation import SchemaNode
from .fields import fields_in, words_in
from .fingerprints import as_stored
from .forms import Form, Labels, nothing_explains
from .places import Surroundings
from .stored import ABOUT_THE_FORM, BOOKKEEPING, SCHEMA, TRANSFORMATION, Stored, identity, other_keys, text
from .trees import Direction, has_attachment, own_tree
from .unreadable import shape_of

# What an adapter's activities exchange: plain documents, a table's rows, messages, or batches of records.
Exchanged = Literal["documents", "rows", "messages", "batches"]

_ROLES: dict[str, Role] = {"source": "source", "target": "target", "neutral": "call"}
_AROUND_AN_ADAPTER = {"jitterbit", "connector", "adapter", "endpoint", "beta"}


class ActivityForm:
    """A stored activity, with what its endpoint and its places in operations say about it.

    A reader calls `read` with its labels, asks that and `connection` for settings, and ends with `activity`.
    """

    def __init__(
        self,
        stored: Stored,
        places: Sequence[Surroundings],
        by_id: Mapping[str, Stored],
        components: Mapping[object, Component],
        readers: Sequence["FormReader"],
    ) -> None:
        self.adapter = adapter_of(stored, readers)
        self.polarity = _ROLES[stored.get("polarity", "neutral")]
        # The words of its function's name, such as "read" or "post".
        words = words_in(text(stored["functionName"]))
        self.verbs = {*words, "".join(words).removeprefix(self.adapter).removesuffix("items")}
        self._stored = stored
        self._places = places
        self._by_id = by_id
        reference = stored.get("endpoint") or {}
        endpoint_id = reference if isinstance(reference, str) else reference.get("id", "")
        self._stored_endpoint = by_id.get(endpoint_id, {})
        held = components.get(endpoint_id)
        self._endpoint = held if isinstance(held, Endpoint) else _endpoint(stored, stored["name"], readers)
        self.connection = Form(self._stored_endpoint, _endpoint_labels(self.adapter, readers) or {})
        self._form: Form | None = None

    def read(self, labels: Labels) -> Form:
        self._form = Form(self._stored, labels)
        return self._form

    @property
    def role(self) -> Role:
        """Polarity doesn't tell a call: a connector may call anything a source, and some targets answer."""
        if self.polarity == "target":
            is_call = self._stored.get("output")
        else:
            is_call = self.follows_a_transformation if self._places else self._stored.get("input")
        return "call" if is_call else self.polarity

    @property
    def follows_a_transformation(self) -> bool:
        return any(place.before.get("type") == TRANSFORMATION for place in self._places)

    def schema_root(self, direction: Direction) -> Stored | None:
        """The stored tree of its request or its response."""
        return (self._stored.get(direction) or {}).get("root")

    def own_schema(self, direction: Direction, *, or_copy: bool = False) -> Callable[[], SchemaNode] | None:
        """What makes that tree, if it is the connector's and not one that the user gave.

        Where users can't give one, the schema of a transformation beside it is a copy, which `or_copy` takes.
        """
        documents = [self._stored.get(direction)]
        documents += [
            each.get("schemaTypeDocument")
            for each in self._by_id.values()
            if each["type"] == SCHEMA and self._made(each, direction)
        ]
        for place in self._places:
            stated = (place.before.get("target") if direction == "input" else place.after.get("source")) or {}
            if or_copy or self._made(stated, direction):
                named = self._by_id.get(stated.get("id", ""), {})
                documents.append(stated.get("document") or named.get("schemaTypeDocument"))
        document: Stored = next((each for each in documents if each and "root" in each), {})
        is_users = (document.get("O") or {}).get("isCustomSchema") or has_attachment(self._stored, direction)
        return partial(own_tree, document["root"]) if document and (or_copy or not is_users) else None

    def _made(self, schema: Stored, direction: Direction) -> bool:
        origin = schema.get("origin") or {}
        return (origin.get("id"), origin.get("direction")) == (self._stored["id"], direction)

    def activity(
        self, kind: type[Activity], role: Role, /, seen: bool = False, strict: bool = True, **options: Any
    ) -> Activity:
        """Call it once the settings have been read.

        `seen` says that a real export has shown the form. Unless it is `strict`, a setting that nothing
        explains is only listed.
        """
        keys = other_keys(self._stored, ABOUT_THE_FORM)
        unknown = (*self._form.unexplained, *keys) if self._form else setting_names(self._stored)
        problem = self._problem(seen, strict)
        forms = (self._form, self.connection) if self._form else ()
        # Nothing more of an outside system's form needs reading, since a mock answers for it.
        is_unread = problem or not (self._form or self._stored.get("metadata"))
        reading = Reading(
            by="" if seen or is_unread or not self._form else "label",
            settings=tuple(dict.fromkeys(label for each in forms for label in each.labels_read)),
            shape=shape_of(self._by_id, self._stored, self._stored_endpoint)
            if is_unread and not seen
            else "",
            as_stored=as_stored(self._by_id, self._stored, self._stored_endpoint),
        )
        return kind(
            **identity(self._stored),
            **options,
            endpoint=self._endpoint,
            function=text(self._stored["functionName"]),
            role=role,
            unsupported=problem,
            unknown_settings=unknown,
            reading=reading,
        )

    def _problem(self, seen: bool, strict: bool) -> str:
        if self._stored.get("plugins"):
            return "plugins aren't simulated"
        if not self._form:
            return ""
        # A setting that wasn't found often explains why another seems to be missing, so it comes first.
        for form, stored, whose in (
            (self._form, self._stored, "its"),
            (self.connection, self._stored_endpoint, "its endpoint's"),
        ):
            keys = () if seen else other_keys(stored, ABOUT_THE_FORM)
            if strict and (names := (*form.unexplained, *keys)):
                return nothing_explains(names, whose)
        return self._form.problem or self.connection.problem.replace("its ", "its endpoint's ", 1)


class FormReader:
    """Reads one connector's components. A method that gives None leaves a component to the next reader."""

    # The adapters whose forms it knows, each with the labels of its endpoint.
    endpoints: ClassVar[dict[str, Labels]] = {}
    # What else an export may call them, in lower case and with no spaces.
    spellings: ClassVar[dict[str, str]] = {}
    payload: ClassVar[Exchanged] = "messages"

    def read_activity(self, form: ActivityForm) -> Activity | None:
        """An activity of any adapter."""

    def read(self, stored: Stored) -> Component | None:
        """A component whose type code is the connector's own."""


def adapter_of(stored: Stored, readers: Sequence[FormReader]) -> str:
    """Our word for its connector, or else the export's."""
    known = {adapter: adapter for each in readers for adapter in each.endpoints}
    known |= {spelling: adapter for each in readers for spelling, adapter in each.spellings.items()}
    given = stored.get("adapterId", ""), (stored.get("metadata") or {}).get("adapterName", "")
    spelled = ("".join(word for word in words_in(each) if word not in _AROUND_AN_ADAPTER) for each in given)
    return next((known[each] for each in spelled if each in known), str(given[0]))


def read_endpoint(stored: Stored, readers: Sequence[FormReader]) -> Endpoint:
    labels = _endpoint_labels(adapter_of(stored, readers), readers)
    if labels is None:
        unknown = setting_names(stored)
    else:
        unknown = Form(stored, labels).unexplained + other_keys(stored, ABOUT_THE_FORM)
    return _endpoint(stored, **identity(stored), readers=readers, unknown_settings=unknown)


def _endpoint(stored: Stored, name: str, readers: Sequence[FormReader], **options: Any) -> Endpoint:
    adapter, spelling = adapter_of(stored, readers), str(stored["adapterId"])
    return Endpoint(name, adapter, "" if spelling == adapter else spelling, **options)


def _endpoint_labels(adapter: str, readers: Sequence[FormReader]) -> Labels | None:
    return next((each.endpoints[adapter] for each in readers if adapter in each.endpoints), None)


def setting_names(stored: Stored) -> tuple[str, ...]:
    """Of a component whose form isn't known. A setting that is off counts too."""
    names = [field.title for field in fields_in(stored.get("properties"))]
    for key, value in stored.items():
        if key in ("properties", "options") and isinstance(value, dict):
            names += value
        elif key not in BOOKKEEPING:
            names.append(key)
    return tuple(name for name in dict.fromkeys(names) if name not in ABOUT_THE_FORM)
