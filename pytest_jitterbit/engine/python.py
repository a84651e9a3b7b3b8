"""The border between the engine and the user's Python: steps, side effects and HTTP callbacks."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from ..errors import OperationError
from ..services.access import OUTSIDE, Mode
from ..services.clock import Clock
from ..services.mirror import Mirror
from .scheduler import Scheduler

if TYPE_CHECKING:
    from ..services.http import Network


class Unwind(BaseException):
    """Stops an operation from outside. Not an `Exception`, so that a Python step doesn't swallow it."""


class PythonBorder:
    """Patches go in when a run first needs them, and come out when the call that drives the run returns."""

    def __init__(self, clock: Clock, scheduler: Scheduler) -> None:
        self.mirror = Mirror(clock)
        self.patches = ExitStack()
        self._scheduler = scheduler
        self._clock = clock
        self._intercepting = self._sleep_is_simulated = False
        self._swallowed: BaseException | None = None

    @cached_property
    def network(self) -> "Network":
        from ..services.http import Network

        return Network(self._scheduler, self._remember)

    def intercept(self) -> None:
        if not self._intercepting:
            self.patches.enter_context(self.network.intercepting())
            self._intercepting = True

    def prepare(self) -> None:
        self.intercept()
        if not self._sleep_is_simulated:
            self.patches.callback(setattr, time, "sleep", time.sleep)
            time.sleep = partial(self._sleep, time.sleep)
            self._sleep_is_simulated = True
        if not self.mirror.active:
            self.patches.enter_context(self.mirror.showing())
        self.mirror.sync()

    def _sleep(self, real_sleep: Callable[[float], None], seconds: float) -> None:
        if self._scheduler.current is None:
            real_sleep(seconds)
        else:
            self._clock.advance(seconds=seconds)

    def release(self) -> None:
        self._intercepting = self._sleep_is_simulated = False
        self._swallowed = None
        self.patches.close()
        self.mirror.sync()

    def call(self, name: str, function: Callable[..., Any], *arguments: object) -> Any:
        task = self._scheduler.current
        assert task is not None
        self._scheduler.access(OUTSIDE, Mode.WRITE, "ran", name)
        self.prepare()
        task.python_depth += 1
        try:
            result = function(*arguments)
        except (Exception, Unwind):
            self.raise_swallowed()
            raise
        finally:
            task.python_depth -= 1
        self.raise_swallowed()
        return result

    @contextmanager
    def unswallowable(self) -> Iterator[None]:
        """Around engine code that Python calls: an error for the test is raised again if it is caught."""
        try:
            yield
        except (OperationError, Unwind):
            raise
        except BaseException as error:
            if self._scheduler.current is not None:
                self._remember(error)
            raise

    def _remember(self, error: BaseException) -> None:
        self._swallowed = self._swallowed or error

    def raise_swallowed(self) -> None:
        if self._swallowed is not None:
            raise self._swallowed
