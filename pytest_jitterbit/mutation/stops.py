"""Tells a failure that a test's check found from one that only says the simulator couldn't go on."""

from traceback import walk_tb

from ..errors import (
    ExplorationError,
    JitterbitError,
    OperationError,
    ScriptError,
    SimulationError,
    UnsupportedError,
)

_PACKAGE = "pytest_jitterbit."
# Elsewhere, an error such as a missing file's is the answer to something that the test asked.
_AT_WORK = ("scheduling.coroutine", "effects", "cases.")
_CALLING_THE_TEST = ("scheduling.user_code", "engine.mocks")


def stop_in(error: BaseException | None) -> BaseException | None:
    """The stop that is behind a failure, if there is one. A case file raises its own error from it."""
    seen = set()
    while error and id(error) not in seen:
        if _is_stop(error):
            return error
        seen.add(id(error))
        error = error.__cause__ or error.__context__
    return None


def _is_stop(error: BaseException) -> bool:
    if isinstance(error, JitterbitError):
        is_refusal = isinstance(error, SimulationError | UnsupportedError | ScriptError | ExplorationError)
        return is_refusal and not isinstance(error, OperationError)
    modules = [frame.f_globals.get("__name__", "") for frame, _ in walk_tb(error.__traceback__)]
    ours = [each.removeprefix(_PACKAGE) for each in modules if each.startswith(_PACKAGE)]
    if isinstance(error, AssertionError) and not (modules and modules[-1].startswith(_PACKAGE)):
        return False
    # Any other is a crash of ours, or of a library that we called, unless a probe or a mock raised it.
    return any(each.startswith(_AT_WORK) for each in ours) and ours[-1] not in _CALLING_THE_TEST
