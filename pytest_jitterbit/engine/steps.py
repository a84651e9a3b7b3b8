"""Runs an operation's steps in order."""

import json
from dataclasses import replace
from types import AsyncGeneratorType, CoroutineType, GeneratorType

from ..errors import FileFunctionError, OperationError, RaisedError, UnsupportedError
from ..model.activities import Activity, ConnectorActivity, Email, PreviousTarget
from ..model.components import Component, Invoke, PythonScript, Script, Step
from ..model.salesforce import SalesforceWrite, WizardResponse
from ..model.transformation import Transformation
from ..script.values import to_string
from . import buffers
from .calls import call_operation
from .document import Document
from .execution import Canceled, Execution
from .mail import send_notification
from .scripts import run_python, run_script
from .transfer import as_argument, as_documents, deliver, fetch


def run_steps(execution: Execution) -> None:
    try:
        _run_steps(execution)
    except (OperationError, Canceled):
        _finish(execution, succeeded=False)
        raise
    finally:
        execution.run.position = None
        buffers.discard_all(execution)
    _finish(execution, succeeded=True)


def _finish(execution: Execution, succeeded: bool) -> None:
    hooks = iter(execution.finish_hooks)
    try:
        for hook in hooks:
            hook(succeeded)
    except OperationError:
        # A refused commit fails the operation after all, so the other databases must roll back.
        for hook in hooks:
            hook(False)
        raise


def _run_steps(execution: Execution) -> None:
    run = execution.run
    if mock := execution.mock_for(run.operation):
        run.mocked = True
        if (output := mock()) not in (None, True):
            execution.written = as_documents(output, run.operation)
        run.finished = True
        return
    run.began = True
    steps = run.operation.steps
    for index, step in enumerate(steps):
        run.position = index
        try:
            _run_step(execution, step, index)
            if execution.buffers:
                _flush(execution)
        except FileFunctionError as error:
            if run.link == "evaluate":
                raise
            buffers.discard_all(execution)
            execution.value = None
            execution.script_aborted(error)
        finally:
            execution.learn_secrets()
        if execution.documents == [] and _is_source(step):
            always = execution.org.settings.always_run_success_operation
            execution.actions_canceled |= not (always or run.operation.run_success_without_files)
            return
    run.finished = True


def _flush(execution: Execution) -> None:
    try:
        buffers.flush_all(execution)
    except OperationError as error:
        raise FileFunctionError(error.message) from None


def _is_source(step: Step) -> bool:
    return isinstance(step, PreviousTarget) or (isinstance(step, Activity) and step.role == "source")


def _run_step(execution: Execution, step: Step, index: int) -> None:
    if isinstance(step, Script):
        execution.value = run_script(execution, step)
    elif isinstance(step, PythonScript):
        _run_python(execution, step)
    elif isinstance(step, Invoke):
        _invoke(execution, step)
    elif isinstance(step, Transformation):
        _transform(execution, step, index)
    elif isinstance(step, Email):
        _mail(execution, step)
    elif isinstance(step, WizardResponse) and not execution.mock_for(step):
        from .salesforce import log_refusals

        log_refusals(execution, _data(execution))
    elif isinstance(step, ConnectorActivity) and step.endpoint.adapter == "salesforce":
        from .salesforce import run_call

        execution.documents = run_call(execution, step, _data(execution))
    elif _is_source(step) or not (isinstance(step, Activity) or execution.documents):
        execution.documents = _past_wizard_header(execution, fetch(execution, step))
    else:
        data = _data(execution)
        # Only a response is new data. Otherwise a later script's value can still feed a later target.
        if (response := deliver(execution, step, data)) is not data:
            execution.documents = response


def _past_wizard_header(execution: Execution, files: list[Document]) -> list[Document]:
    """Operations can share a source, and each Salesforce wizard says for itself where the records start."""
    steps = execution.run.operation.steps
    skipped = next((step.skipped_lines for step in steps if isinstance(step, SalesforceWrite)), 0)
    for file in files:
        if file.origin and file.origin.text.ignore_first < skipped:
            file.origin = replace(file.origin, text=replace(file.origin.text, ignore_first=skipped))
    return files


def _data(execution: Execution) -> list[Document]:
    """With no source or transformation before it, a target gets the value of the last script."""
    if execution.documents is not None:
        return execution.documents
    value = execution.value
    return [Document(value if isinstance(value, bytes) else to_string(value))]


def _run_python(execution: Execution, step: PythonScript) -> None:
    mock = execution.mock_for(step)
    result = mock() if mock else run_python(execution, step)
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
    if type(result) in (int, float) and execution.documents is None:
        execution.value = result
    if isinstance(result, dict | list):
        result = json.dumps(result, default=str)
    if isinstance(result, str | bytes):
        if execution.documents is None:
            execution.value = result
        else:
            execution.replace_data(result)


def _invoke(execution: Execution, step: Invoke) -> None:
    operation = execution.chain.deployment.operation(step.operation)
    if not call_operation(execution, operation, step.asynchronous):
        execution.actions_canceled |= step.cancel_chain
        if step.raise_error:
            raise RaisedError(execution.last_error)


def _transform(execution: Execution, step: Transformation, index: int) -> None:
    operation = execution.run.operation
    documents = execution.documents
    if documents is None:
        documents = [] if step.source is None or execution.value is None else _data(execution)
    if mock := execution.mock_for(step):
        results = [mock(as_argument(execution, document)) for document in documents] or [mock()]
        execution.documents = [each for result in results for each in as_documents(result or "", step)]
        return
    if step.source is not None and not documents and execution.documents is None:
        raise UnsupportedError(
            f"The transformation {step.name!r} has a source schema, but was given no data. "
            "Put a source before it, or pass the data to jitterbit.transform()."
        )
    from .transform import run_transformation

    if operation.chunking:
        execution.org.trace.exercised.add("chunk-variables")
    target = next((each for each in operation.steps[index:] if isinstance(each, Activity)), None)
    execution.documents = run_transformation(execution, step, documents, target, operation.chunking)


def _mail(execution: Execution, step: Email) -> None:
    execution.written = documents = _data(execution)
    if problem := send_notification(execution, step, documents):
        raise OperationError(problem)
