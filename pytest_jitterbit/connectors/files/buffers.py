"""The buffers that `WriteFile` fills."""

from dataclasses import dataclass, field

from ...engine.document import Document
from ...engine.encodings import write_bytes
from ...engine.host import OperationHost
from ...engine.placeholders import fill_but_keywords
from ...engine.stops import check_supported
from ...engine.transfer import send
from ...model.components import Component
from .model import FileWrite
from .writing import Destination, destination, save


@dataclass
class Buffer:
    """`destination` is None unless the target is a file that will really be written."""

    target: Component
    destination: Destination | None
    parts: list[Document] = field(default_factory=list)


def _key(host: OperationHost, target: Component, filename: str) -> tuple[Component, str]:
    """Keywords stay as they are, so that two writes to "[unique].csv" go to one file."""
    own = target.filename if isinstance(target, FileWrite) else ""
    return target, fill_but_keywords(filename or own, host.variables)


def add(host: OperationHost, target: Component, content: str | bytes, filename: str) -> None:
    key = _key(host, target, filename)
    if key not in host.buffers:
        place = None
        if host.mock_for(target) is None and isinstance(check_supported(target), FileWrite):
            assert isinstance(target, FileWrite)
            place = destination(host, target, filename)
            host.org.unflushed[place.disk, place.path] = host.run.name
        host.buffers[key] = Buffer(target, place)
    host.buffers[key].parts.append(Document(content))


def flush_one(host: OperationHost, target: Component, filename: str) -> None:
    _flush(host, _key(host, target, filename))


def flush_all(host: OperationHost, target: Component | None = None) -> None:
    for key in [key for key in host.buffers if target in (None, key[0])]:
        _flush(host, key)


def discard_all(host: OperationHost) -> None:
    for key in list(host.buffers):
        _take(host, key)


def _take(host: OperationHost, key: tuple[Component, str]) -> Buffer | None:
    buffer = host.buffers.pop(key, None)
    if buffer and buffer.destination:
        host.org.unflushed.pop((buffer.destination.disk, buffer.destination.path), None)
    return buffer


def _flush(host: OperationHost, key: tuple[Component, str]) -> None:
    if (buffer := _take(host, key)) is None:
        return
    if place := buffer.destination:
        if any(part.content for part in buffer.parts) or not place.activity.skip_empty:
            save(host, place, buffer.parts)
    elif all(isinstance(part.content, str) for part in buffer.parts):
        send(host, buffer.target, [Document("".join(part.text() for part in buffer.parts))])
    else:
        send(host, buffer.target, [Document(write_bytes(host, buffer.target, buffer.parts))])
