"""The e-mail target, which sends an operation's data as attachments."""

from collections import defaultdict

from ...engine.api import Host
from ...engine.document import Document
from ...engine.encodings import write_bytes
from ...engine.placeholders import fill_path
from ...errors import OperationError, UnsupportedError
from .model import EmailTarget
from .sending import send_notification


def send_attached(host: Host, target: EmailTarget, documents: list[Document]) -> None:
    assert target.email is not None
    attachments = [_attachment(host, target, *each) for each in _by_name(host, target, documents)]
    for attached in [[each] for each in attachments] if target.separately else [attachments]:
        if 0 < target.size_limit < sum(each.size for each in attached):
            raise UnsupportedError(
                f"The attachments of {target.name!r} are over its limit of {target.size_limit:,} bytes, and "
                "it isn't known what the platform then sends. Use less data, or lift the limit:\n"
                f'  load_project(..., overrides={{"{target.full_name}": {{"size_limit": 0}}}})'
            )
        if problem := send_notification(host, target.email, attached):
            raise OperationError(problem)


def _by_name(host: Host, target: EmailTarget, documents: list[Document]) -> list[tuple[str, list[Document]]]:
    """As with a file target, documents that get the same name go together."""
    named = defaultdict(list)
    for number, document in enumerate(documents, 1):
        name = target.attachment_name and fill_path(host, target.attachment_name, document.name, number)
        named[name or document.name].append(document)
    return list(named.items())


def _attachment(host: Host, target: EmailTarget, name: str, parts: list[Document]) -> Document:
    return Document(write_bytes(host, target, parts), name, origin=parts[0].origin)
