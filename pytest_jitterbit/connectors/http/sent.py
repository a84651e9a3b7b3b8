"""The requests that were sent, by activities and by Python steps."""

from collections.abc import Iterator

from ...engine.api import Effect, World
from ...engine.document import shown_bytes
from ...engine.state import Lifetime, State
from ...trace.events import Acted

# `requests` adds these itself, and their values depend on its version.
_LIBRARY_HEADERS = {
    "accept": "*/*",
    "accept-encoding": "gzip, deflate",
    "connection": "keep-alive",
    "content-length": "",
    "user-agent": "python-requests/",
}


class Moments(State, dict[int, Acted]):
    """When an activity sent each request, by its place among them all."""

    lifetime = Lifetime.ORGANIZATION


def requests_sent(world: World) -> Iterator[Effect]:
    secrets, moments = world.trace.secrets, world.scope.get(Moments)
    for number, request in enumerate(world.user_code.requests):
        sent = {name: _text(value) for name, value in request.headers.items()}
        secrets.learn_request(str(request.url), sent, {})
        headers = {name: value for name, value in sent.items() if not _is_from_library(name.lower(), value)}
        body = request.body if isinstance(request.body, str | bytes | None) else "<a stream>"
        secrets.learn_body(body or "")
        data = {"method": request.method, "url": request.url, "headers": headers, "body": body}
        yield Effect(data, moments.get(number))


def _text(value: str | bytes) -> str:
    return shown_bytes(value) if isinstance(value, bytes) else value


def _is_from_library(name: str, value: str) -> bool:
    return name in _LIBRARY_HEADERS and value.startswith(_LIBRARY_HEADERS[name])
