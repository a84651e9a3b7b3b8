"""The route that a generated case gives an HTTP activity."""

import re
from urllib.parse import quote

from ...engine.api import Feed
from ...formats.placeholders import PLACEHOLDER
from ...model.components import Encrypted
from .model import HttpRequest

_GAP = re.compile(rf"(?:{PLACEHOLDER.pattern}|\{{[\w.-]+\}}|(?<=//)[^/]*@)+")
# These describe the data. Any other header may hold a key.
_PLAIN_HEADERS = ("accept", "content-type")
_ONLY_A_SCHEME = re.compile(r"\s*(?:bearer|basic)?\s*", re.IGNORECASE)


def route_for(request: HttpRequest) -> Feed:
    settings: dict[str, object] = {}
    if isinstance(url := request.url, Encrypted):
        url = settings["url"] = f"https://example.com/{_path_for(request)}"
    headers = {name: _invented(name, value) for name, value in request.headers.items()}
    if headers != request.headers:
        settings["headers"] = headers
    start = PLACEHOLDER.match(url)
    address = f"{request.method} {_GAP.sub('*', url).partition('?')[0]}"
    return Feed("route", address, start[1] if start else "", is_outside=True, settings=settings)


def _path_for(request: HttpRequest) -> str:
    return quote("-".join(re.findall(r"\w+", request.full_name.lower())))


def _invented(name: str, value: str) -> str:
    """Its variables stay, so that a change in them still shows."""
    if name.lower() in _PLAIN_HEADERS or _ONLY_A_SCHEME.fullmatch(PLACEHOLDER.sub("", value)):
        return value
    return " ".join([f"sample-{name.lower()}", *(f"[{found[1]}]" for found in PLACEHOLDER.finditer(value))])
