"""Logging and e-mail functions."""

from typing import cast

from ...model.activities import Email
from ...script.budget import LOGGED_CHARACTERS_A_STEP
from ...script.registry import builtin
from ..execution import Execution
from ..logbook import LOG_LIMIT
from ..mail import send, send_notification


@builtin("WriteToOperationLog")
def write_to_operation_log(host: Execution, message: str) -> str:
    """Adds to the operation's log, and gives the message back."""
    host.budget.spend(min(len(message), LOG_LIMIT) // LOGGED_CHARACTERS_A_STEP)
    host.log(message)
    return message


@builtin("SetLastError")
def set_last_error(host: Execution, message: str) -> None:
    """Sets the last error, and logs it as a warning."""
    host.last_error = message
    host.warn(message)


@builtin("SendEmail")
def send_email(
    host: Execution,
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
    host.org.secrets.add(password)
    return send(host, to=to, subject=subject, body=body, sender=sender, cc=cc, bcc=bcc, reply_to=reply_to)


@builtin("SendSystemEmail")
def send_system_email(host: Execution, to: str, subject: str, body: str) -> str:
    """`SendEmail` with the agent's own sender."""
    return send(host, to=to, subject=subject, body=body)


@builtin("SendEmailMessage", refers_to=("email",))
def send_email_message(host: Execution, notification: str) -> str:
    """Sends one of the project's notifications."""
    return send_notification(host, cast(Email, host.find(notification, "email")))
