"""E-mail: notifications, targets and functions, whose messages all go to the outbox."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import cast

from ...engine.api import Connector, Effect, Feed, Host, Note, World
from ...engine.document import Document
from ...engine.encodings import read_text, write_bytes
from ...engine.placeholders import check_mocked, fill, fill_path, fill_setting
from ...engine.state import Lifetime, State
from ...errors import OperationError, UnsupportedError, override_of
from ...formats.placeholders import KEYWORDS
from ...model.activities import Activity
from ...model.components import Component
from ...safeguards.assertions import Objects
from ...script.registry import Trait, builtin
from ...script.variables import Variables
from ...secrets.masking import Secrets
from ...services.access import OUTSIDE, Mode
from ...services.contents import require_contents
from ...trace.events import Acted

_ADDRESSES = ("to", "sender", "cc", "bcc", "reply_to")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Email(Component):
    """A notification. As an operation's step it is a target, and carries the data as an attachment."""

    kind = "email"

    to: str
    subject: str = ""
    body: str = ""
    sender: str = ""
    cc: str = ""
    bcc: str = ""
    reply_to: str = ""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class EmailTarget(Activity):
    """Sends `email` with the data attached: once, or `separately` for each file.

    An attachment keeps its file's name unless `attachment_name` is set. A `size_limit` of 0 bytes is none.
    """

    keywords = KEYWORDS

    email: Email | None = None
    attachment_name: str = ""
    separately: bool = False
    size_limit: int = 0

    @property
    def parts(self) -> list[Email | None]:
        return [self.email]


class Mail(Connector):
    """Puts notifications, and the messages of e-mail targets, in the outbox."""

    components = (Email, EmailTarget)
    responds = False

    def feed(self, component: Email | EmailTarget) -> Feed:
        return super().feed(component)._replace(is_outside=isinstance(component, EmailTarget))

    def effects(self, world: World) -> dict[str, object]:
        def fields(email: SentEmail) -> dict[str, object]:
            return {name: value for name, value in vars(email).items() if not name.startswith("_")}

        return {"emails": [Effect(fields(each), each._acted) for each in world.scope.get(Outbox)]}

    def notes(self, world: World) -> list[Note]:
        return [
            Note(each._acted, each._acted.run, "e-mail", each.subject, f"to {each.to or each.cc or each.bcc}")
            for each in world.scope.get(Outbox)
            if each._acted
        ]

    def run_step(self, host: Host, step: Email | EmailTarget) -> None:
        documents = host.payload.written = host.payload.for_target()
        if isinstance(step, EmailTarget):
            self.send(host, step, documents)
        elif problem := send_notification(host, step, documents):
            raise OperationError(problem)

    def write(self, host: Host, target: EmailTarget, documents: list[Document]) -> list[Document]:
        assert target.email is not None
        attachments = _attachments(host, target, documents)
        for attached in [[each] for each in attachments] if target.separately else [attachments]:
            if 0 < target.size_limit < sum(each.size for each in attached):
                raise UnsupportedError(
                    f"The attachments of {target.name!r} are over its limit of {target.size_limit:,} bytes, "
                    "and it isn't known what the platform then sends. Use less data, or lift the limit:",
                    remedies=[override_of(target.full_name, size_limit=0)],
                )
            if problem := send_notification(host, target.email, attached):
                raise OperationError(problem)
        return documents

    def notify(self, host: Host, action: Email) -> str:
        return send_notification(host, action)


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
    _acted: Acted | None = field(default=None, compare=False)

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
    _check_exposure(host, f"{fields['subject']}\n{fields['body']}", *(attachments or {}).values())
    sent = SentEmail(**fields, attachments=attachments or {}, _secrets=host.secrets, _acted=host.act())
    host.state(Outbox).append(sent)
    return ""


def _check_exposure(host: Host, prose: str, *files: bytes) -> None:
    host.check_exposure("\n".join([prose, *(each.decode(errors="replace") for each in files)]), "an e-mail")


def send_notification(host: Host, email: Email, documents: Sequence[Document] = ()) -> str:
    """As a target, a notification with no body of its own shows the data."""
    if mock := host.mock_for(email):
        check_mocked(host, email, *(getattr(email, name) for name in _ADDRESSES))
        # Without those whose values the export withholds, which a mock has no need of.
        prose = fill(f"{email.subject}\n{email.body}", Variables(host.variables))
        _check_exposure(
            host, prose, *(each.data() for each in documents if not isinstance(each.content, list))
        )
        try:
            mock()
        except OperationError as error:
            return error.message or "The e-mail wasn't sent."
        return ""
    # In prose, a word in brackets is as likely to be a label, so only a gap in an address is a hazard.
    fields = {name: fill(getattr(email, name), host.variables) for name in ("subject", "body")}
    for name in _ADDRESSES:
        fields[name] = fill_setting(host, getattr(email, name), f"the {name!r} field of {email.name!r}")
    named = {each.name or f"data-{number}.txt": each for number, each in enumerate(documents, 1)}
    contents = {name: require_contents(write_bytes(host, email, [each])) for name, each in named.items()}
    attachments = {name: data for name, data in contents.items() if data}
    if not email.body:
        fields["body"] = "".join(read_text(host, each) for each in documents)
    return send(host, attachments, **fields)


def _attachments(host: Host, target: EmailTarget, documents: list[Document]) -> list[Document]:
    """As with a file target, documents that get the same name go together."""
    named = defaultdict(list)
    for number, document in enumerate(documents, 1):
        name = target.attachment_name and fill_path(host, target.attachment_name, document.name, number)
        named[name or document.name].append(document)
    return [
        Document(write_bytes(host, target, parts), name, origin=parts[0].origin)
        for name, parts in named.items()
    ]


@builtin("SendEmail", Trait.SENDS_EMAIL)
def send_email(
    host: Host,
    sender: str,
    to: str,
    subject: str,
    body: str,
    smtp_servers: str = "",
    account: str = "",
    password: str = "",
    cc: str = "",
    bcc: str = "",
    reply_to: str = "",
    use_ssl: bool = False,
) -> str:
    """Puts a message in `jitterbit.outbox`. It gives the error text, which is empty on success."""
    host.secrets.hold(password)
    return send(host, to=to, subject=subject, body=body, sender=sender, cc=cc, bcc=bcc, reply_to=reply_to)


@builtin("SendSystemEmail", Trait.SENDS_EMAIL)
def send_system_email(host: Host, to: str, subject: str, body: str) -> str:
    """`SendEmail` with the agent's own sender."""
    return send(host, to=to, subject=subject, body=body)


@builtin("SendEmailMessage", Trait.SENDS_EMAIL, refers_to=("email",))
def send_email_message(host: Host, notification: str) -> str:
    """Sends one of the project's notifications."""
    return send_notification(host, cast(Email, host.find(notification, "email")))
