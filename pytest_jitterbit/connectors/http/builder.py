"""Describes the activities of HTTP endpoints in Python."""

from collections.abc import Mapping
from functools import partialmethod

from ...model.activities import TextOptions
from ...model.endpoints import EndpointBuilder, HasComponents, known_encoding
from .model import HttpRequest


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
