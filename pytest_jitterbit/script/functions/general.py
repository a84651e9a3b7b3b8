"""General, logical and error functions."""

from string import ascii_letters, digits
from uuid import UUID

from ...errors import OperationError, RaisedError
from ..host import ScriptHost
from ..registry import Trait, VariableName, builtin
from ..running.containers import element
from ..running.limits import check_array_length, check_nested_size
from ..running.operators import equal
from ..values import LONG_LIMIT, Value, is_numeric, to_int, to_number, to_string
from ..variables import variable_key


@builtin("Null")
def null() -> None:
    """The null value."""


@builtin("IsNull", Trait.TESTS)
def is_null(value: Value) -> bool:
    """Whether the value is null."""
    return value is None


@builtin(
    "IsInteger",
    Trait.TESTS,
    expects="int",
    assumed="A string must be a number throughout. Null, dates and collections aren't integers.",
)
def is_integer(value: Value) -> bool:
    """Whether the value is an integer, or converts to one without loss."""
    if isinstance(value, str) and is_numeric(value):
        value = to_number(value)
    return isinstance(value, int | float) and value % 1 == 0 and -LONG_LIMIT <= value < LONG_LIMIT


@builtin("Length")
def length(value: Value) -> int:
    """The number of characters, bytes, elements or entries. Null has none."""
    return len(value if isinstance(value, str | list | dict | bytes) else to_string(value))


@builtin("Equal", Trait.TESTS, assumed="Two nulls are equal here, unlike under `==`.")
def are_equal(left: Value, right: Value) -> bool:
    """Whether two values are equal, comparing arrays element by element."""
    if isinstance(left, list) and isinstance(right, list):
        check_nested_size(left)
        return len(left) == len(right) and all(map(are_equal, left, right))
    if isinstance(left, list) or isinstance(right, list):
        return False
    return (left is None and right is None) or equal(left, right) is True


@builtin("InList", Trait.TESTS, assumed="Items are compared as `Equal` does, but null is never found.")
def in_list(value: Value, *item: Value) -> int:
    """The position, from 1, of the first item equal to the value, or 0."""
    if value is None:
        return 0
    return next((number for number, other in enumerate(item, 1) if are_equal(value, other)), 0)


@builtin("Get", assumed="Past the end it gives null.", reads_only=True)
def get(host: ScriptHost, name_or_array: Value, *index: Value) -> Value:
    """A global by its name, or an element by its indexes."""
    value = name_or_array
    if value is not None and not isinstance(value, list | dict):
        value = host.variables[variable_key(to_string(value))]
    for key in index:
        is_position = isinstance(value, list) and isinstance(key, str) and is_numeric(key)
        value = element(value, to_int(key) if is_position else key)
    return value


@builtin("InitCounter", assumed="It resets a counter that already has a value.", reads_only=True)
def init_counter(host: ScriptHost, counter: VariableName, initial: int = 0) -> int:
    """Sets a global to its first value."""
    host.variables[counter] = initial
    return initial


@builtin("GUID", reads_only=True)
def guid(host: ScriptHost) -> str:
    """A version 4 UUID from the seeded random source."""
    return str(UUID(bytes=host.random.randbytes(16), version=4))


@builtin("Random", assumed="The ends may come in either order.", reads_only=True)
def random_integer(host: ScriptHost, low: int, high: int) -> int:
    """An integer from the seeded random source, both ends included."""
    return host.random.randint(min(low, high), max(low, high))


@builtin("RandomString", reads_only=True)
def random_string(host: ScriptHost, length: int, characters: str | None = None) -> str:
    """Text from the seeded random source, of letters and digits unless the characters are given."""
    if characters == "":
        raise OperationError("RandomString needs at least one character to choose from.")
    check_array_length(length)
    return "".join(host.random.choices(characters or ascii_letters + digits, k=max(length, 0)))


@builtin("RaiseError", Trait.RAISES)
def raise_error(message: str) -> None:
    """Fails the script."""
    raise RaisedError(message)


@builtin("GetLastError", Trait.READS_ERROR, reads_only=True)
def get_last_error(host: ScriptHost) -> str:
    """The message of the operation's latest error, or empty text."""
    return host.last_error


@builtin("ResetLastError", reads_only=True)
def reset_last_error(host: ScriptHost) -> None:
    """Empties the last error."""
    host.last_error = ""
