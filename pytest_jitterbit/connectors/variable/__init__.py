"""Variable endpoints."""

from ...engine.api import Connector, Host
from ...engine.document import Document
from . import transfer
from .model import VariableActivity


class VariableEndpoints(Connector):
    """Carries an operation's data in a global variable."""

    components = (VariableActivity,)
    responds = takes_requests = False

    def read(self, host: Host, source: VariableActivity) -> list[Document]:
        return [transfer.read(host, source)]

    def write(self, host: Host, target: VariableActivity, documents: list[Document]) -> list[Document]:
        transfer.write(host, target, documents)
        return documents
