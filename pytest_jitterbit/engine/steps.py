"""Runs an operation's steps in order, and its scripts: Jitterbit Script, Python, or the mock of either."""

import json
from collections.abc import Sequence
from types import AsyncGeneratorType, CoroutineType, GeneratorType
from typing import Any

from ..errors import FileFunctionError, OperationError, RaisedError
from ..model.components import Component, Invoke, PythonScript, Script, Step
from ..model.decisions import DecisionScript
from ..script import usage_of
from ..script.values import Value, from_python, to_python
from ..trace.events import StepData, StepFinished
from .api import Host
from .context import Context
from .document import as_documents
from .host import Canceled, OperationHost
from .state import Lifetime


def run_steps(host: OperationHost) -> None:
    scope = host.scopes[Lifetime.OPERATION]
    try:
        _run_steps(host)
    except (OperationError, Canceled):
        scope.end(succeeded=False)
        raise
    finally:
        host.position = None
        host.scopes[Lifetime.STEP].end(succeeded=False)
    if scope.hooks:
        host.after_steps = None
    scope.end(succeeded=True)


def _run_steps(host: OperationHost) -> None:
    operation = host.run.operation
    if host.mock:
        if (output := host.mock()) not in (None, True):
            host.payload.written = as_documents(output, operation)
        host.finished = True
        return
    host.began = True
    payload, kept = host.payload, host.org.kept_data
    # What the next step is given, unless it fetches its own or is a script.
    data: StepData = None if payload.documents is None else kept.documents(payload.documents)
    for position, step in enumerate(operation.steps):
        host.position = position
        takes_no_data = isinstance(step, (Script, Invoke))
        is_source = not takes_no_data and isinstance(step, Component) and host.connector(step).is_source(step)
        given = None if is_source or takes_no_data else data
        documents, value, output, completed = payload.documents, payload.value, None, False
        try:
            _run_step(host, step)
            completed = True
        finally:
            if payload.documents is not documents and payload.documents is not None:
                output = data = kept.documents(payload.documents)
            elif completed and (type(step) is Script or payload.value is not value):
                output = kept.value(payload.value)
                data = output if documents is None else data
            host.after_steps = variables = host.snapshot()
            host.org.trace.record(StepFinished(host.run, position, completed, given, output, variables))
        if is_source and payload.documents == []:
            always = host.settings.always_run_success_operation
            host.actions_canceled |= not (always or operation.run_success_without_files)
            return
    host.finished = True


def _run_step(host: OperationHost, step: Step) -> None:
    scope = host.scopes[Lifetime.STEP]
    try:
        if isinstance(step, DecisionScript):
            _decide(host, step)
        elif isinstance(step, Script):
            host.payload.value = run_script(host, step)
        elif isinstance(step, PythonScript):
            _run_python(host, step)
        elif isinstance(step, Invoke):
            _invoke(host, step)
        else:
            host.org.connector(step).run_step(host, step)
        scope.end(succeeded=True)
    except FileFunctionError as error:
        if host.run.trigger == "evaluate":
            raise
        scope.end(succeeded=False)
        host.payload.value = None
        host.script_aborted(error)
    finally:
        host.secrets.learn(host.variables)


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
    if isinstance(result, dict | list):
        result = json.dumps(result, default=str)
    is_data = isinstance(result, str | bytes)
    if host.payload.documents is None and (is_data or type(result) in (int, float)):
        host.payload.value = result
    elif is_data:
        host.payload.replace(result)


def _decide(host: OperationHost, step: DecisionScript) -> None:
    """The data goes on unchanged. It may be binary, so it is decoded only for a condition that asks."""
    wants_data = "_1" in usage_of(step.source).locals
    run_script(host, step, [host.payload.text(host.text_of)] if wants_data else [])


def _invoke(host: OperationHost, step: Invoke) -> None:
    operation = host.deployment.operation(step.operation)
    if not host.call(operation, step.asynchronous):
        host.actions_canceled |= step.cancel_chain
        if step.raise_error:
            raise RaisedError(host.last_error)


def run_script(host: Host, script: Component, arguments: Sequence[Value] = ()) -> Value:
    if mock := host.mock_for(script):
        return from_python(mock(*map(to_python, arguments)), host.zone)
    if isinstance(script, PythonScript):
        return from_python(run_python(host, script, arguments), host.zone)
    assert isinstance(script, Script)
    program, hits = host.compile(script)
    return program.run(host, arguments, (), hits)


def run_python(host: Host, script: PythonScript, arguments: Sequence[Value] = ()) -> Any:
    given = map(to_python, arguments)
    name = f"the Python step {script.name!r}"
    result = host.user_code.call(name, script.function, Context(host), *given)
    # A bare `except` in the step mustn't turn a timeout into a success.
    host.check_canceled()
    return result
