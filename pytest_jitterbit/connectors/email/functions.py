"""E-mail functions."""

from typing import cast

from ...engine.api import Host
from ...script.registry import builtin
from .model import Email
from .sending import send, send_notification


@builtin("SendEmail")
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
    host.secrets.add(password)
    return send(host, to=to, subject=subject, body=body, sender=sender, cc=cc, bcc=bcc, reply_to=reply_to)


@builtin("SendSystemEmail")
def send_system_email(host: Host, to: str, subject: str, body: str) -> str:
    """`SendEmail` with the agent's own sender."""
    return send(host, to=to, subject=subject, body=body)


@builtin("SendEmailMessage", refers_to=("email",))
def send_email_message(host: Host, notification: str) -> str:
    """Sends one of the project's notifications."""
    return send_notification(host, cast(Email, host.find(notification, "email")))
