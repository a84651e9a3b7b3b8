"""One call of an API: the chain that serves it, and how that chain's end becomes the reply."""

from collections.abc import Iterator
from http import HTTPStatus

from ...engine.api import LastWritten
from ...engine.document import Document
from ...engine.state import Lifetime, Scope, State
from ...errors import UnsupportedError
from ...script.system_variables import PREFIX, SystemVariables
from ...script.values import to_string
from ...services.clock import SECOND
from ...services.contents import join_bytes
from ...trace.events import OperationEnded
from ...trace.results import Run
from ...trace.trace import Trace
from .reply import ApiReply
from .request import Request

_HEADERS = f"{PREFIX}api.response.headers."
_WITHOUT_A_BODY = (HTTPStatus.NO_CONTENT, HTTPStatus.NOT_MODIFIED)


class Exchange(State):
    """The call that a chain serves, if any, and the data of its latest Response activity."""

    lifetime = Lifetime.CHAIN

    def __init__(self) -> None:
        self.request: Request | None = None
        self.response: list[Document] | None = None


class ApiCall:
    """Make it before the chain starts, and ask for its `reply` once that has ended."""

    def __init__(self, chain: Scope, request: Request, micros: int, timeout_seconds: float) -> None:
        self._exchange, self._written = chain.get(Exchange), chain.get(LastWritten)
        self._exchange.request = request
        self._is_head = request.method == "HEAD"
        self._deadline = micros + timeout_seconds * SECOND

    def reply(self, trace: Trace, root: str, run: Run) -> ApiReply:
        endings = list(_own_endings(trace, root))
        if endings[-1].micros > self._deadline:
            return ApiReply(504, {}, _status_page(504), "utf-8", run)
        variables = endings[0].run.variables
        system = SystemVariables(variables)
        status = _status(system) or (200 if all(each.status.succeeded for each in endings) else 500)
        headers = {
            name.removeprefix(_HEADERS): to_string(value)
            for name, value in variables.items()
            if name.startswith(_HEADERS) and value is not None
        }
        if self._is_head or status in _WITHOUT_A_BODY:
            return ApiReply(status, headers, b"", "utf-8", run)
        if (body := variables[f"{PREFIX}api.response"]) is not None:
            documents = [Document(body if isinstance(body, bytes) else to_string(body))]
        elif (response := self._exchange.response) is not None:
            documents = response
        else:
            documents = self._written.documents
        content = join_bytes([each.data() for each in documents])
        if status >= 300 and not (content or system.flag("api.response.blank_error_response")):
            return ApiReply(status, headers, _status_page(status), "utf-8", run)
        return ApiReply(
            status, headers, content, (documents and documents[0].stated_encoding) or "utf-8", run
        )


def _own_endings(trace: Trace, root: str) -> Iterator[OperationEnded]:
    """Those of the first operation, and of the ones that actions lead to, but not of their callees."""
    latest = None
    for run in trace.runs_by_root[root]:
        if run.parent is latest and run.trigger not in ("call", "async call"):
            latest = run
            yield trace.endings[run]


def _status(system: SystemVariables) -> int | None:
    if not (text := system.text("api.response.status_code").strip()):
        return None
    if not (len(text) == 3 and text.isdecimal() and 200 <= int(text) < 600):
        raise UnsupportedError(
            f"${PREFIX}api.response.status_code is {text!r:.40}, which isn't a status from 200 to 599. "
            "It isn't known what the platform replies."
        )
    return int(text)


def _status_page(status: int) -> bytes:
    phrase = next((each.phrase for each in HTTPStatus if each == status), "Error")
    return f"<html><body><h1>{status} {phrase}</h1></body></html>".encode()
