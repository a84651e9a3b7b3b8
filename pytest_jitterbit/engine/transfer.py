"""Sends each activity to its connector, or to its mock."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from ..connectors import mocked
from ..connectors.database.model import DatabaseQuery
from ..connectors.datastore.items import run_datastore_activity
from ..connectors.datastore.model import DatastoreActivity
from ..connectors.email.model import EmailTarget
from ..connectors.email.target import send_attached
from ..connectors.files import reading, writing
from ..connectors.files.model import FileRead, FileWrite
from ..connectors.http.model import HttpRequest
from ..connectors.outside.model import ConnectorActivity
from ..connectors.previous import PreviousTarget
from ..connectors.variable import transfer as variable
from ..connectors.variable.model import VariableActivity
from ..errors import OperationError
from ..model.activities import Activity
from ..model.components import Component
from ..services.contents import require_contents
from .document import Document
from .encodings import read_text
from .host import OperationHost
from .placeholders import fill_setting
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


def as_argument(host: OperationHost, document: Document) -> Any:
    """What a mock is given: records, or else text."""
    content = document.content
    return content if isinstance(content, list) else read_text(host, document)


def fetch(host: OperationHost, source: Component) -> list[Document]:
    """Run a source step. No documents means that no file matched."""
    documents, system = receive(host, source), host.system
    sizes = [document.size for document in documents]
    system["source.size"] = sum(sizes)
    if isinstance(source, FileRead):
        system["source.sizes"] = [*sizes]
        system["source.filenames"] = [document.name for document in documents]
        system["source.locators"] = [document.locator for document in documents]
    return documents


def receive(host: OperationHost, source: Component) -> list[Document]:
    """Get a source's data, for a step or for a script."""
    if isinstance(source, DatabaseQuery) and (not source.unsupported or host.mock_for(source)):
        from ..connectors.database.statements import read_source

        return read_source(host, source)
    if host.mock_for(source):
        query = source.query if isinstance(source, ConnectorActivity) else ""
        arguments = [fill_setting(host, query, f"the query of {source.name!r}")] if query else []
        result = mocked.call(host, source, *arguments)
        return [] if result is None and isinstance(source, FileRead) else as_documents(result, source)
    if isinstance(source, PreviousTarget):
        return _inherited(host)
    match check_supported(source):
        case FileRead() as activity:
            return reading.read(host, activity)
        case VariableActivity() as activity:
            return [variable.read(host, activity)]
        case HttpRequest() as activity:
            return [_request(host, activity, None)]
        case DatastoreActivity() as activity:
            return [_use_datastore(host, activity, None)]
    raise OperationError(f"{source.name!r} isn't a source.")


def _inherited(host: OperationHost) -> list[Document]:
    if not host.inherited:
        host.log("No matching source files. No operation before this one in the chain wrote a target.")
    return list(host.inherited)


def deliver(host: OperationHost, target: Component, documents: list[Document]) -> list[Document]:
    """Run a target step or a call, and return the next step's data: the response, or else the same data."""
    host.written = documents
    if isinstance(target, FileWrite):
        host.system["target.file_count"] = _write_files(host, target, documents)
        return documents
    if isinstance(target, HttpRequest):
        host.system["target.file_count"] = len(documents)
    responses = send(host, target, documents)
    if isinstance(target, HttpRequest) and target.response_target is not None:
        host.written = responses
    return responses


def send(host: OperationHost, target: Component, documents: list[Document]) -> list[Document]:
    """Give data to a target, for a step or for a script."""
    if isinstance(target, FileWrite):
        _write_files(host, target, documents)
        return documents
    if isinstance(target, HttpRequest) and host.system.flag("target.http.remove_trailing_linebreaks"):
        documents = [_without_trailing_linebreaks(document) for document in documents]
    if host.mock_for(target):
        responses = _send_to_mock(host, target, documents)
    else:
        responses = _send(host, check_supported(target), documents)
    if isinstance(target, HttpRequest) and target.response_target is not None:
        send(host, target.response_target, responses)
    return responses


def _write_files(host: OperationHost, target: FileWrite, documents: list[Document]) -> int:
    if not host.mock_for(target):
        check_supported(target)
        return writing.write(host, target, documents)
    wanted = [document for document in documents if document.content or not target.skip_empty]
    return len(_send_to_mock(host, target, wanted))


def _send_to_mock(host: OperationHost, target: Component, documents: list[Document]) -> list[Document]:
    results = [mocked.call(host, target, as_argument(host, document)) for document in documents]
    if isinstance(target, FileWrite | VariableActivity | EmailTarget):
        return documents
    return [
        replace(response, request=request)
        for request, result in zip(documents, results, strict=True)
        for response in as_documents(result, target)
    ]


def _send(host: OperationHost, target: Activity, documents: list[Document]) -> list[Document]:
    match target:
        case VariableActivity():
            variable.write(host, target, documents)
            return documents
        case EmailTarget():
            send_attached(host, target, documents)
            return documents
        case HttpRequest():
            return [_request(host, target, document) for document in documents]
        case DatastoreActivity():
            return [_use_datastore(host, target, document) for document in documents]
    raise OperationError(f"{target.name!r} isn't a target.")


def _without_trailing_linebreaks(document: Document) -> Document:
    if isinstance(document.content, bytes):
        return replace(document, content=require_contents(document.content).rstrip(b"\r\n"))
    if isinstance(document.content, str):
        return replace(document, content=document.text().rstrip("\r\n"), header="")
    return document


def _request(host: OperationHost, activity: HttpRequest, document: Document | None) -> Document:
    # By its full name, because the package keeps a module that pytester has unloaded, and its `requests` too.
    from ..connectors.http.sending import request

    return request(host, activity, document)


def _use_datastore(host: OperationHost, activity: DatastoreActivity, document: Document | None) -> Document:
    data = None if document is None else read_text(host, document, default="utf-8")
    fill = partial(fill_setting, host, place=f"the storage or a filter of {activity.name!r}")
    items = run_datastore_activity(host.datastore, activity, data, fill)
    return Document(items, origin=activity)
