"""E-mail."""

from ...engine.api import Connector
from .model import Email, EmailTarget


class Mail(Connector):
    components = (
        Email,
        EmailTarget,
    )
