"""HTTP activities."""

import re
from base64 import b64encode
from collections.abc import Mapping
from hashlib import sha256
from urllib.parse import quote

import requests
from requests.adapters import HTTPAdapter
from requests.structures import CaseInsensitiveDict
from requests.utils import check_header_validity, default_headers
from urllib3 import encode_multipart_formdata

from ...engine.api import Host
from ...engine.document import Document
from ...engine.encodings import read_text, write_bytes
from ...engine.placeholders import UNSET_PLACEHOLDER, fill_setting
from ...errors import OperationError, SimulationError, UnsupportedError, mock_of, override_of
from ...formats.wire import charset_of
from ...model.components import Encrypted
from ...services.clock import SECOND
from ...services.contents import require_contents
from ...services.http import shown_url
from ...trace.events import Requested
from ..replies import side_of, time_allowed, timed_out
from .envelope import Mapped, unwrapped, wrapped
from .model import FULL_URL, HttpRequest, forget_response, protocol_of
from .samples import invented_url
from .sent import Moments

_PATH_PARAMETER = re.compile(r"\{([\w.-]+)\}")
_ENDLESS_REDIRECTS = 100
# Its `send` is intercepted, so it never holds a connection.
_ADAPTER = HTTPAdapter()
# Not every OSError: a callback that can't open its fixture file is a fault of the test.
_CONNECTION_ERRORS = (requests.RequestException, ConnectionError, TimeoutError)


def request(host: Host, activity: HttpRequest, document: Document | None) -> Document:
    system, prefix = host.system, f"{side_of(activity)}.http."
    host.could_arise(UNSET_PLACEHOLDER)
    forget_response(host, activity)
    mapped = unwrapped(host, activity, document) if document and activity.request_schema else Mapped(document)
    document = None if activity.request_schema and activity.method in ("GET", "HEAD") else mapped.body
    params = {**_filled(host, activity, activity.params, "parameter"), **mapped.params}
    url, query = _address(host, activity, params)
    headers = _headers(host, activity)
    headers.update(mapped.headers)
    host.secrets.learn_request(url, headers, params)
    described = f"{activity.method} {shown_url(url)}"
    try:
        body = None if document is None else _body(host, activity, document, headers)
        response = _send(host, activity, _prepare(host, activity, url, query, headers, body))
        content = response.content
    except requests.exceptions.InvalidHeader:
        raise OperationError(
            f"{described} wasn't sent: a header holds a line break or starts with a space."
        ) from None
    except _CONNECTION_ERRORS as error:
        raise OperationError(f"{described} failed: {error}") from None
    finally:
        host.user_code.raise_swallowed()
    system[prefix + "status_code"] = response.status_code
    for name, value in response.headers.items():
        system[f"{prefix}response.header.{name.lower()}"] = value
    charset = charset_of(response.headers.get("Content-Type", ""))
    answer = Document(content, origin=activity, encoding=charset)
    if response.status_code >= 400:
        system[prefix + "response"] = read_text(host, answer)
        if not activity.ignore_errors:
            raise OperationError(
                f"{described} failed with HTTP status {response.status_code} {response.reason}."
            )
    if activity.response_schema:
        text = read_text(host, answer, default="utf-8")
        return wrapped(host, activity, response.status_code, response.reason, response.headers, text)
    return answer


def _address(host: Host, activity: HttpRequest, params: dict[str, str]) -> tuple[str, dict[str, str]]:
    """The URL, and the parameters that are left for its query."""
    if isinstance(activity.url, Encrypted):
        raise UnsupportedError(
            f"The URL of {activity.name!r} is encrypted in the export. Supply one:",
            remedies=[override_of(activity.full_name, url=invented_url(activity))],
        )
    place = f"the URL of {activity.name!r}"

    def fill(setting: str) -> str:
        return fill_setting(host, setting, place)

    url = activity.whole_url(fill(activity.url), fill)
    in_path = set()

    def parameter(match: re.Match[str]) -> str:
        name = match[1]
        if name in params:
            in_path.add(name)
            return quote(params[name], safe="")
        # A query may hold braces of its own, as GraphQL does.
        if "?" not in url[: match.start()]:
            host.hazard(
                UNSET_PLACEHOLDER,
                f"{match[0]} in {place} was sent as it is. Add a parameter named {name!r}.",
            )
        return match[0]

    url = _PATH_PARAMETER.sub(parameter, url)
    return url, {name: value for name, value in params.items() if name not in in_path}


