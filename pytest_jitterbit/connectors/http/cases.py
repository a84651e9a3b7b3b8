"""HTTP in a case file."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, ClassVar

from ...errors import CaseError, Remedy, override_of, suggestion, value_for
from ...formats.patterns import GAP, may_be_equal
from ...formats.placeholders import PLACEHOLDER
from ...formats.wire import charset_of
from ...grammar.keys import Keys, Layers, unreached_problem
from ...grammar.literals import (
    CONTENT,
    EXPECTED_CONTENT,
    EXPECTED_HEADERS,
    HEADERS,
    JSON_TEXT,
    METHOD,
    TEXT,
    WHOLE,
)
from ...grammar.offers import Offer, Reach
from ...grammar.parts import Fields, ListOf, Record, at_line
from ...model.components import Component, Encrypted
from .model import HttpRequest
from .samples import invented_url

if TYPE_CHECKING:
    from requests import PreparedRequest
    from responses import BaseResponse

_ROUTE = Record(
    {
        "method": METHOD,
        "url": TEXT,
        "status": WHOLE,
        "headers": HEADERS,
        "body": CONTENT,
        "json": JSON_TEXT,
        "fails": TEXT,
    },
    required=["url"],
    exclusive=["body", "json", "fails"],
)
_REQUEST = Record({"method": METHOD, "url": TEXT, "headers": EXPECTED_HEADERS, "body": EXPECTED_CONTENT})


@dataclass(eq=False)
class Route:
    """One method and URL, with its replies in order. `probe` tells whether a request is for it."""

    method: str
    url: str
    probe: "BaseResponse"
    replies: "list[BaseResponse]"
    is_shared: bool
    has_method: bool

    def was_used(self) -> bool:
        return any(reply.call_count for reply in self.replies)

    def unreached(self, turn: int, reach: Reach) -> str | None:
        return unreached_problem(sum(reply.call_count for reply in self.replies), turn, "requests", reach)


class HttpKeys(Keys):
    """Of the routes that fit a request, the one that was given last answers: so a case's beats its file's.

    `responses` alone would have them take turns.
    """

    given = "http", "The replies to HTTP requests.", ListOf(_ROUTE)
    expect: ClassVar = {"requests": ListOf(_REQUEST)}

    @cached_property
    def _in_order(self) -> list[Route]:
        return []

    def set_up(self, layers: Layers) -> None:
        for entries, entry in layers:
            with at_line(entry.line):
                turns = Counter[Route]()
                for number, route in enumerate(self._add(entries, entry.is_shared)):
                    place = entry.inner(number, line=entries[number].line)
                    self.offers.append(Offer(place, partial(self._problem, route), route.was_used))
                    if not entry.is_shared:
                        self.offers.append(Offer(place, partial(route.unreached, turns[route])))
                    turns[route] += 1

    def _add(self, entries: list[Fields], is_shared: bool) -> list[Route]:
        """Among those that are given together, the first that fits answers. Returns each entry's route."""
        from responses import Response

        new: dict[tuple[str, str], Route] = {}
        routes = []
        for entry in entries:
            method, url = key = entry.get("method", "GET"), entry["url"]
            if key not in new:
                new[key] = Route(
                    method, url, Response(method, _matched_as(entry)), [], is_shared, "method" in entry
                )
            route = new[key]
            reply = Response(method, _matched_as(entry), match=[self._matcher(route)], **_reply(entry))
            route.replies.append(self.org.user_code.network.routes.add(reply))
            routes.append(route)
        self._in_order[:0] = new.values()
        return routes

    def shows(self, maker: Component | str) -> bool:
        return isinstance(maker, HttpRequest)

    def lacks(self, reach: Reach) -> Iterator[Remedy]:
        from ...services.http import route_to

        for request in reach.unmocked:
            if isinstance(request, HttpRequest) and not request.unsupported:
                if isinstance(request.url, str):
                    url, start = _url_of(request), PLACEHOLDER.match(request.base_url or request.url)
                    if start and isinstance(self.project.variables.get(start[1]), Encrypted):
                        yield value_for(start[1], "https://example.com")
                else:
                    yield override_of(
                        self.project.components.name_of(request), url=(url := invented_url(request))
                    )
                given = (
                    each.url.partition("?")[0] for each in self._in_order if each.method == request.method
                )
                if not any(may_be_equal(url, each) for each in given):
                    yield route_to(request.method, GAP.sub("*", url))

    def _problem(self, route: Route, reach: Reach) -> str | None:
        if rival := self._rival(route):
            return f"The route {rival.url} answers in place of this one. Put this first, and check its URL."
        shared = [each for each in self._in_order if each.is_shared]
        if route in shared and any(
            300 <= reply.status < 400 for each in self._in_order for reply in each.replies
        ):
            return None
        # If the file's route took a request, this one was more likely meant for it than for a computed URL.
        is_strict = route not in shared and any(
            each.was_used() and each.method == route.method for each in shared
        )
        known = [(each.method, _url_of(each)) for each in reach.real(HttpRequest)]
        for method, url in known:
            is_doubtful = is_strict and (GAP.search(url) or "?" in route.url)
            if method == route.method and may_be_equal(url, route.url.partition("?")[0]) and not is_doubtful:
                return None if route.is_shared or reach.minds("requests") else self._passed_over(route)
        described = f"{route.method} {route.url}"
        return f"{reach.nothing} asks for {described}.{suggestion(described, map(' '.join, known))}"

    def _passed_over(self, route: Route) -> str | None:
        """If a request went to a route that is wider, or that differs only as a slip would."""
        url = route.url.partition("?")[0].rstrip("/")
        for other in self._in_order:
            is_alike = re.fullmatch(_pattern(other.url.partition("?")[0].rstrip("/")), url, re.IGNORECASE)
            if is_alike and (other.method == route.method or not route.has_method):
                for asked in (call.request for reply in other.replies for call in reply.calls):
                    return (
                        f"Another route answered {asked.method} {str(asked.url).partition('?')[0]}. Check "
                        "this one's method and URL or, to show that it isn't used, expect `requests`."
                    )
        return None

    def _rival(self, route: Route) -> Route | None:
        """A wider route beside it that comes first, or that took a request whose query this one missed."""
        has_passed = False
        for other in self._in_order:
            has_passed = has_passed or other is route
            if other is route or (other.method, other.is_shared) != (route.method, route.is_shared):
                continue
            pattern = _pattern(other.url) + r"(\?.*)?"
            asked = (call.request.url or "" for reply in other.replies for call in reply.calls)
            is_missed = "?" in route.url and not route.is_shared and any("?" in url for url in asked)
            if re.fullmatch(pattern, route.url) and (is_missed or not has_passed):
                return other
        return None

    def _matcher(self, route: Route) -> Any:
        def is_first_to_fit(request: "PreparedRequest") -> tuple[bool, str]:
            earlier = self._in_order[: self._in_order.index(route)]
            return not any(each.probe.matches(request)[0] for each in earlier), "Another route comes first."

        return is_first_to_fit


def _pattern(url: str) -> str:
    return ".*".join(map(re.escape, url.split("*")))


def _url_of(request: HttpRequest) -> str:
    """Without its query or its password. A path that starts with a variable may be a whole URL."""
    url = request.url if isinstance(request.url, str) else "*"
    if not PLACEHOLDER.match(url):
        url = request.whole_url(url)
    return re.sub(r"(?<=//)[^/]*@", "", PLACEHOLDER.sub("*", url).partition("?")[0])


def _matched_as(entry: Fields) -> str | re.Pattern[str]:
    from requests.utils import requote_uri

    url = entry["url"]
    if not re.match(r"https?://|\*", url, re.IGNORECASE):
        raise CaseError(f"A url starts with https:// or http://, and {url!r} doesn't.", entry.lines["url"])
    # As it is sent.
    url = re.sub(r"^\w+://[^/?@]*(?=[/?]|$)", lambda host: host[0].lower(), requote_uri(url))
    if "*" not in url:
        return url
    return re.compile(_pattern(url) + r"/?(\?.*)?\Z")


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
        body = body.encode(charset_of(content_type) or "utf-8")
    return {"status": status, "headers": headers, "content_type": content_type, "body": body}
