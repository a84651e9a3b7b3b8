"""What a Python step is given."""

import json

from ..model.components import Operation
from ..safeguards.assertions import Sealed
from ..services.agents import Agent
from ..services.cache import Cache
from ..services.datastore import Datastore
from ..trace.results import VariablesView
from .api import Host


class Context(Sealed):
    """The running operation, as a Python step sees it.

    Raise `OperationError` to fail the operation. Any other exception reaches the test.
    """

    def __init__(self, host: Host) -> None:
        self._host = host

    def __repr__(self) -> str:
        return f"<Context of {self._host.run.name!r}>"

    @property
    def variables(self) -> VariablesView:
        """The chain's globals. A collection read from here is a copy, so assign it back to change it."""
        host = self._host
        return VariablesView(host.variables, host.secrets, host.zone, host.user_code.errors_reach_the_test)

    @property
    def data(self) -> str | None:
        """What the steps so far have produced, as text. Assign text, bytes, or a value to be sent as JSON."""
        with self._host.user_code.errors_reach_the_test():
            return self._host.payload.text(self._host.text_of)

    @data.setter
    def data(self, value: object) -> None:
        self._host.payload.replace(value if isinstance(value, str | bytes) else json.dumps(value))

    @property
    def files(self) -> dict[str, bytes]:
        """The same data as bytes, by the name of each file that the source read."""
        documents = self._host.payload.documents or []
        return {document.name: document.data() for document in documents}

    @property
    def agent(self) -> Agent:
        return self._host.agent.public

    @property
    def cache(self) -> Cache:
        return Cache(self._host.cache)

    @property
    def datastore(self) -> Datastore:
        return self._host.datastore

    def log(self, message: object) -> None:
        """`WriteToOperationLog`."""
        self._host.log(str(message))

    def sleep(self, seconds: float) -> None:
        """`Sleep`: simulated time passes, and other chains run."""
        self._host.sleep(seconds)

    def run_operation(self, operation: str | Operation, *, asynchronous: bool = False) -> bool:
        """`RunOperation`: whether it succeeded or, if asynchronous, was queued."""
        host = self._host
        with host.user_code.errors_reach_the_test():
            return host.call(host.deployment.operation(operation), asynchronous)
