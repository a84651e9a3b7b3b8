"""The data that passes from one step of an operation to the next."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ..errors import Remedy, UnsupportedError
from ..formats.sizes import size_in_bytes
from ..model.activities import Activity, TextOptions
from ..model.components import Component
from ..script.values import Value, to_string
from ..services.contents import SizeOnly

Record = dict[str, Any]


@dataclass(slots=True, repr=False)
class Document:
    """Bytes as they were read, text as a script or transformation made it, or a connector's records.

    `origin` is the activity that fetched it. A target writes `header` first, unless it is appending.
    `encoding` is the one that the data itself calls for, as XML and JSON do. A response has its `request`.
    """

    content: bytes | str | list[Record]
    name: str = ""
    locator: str = ""
    origin: Activity | None = None
    header: str = ""
    encoding: str = ""
    request: "Document | None" = None
    # Those of the chunk that made it. In its file's name, they come before the globals.
    variables: Mapping[str, Value] = field(default_factory=dict)
    # Whether it is kept apart from other documents that get the same file name.
    own_file: bool = False
    # What a request holds beside its records, such as its headers, by the name of each field.
    beside: Mapping[str, Any] = field(default_factory=dict)

    @property
    def size(self) -> int:
        """In bytes. Records have none."""
        return 0 if isinstance(self.content, list) else size_in_bytes(self.content)

    @property
    def options(self) -> TextOptions:
        """How its source lays out text."""
        return self.origin.text if self.origin else TextOptions()

    @property
    def stated_encoding(self) -> str:
        """The encoding that its source or the data itself names, or "" if neither does."""
        return (self.origin.text.encoding if self.origin else "") or self.encoding

    def text(self) -> str:
        """Text or records. Bytes need an encoding, which `encodings.read_text` chooses."""
        assert not isinstance(self.content, bytes)
        if isinstance(self.content, str):
            return self.header + self.content
        return json.dumps(self.content, ensure_ascii=False, default=str)

    def shown(self) -> str:
        """For a reader. Unlike `text`, it never fails."""
        if isinstance(self.content, bytes):
            return shown_bytes(self.content, self.stated_encoding or "utf-8")
        return self.text()

    def data(self) -> bytes:
        """Bytes as they are, and anything else in its own encoding or UTF-8."""
        if isinstance(self.content, bytes):
            return self.content
        return encode(self.text(), self.encoding or "utf-8", "The data")


class Payload:
    """The data that one operation carries from step to step."""

    def __init__(self, inherited: list[Document]) -> None:
        # From the last source, transformation or response, if there has been one.
        self.documents: list[Document] | None = None
        # That of the last script.
        self.value: Value = None
        # What the last target was given, in this operation and in the one that led to it.
        self.written: list[Document] = []
        self.inherited = inherited

    def for_target(self) -> list[Document]:
        """With no source or transformation before it, a target gets the value of the last script."""
        if self.documents is not None:
            return self.documents
        return [Document(self.value if isinstance(self.value, bytes) else to_string(self.value))]

    def text(self, text_of: Callable[[Document], str]) -> str | None:
        if self.documents is None:
            return None if self.value is None else to_string(self.value)
        return "".join(map(text_of, self.documents))

    def replace(self, content: str | bytes) -> None:
        """A single source file keeps its name, for `[file]` and `[ext]`."""
        name = self.documents[0].name if self.documents and len(self.documents) == 1 else ""
        self.documents = [Document(content, name)]


def as_documents(result: Any, origin: Component) -> list[Document]:
    """What a mock returned: a raw document, a record, a list of records, or nothing."""
    activity = origin if isinstance(origin, Activity) else None
    if result is None or isinstance(result, str | bytes):
        return [Document([] if result is None else result, origin=activity)]
    records = [result] if isinstance(result, Mapping) else result
    if not isinstance(records, list | tuple) or not all(isinstance(record, Mapping) for record in records):
        raise TypeError(f"The mock of {origin.name!r} must return text, bytes, a dict or a list of dicts.")
    return [Document([dict(record) for record in records], origin=activity)]


def shown_bytes(data: bytes, encoding: str = "utf-8") -> str:
    """A byte that isn't text in the encoding is written as `\\xe9`."""
    return repr(data) if isinstance(data, SizeOnly) else data.decode(encoding, "backslashreplace")


def encode(text: str, encoding: str, subject: str, remedies: Callable[[], list[Remedy]] = list) -> bytes:
    """It isn't known what the platform writes for a character that doesn't fit, so the test stops."""
    try:
        return text.encode(encoding)
    except UnicodeEncodeError as error:
        problem = f"it has no character {text[error.start]!r} (U+{ord(text[error.start]):04X})"
    except (LookupError, ValueError):
        problem = "Python has no such encoding"
    advice = " Name an encoding that fits:" if (ways := remedies()) else ""
    raise UnsupportedError(f"{subject} can't be written as {encoding}: {problem}.{advice}", remedies=ways)
