"""Finds the route for a request without trying every route."""

from collections import defaultdict
from collections.abc import Hashable
from heapq import merge
from itertools import count, islice
from posixpath import normpath
from urllib.parse import parse_qsl, unquote

from requests import PreparedRequest
from responses import BaseResponse, CallbackResponse, Response
from responses.registries import FirstMatchRegistry

# Routes by the order in which they were added.
_Shelf = dict[int, BaseResponse]


class IndexedRegistry(FirstMatchRegistry):
    """Chooses as its base class does: of several routes that match, each but the last answers once."""

    def __init__(self) -> None:
        super().__init__()
        self._index()

    def _index(self) -> None:
        self._numbers = count()
        self._shelves: defaultdict[Hashable, _Shelf] = defaultdict(dict)
        self._ids: set[int] = set()
        self.has_callbacks = False
        for route in self.registered:
            self._shelve(route)

    def _shelve(self, route: BaseResponse) -> None:
        self._shelves[_shelf_of(route)][next(self._numbers)] = route
        self._ids.add(id(route))
        self.has_callbacks |= isinstance(route, CallbackResponse)

    def add(self, response: BaseResponse) -> BaseResponse:
        if id(response) in self._ids:
            response = super().add(response)
        else:
            self.registered.append(response)
        self._shelve(response)
        return response

    def reset(self) -> None:
        super().reset()
        self._index()

    def remove(self, response: BaseResponse) -> list[BaseResponse]:
        removed = super().remove(response)
        self._index()
        return removed

    def replace(self, response: BaseResponse) -> BaseResponse:
        super().replace(response)
        self._index()
        return response

    def find(self, request: PreparedRequest) -> tuple[BaseResponse | None, list[str]]:
        place, query = _split(str(request.url))
        shelves = [self._shelves.get(key, {}) for key in {None, (place, ()), (place, query)}]
        candidates = merge(*(shelf.items() for shelf in shelves))
        matching = list(islice((each for each in candidates if each[1].matches(request)[0]), 2))
        if not matching:
            # This gives the reasons, and finds a route whose URL was changed after it was added.
            found = super().find(request)
            self._index()
            return found
        number, first = matching[0]
        if len(matching) == 1:
            return first, []
        for shelf in shelves:
            shelf.pop(number, None)
        del self.registered[next(at for at, route in enumerate(self.registered) if route is first)]
        self._ids.discard(id(first))
        return (matching[1][1] if first.call_count else first), []


def _shelf_of(route: BaseResponse) -> Hashable:
    """None for a route that any request may match."""
    url = route.url
    if type(route) not in (Response, CallbackResponse) or not (isinstance(url, str) and url.isascii()):
        return None
    place, query = _split(url)
    return place, query if route.match else ()


def _split(url: str) -> tuple[str, tuple[tuple[str, str], ...]]:
    """Loosely, so that URLs which responses takes to be the same give the same."""
    place, _, query = url.partition("#")[0].partition("?")
    return unquote(normpath(place)).lower(), tuple(sorted(parse_qsl(query)))
