"""E-mail."""

from ...engine.api import Connector, Host
from ...engine.document import Document
from ...errors import OperationError
from . import functions  # noqa: F401  (registers them)
from .model import Email, EmailTarget
from .sending import send_notification
from .target import send_attached


class Mail(Connector):
    """Puts notifications, and the messages of e-mail targets, in the outbox."""

    components = (Email, EmailTarget)
    responds = False

    def run_step(self, host: Host, step: Email | EmailTarget) -> None:
        documents = host.payload.written = host.payload.for_target()
        if isinstance(step, EmailTarget):
            self.send(host, step, documents)
        elif problem := send_notification(host, step, documents):
            raise OperationError(problem)

    def write(self, host: Host, target: EmailTarget, documents: list[Document]) -> list[Document]:
        send_attached(host, target, documents)
        return documents

    def notify(self, host: Host, action: Email) -> str:
        return send_notification(host, action)
