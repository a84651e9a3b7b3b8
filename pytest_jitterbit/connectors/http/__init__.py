"""HTTP."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from ...engine.api import Connector, Feed, Host, Intent, Need, Note, World
from ...engine.document import Document
from ...engine.placeholders import check_mocked, fill
from ...errors import OperationError, ReplyError
from ...services.contents import require_contents
from ..replies import call_mocked_server, side_of
from .model import HttpEndpoint, HttpRequest, forget_response, protocol_of
from .sent import Moments, requests_sent


class Http(Connector):
    """Sends real requests, which the test's routes answer."""

    endpoints: ClassVar = {"http": partial(HttpEndpoint, base_url="", headers={})}
    components = (HttpRequest,)
    descriptions: ClassVar = {
        "http": ("http", ("get", {"path": "https://..."}), ("post", {"path": "https://..."}))
    }

    def needs(self, component: HttpRequest) -> Need:
        return super().needs(component) or Need("route")

    def feed(self, component: HttpRequest) -> Feed:
        from .samples import route_for

        return super().feed(component) if component.unsupported else route_for(component)

    def intent(self, component: HttpRequest, sent: Mapping[str, Any]) -> Intent:
        from .intents import intent_of

        return intent_of(component, sent)

    def effects(self, world: World) -> dict[str, object]:
        return {"requests": list(requests_sent(world))}

    def notes(self, world: World) -> list[Note]:
        requests = world.user_code.requests
        return [
            Note(acted, acted.run, "request", f"{requests[number].method} {requests[number].url}")
            for number, acted in world.scope.get(Moments).items()
            if number < len(requests)
        ]

    def write_step(self, host: Host, target: HttpRequest, documents: list[Document]) -> list[Document]:
        host.system["target.file_count"] = len(documents)
        responses = self.send(host, target, documents)
        if target.response_target is not None:
            host.payload.written = responses
        return responses

    def send(self, host: Host, target: HttpRequest, documents: list[Document]) -> list[Document]:
        if host.system.flag("target.http.remove_trailing_linebreaks"):
            documents = [_without_trailing_linebreaks(document) for document in documents]
        responses = super().send(host, target, documents)
        if target.response_target is not None:
            host.write(target.response_target, responses)
        return responses

    def read(self, host: Host, source: HttpRequest) -> list[Document]:
        return [_request(host, source, None)]

    def write(self, host: Host, target: HttpRequest, documents: list[Document]) -> list[Document]:
        return [_request(host, target, document) for document in documents]

    def envelope(self, host: Host, component: HttpRequest) -> dict[str, object]:
        envelope: dict[str, object] = {"method": component.method}
        if isinstance(component.url, str):
            envelope["url"] = fill(component.url, host.variables)
        if component.params:
            envelope["params"] = {
                name: fill(str(each), host.variables) for name, each in component.params.items()
            }
        return envelope

    def call_mock(self, host: Host, component: HttpRequest, *arguments: object) -> Any:
        forget_response(host, component)
        tables = (*component.headers.values(), *component.params.values())
        check_mocked(host, component, component.base_url, component.url, *tables)
        if host.gate.fault("http", f"connection of {component.name!r}"):
            raise OperationError(f"{component.name!r} failed: The connection failed.")
        try:
            return call_mocked_server(host, component, protocol_of(component), *arguments)
        except ReplyError as error:
            host.system[f"{side_of(component)}.http.response"] = error.body
            if component.ignore_errors:
                return error.body
            raise


def _request(host: Host, activity: HttpRequest, document: Document | None) -> Document:
    # On demand, since `requests` is slow to import. By the module's name, because this package would keep
    # a module that pytester has unloaded.
    from .sending import request

    return request(host, activity, document)


def _without_trailing_linebreaks(document: Document) -> Document:
    if isinstance(document.content, bytes):
        return replace(document, content=require_contents(document.content).rstrip(b"\r\n"))
    if isinstance(document.content, str):
        return replace(document, content=document.text().rstrip("\r\n"), header="")
    return document
