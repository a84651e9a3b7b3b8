"""Sends each activity to its connector, or to its mock."""

from collections.abc import Callable, Mapping
from typing import Any

from ..errors import OperationError
from ..model.activities import (
    Activity,
    ConnectorActivity,
    DatabaseQuery,
    DatastoreActivity,
    FileRead,
    FileWrite,
    HttpRequest,
    VariableActivity,
)
from ..model.components import Component
from ..services.contents import require_contents
from .connectors import files, variable
from .datastore_steps import run_datastore_activity
from .document import Document
from .execution import Execution
from .stops import check_supported


def as_documents(result: Any, origin: Component) -> list[Document]:
    """What a mock returned: a raw document, a record, a list of records, or nothing."""
    activity = origin if isinstance(origin, Activity) else None
    if result is None or isinstance(result, str | bytes):
        return [Document([] if result is None else result, origin=activity)]
    records = [result] if isinstance(result, Mapping) else result
    if not isinstance(records, list | tuple) or not all(isinstance(record, Mapping) for record in records):
        raise TypeError(f"The mock of {origin.name!r} must return text, bytes, a dict or a list of dicts.")
    return [Document([dict(record) for record in records], origin=activity)]


def as_argument(execution: Execution, document: Document) -> Any:
    """What a mock is given: records, or else text."""
    content = document.content
    return content if isinstance(content, list) else document.text(execution.encoding("source"))


def _mock_for(execution: Execution, activity: Component) -> Callable[..., Any] | None:
    """A mocked HTTP activity still sets its status code, and its connection can still be made to fail."""
    mock = execution.mock_for(activity)
    if mock is None or not isinstance(activity, HttpRequest):
        return mock

    def request(*arguments: object) -> Any:
        execution.variables[activity.variable_prefix + "status_code"] = -1
        if execution.gate.fault("http", f"connection of {activity.name!r}"):
            raise OperationError(f"{activity.name!r} failed: The connection failed.")
        execution.variables[activity.variable_prefix + "status_code"] = 200
        return mock(*arguments)

    return request


def fetch(execution: Execution, source: Component) -> list[Document]:
    """Run a source. No documents means that no file matched."""
    if isinstance(source, DatabaseQuery) and (not source.unsupported or execution.mock_for(source)):
        from .databases import read_source

        return read_source(execution, source)
    if mock := _mock_for(execution, source):
        query = source.query if isinstance(source, ConnectorActivity) else ""
        result = mock(execution.fill(query)) if query else mock()
        return [] if result is None and isinstance(source, FileRead) else as_documents(result, source)
    match check_supported(source):
        case FileRead() as activity:
            return files.read(execution, activity)
        case VariableActivity() as activity:
            return [variable.read(execution, activity)]
        case HttpRequest() as activity:
            return [_request(execution, activity, None)]
        case DatastoreActivity() as activity:
            return [_use_datastore(execution, activity, None)]
    raise OperationError(f"{source.name!r} isn't a source.")


def deliver(execution: Execution, target: Component, documents: list[Document]) -> list[Document]:
    """Run a target or a call, and return the data for the next step: the response, or else the same data."""
    execution.written = documents
    if mock := _mock_for(execution, target):
        results = [mock(as_argument(execution, document)) for document in documents]
        if isinstance(target, FileWrite | VariableActivity):
            return documents
        responses = [each for result in results for each in as_documents(result, target)]
    else:
        responses = _deliver(execution, check_supported(target), documents)
    if isinstance(target, HttpRequest) and target.response_target is not None:
        deliver(execution, target.response_target, responses)
    return responses


def _deliver(execution: Execution, target: Activity, documents: list[Document]) -> list[Document]:
    match target:
        case FileWrite():
            files.write(execution, target, documents)
            return documents
        case VariableActivity():
            variable.write(execution, target, documents)
            return documents
        case HttpRequest():
            encoding = target.text.encoding or execution.encoding("target")
            bodies = [require_contents(document.data(encoding)) for document in documents]
            return [_request(execution, target, body) for body in bodies]
        case DatastoreActivity():
            return [_use_datastore(execution, target, document.text()) for document in documents]
    raise OperationError(f"{target.name!r} isn't a target.")


def _request(execution: Execution, activity: HttpRequest, body: bytes | None) -> Document:
    from .connectors import http

    return http.request(execution, activity, body)


def _use_datastore(execution: Execution, activity: DatastoreActivity, data: str | None) -> Document:
    return Document(
        run_datastore_activity(execution.datastore, activity, data, execution.fill), origin=activity
    )
