"""Endpoints and their activities: the steps that move data in and out of an operation.

Text settings may hold `[variable]` placeholders, which are filled in when the activity runs.
"""

from dataclasses import KW_ONLY, dataclass, field, fields
from typing import ClassVar, Literal

from .components import Component
from .stores import Store
from .transformation import Delimited

# A call takes a request and gives a response.
Role = Literal["source", "target", "call"]


@dataclass(frozen=True, eq=False, repr=False)
class Endpoint(Component):
    """A connection. `adapter` is Studio's word for its type, such as "tempstorage" or "database".

    In Design Studio each source and target is its own connection, and has an endpoint of the same name.
    """

    kind = "endpoint"

    adapter: str
    # The word in its tags, if the export has another.
    spelling: str = ""

    @property
    def tag(self) -> str:
        return f"<TAG>endpoint:{self.spelling or self.adapter}/{self.name}</TAG>"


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

    def kept(self, lines: list[str]) -> list[str]:
        """Without those that are ignored at each end."""
        return lines[self.ignore_first : max(0, len(lines) - self.ignore_last)]


@dataclass(frozen=True, eq=False, repr=False)
class Activity(Component):
    """A step that uses an endpoint. Each connector adds its own settings as fields.

    `function` is Studio's word for what it does, such as "tempstorage_read".
    """

    kind = "activity"
    # The fields that `overrides` can't change.
    fixed: ClassVar[tuple[str, ...]] = ()
    # The names in brackets that it fills in itself, such as [date].
    keywords: ClassVar[tuple[str, ...]] = ()

    _: KW_ONLY
    endpoint: Endpoint
    function: str
    role: Role
    text: TextOptions = field(default_factory=TextOptions)
    # Set when an option that we don't simulate is on. It completes "It can't be run because ...".
    unsupported: str = ""

    @property
    def tag(self) -> str:
        adapter = self.endpoint.spelling or self.endpoint.adapter
        path = "/".join((adapter, self.endpoint.name, self.function, self.full_name))
        return f"<TAG>activity:{path}</TAG>"

    @property
    def variables(self) -> tuple[str, ...]:
        """The globals that it reads as a source, or sets as a target."""
        return ()

    @property
    def bracketed(self) -> tuple[str, ...]:
        """The settings in which brackets also have a meaning of their own, as they do in SQL."""
        return ()

    @property
    def store(self) -> Store | None:
        """Where it reads or writes, if what one activity puts there is what another gets."""
        return None

    @property
    def layout(self) -> Delimited | None:
        """The columns that it makes as a source, or else reads itself. One that it skips has no name."""
        return None

    @property
    def is_outside(self) -> bool:
        """Whether it reaches another system. That system is sent its data and its filled-in settings."""
        return True

    @property
    def responds(self) -> bool:
        """Whether, given data, it answers with the next step's."""
        return self.role == "call"

    @property
    def subject(self) -> str:
        """What it works on, such as a table, for people to read. It holds no address and no credential."""
        return self.store.name if self.store else ""


@dataclass(frozen=True, eq=False, repr=False)
class PreviousTarget(Component):
    """The source "Use Source from Previous Operation": what the operation before this one wrote."""

    kind = "activity"

    name: str = "Source from previous operation"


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
