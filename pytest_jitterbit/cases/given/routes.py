"""A case's HTTP routes."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ...errors import CaseError
from ...grammar.parts import Fields
from ...harmony import Harmony

if TYPE_CHECKING:
    from requests import PreparedRequest
    from responses import BaseResponse


@dataclass(eq=False)
class Route:
    """One method and URL, with its replies in order. `probe` tells whether a request is for it."""

    method: str
    url: str
    probe: "BaseResponse"
    replies: "list[BaseResponse]"

    @property
    def was_used(self) -> bool:
        return any(reply.call_count for reply in self.replies)


class Routes:
    """Of the routes that fit a request, the one that was given last answers: so a case's beats its file's.

    `responses` alone would have them take turns.
    """

    def __init__(self, jitterbit: Harmony) -> None:
        self._jitterbit = jitterbit
        self.in_order: list[Route] = []

    def add(self, entries: list[Fields]) -> list[Route]:
        """Among those that are given together, the first that fits answers. Returns each entry's route."""
        from responses import Response

        new: dict[tuple[str, str], Route] = {}
        routes = []
        for entry in entries:
            method, url = key = entry.get("method", "GET"), entry["url"]
            if key not in new:
                new[key] = Route(method, url, Response(method, _matched_as(entry)), [])
            route = new[key]
            reply = Response(method, _matched_as(entry), match=[self._matcher(route)], **_reply(entry))
            route.replies.append(self._jitterbit.http.add(reply))
            routes.append(route)
        self.in_order[:0] = new.values()
        return routes

    @property
    def may_redirect(self) -> bool:
        return any(300 <= reply.status < 400 for route in self.in_order for reply in route.replies)

    def _matcher(self, route: Route) -> Any:
        def is_first_to_fit(request: "PreparedRequest") -> tuple[bool, str]:
            earlier = self.in_order[: self.in_order.index(route)]
            return not any(each.probe.matches(request)[0] for each in earlier), "Another route comes first."

        return is_first_to_fit


def _matched_as(entry: Fields) -> str | re.Pattern[str]:
    from requests.utils import requote_uri

    url = entry["url"]
    if not re.match(r"https?://|\*", url, re.IGNORECASE):
        raise CaseError(f"A url starts with https:// or http://, and {url!r} doesn't.", entry.lines["url"])
    # As it is sent.
    url = re.sub(r"^\w+://[^/?@]*(?=[/?]|$)", lambda host: host[0].lower(), requote_uri(url))
    if "*" not in url:
        return url
    return re.compile(".*".join(map(re.escape, url.split("*"))) + r"/?(\?.*)?\Z")


def _reply(entry: Fields) -> dict[str, Any]:
    if "fails" in entry:
        if "status" in entry or "headers" in entry:
            raise CaseError("`fails` means that no reply comes, so it has no status or headers.", entry.line)
        return {"body": ConnectionError(entry["fails"])}
    status, headers = entry.get("status", 200), dict(entry.get("headers", {}))
    if not 100 <= status < 600:
        raise CaseError(f"An HTTP status is from 100 to 599, not {status}.", entry.lines["status"])
    stated = [headers.pop(name) for name in list(headers) if name.lower() == "content-type"]
    default = "application/json" if "json" in entry else "text/plain; charset=utf-8"
    body = entry.get("json", entry.get("body", ""))
    if isinstance(body, bytes) and not stated:
        default = "application/octet-stream"
    content_type = next(iter(stated), default)
    if isinstance(body, str):
        charset = re.search(r"charset=\"?([\w-]+)", content_type, re.IGNORECASE)
        body = body.encode(charset[1] if charset else "utf-8")
    return {"status": status, "headers": headers, "content_type": content_type, "body": body}
