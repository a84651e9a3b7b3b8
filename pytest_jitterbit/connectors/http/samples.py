"""The route that a generated case gives an HTTP activity."""

import re
from urllib.parse import quote

from ...engine.api import Feed
from ...formats.placeholders import PLACEHOLDER
from ...model.components import Encrypted
from .model import HttpRequest

_GAP = re.compile(rf"(?:{PLACEHOLDER.pattern}|\{{[\w.-]+\}}|(?<=//)[^/]*@)+")


def route_for(request: HttpRequest) -> Feed:
    settings: dict[str, object] = {}
    if isinstance(url := request.url, Encrypted):
        url = settings["url"] = invented_url(request)
    url = request.whole_url(url)
    start = PLACEHOLDER.match(url)
    address = f"{request.method} {_GAP.sub('*', url).partition('?')[0]}"
    feed = Feed("route", address, start[1] if start else "", is_outside=True, settings=settings)
    return feed._replace(is_wrapped=request.response_schema is not None)


def invented_url(request: HttpRequest) -> str:
    return "https://example.com/" + quote("-".join(re.findall(r"\w+", request.full_name.lower())))
