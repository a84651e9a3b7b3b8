"""What a connector extends to read its part of a Design Studio project."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeVar

from ...model.activities import Activity, Endpoint
from ...model.components import Component
from ..settings import refuse_compression, text_options

# A connector in one file imports this module at start-up, which mustn't load lxml.
if TYPE_CHECKING:
    from ..files import Element
    from .entities import Entities, Entity

_A = TypeVar("_A", bound=Activity)
ComponentById = Callable[[str], Component | None]

# Steps that are built into Design Studio, and aren't always marked as read-only.
_BUILT_INS = (
    "735d2200-fbcd-4502-8cb6-981ecc50cb0f",
    "a5c98e47-96a3-4053-addb-1d21c6455488",
    "e2a9dbe8-5972-4594-9518-7fea689dc96d",
)


class Slot(NamedTuple):
    """One `element` of an operation's pipeline. `previous` is the step just before it."""

    name: str
    operation: Entity
    element: Element
    previous: Component | None

    @property
    def content(self) -> str:
        """The id of what fills it."""
        return self.element.get("contentId", "")

    @property
    def is_built_in(self) -> bool:
        return self.content in _BUILT_INS or self.element.get("readOnly") == "true"


class EntityReader:
    """Reads one connector's entities, in one project. `component` gives what any other entity was read as."""

    # The settings that change nothing offline, in the form of the table in no_effect.py.
    no_effect: ClassVar[dict[str, dict[str, str]]] = {}

    def __init__(self, entities: Entities, component: ComponentById) -> None:
        self.entities = entities
        self.component = component

    def read(self, entity: Entity) -> Component | None:
        """None leaves the entity to the next reader."""

    def read_step(self, slot: Slot) -> Component | None:
        """A step that isn't simply the entity which its slot names. None leaves it to the next reader."""

    def amend(self, component: Component, entity: Entity) -> Component:
        """A last word on each component, whoever read it."""
        return component

    def exchanges_batches(self, entity: Entity) -> bool:
        """Whether the messages of a call or a transformation are batches of records."""
        return False


def source_or_target(
    kind: type[_A], entity: Entity, adapter: str, default_encoding: str = "", /, **options: Any
) -> _A:
    """An activity with its connector's `options`, and the settings that every source and target has."""
    default_encoding = default_encoding or entity.default_encoding
    text = replace(text_options(entity.settings, entity.role), default_encoding=default_encoding)
    refuse_compression(entity.settings, entity.role)
    return kind(
        **entity.identity,
        **options,
        endpoint=Endpoint(entity.name, adapter),
        function=f"{adapter}_{'read' if entity.role == 'source' else 'write'}",
        role=entity.role,
        text=text,
        unsupported=entity.settings.problem,
    )
