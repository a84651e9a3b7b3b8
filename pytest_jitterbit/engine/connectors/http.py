"""HTTP activities."""

import re
from email.message import Message

import requests

from ...errors import OperationError, UnsupportedError
from ...model.activities import HttpRequest
from ...model.components import Encrypted
from ...script.values import to_int
from ...services.http import shown_url
from ..document import Document
from ..execution import Execution

_SECRET_HEADER = re.compile(r"authorization|cookie|api-?key|token|secret|password", re.IGNORECASE)
_UNLIMITED_REDIRECTS = 100
# Not every OSError: a callback that can't open its fixture file is a fault of the test.
_CONNECTION_ERRORS = (requests.RequestException, ConnectionError, TimeoutError, UnicodeEncodeError)


def request(execution: Execution, activity: HttpRequest, body: bytes | None) -> Document:
    if isinstance(activity.url, Encrypted):
        raise UnsupportedError(
            f"The URL of {activity.name!r} is encrypted in the export. Supply one:\n"
            f'  load_project(..., overrides={{"{activity.full_name}": {{"url": "https://..."}}}})'
        )
    variables = execution.variables
    prefix = activity.variable_prefix
    for stale in [key for key in variables if key.startswith(prefix + "response")]:
        del variables[stale]
    variables[prefix + "status_code"] = -1
    url = execution.fill(activity.url)
    described = f"{activity.method} {shown_url(url)}"
    try:
        response = _send(execution, activity, url, body, to_int(variables[prefix + "max_redirs"] or 0))
    except requests.exceptions.InvalidHeader:
        raise OperationError(
            f"{described} wasn't sent: a header holds a line break or starts with a space."
        ) from None
    except _CONNECTION_ERRORS as error:
        raise OperationError(f"{described} failed: {error}") from None
    finally:
        execution.org.python.raise_swallowed()
    variables[prefix + "status_code"] = response.status_code
    for name, value in response.headers.items():
        variables[f"{prefix}response.header.{name.lower()}"] = value
    if not 200 <= response.status_code < 300:
        variables[prefix + "response"] = response.content.decode(errors="replace")
        if not activity.ignore_errors:
            raise OperationError(
                f"{described} failed with HTTP status {response.status_code} {response.reason}."
            )
    return _document(response, activity)


def _send(
    execution: Execution, activity: HttpRequest, url: str, body: bytes | None, redirects: int
) -> requests.Response:
    python = execution.org.python
    headers = {name: execution.fill(value) for name, value in activity.headers.items()}
    for name, value in headers.items():
        if _SECRET_HEADER.search(name):
            execution.org.secrets.add(value)
            execution.org.secrets.add(value.rpartition(" ")[2])
    params = {name: execution.fill(str(value)) for name, value in activity.params.items()}
    python.intercept()
    if python.network.has_callbacks:
        python.prepare()
    with requests.Session() as session:
        # Proxies and .netrc files of the developer's machine have no part in a simulated request.
        session.trust_env = False
        session.max_redirects = redirects if redirects > 0 else _UNLIMITED_REDIRECTS
        return session.request(activity.method, url, params, body, headers, allow_redirects=redirects != 0)


def _document(response: requests.Response, activity: HttpRequest) -> Document:
    content_type = Message()
    content_type["Content-Type"] = response.headers.get("Content-Type", "")
    declared = content_type.get_content_charset() not in (None, "utf-8") and not activity.text.encoding
    return Document(response.text if declared else response.content, origin=activity)
