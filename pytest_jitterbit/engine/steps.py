"""Runs an operation's steps in order."""

import json
from dataclasses import replace
from types import AsyncGeneratorType, CoroutineType, GeneratorType

from ..connectors.email.model import Email
from ..connectors.email.sending import send_notification
from ..connectors.files import buffers
from ..connectors.outside.model import ConnectorActivity
from ..connectors.previous import PreviousTarget
from ..connectors.salesforce.model import SalesforceWrite, WizardResponse
from ..errors import FileFunctionError, OperationError, RaisedError, UnsupportedError
from ..model.activities import Activity
from ..model.components import Component, Invoke, PythonScript, Script, Step
from ..model.transformation import Transformation
from ..script.values import to_string
from .calls import call_operation
from .document import Document
from .host import Canceled, OperationHost
from .scripts import run_python, run_script
from .transfer import as_argument, as_documents, deliver, fetch


def run_steps(host: OperationHost) -> None:
    try:
        _run_steps(host)
    except (OperationError, Canceled):
        _finish(host, succeeded=False)
        raise
    finally:
        host.run.position = None
        buffers.discard_all(host)
    _finish(host, succeeded=True)


def _finish(host: OperationHost, succeeded: bool) -> None:
    hooks = iter(host.finish_hooks)
    try:
        for hook in hooks:
            hook(succeeded)
    except OperationError:
        # A refused commit fails the operation after all, so the other databases must roll back.
        for hook in hooks:
            hook(False)
        raise


def _run_steps(host: OperationHost) -> None:
    run = host.run
    if mock := host.mock_for(run.operation):
        run.mocked = True
        if (output := mock()) not in (None, True):
            host.written = as_documents(output, run.operation)
        run.finished = True
        return
    run.began = True
    steps = run.operation.steps
    for index, step in enumerate(steps):
        run.position = index
        try:
            _run_step(host, step, index)
            if host.buffers:
                _flush(host)
        except FileFunctionError as error:
            if run.link == "evaluate":
                raise
            buffers.discard_all(host)
            host.value = None
            host.script_aborted(error)
        finally:
            host.learn_secrets()
        if host.documents == [] and _is_source(step):
            always = host.org.settings.always_run_success_operation
            host.actions_canceled |= not (always or run.operation.run_success_without_files)
            return
    run.finished = True


def _flush(host: OperationHost) -> None:
    try:
        buffers.flush_all(host)
    except OperationError as error:
        raise FileFunctionError(error.message) from None


def _is_source(step: Step) -> bool:
    return isinstance(step, PreviousTarget) or (isinstance(step, Activity) and step.role == "source")


def _run_step(host: OperationHost, step: Step, index: int) -> None:
    if isinstance(step, Script):
        host.value = run_script(host, step)
    elif isinstance(step, PythonScript):
        _run_python(host, step)
    elif isinstance(step, Invoke):
        _invoke(host, step)
    elif isinstance(step, Transformation):
        _transform(host, step, index)
    elif isinstance(step, Email):
        _mail(host, step)
    elif isinstance(step, WizardResponse) and not host.mock_for(step):
        from ..connectors.salesforce.calls import log_refusals

        log_refusals(host, _data(host))
    elif isinstance(step, ConnectorActivity) and step.endpoint.adapter == "salesforce":
        from ..connectors.salesforce.calls import run_call

        host.documents = run_call(host, step, _data(host))
    elif _is_source(step) or not (isinstance(step, Activity) or host.documents):
        host.documents = _past_wizard_header(host, fetch(host, step))
    else:
        data = _data(host)
        # Only a response is new data. Otherwise a later script's value can still feed a later target.
        if (response := deliver(host, step, data)) is not data:
            host.documents = response


def _past_wizard_header(host: OperationHost, files: list[Document]) -> list[Document]:
    """Operations can share a source, and each Salesforce wizard says for itself where the records start."""
    steps = host.run.operation.steps
    skipped = next((step.skipped_lines for step in steps if isinstance(step, SalesforceWrite)), 0)
    for file in files:
        if file.origin and file.origin.text.ignore_first < skipped:
            file.origin = replace(file.origin, text=replace(file.origin.text, ignore_first=skipped))
    return files


def _data(host: OperationHost) -> list[Document]:
    """With no source or transformation before it, a target gets the value of the last script."""
    if host.documents is not None:
        return host.documents
    value = host.value
    return [Document(value if isinstance(value, bytes) else to_string(value))]


def _run_python(host: OperationHost, step: PythonScript) -> None:
    mock = host.mock_for(step)
    result = mock() if mock else run_python(host, step)
    if isinstance(result, CoroutineType):
        result.close()  # Otherwise Python warns that it was never awaited.
    if isinstance(result, CoroutineType | GeneratorType | AsyncGeneratorType):
        raise TypeError(
            f"{step.name} is a coroutine or a generator, so its body never ran. Use a plain function."
        )
    if isinstance(result, BaseException | Component | Invoke):
        raise TypeError(
            f"{step.name} returned {result!r}, which does nothing. Raise an error, and call "
            "context.run_operation() to run an operation."
        )
    if type(result) in (int, float) and host.documents is None:
        host.value = result
    if isinstance(result, dict | list):
        result = json.dumps(result, default=str)
    if isinstance(result, str | bytes):
        if host.documents is None:
            host.value = result
        else:
            host.replace_data(result)


def _invoke(host: OperationHost, step: Invoke) -> None:
    operation = host.chain.deployment.operation(step.operation)
    if not call_operation(host, operation, step.asynchronous):
        host.actions_canceled |= step.cancel_chain
        if step.raise_error:
            raise RaisedError(host.last_error)


def _transform(host: OperationHost, step: Transformation, index: int) -> None:
    operation = host.run.operation
    documents = host.documents
    if documents is None:
        documents = [] if step.source is None or host.value is None else _data(host)
    if mock := host.mock_for(step):
        results = [mock(as_argument(host, document)) for document in documents] or [mock()]
        host.documents = [each for result in results for each in as_documents(result or "", step)]
        return
    if step.source is not None and not documents and host.documents is None:
        raise UnsupportedError(
            f"The transformation {step.name!r} has a source schema, but was given no data. "
            "Put a source before it, or pass the data to jitterbit.transform()."
        )
    from ..transform.run import run_transformation

    if operation.chunking:
        host.org.trace.exercised.add("chunk-variables")
    target = next((each for each in operation.steps[index:] if isinstance(each, Activity)), None)
    host.documents = run_transformation(host, step, documents, target, operation.chunking)


def _mail(host: OperationHost, step: Email) -> None:
    host.written = documents = _data(host)
    if problem := send_notification(host, step, documents):
        raise OperationError(problem)
