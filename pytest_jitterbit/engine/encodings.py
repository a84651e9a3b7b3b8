"""Which encoding applies wherever bytes become text, or text becomes bytes."""

import codecs
from contextlib import suppress
from functools import partial

from ..errors import Remedy, UnsupportedError, as_call, override_of, value_for
from ..model.activities import Activity, TextOptions
from ..model.components import Component
from ..services.contents import join_bytes, require_contents
from ..trace.hazards import hazard_kind
from .api import Host
from .document import Document, encode

ENCODING = hazard_kind("encoding", possible_once="text was read from bytes")

_UTF_16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def read_text(host: Host, document: Document, default: str = "") -> str:
    """`default` is for a format with an encoding of its own, and replaces that of the source."""
    text = text_or_binary(host, document, default)
    if isinstance(text, bytes):
        encoding = _source_encoding(host, document, text, default)
        raise _unreadable(document, encoding, "it has bytes that aren't text in that encoding")
    return text


def text_or_binary(host: Host, document: Document, default: str = "") -> str | bytes:
    """For a place that also holds what isn't text, such as a PDF."""
    if not isinstance(document.content, bytes):
        return document.text()
    data = require_contents(document.content).removeprefix(codecs.BOM_UTF8)
    encoding = _source_encoding(host, document, data, default)
    try:
        text = data.decode(encoding)
    except UnicodeError:
        return document.content
    except (LookupError, ValueError):
        raise _unreadable(document, encoding, "Python has no such encoding") from None
    host.could_arise(ENCODING)
    if not data.isascii() and codecs.lookup(encoding).name == "iso8859-1":
        _report_if_utf_8(host, document, data)
    return text.removeprefix("\ufeff")


def _source_encoding(host: Host, document: Document, data: bytes, default: str) -> str:
    return (
        document.stated_encoding
        or host.system.text("source.text.character_encoding")
        or ("utf-16" if data.startswith(_UTF_16_MARKS) else default)
        or document.options.default_encoding
    )


def _report_if_utf_8(host: Host, document: Document, data: bytes) -> None:
    with suppress(UnicodeDecodeError):
        character = next(each for each in data.decode() if not each.isascii())
        host.hazard(
            ENCODING,
            f"{_subject(document)} is UTF-8 but was read as Latin-1, so {character!r} became "
            f"{character.encode().decode('latin-1')!r}. Set the source's character encoding to UTF-8.",
        )


def _unreadable(document: Document, encoding: str, problem: str) -> UnsupportedError:
    return UnsupportedError(
        f"{_subject(document)} can't be read as {encoding}: {problem}. Name an encoding that fits:",
        remedies=_other_encodings(document.origin, "source", "latin-1"),
    )


def _subject(document: Document) -> str:
    if document.name:
        return document.name
    return f"The data of {document.origin.name!r}" if document.origin else "The data"


def stated_encoding(host: Host, options: TextOptions) -> str:
    """The encoding that a target or its variable names, or "" if neither does."""
    return options.encoding or host.system.text("target.text.character_encoding")


def write_bytes(host: Host, target: Component, parts: list[Document], appending: bool = False) -> bytes:
    """Bytes pass through. Only the start gets a header, or the byte-order mark that some encodings add."""
    pieces: list[bytes] = []
    remedies = partial(_other_encodings, target, "target", "utf-8")
    options = target.text if isinstance(target, Activity) else TextOptions()
    for part in parts:
        if isinstance(part.content, bytes):
            pieces.append(part.content)
            continue
        # Records are written as JSON.
        default = "utf-8" if isinstance(part.content, list) else options.default_encoding
        encoding = part.encoding or stated_encoding(host, options) or default
        continues = appending or bool(pieces)
        text = part.content if continues and isinstance(part.content, str) else part.text()
        data = encode(text, encoding, f"The data of {target.name!r}", remedies)
        pieces.append(data.removeprefix("".encode(encoding)) if continues else data)
    return join_bytes(pieces)


def _other_encodings(component: Component | None, role: str, example: str) -> list[Remedy]:
    variable = value_for(f"jitterbit.{role}.text.character_encoding", example)
    variable = variable._replace(python=as_call("jitterbit.run", "...", variables={variable.name: example}))
    if not isinstance(component, Activity):
        return [variable]
    override = override_of(component.full_name, encoding=example)
    built = as_call("read" if role == "source" else "write", "...", encoding=example)
    override = override._replace(python=f"{override.python}  # Or {built}")
    # The activity's own setting comes before the variable.
    return [override] if component.text.encoding else [override, variable]
