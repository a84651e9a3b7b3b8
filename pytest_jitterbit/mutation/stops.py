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
    # Any other error is a stop if the simulator raised it in a run, and not a probe or a mock.
    modules = [frame.f_globals.get("__name__", "") for frame, _ in walk_tb(error.__traceback__)]
    return "pytest_jitterbit.scheduling.coroutine" in modules and modules[-1].startswith("pytest_jitterbit.")
