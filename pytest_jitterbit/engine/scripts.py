"""Runs a script: Jitterbit Script, Python, or the mock of either."""

from collections.abc import Sequence
from typing import Any

from ..model.components import Component, PythonScript, Script
from ..script.values import Value, from_python, to_python
from .context import Context
from .execution import Execution


def run_script(execution: Execution, script: Component, arguments: Sequence[Value] = ()) -> Value:
    if mock := execution.mock_for(script):
        return from_python(mock(*map(to_python, arguments)), execution.zone)
    if isinstance(script, PythonScript):
        return from_python(run_python(execution, script, arguments), execution.zone)
    assert isinstance(script, Script)
    program, hits = execution.compile(script)
    return program.run(execution, arguments, (), hits)


def run_python(execution: Execution, script: PythonScript, arguments: Sequence[Value] = ()) -> Any:
    given = map(to_python, arguments)
    name = f"the Python step {script.name!r}"
    result = execution.org.python.call(name, script.function, Context(execution), *given)
    # A bare `except` in the step mustn't turn a timeout into a success.
    execution.chain.check_canceled()
    return result
