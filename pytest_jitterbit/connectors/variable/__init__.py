"""Variable endpoints, and the sizes at which they slow down or cut data."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from io import SEEK_END, BytesIO
from typing import Any, ClassVar

from ...engine.api import Connector, Feed, Host, Note, SettingEdit, World
from ...engine.document import Document
from ...engine.encodings import text_or_binary
from ...engine.placeholders import fill_setting
from ...engine.state import KnownSizes
from ...formats.sizes import cut_text, size_in_bytes
from ...model.activities import Activity, TextOptions
from ...model.endpoints import EndpointBuilder, HasComponents
from ...model.stores import Store
from ...script.values import to_string
from ...script.variables import variable_key
from ...trace.events import Event, OperationStarted, event
from ...trace.hazards import hazard_kind

TRUNCATION = hazard_kind("truncation", possible_once="a Variable endpoint carried data")
SLOW_VARIABLE = hazard_kind("slow-variable", possible_once="a Variable endpoint carried data")

ASYNCHRONOUS_LIMIT = 7 * 1024
SLOW_SIZE = 4 * 2**20
LIMIT = 50 * 2**20


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class VariableActivity(Activity):
    """Reads a global variable as a document, or writes one to it."""

    variable: str
    append: bool = False

    @property
    def variables(self) -> tuple[str]:
        return (self.variable,)

    @property
    def is_outside(self) -> bool:
        return False

    @property
    def store(self) -> Store:
        return Store("variable", self.variable.removeprefix("$"), lasts=False)


class VariableEndpoint(EndpointBuilder):
    """One global variable, which names the endpoint unless it has a `name` of its own."""

    def __init__(self, project: HasComponents, variable: str, name: str) -> None:
        self._variable = variable.removeprefix("$")
        super().__init__(project, name or self._variable, "variable")

    def read(self, *, ignore_first: int = 0, name: str | None = None) -> VariableActivity:
        text = TextOptions(ignore_first=ignore_first)
        return self._add(VariableActivity, "Read", "source", name, variable=self._variable, text=text)

    def write(
        self, *, append: bool = False, write_headers: bool = False, name: str | None = None
    ) -> VariableActivity:
        text = TextOptions(write_headers=write_headers)
        return self._add(
            VariableActivity, "Write", "target", name, variable=self._variable, append=append, text=text
        )


@event
class VariableCarried(Event):
    """A Variable endpoint was given `size` bytes, and `kept` that many."""

    run: OperationStarted
    variable: str
    size: int
    kept: int


class VariableEndpoints(Connector):
    """Carries an operation's data in a global variable."""

    endpoints: ClassVar = {"variable_endpoint": partial(VariableEndpoint, name="")}
    components = (VariableActivity,)
    responds = takes_requests = False

    def edits(self, component: VariableActivity) -> Iterator[SettingEdit]:
        if component.role == "target":
            yield SettingEdit.of_appending(component.append)

    def notes(self, world: World) -> Iterator[Note]:
        for each in world.trace.events:
            if isinstance(each, VariableCarried):
                cut = f", cut to {each.kept:,}," if each.kept < each.size else ""
                remark = f"{each.size:,} bytes{cut} in {each.run.name}"
                yield Note(each, each.run, "carried", f"${each.variable}", remark)

    def feed(self, component: VariableActivity) -> Feed:
        is_read = component.role == "source" and not self.needs(component)
        return Feed("variable", component.variable) if is_read else super().feed(component)

    def read(self, host: Host, activity: VariableActivity) -> list[Document]:
        name = _name(host, activity)
        held = _held(host, name)
        content = _cut(held, _limit(host))
        _report(host, name, size_in_bytes(held), size_in_bytes(content))
        return [Document(content, origin=activity)]

    def write(self, host: Host, activity: VariableActivity, documents: list[Document]) -> list[Document]:
        name, limit = _name(host, activity), _limit(host)
        key = variable_key(name)
        content: Any = _held(host, name) if activity.append else ""
        added = _joined(host, documents, appending=bool(content))
        size = kept = _size_of_held(host, key, content)
        size += size_in_bytes(added)
        if kept > limit:
            content, added = _cut(content, limit), ""
            kept = size_in_bytes(content)
        added = _cut(added, limit - kept)
        kept += size_in_bytes(added)
        # With no other reference to the data, Python grows text in place, and so does BytesIO.
        host.variables.pop(key, None)
        if isinstance(content, bytes) or isinstance(added, bytes):
            content = BytesIO(Document(content).data())
            content.seek(0, SEEK_END)
            content.write(Document(added).data())
            content = content.getvalue()
        else:
            content += added
        host.variables[key] = content
        host.state(KnownSizes)[key] = content, kept
        _report(host, name, size, kept)
        return documents


def _name(host: Host, activity: VariableActivity) -> str:
    return fill_setting(host, activity.variable, f"the variable name of {activity.name!r}")


def _held(host: Host, name: str) -> str | bytes:
    value = host.variables[variable_key(name)]
    return value if isinstance(value, bytes) else to_string(value)


def _size_of_held(host: Host, key: str, content: str | bytes) -> int:
    """Measuring all the text again for each append would take quadratic time."""
    measured, size = host.state(KnownSizes).pop(key, (None, 0))
    return size if measured is content else size_in_bytes(content)


def _joined(host: Host, documents: list[Document], appending: bool) -> str | bytes:
    """Only the start gets a header. Data that isn't text, such as a PDF, makes the whole binary."""
    pieces: list[Any] = []
    for document in documents:
        piece = text_or_binary(host, document)
        # Any bytes decode as Latin-1, so only a NUL tells that they aren't text.
        if isinstance(piece, str) and isinstance(document.content, bytes) and "\0" in piece:
            piece = document.content
        if isinstance(piece, str) and (appending or pieces):
            piece = piece.removeprefix(document.header)
        if piece:
            pieces.append(piece)
    if all(isinstance(piece, str) for piece in pieces):
        return "".join(pieces)
    return b"".join(Document(piece).data() for piece in pieces)


def _limit(host: Host) -> int:
    return ASYNCHRONOUS_LIMIT if host.run.chain.is_asynchronous else LIMIT


def _cut(content: str | bytes, limit: int) -> str | bytes:
    return content[:limit] if isinstance(content, bytes) else cut_text(content, limit)


def _report(host: Host, name: str, size: int, kept: int) -> None:
    if kept < size:
        asynchronous = host.run.chain.is_asynchronous
        rule = "In an asynchronous operation it carries 7 KB" if asynchronous else "It carries 50 MB"
        fix = "Call the operation synchronously, or pass" if asynchronous else "Pass"
        place = "the cloud cache or a shared file server" if asynchronous else "temporary storage"
        message = f"The Variable endpoint cut ${name} from {size:,} to {kept:,} bytes. {rule} at most."
        host.hazard(TRUNCATION, f"{message} {fix} the data through {place}.", variable_key(name))
    if kept > SLOW_SIZE:
        host.hazard(
            SLOW_VARIABLE,
            f"The Variable endpoint carried {kept:,} bytes in ${name}, and slows down above 4 MB. "
            "Use temporary storage for data of this size.",
        )
    if size:
        host.could_arise(TRUNCATION)
        host.could_arise(SLOW_VARIABLE)
    host.record(VariableCarried(host.run, variable_key(name), size, kept))
