"""Runs a script: Jitterbit Script, Python, or the mock of either."""

from collections.abc import Sequence
from typing import Any

from ..model.components import Component, PythonScript, Script
from ..script.values import Value, from_python, to_python
from .api import Host
from .context import Context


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
