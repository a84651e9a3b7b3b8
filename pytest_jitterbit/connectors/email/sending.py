"""E-mail, which goes to the outbox."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ...engine.api import Host
from ...engine.document import Document
from ...engine.encodings import read_text, write_bytes
from ...engine.placeholders import fill, fill_setting
from ...engine.state import Lifetime, State
from ...errors import OperationError
from ...guards import Objects
from ...masking import Secrets
from ...services.access import OUTSIDE, Mode
from ...services.contents import require_contents
from .model import Email


@dataclass(frozen=True)
class SentEmail:
    """A message in `jitterbit.outbox`."""

    to: str
    subject: str
    body: str
    sender: str = ""
    cc: str = ""
    bcc: str = ""
    reply_to: str = ""
    attachments: Mapping[str, bytes] = field(default_factory=dict)
    _secrets: Secrets = field(default_factory=Secrets, compare=False)

    def __repr__(self) -> str:
        return self._secrets.hide(f"<E-mail to {self.to!r}, subject {self.subject!r}, body {self.body!r}>")


class Outbox(State, Objects[SentEmail]):
    """Every e-mail that the organization has sent."""

    lifetime = Lifetime.ORGANIZATION

    def __init__(self) -> None:
        super().__init__(instead='"text" in jitterbit.outbox[0].body')


def send(host: Host, attachments: Mapping[str, bytes] | None = None, **fields: str) -> str:
    """Send a message. Like the script functions, this returns the error text, which is empty on success."""
    if not (fields["to"] or fields.get("cc") or fields.get("bcc")):
        return f"The e-mail {fields['subject']!r} has no recipient."
    host.gate.access(OUTSIDE, Mode.WRITE, "sent", "an e-mail")
    files = (content.decode(errors="replace") for content in (attachments or {}).values())
    host.check_exposure("\n".join([fields["subject"], fields["body"], *files]), "an e-mail")
    host.state(Outbox).append(SentEmail(**fields, attachments=attachments or {}, _secrets=host.secrets))
    return ""


def send_notification(host: Host, email: Email, documents: Sequence[Document] = ()) -> str:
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
