"""Endpoints and their activities: the steps that move data in and out of an operation.

Text settings may hold `[variable]` placeholders, which are filled in when the activity runs.
"""

from dataclasses import KW_ONLY, dataclass, field, fields
from typing import ClassVar, Literal

from .components import Component

# A call takes a request and gives a response.
Role = Literal["source", "target", "call"]


@dataclass(frozen=True, eq=False, repr=False)
class Endpoint(Component):
    """A connection. `adapter` is Studio's word for its type, such as "tempstorage" or "database".

    In Design Studio each source and target is its own connection, and has an endpoint of the same name.
    """

    kind = "endpoint"

    adapter: str

    @property
    def tag(self) -> str:
        return f"<TAG>endpoint:{self.adapter}/{self.name}</TAG>"


@dataclass(frozen=True)
class TextOptions:
    """How an activity's data is laid out as text. An empty `encoding` or `line_end` means the default.

    `default_encoding` applies when neither the activity nor a `character_encoding` variable names one.
    """

    encoding: str = ""
    ignore_first: int = 0
    ignore_last: int = 0
    write_headers: bool = False
    line_end: str = ""
    default_encoding: str = "utf-8"


@dataclass(frozen=True, eq=False, repr=False)
class Activity(Component):
    """A step that uses an endpoint. Each connector adds its own settings as fields.

    `function` is Studio's word for what it does, such as "tempstorage_read".
    """

    kind = "activity"
    # The fields that `overrides` can't change.
    fixed: ClassVar[tuple[str, ...]] = ()

    _: KW_ONLY
    endpoint: Endpoint
    function: str
    role: Role
    text: TextOptions = field(default_factory=TextOptions)
    # Set when an option that we don't simulate is on. It completes "It can't be run because ...".
    unsupported: str = ""

    @property
    def tag(self) -> str:
        path = "/".join((self.endpoint.adapter, self.endpoint.name, self.function, self.full_name))
        return f"<TAG>activity:{path}</TAG>"

    @property
    def variables(self) -> tuple[str, ...]:
        """The globals that it reads as a source, or sets as a target."""
        return ()


def connection_of(component: Component) -> Component:
    """An activity's endpoint, or else the component itself."""
    return component.endpoint if isinstance(component, Activity) else component


_COMMON = {each.name for each in fields(Activity)}


def own_settings(component: Component) -> dict[str, object]:
    """What its connector adds to an activity or an e-mail, by name. Other components have none."""
    own = fields(component) if isinstance(component, Activity) or component.kind == "email" else ()
    return {
        each.name: getattr(component, each.name) for each in own if each.repr and each.name not in _COMMON
    }
