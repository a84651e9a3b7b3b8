"""The buffers that `WriteFile` fills."""

from dataclasses import dataclass, field

from ..model.activities import FileWrite
from ..model.components import Component
from .connectors import files
from .document import Document
from .encodings import write_bytes
from .execution import Execution
from .placeholders import fill_but_keywords
from .stops import check_supported
from .transfer import send


@dataclass
class Buffer:
    """`destination` is None unless the target is a file that will really be written."""

    target: Component
    destination: files.Destination | None
    parts: list[Document] = field(default_factory=list)


def _key(execution: Execution, target: Component, filename: str) -> tuple[Component, str]:
    """Keywords stay as they are, so that two writes to "[unique].csv" go to one file."""
    own = target.filename if isinstance(target, FileWrite) else ""
    return target, fill_but_keywords(filename or own, execution.variables)


def add(execution: Execution, target: Component, content: str | bytes, filename: str) -> None:
    key = _key(execution, target, filename)
    if key not in execution.buffers:
        destination = None
        if execution.mock_for(target) is None and isinstance(check_supported(target), FileWrite):
            assert isinstance(target, FileWrite)
            destination = files.destination(execution, target, filename)
            execution.org.unflushed[destination.disk, destination.path] = execution.run.name
        execution.buffers[key] = Buffer(target, destination)
    execution.buffers[key].parts.append(Document(content))


def flush_one(execution: Execution, target: Component, filename: str) -> None:
    _flush(execution, _key(execution, target, filename))


def flush_all(execution: Execution, target: Component | None = None) -> None:
    for key in [key for key in execution.buffers if target in (None, key[0])]:
        _flush(execution, key)


def discard_all(execution: Execution) -> None:
    for key in list(execution.buffers):
        _take(execution, key)


def _take(execution: Execution, key: tuple[Component, str]) -> Buffer | None:
    buffer = execution.buffers.pop(key, None)
    if buffer and buffer.destination:
        execution.org.unflushed.pop((buffer.destination.disk, buffer.destination.path), None)
    return buffer


def _flush(execution: Execution, key: tuple[Component, str]) -> None:
    if (buffer := _take(execution, key)) is None:
        return
    if destination := buffer.destination:
        if any(part.content for part in buffer.parts) or not destination.activity.skip_empty:
            files.save(execution, destination, buffer.parts)
    elif all(isinstance(part.content, str) for part in buffer.parts):
        send(execution, buffer.target, [Document("".join(part.text() for part in buffer.parts))])
    else:
        send(execution, buffer.target, [Document(write_bytes(execution, buffer.target, buffer.parts))])
