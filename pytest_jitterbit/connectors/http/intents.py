"""What a request is for, as far as its method and its URL tell."""

import re
from collections.abc import Mapping
from itertools import pairwise
from typing import Any
from urllib.parse import urlsplit

from ...engine.api import Intent
from .model import HttpRequest

_KEY = re.compile(r"\d{3}")
# Many APIs take a POST for these too.
_ASKS = re.compile(r"token|login|auth|session|search|query|graphql|lookup|validate|\b(get|find|list)\b")
_REPLACES = re.compile(r"upsert|update|merge|patch|status|modif|\b(mod|edit|ack)\b")


def intent_of(request: HttpRequest, sent: Mapping[str, Any]) -> Intent:
    url = urlsplit(request.whole_url(str(sent.get("url", ""))).lower())
    parts = re.findall(r"[^/()]+", url.path)
    # In /shop/orders/1001/lines, the resources are the orders and the lines.
    named = [
        part
        for part, following in pairwise([*parts, "000"])
        if _KEY.search(following) and not _KEY.search(part)
    ]
    subjects = frozenset(f"{url.netloc}/{each}" for each in named)
    last, headers = "".join(named[-1:]), " ".join([*request.headers, *sent.get("headers", ())]).lower()
    if request.method != "POST":
        is_read = request.method in ("GET", "HEAD")
        return Intent(
            "reads" if is_read else "deletes" if request.method == "DELETE" else "changes", subjects
        )
    if _ASKS.search(last):
        return Intent("reads", subjects)
    has_key = bool(parts and _KEY.search(parts[-1])) or "idempoten" in headers or "method-override" in headers
    return Intent("changes" if has_key or _REPLACES.search(last) else "adds", subjects)
