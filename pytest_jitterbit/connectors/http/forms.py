"""Integration Studio's forms of HTTP and HTTP v2."""

from typing import Any

from ...exports.integration_studio.fields import credential, words_in
from ...exports.integration_studio.forms import NO_EFFECT, Form
from ...exports.integration_studio.reader import ActivityForm
from ...exports.settings import text_options
from ...formats.wire import HTTP_METHODS
from ...model.activities import Activity, Role
from ...model.components import Encrypted
from .envelope import is_only_a_body, is_request_envelope, is_response_envelope
from .model import FULL_URL, HttpRequest

_BOTH = {
    "headers": "Request Headers, Headers, HTTP Headers, Custom Headers, Default Headers, Additional Headers",
    "params": (
        "Request Parameters, Parameters, Query Parameters, URL Parameters, Path Parameters, "
        "Query String Parameters"
    ),
    "content_type": "Content Type",
}
# These only shape the connection, and the other side ends up with the same data.
_CONNECTION = (
    "Keep Alive, SSL Version, TLS Version, Allow Weak Ciphers, Certificate, Client Certificate, "
    "Enable Chunked Transfer Encoding, Enable Content Encoding, Accept Encoding gzip, "
    "Send Expect 100-continue"
)
ENDPOINT = {
    **_BOTH,
    "base_url": "Base URL, URL",
    "authorization": (
        "Authorization, Authorization Type, Authentication, Authentication Type, Authentication Method, "
        "Auth Type"
    ),
    "key": "Key, Key Name, API Key Name",
    "value": "Value, Key Value, API Key, API Key Value",
    "place": "Add To, Send In, Location, Key Location",
    "token": "Bearer Token, Token, Access Token",
    "login": "Username, User, Login",
    "password": "Password",
    # The first two belong to kinds of authorization that stop the run.
    NO_EFFECT: f"Client Secret, Session Token, Use Basic HTTP Authentication, {_CONNECTION}",
}
_ACTIVITY = {
    **_BOTH,
    "url": "Path, HTTP Activity URL, URL, Activity URL, Relative Path, Resource Path",
    "http_method": "Method, HTTP Method, Verb, HTTP Verb, Custom Verb, Request Method",
    "ignore_errors": (
        "Ignore operation error in case of non-successful status code, Ignore HTTP Errors, "
        "Ignore Error Status"
    ),
    "character_encoding": "Character Encoding, Encoding",
    NO_EFFECT: _CONNECTION,
}
_OF_A_SOURCE = {"ignore_first": "First, Ignore First", "ignore_last": "Last, Ignore Last"}
_OF_A_TARGET = {"writeheaders": "Write Headers", "endoflinetype": "End of Line Type"}
# By the words that are left of an authorization's label.
_KINDS = {"no": "none", "none": "none", "basic": "basic", "bearer": "token", "apikey": "key", "key": "key"}
_AROUND_A_KIND = {"auth", "authorization", "authentication", "http", "token"}


def read_request(form: ActivityForm) -> Activity:
    connection = form.connection
    # The method decides which labels it has.
    fetches = _method(form, form.read(_ACTIVITY)) in ("GET", "HEAD")
    settings = form.read(_ACTIVITY | (_OF_A_SOURCE if fetches else _OF_A_TARGET))
    method = _method(form, settings)
    options = _own_schemas(form, settings)
    if (
        fetches
        and form.follows_a_transformation
        and form.schema_root("input")
        and not options.get("request_schema")
    ):
        settings.refuse(f"it isn't known what a {method} does with the data that is mapped to it")
    is_given_a_request = not fetches or (form.follows_a_transformation and "request_schema" in options)
    role: Role = "call" if is_given_a_request else "source"
    url, base_url = settings.location("url", "url"), connection.location("base_url", "url")
    if isinstance(base_url, Encrypted):
        url, base_url = url if FULL_URL.match(str(url)) else base_url, ""
    elif not (base_url or isinstance(url, Encrypted) or FULL_URL.match(url) or url.startswith("[")):
        settings.refuse("the export doesn't hold the Base URL of its endpoint")
    granted = _authorization(connection)
    for table in ("headers", "params"):
        options[table] = granted.pop(table, {}) | connection.table(table) | settings.table(table)
    return form.activity(
        HttpRequest,
        role,
        method=method,
        url=url,
        base_url=base_url,
        content_type=settings.text("content_type") or connection.text("content_type"),
        ignore_errors=settings.flag("ignore_errors"),
        text=text_options(settings, "source" if fetches else "target"),
        **options,
        **granted,
    )


def _method(form: ActivityForm, settings: Form) -> str:
    named = {word.upper() for word in form.verbs}.intersection(HTTP_METHODS)
    if (chosen := settings.code("http_method").upper()) not in ("", "CUSTOM"):
        named.add(chosen)
    if len(named) != 1 or not named <= {*HTTP_METHODS}:
        settings.refuse("it isn't known which HTTP method it uses")
    return min(named, default="GET" if form.polarity == "source" else "POST")


def _own_schemas(form: ActivityForm, settings: Form) -> dict[str, Any]:
    """Only HTTP v2 has any. A stored tree that doesn't look like one is the user's."""
    request, response = form.own_schema("input"), form.own_schema("output")
    if form.adapter != "httpv2" or not (request or response):
        return {}
    found: dict[str, Any] = {}
    if request and is_request_envelope(request()):
        found["request_schema"] = request
    elif request and request().children and is_only_a_body(request()):
        settings.refuse("it isn't known whether its request's schema is the whole document or holds its body")
    if response and is_response_envelope(response()):
        found["response_schema"] = response
    return found


def _authorization(connection: Form) -> dict[str, Any]:
    """The arguments that carry it. The answers for any kind but the chosen one are left over."""
    credentials = {key: credential(connection.answer(key)) for key in ("token", "value", "password")}
    if chosen := next((each.shown for each in connection.fields("authorization") if each.shown), ""):
        connection.answer("authorization")
        kind = _KINDS.get("".join(word for word in words_in(chosen) if word not in _AROUND_A_KIND))
    else:
        given = {
            "token": credentials["token"],
            "key": connection.text("key"),
            "basic": connection.text("login"),
        }
        kinds = [kind for kind, value in given.items() if value]
        kind = None if kinds[1:] else next(iter(kinds), "none")
    match kind:
        case "token":
            return {"headers": {"Authorization": f"Bearer {credentials['token']}"}}
        case "basic":
            return {"login": connection.text("login"), "password": credentials["password"]}
        case "key":
            place = connection.code("place")
            if not (name := connection.text("key")) or not (
                place == "" or "header" in place or "query" in place
            ):
                connection.refuse("it isn't known where its API key goes")
            return {"params" if "query" in place else "headers": {name: credentials["value"]}}
        case None:
            connection.refuse(f"its {connection.title('authorization')} is of a kind that isn't simulated")
    return {}
