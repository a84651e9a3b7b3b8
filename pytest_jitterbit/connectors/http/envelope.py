"""HTTP v2's own schemas, which hold a request's or a response's headers and status beside its body."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from ...engine.api import Host
from ...engine.document import Document
from ...engine.encodings import read_text
from ...formats.wire import wire_text
from ...model.transformation import SchemaNode
from ..envelopes import enveloped, nodes_below, opened, pairs_in, paths_read_next, plain, unexplained
from .model import HttpRequest

_BODY = {"body", "requestbody", "requestcontent", "content", "payload"}
_HEADERS = {"headers", "requestheaders", "responseheaders"}
_PARAMETERS = {
    f"{kind}{word}" for kind in ("", "request", "query", "path", "url") for word in ("parameters", "params")
}
_CODES = {"status", "statuscode", "httpstatus", "httpstatuscode", "responsecode", "code"}
_RESPONSE_BODY = {"responsecontent", "responsebody"}


class Mapped(NamedTuple):
    """What the operation's data gives a request."""

    body: Document | None
    headers: Mapping[str, str] = {}
    params: Mapping[str, str] = {}


def is_request_envelope(root: SchemaNode) -> bool:
    """A user's own document may well have a `body`, so that alone doesn't tell."""
    names, is_wrapped = _outer_names(root, "request")
    return bool(names & (_HEADERS | _PARAMETERS) or (is_wrapped and names & _BODY))


def is_only_a_body(root: SchemaNode) -> bool:
    """Such a request could as well be the user's as the connector's."""
    return _outer_names(root, "request")[0] <= _BODY


def is_response_envelope(root: SchemaNode) -> bool:
    names, is_wrapped = _outer_names(root, "response")
    has_status = bool(names & _CODES) and (names <= _CODES | _BODY | {"error"} or "statuscode" in names)
    return bool(names & (_HEADERS | _RESPONSE_BODY) or (names & _BODY and (is_wrapped or has_status)))


def _outer_names(root: SchemaNode, word: str) -> tuple[set[str], bool]:
    """The names below its lone wrappers, and whether one of those wrappers has the word in its name."""
    route = [root]
    while len(inner := route[-1].children) == 1 and inner[0].children and not inner[0].array:
        route.append(inner[0])
    names = {plain(each.name) for each in (*route[1:], *route[-1].children)}
    return names, any(word in plain(each.name) for each in route)


def unwrapped(host: Host, activity: HttpRequest, document: Document) -> Mapped:
    """Data that isn't of the request's schema, such as a script's text, is the body."""
    assert activity.request_schema
    if (request := opened(read_text(host, document, default="utf-8"), activity.request_schema())) is None:
        return Mapped(document)
    found: dict[str, Any] = {"body": "", "headers": {}, "params": {}}
    _collect(activity, request, found)
    body = found["body"]
    text = json.dumps(body, ensure_ascii=False) if isinstance(body, dict | list) else wire_text(body)
    return Mapped(Document(text), found["headers"], found["params"])


def _collect(activity: HttpRequest, request: Any, found: dict[str, Any]) -> None:
    for name, value in request.items() if isinstance(request, dict) else [("its items", request)]:
        key = plain(name)
        if value in (None, "", [], {}):
            continue
        if key in _BODY:
            found["body"] = value
        elif key in _HEADERS | _PARAMETERS and (pairs := pairs_in(value)) is not None:
            texts = {str(each): wire_text(text) for each, text in pairs.items() if each and text is not None}
            found["headers" if key in _HEADERS else "params"] |= texts
        elif isinstance(value, dict):
            _collect(activity, value, found)
        else:
            raise unexplained(activity, "request", name)


def wrapped(
    host: Host, activity: HttpRequest, code: int, reason: str, headers: Mapping[str, str], body: str
) -> Document:
    assert activity.response_schema
    root = activity.response_schema()
    rows = [{"key": name, "name": name, "value": value} for name, value in headers.items()]
    facts: dict[str, Any] = {
        **dict.fromkeys(_BODY | _RESPONSE_BODY, body),
        **dict.fromkeys(_CODES, code),
        **dict.fromkeys(("statusmessage", "statustext", "reason", "reasonphrase"), reason),
        **dict.fromkeys(_HEADERS, rows),
        "contenttype": headers.get("Content-Type"),
        "success": code < 400,
        "error": None if code < 400 else {"message": reason, "details": body},
    }
    # It isn't known whether a status that is only true or false says that a reply came, or a good one.
    if any(plain(each.name) == "status" and each.type == "boolean" for each in nodes_below(root)):
        facts["status"] = code < 400 or ...
    text = enveloped(activity, root, facts, paths_read_next(host))
    return Document(text, origin=activity, encoding="utf-8")
