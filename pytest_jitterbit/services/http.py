"""Answers every call made through `requests` from registered routes, and never from the network."""

import re
import socket
import ssl
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any
from unittest.mock import patch

import requests
from requests.adapters import HTTPAdapter
from urllib3.exceptions import HTTPError

from ..errors import Remedy, UnsupportedError
from .access import OUTSIDE, Gate, Mode
from .internals import Routes

# responses signals a miss only by the text of a ConnectionError, which a route may also raise on purpose.
_MISS = "Connection refused by Responses"
# What a route raises to stage a failure of the network. Any other error in it is a fault in the test.
_STAGED = (requests.RequestException, HTTPError, ConnectionError, TimeoutError, socket.gaierror, ssl.SSLError)


class Network:
    """`on_error` hears of unregistered requests and faulty routes, since the caller may swallow the error."""

    def __init__(
        self,
        gate: Gate,
        on_error: Callable[[BaseException], None],
        users_code: Callable[[], AbstractContextManager[None]],
    ) -> None:
        self.routes = Routes(self._refuse)
        self.sent: list[requests.PreparedRequest] = []
        self._gate = gate
        self._on_error = on_error
        self._users_code = users_code

    @property
    def has_callbacks(self) -> bool:
        return self.routes.index.has_callbacks

    @contextmanager
    def intercepting(self) -> Iterator[None]:
        senders: list[Callable[..., requests.Response]] = [self.routes.unbound_on_send()]
        # The user's own responses mock may be active. Ours would hide its routes, so it is asked second.
        if getattr(HTTPAdapter.send, "__module__", "") == "responses":
            senders.append(HTTPAdapter.send)

        def send(adapter: HTTPAdapter, request: requests.PreparedRequest, *args: Any, **kwargs: Any) -> Any:
            described = f"{request.method} {shown_url(str(request.url))}"
            self._gate.access(OUTSIDE, Mode.WRITE, "sent", described)
            self.sent.append(request)
            if self._gate.fault("http", f"connection for {described}"):
                raise requests.ConnectionError("The connection failed.")
            for sender in senders:
                try:
                    with self._answering():
                        return sender(adapter, request, *args, **kwargs)
                except requests.ConnectionError as error:
                    if not str(error).startswith(_MISS):
                        raise
            return self._refuse(adapter, request)

        with patch.object(HTTPAdapter, "send", send):
            yield

    @contextmanager
    def _answering(self) -> Iterator[None]:
        """Around the test's matchers and callbacks."""
        try:
            with self._users_code():
                yield
        except BaseException as error:
            if not isinstance(error, _STAGED) and error is not self.routes.latest_body:
                self._on_error(error)
            raise

    def _refuse(
        self, adapter: HTTPAdapter, request: requests.PreparedRequest, *args: Any, **kwargs: Any
    ) -> Any:
        url, routes = shown_url(str(request.url)), self.routes.registered()
        message = f"No route answers {request.method} {url}, and requests never reach the network."
        if routes:
            message += " These are registered, and their query or other matchers must fit too:"
            message += "".join(f"\n  {route.method} {route.url}" for route in routes)
        message += "\nAdd:" if routes else " Add:"
        error = UnsupportedError(message, remedies=[route_to(str(request.method), url)])
        self._on_error(error)
        raise error


def shown_url(url: str) -> str:
    """Without its password, or its query, which often holds keys and tokens."""
    return re.sub(r"(?<=//)[^/]*@", "", url.partition("?")[0])


def route_to(method: str, url: str) -> Remedy:
    route = {"method": method, "url": url, "json": {}}
    return Remedy("http", "", route, f"jitterbit.http.add({method!r}, {url!r}, json={{}})")
