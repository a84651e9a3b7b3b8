"""What a Python step is given."""

import json

from ..model.components import Operation
from ..services.agents import Agent
from ..services.cache import Cache
from ..services.datastore import Datastore
from .calls import call_operation
from .document import Document
from .execution import Execution
from .results import VariablesView


class Context:
    """Raise `OperationError` to fail the operation. Any other exception reaches the test."""

    def __init__(self, execution: Execution) -> None:
        self._execution = execution

    def __repr__(self) -> str:
        return f"<Context of {self._execution.run.name!r}>"

    @property
    def variables(self) -> VariablesView:
        """The chain's globals. A collection read from here is a copy, so assign it back to change it."""
        return VariablesView(self._execution.variables, self._execution.org)

    @property
    def data(self) -> str | None:
        """What the steps so far have produced, as text. Assign text, bytes, or a value to be sent as JSON."""
        with self._execution.org.python.unswallowable():
            return self._execution.text()

    @data.setter
    def data(self, value: object) -> None:
        self._execution.replace_data(value if isinstance(value, str | bytes) else json.dumps(value))

    @property
    def files(self) -> dict[str, bytes]:
        """The same data as bytes, by the name of each file that the source read."""
        documents: list[Document] = self._execution.documents or []
        return {document.name: document.data() for document in documents}

    @property
    def agent(self) -> Agent:
        return self._execution.run.agent

    @property
    def cache(self) -> Cache:
        return self._execution.cache

    @property
    def datastore(self) -> Datastore:
        return self._execution.datastore

    def log(self, message: object) -> None:
        """`WriteToOperationLog`."""
        self._execution.log(str(message))

    def sleep(self, seconds: float) -> None:
        """`Sleep`: simulated time passes, and other chains run."""
        self._execution.sleep(seconds)

    def run_operation(self, operation: str | Operation, *, asynchronous: bool = False) -> bool:
        """`RunOperation`: whether it succeeded or, if asynchronous, was queued."""
        execution = self._execution
        with execution.org.python.unswallowable():
            return call_operation(execution, execution.chain.deployment.operation(operation), asynchronous)
