"""The buffers that `WriteFile` fills."""

from dataclasses import dataclass, field
from functools import partial

from ...engine.api import Host
from ...engine.document import Document
from ...engine.encodings import write_bytes
from ...engine.placeholders import fill_but_keywords
from ...engine.state import Lifetime, State
from ...errors import FileFunctionError, OperationError
from ...model.components import Component
from .hazards import Unflushed
from .model import FileWrite
from .writing import Destination, destination, save


@dataclass
class Buffer:
    """What waits for one target. `destination` is None unless that is a file which will really be written."""

    target: Component
    destination: Destination | None
    parts: list[Document] = field(default_factory=list)


class Buffers(State, dict[tuple[Component, str], Buffer]):
    """A step's buffers, by target and file name."""

    lifetime = Lifetime.STEP


def _key(host: Host, target: Component, filename: str) -> tuple[Component, str]:
    """Keywords stay as they are, so that two writes to "[unique].csv" go to one file."""
    own = target.filename if isinstance(target, FileWrite) else ""
    return target, fill_but_keywords(filename or own, host.variables)


def add(host: Host, target: Component, content: str | bytes, filename: str) -> None:
    buffers, key = host.state(Buffers), _key(host, target, filename)
    if key not in buffers:
        place = None
        if not host.stand_in(target):
            host.stop_if_unsupported(target)
            if isinstance(target, FileWrite):
                place = destination(host, target, filename)
                host.state(Unflushed)[place.disk, place.path] = host.run.name
        if not buffers:
            host.at_end(partial(_end_step, host), of=Lifetime.STEP)
        buffers[key] = Buffer(target, place)
    buffers[key].parts.append(Document(content))


def flush_one(host: Host, target: Component, filename: str) -> None:
    _flush(host, _key(host, target, filename))


def flush_all(host: Host, target: Component | None = None) -> None:
    for key in [key for key in host.state(Buffers) if target in (None, key[0])]:
        _flush(host, key)


def _end_step(host: Host, succeeded: bool) -> None:
    """What a failure leaves in the buffers is lost."""
    try:
        if succeeded:
            flush_all(host)
    except OperationError as error:
        raise FileFunctionError(error.message) from None
    finally:
        for key in list(host.state(Buffers)):
            _take(host, key)


def _take(host: Host, key: tuple[Component, str]) -> Buffer | None:
    buffer = host.state(Buffers).pop(key, None)
    if buffer and buffer.destination:
        host.state(Unflushed).pop((buffer.destination.disk, buffer.destination.path), None)
    return buffer


def _flush(host: Host, key: tuple[Component, str]) -> None:
    if (buffer := _take(host, key)) is None:
        return
    if place := buffer.destination:
        if any(part.content for part in buffer.parts) or not place.activity.skip_empty:
            save(host, place, buffer.parts)
    elif all(isinstance(part.content, str) for part in buffer.parts):
        host.write(buffer.target, [Document("".join(part.text() for part in buffer.parts))])
    else:
        host.write(buffer.target, [Document(write_bytes(host, buffer.target, buffer.parts))])
