"""The platform's functions as JavaScript sees them. They are Jitterbit Script's, so its mocks apply."""

from collections.abc import Sequence

from ...errors import ScriptError, mock_of, suggestion
from ..host import ScriptHost
from ..registry import FUNCTIONS
from ..running.budget import PLATFORM_CALL_STEPS
from ..running.runtime import name_argument
from ..values import Value

# Those that are written without `Jitterbit.`, those that `runtime.js` answers, and our built-ins.
COMMON = ("SetScriptResult", "WriteToOperationLog")
OF_THE_RUNTIME = ("GetVar", "SetVar", "SetScriptResult")
BUILT_IN = ("DbExecute", "DbLookup", "ReadFile", "WriteFile", "WriteToOperationLog")


def check_call(name: str, count: int, mocked: frozenset[str]) -> None:
    """The vendor's list may be longer than ours, so a function that we lack is no failure of the platform."""
    if name in BUILT_IN:
        if not (function := FUNCTIONS[name.lower()]).accepts(count):
            raise ScriptError(function.wrong_count(count))
    elif name.lower() not in mocked or name.lower() in map(str.lower, BUILT_IN):
        hint = suggestion(name, {*BUILT_IN, *OF_THE_RUNTIME})
        raise ScriptError(
            f"JavaScript has no function Jitterbit.{name}.{hint} If the platform has it, give it a stand-in:",
            remedies=[mock_of(name, "function")],
        )


def call(host: ScriptHost, name: str, arguments: Sequence[Value], mocked: frozenset[str]) -> Value:
    """`runtime.js` has made text of the arguments of a built-in."""
    check_call(name, len(arguments), mocked)
    host.budget.spend(PLATFORM_CALL_STEPS)
    if name.lower() in mocked:
        return host.call_mock(name.lower(), arguments)
    if name == "DbExecute":
        arguments = [*arguments[:2], *map(name_argument, arguments[2:])]
    result = _run(host, name, arguments)
    if name == "WriteFile":  # JavaScript has no FlushFile.
        _run(host, "FlushFile", [arguments[0], *arguments[2:]])
    return result


def _run(host: ScriptHost, name: str, arguments: Sequence[Value]) -> Value:
    function = FUNCTIONS[name.lower()].function
    assert function is not None
    result: Value = function(host, *arguments)
    return result
