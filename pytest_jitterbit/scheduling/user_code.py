"""The border between the engine and the user's Python: steps, side effects and HTTP callbacks."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

from greenlet import GreenletExit

from ..errors import OperationError
from ..services.access import OUTSIDE, Mode
from ..services.clock import SimulatedClock
from ..services.mirror import Mirror
from .scheduler import Scheduler

if TYPE_CHECKING:
    from requests import PreparedRequest

    from ..services.http import Network
    from .waits import Waits


class Unwind(BaseException):
    """Stops an operation from outside. Not an `Exception`, so that a Python step doesn't swallow it."""


class UserCode:
    """Calls the test's own Python, which then sees simulated time and no real network.

    Patches go in when a run first needs them, and come out when the call that drives the run returns.
    """

    def __init__(self, clock: SimulatedClock, scheduler: Scheduler, max_steps: int) -> None:
        self._max_steps = max_steps
        self.mirror = Mirror(clock)
        self.patches = ExitStack()
        self._scheduler = scheduler
        self._clock = clock
        self._intercepting = self._prepared = False
        self._swallowed: BaseException | None = None

    @cached_property
    def network(self) -> "Network":
        from ..services.http import Network

        return Network(self._scheduler, self._remember, self._users_code)

    @property
    def requests(self) -> list["PreparedRequest"]:
        """Those sent so far. Asking doesn't import the library."""
        return self.network.sent if "network" in vars(self) else []

    @cached_property
    def _waits(self) -> "Waits":
        from .waits import Waits

        return Waits(self._clock, self._scheduler, self._remember, self._max_steps)

    def check_finished(self) -> None:
        self.mirror.check()
        if "network" in vars(self):
            self.network.routes.check_fired()

    def intercept(self) -> None:
        if not self._intercepting:
            self.patches.enter_context(self.network.intercepting())
            self._intercepting = True

    def prepare(self) -> None:
        self.intercept()
        if not self.mirror.active:
            self.patches.enter_context(self.mirror.showing())
        if not self._prepared:
            from ..services.sockets import refusing_sockets

            self.patches.enter_context(self._waits.simulating())
            self.patches.enter_context(refusing_sockets(self._is_in_users_code, self._remember))
            self._prepared = True
        self.mirror.sync()

    def release(self) -> None:
        """A step that swallowed an error may still be asleep, so this is the last chance to raise it."""
        self._intercepting = self._prepared = False
        self.patches.close()
        self.mirror.sync()
        swallowed, self._swallowed = self._swallowed, None
        if swallowed is not None:
            raise swallowed

    def _is_in_users_code(self) -> bool:
        """The answer is the same on any thread, since a step may have others work for it."""
        return self._scheduler.running is not None and self._scheduler.running.in_users_code

    @contextmanager
    def _users_code(self, inside: bool = True) -> Iterator[None]:
        if (task := self._scheduler.current) is None:
            yield
            return
        before, task.in_users_code = task.in_users_code, inside
        try:
            yield
        finally:
            task.in_users_code = before

    def call(self, name: str, function: Callable[..., Any], *arguments: object) -> Any:
        task = self._scheduler.current
        assert task is not None
        self._scheduler.access(OUTSIDE, Mode.WRITE, "ran", name)
        self.prepare()
        self._waits.reads = 0
        task.python_depth += 1
        try:
            with self._users_code():
                result = function(*arguments)
        except (Exception, Unwind):
            self.raise_swallowed()
            raise
        finally:
            task.python_depth -= 1
        self.raise_swallowed()
        return result

    @contextmanager
    def errors_reach_the_test(self) -> Iterator[None]:
        """Around engine code that Python calls: an error for the test is raised again if it is caught."""
        try:
            with self._users_code(inside=False):
                yield
        except BaseException as error:
            if self._scheduler.current is not None:
                self._remember(error)
            raise

    def _remember(self, error: BaseException) -> None:
        if not isinstance(error, OperationError | Unwind | GreenletExit):
            self._swallowed = self._swallowed or error

    def raise_swallowed(self) -> None:
        if self._swallowed is not None:
            raise self._swallowed
