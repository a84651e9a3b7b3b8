"""E-mail, which goes to the outbox."""

from collections.abc import Mapping, Sequence

from ...engine.document import Document
from ...engine.encodings import read_text, write_bytes
from ...engine.host import OperationHost
from ...engine.organization import SentEmail
from ...engine.placeholders import fill, fill_setting
from ...errors import OperationError
from ...services.access import OUTSIDE, Mode
from ...services.contents import require_contents
from .model import Email


def send(host: OperationHost, attachments: Mapping[str, bytes] | None = None, **fields: str) -> str:
    """Send a message. Like the script functions, this returns the error text, which is empty on success."""
    if not (fields["to"] or fields.get("cc") or fields.get("bcc")):
        return f"The e-mail {fields['subject']!r} has no recipient."
    host.gate.access(OUTSIDE, Mode.WRITE, "sent", "an e-mail")
    files = (content.decode(errors="replace") for content in (attachments or {}).values())
    host.check_exposure("\n".join([fields["subject"], fields["body"], *files]), "an e-mail")
    org = host.org
    org.outbox.append(SentEmail(**fields, attachments=attachments or {}, _secrets=org.secrets))
    return ""


def send_notification(host: OperationHost, email: Email, documents: Sequence[Document] = ()) -> str:
    """As a target, a notification with no body of its own shows the data."""
    if mock := host.mock_for(email):
        try:
            mock()
        except OperationError as error:
            return error.message or "The e-mail wasn't sent."
        return ""
    # In prose, a word in brackets is as likely to be a label, so only a gap in an address is a hazard.
    fields = {name: fill(getattr(email, name), host.variables) for name in ("subject", "body")}
    for name in ("to", "sender", "cc", "bcc", "reply_to"):
        fields[name] = fill_setting(host, getattr(email, name), f"the {name!r} field of {email.name!r}")
    named = {each.name or f"data-{number}.txt": each for number, each in enumerate(documents, 1)}
    contents = {name: require_contents(write_bytes(host, email, [each])) for name, each in named.items()}
    attachments = {name: data for name, data in contents.items() if data}
    if not email.body:
        fields["body"] = "".join(read_text(host, each) for each in documents)
    return send(host, attachments, **fields)