def _filled(host: Host, activity: HttpRequest, table: Mapping[str, str], kind: str) -> dict[str, str]:
    filled = {}
    for name, value in table.items():
        place = f"the {kind} {name!r} of {activity.name!r}"
        filled[fill_setting(host, name, place)] = fill_setting(host, str(value), place)
    return filled


def _headers(host: Host, activity: HttpRequest) -> CaseInsensitiveDict[str]:
    headers = default_headers()
    own = {"Content-Type": activity.content_type} if activity.content_type else {}
    if activity.login:
        login = fill_setting(host, f"{activity.login}:{activity.password}", f"the login of {activity.name!r}")
        headers["Authorization"] = f"Basic {b64encode(login.encode()).decode()}"
    headers.update(_filled(host, activity, {**own, **activity.headers}, "header"))
    return headers


def _body(host: Host, activity: HttpRequest, document: Document, headers: CaseInsensitiveDict[str]) -> bytes:
    """A form upload also sets the Content-Type among the headers."""
    data, system = require_contents(write_bytes(host, activity, [document])), host.system
    host.secrets.learn_body(data)
    if not system.flag("target.http.form_data"):
        return data
    filename = system.text("target.http.form_data.filename") or document.name or "data"
    content_type = system.text("target.http.form_data.contenttype")
    check_header_validity(("Content-Type", content_type))
    part = {system.text("target.http.form_data.name"): (filename, data, content_type)}
    # A random boundary would make the request differ from run to run.
    form, headers["Content-Type"] = encode_multipart_formdata(part, sha256(data).hexdigest()[:32])
    return form


def _prepare(
    host: Host,
    activity: HttpRequest,
    url: str,
    params: dict[str, str],
    headers: Mapping[str, str],
    body: bytes | None,
) -> requests.PreparedRequest:
    """`Session.request` is slower, since it merges settings that we never use."""
    prepared = requests.PreparedRequest()
    try:
        prepared.prepare(activity.method, url, headers, data=body, params=params or None)
    except UnicodeEncodeError as error:
        name = host.deployment.project.components.name_of(activity)
        raise UnsupportedError(
            f"The URL of {activity.name!r} has a character that can't be sent as {error.encoding}, and it "
            "isn't known what the platform sends. Stand in for it:",
            remedies=[mock_of(name)],
        ) from None
    return prepared


def _send(host: Host, activity: HttpRequest, prepared: requests.PreparedRequest) -> requests.Response:
    user_code, clock, protocol = host.user_code, host.clock, protocol_of(activity)
    user_code.intercept()
    host.record(acted := Requested(host.run, activity))
    host.state(Moments)[len(user_code.requests)] = acted
    if user_code.network.has_callbacks:
        user_code.prepare()
    started = clock.micros
    response = _follow(prepared, host.system.number(f"{side_of(activity)}.http.max_redirs"))
    if clock.micros - started > (seconds := time_allowed(host, protocol)) * SECOND:
        raise timed_out(activity, protocol, seconds)
    return response


def _follow(prepared: requests.PreparedRequest, redirects: int) -> requests.Response:
    if redirects == 0 and FULL_URL.match(str(prepared.url)):
        # Only redirects need a session, which is slow to make.
        return _ADAPTER.send(prepared)
    with requests.Session() as session:
        # Proxies and .netrc files of the developer's machine have no part in a simulated request.
        session.trust_env = False
        session.max_redirects = redirects if redirects > 0 else _ENDLESS_REDIRECTS
        try:
            return session.send(prepared, proxies={})
        except requests.TooManyRedirects:
            if redirects > 0:
                raise
    raise SimulationError(
        f"{shown_url(str(prepared.url))} has been redirected {_ENDLESS_REDIRECTS} times, and seems to have "
        "no end. Mend its route, or give max_redirs a positive number."
    )
