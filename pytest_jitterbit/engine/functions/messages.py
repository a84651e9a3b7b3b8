"""Logging functions."""

from ...script.registry import Trait, builtin
from ...script.running.budget import LOGGED_CHARACTERS_A_STEP
from ..host import LOG_LIMIT, OperationHost


@builtin("WriteToOperationLog", Trait.ONLY_LOGS)
def write_to_operation_log(host: OperationHost, message: str) -> str:
    """Adds to the operation's log, and gives the message back."""
    host.budget.spend(min(len(message), LOG_LIMIT) // LOGGED_CHARACTERS_A_STEP)
    host.log(message)
    return message


@builtin("SetLastError")
def set_last_error(host: OperationHost, message: str) -> None:
    """Sets the last error, and logs it as a warning."""
    host.last_error = message
    host.warn(message)
