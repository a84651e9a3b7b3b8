"""Keeps the user's Python from reaching the network by ways other than `requests`."""

import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest.mock import patch

from ..errors import UnsupportedError

# Each way out, and the position of the address among its arguments. A connection that is open needs none.
_WAYS_OUT = (
    (socket.socket, "connect", 1),
    (socket.socket, "connect_ex", 1),
    (socket.socket, "sendto", -1),
    (socket, "getaddrinfo", 0),
    (socket, "gethostbyname", 0),
    (socket, "gethostbyname_ex", 0),
)


@contextmanager
def refusing_sockets(
    applies: Callable[[], bool], on_error: Callable[[BaseException], None]
) -> Iterator[None]:
    """`on_error` hears of each refusal, since the code that met it may swallow the error."""

    def guarded(real: Callable[..., Any], position: int) -> Callable[..., Any]:
        def call(*arguments: Any, **keywords: Any) -> Any:
            # On Windows, socketpair() connects its two ends by the loopback address.
            if not applies() or sys._getframe(1).f_code.co_name.endswith("socketpair"):
                return real(*arguments, **keywords)
            error = _refusal(arguments[position] if arguments else keywords["host"])
            on_error(error)
            raise error

        return call

    with ExitStack() as patches:
        for owner, name, position in _WAYS_OUT:
            patches.enter_context(patch.object(owner, name, guarded(getattr(owner, name), position)))
        yield


def _refusal(address: object) -> UnsupportedError:
    return UnsupportedError(
        f"Python code in a run tried to reach {address!r} through a socket, and runs never reach the "
        "network. Send the request with `requests` and answer it with jitterbit.http.add(...), mock the "
        "step, or open the connection in the test, before the run."
    )
