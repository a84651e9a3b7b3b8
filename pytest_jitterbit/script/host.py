"""What a running script needs from its surroundings."""

from collections.abc import Sequence
from datetime import tzinfo
from random import Random
from typing import Protocol

from ..errors import OperationError
from .running.budget import Budget
from .system_variables import SystemVariables
from .values import Date, Value
from .variables import Variables


class ScriptHost(Protocol):
    """What a compiled script is given to run against: its variables, the time and the stand-ins.

    The language needs nothing else, so it can be run and tested without the engine. A built-in function gets
    the host by naming its first parameter `host`.
    """

    variables: Variables
    last_error: str
    budget: Budget

    @property
    def system(self) -> SystemVariables: ...

    @property
    def zone(self) -> tzinfo: ...

    @property
    def random(self) -> Random: ...

    @property
    def javascript_max_iterations(self) -> int:
        """The passes that the loops of one JavaScript script may make in all."""

    def now(self) -> Date:
        """The simulated time, with milliseconds."""

    def distinct_now(self) -> Date:
        """The same, but later than every value that this has given before."""

    def caught(self, error: OperationError) -> None:
        """`Eval`, `IsValid` or JavaScript's `catch` caught this error."""

    def call_mock(self, function: str, arguments: Sequence[Value]) -> Value:
        """Call the stand-in for a function, named in lower case."""
