"""HTTP activities: their settings, their builder, and the variables in which they report a response."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partialmethod

from ...engine.api import Host
from ...model.activities import Activity, TextOptions
from ...model.components import Component, Encrypted
from ...model.endpoints import EndpointBuilder, HasComponents, known_encoding
from ...model.transformation import SchemaNode
from ..replies import NO_REPLY, Protocol, side_of

FULL_URL = re.compile(r"https?://", re.IGNORECASE)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class HttpRequest(Activity):
    """One HTTP request, whose response also goes to any `response_target`.

    `url` is added to `base_url`, unless it is a full URL.
    """

    fixed = ("response_target",)

    method: str
    url: str | Encrypted
    base_url: str = ""
    headers: Mapping[str, str] = field(default_factory=dict)
    # Sent unless `headers` has a Content-Type of its own.
    content_type: str = ""
    params: Mapping[str, str] = field(default_factory=dict)
    ignore_errors: bool = False
    response_target: Component | None = None
    # For Basic authorization.
    login: str = ""
    password: str = ""
    # HTTP v2's own schemas, where an export stores them.
    request_schema: Callable[[], SchemaNode] | None = field(default=None, repr=False)
    response_schema: Callable[[], SchemaNode] | None = field(default=None, repr=False)

    @property
    def parts(self) -> list[Component | None]:
        return [self.response_target]

    @property
    def responds(self) -> bool:
        return True

    @property
    def subject(self) -> str:
        return self.method

    def whole_url(self, url: str, fill: Callable[[str], str] = str) -> str:
        """Given its `url` with the variables filled in. `fill` does that for the base, if it is needed."""
        if not self.base_url or FULL_URL.match(url):
            return url
        base = fill(self.base_url)
        return f"{base.rstrip('/')}/{url.lstrip('/')}" if self.url else base


class HttpEndpoint(EndpointBuilder):
    """A web server, with the headers that every request to it has."""

    def __init__(self, project: HasComponents, name: str, base_url: str, headers: Mapping[str, str]) -> None:
        super().__init__(project, name, "http")
        self._base_url = base_url
        self._headers = dict(headers)

    def request(
        self,
        method: str,
        path: str = "",
        *,
        headers: Mapping[str, str] | None = None,
        params: Mapping[str, str] | None = None,
        content_type: str = "",
        encoding: str = "",
        ignore_errors: bool = False,
        name: str | None = None,
    ) -> HttpRequest:
        """GET and HEAD are sources. Other verbs send the operation's data. The response is the next data."""
        method = method.upper()
        return self._add(
            HttpRequest,
            method,
            "source" if method in ("GET", "HEAD") else "call",
            name,
            method=method,
            base_url=self._base_url,
            url=path,
            content_type=content_type,
            text=TextOptions(known_encoding(encoding)),
            headers={**self._headers, **(headers or {})},
            params=dict(params or {}),
            ignore_errors=ignore_errors,
        )

    get = partialmethod(request, "GET")
    head = partialmethod(request, "HEAD")
    post = partialmethod(request, "POST")
    put = partialmethod(request, "PUT")
    patch = partialmethod(request, "PATCH")
    delete = partialmethod(request, "DELETE")


def protocol_of(activity: HttpRequest) -> Protocol:
    side = side_of(activity)
    return Protocol(f"{side}.http.status_code", f"{side}.http.transfer_timeout", 200)


def forget_response(host: Host, activity: HttpRequest) -> None:
    host.system.unset(f"{side_of(activity)}.http.response*")
    host.system[protocol_of(activity).code] = NO_REPLY
