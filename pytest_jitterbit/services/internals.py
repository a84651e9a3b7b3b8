"""Every use of the private names of responses and asyncio. Those of pytest are in `plugin/internals.py`.

Any release may rename them, so look here first when an upgrade breaks a Python step or a route.
"""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from responses import CallList, RequestsMock

from ..errors import SimulationError
from ..safeguards.assertions import refuse_text
from .routes import IndexedRegistry


class _Calls(CallList):
    """The one of responses has no text in it and equals no list, so `not in` and `!=` would always hold."""

    def __contains__(self, wanted: object) -> bool:
        if isinstance(wanted, str):
            refuse_text("[call.request.url for call in jitterbit.http.calls]", wanted)
        return super().__contains__(wanted)

    def __eq__(self, other: object) -> bool:
        return list(self) == other


class Routes(RequestsMock):
    """`jitterbit.http`."""

    def __init__(self, refuse: Callable[..., Any]) -> None:
        super().__init__(assert_all_requests_are_fired=False, real_adapter_send=refuse)
        self.reset()
        self._calls = _Calls()
        self.latest_body: object = None

    def reset(self) -> None:
        super().reset()
        self._registry = self.index = IndexedRegistry()

    def _find_match(self, request: Any) -> Any:
        route, reasons = super()._find_match(request)
        self.latest_body = route.body if route else None
        return route, reasons

    def check_fired(self) -> None:
        """responses does this as it stops, and ours is never started."""
        unused = [f"{route.method} {route.url}" for route in self.registered() if not route.call_count]
        if unused and self.assert_all_requests_are_fired:
            raise SimulationError(f"assert_all_requests_are_fired is set, and nothing requested {unused}.")

    def _on_request(self, *args: Any, retries: Any = None, **kwargs: Any) -> Any:
        """responses repeats a request as a session's `Retry` says, but leaves out the pauses."""
        if retries is not None:
            answer: Any = self.calls[-1].response
            retries.sleep(answer.raw)
        return super()._on_request(*args, retries=retries, **kwargs)


@contextmanager
def no_running_loop() -> Iterator[None]:
    """Lets other code on this thread start an event loop while one is suspended."""
    loop = asyncio._get_running_loop()
    asyncio._set_running_loop(None)
    try:
        yield
    finally:
        asyncio._set_running_loop(loop)


def running_selector() -> object:
    """What the running event loop waits on, if there is one."""
    return getattr(asyncio._get_running_loop(), "_selector", None)
