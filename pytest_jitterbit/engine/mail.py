"""E-mail, which goes to the outbox."""

from collections.abc import Mapping

from ..errors import OperationError
from ..model.activities import Email
from ..services.access import OUTSIDE, Mode
from .execution import Execution
from .organization import SentEmail


def send(execution: Execution, attachments: Mapping[str, bytes] | None = None, **fields: str) -> str:
    """Send a message. Like the script functions, this returns the error text, which is empty on success."""
    if not (fields["to"] or fields.get("cc") or fields.get("bcc")):
        return f"The e-mail {fields['subject']!r} has no recipient."
    execution.gate.access(OUTSIDE, Mode.WRITE, "sent", "an e-mail")
    execution.learn_secrets()
    org = execution.org
    org.outbox.append(SentEmail(**fields, attachments=attachments or {}, _secrets=org.secrets))
    return ""


def send_notification(
    execution: Execution, email: Email, attachments: Mapping[str, bytes] | None = None
) -> str:
    """As a target, a notification with no body of its own shows the data."""
    if mock := execution.mock_for(email):
        try:
            mock()
        except OperationError as error:
            return error.message or "The e-mail wasn't sent."
        return ""
    names = ("to", "subject", "body", "sender", "cc", "bcc", "reply_to")
    fields = {name: execution.fill(getattr(email, name)) for name in names}
    if attachments and not email.body:
        fields["body"] = b"".join(attachments.values()).decode(errors="replace")
    return send(execution, attachments, **fields)
