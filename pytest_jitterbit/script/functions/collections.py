"""Functions that make and read arrays and dictionaries. Those that change one are special forms."""

import re
from collections.abc import Callable
from typing import Any

from ...errors import OperationError
from ..registry import Trait, builtin, unsupported
from ..running import containers
from ..running.limits import check_array_length, check_nested_size, check_pieces
from ..running.summaries import remembered
from ..values import Value, to_bool, to_float, to_int, to_string, type_name

_ARRAY_TOKEN = re.compile(r'\s*+(?:([{},])|"((?:[^"]++|"")*+)"|([^{},"][^{},]*+)|(.))', re.DOTALL)
_ELEMENT_TYPES: dict[str, Callable[[Value], Value]] = {
    "string": to_string,
    "int": to_int,
    "integer": to_int,
    "long": to_int,
    "float": to_float,
    "double": to_float,
    "bool": to_bool,
    "boolean": to_bool,
}


@builtin("Array")
@builtin("Collection")
def new_array() -> list[Value]:
    """An empty array."""
    return []


@builtin("Dict")
@builtin("Map")
def new_dictionary() -> dict[str, Value]:
    """An empty dictionary."""
    return {}


@builtin("HasKey", Trait.TESTS, expects="dictionary", assumed="A null key is in no dictionary.")
def has_key(dictionary: Value, key: Value) -> bool:
    """Whether the value is a dictionary that has this key."""
    return containers.has_key(dictionary, key)


def _wrong_type(function: str, wanted: str, value: Value) -> OperationError:
    return OperationError(f"{function} needs {wanted}, not a value of type {type_name(value)}.")


@builtin(
    "GetKeys",
    expects="dictionary",
    assumed="Upper case sorts before lower case. Any other type is an error.",
    reads_only=True,
)
def get_keys(dictionary: Value) -> list[str]:
    """The keys, in alphabetical order."""
    if not isinstance(dictionary, dict):
        raise _wrong_type("GetKeys", "a dictionary", dictionary)
    return remembered(sorted, dictionary)


@builtin("CollectValues", assumed="A missing key gives null.")
def collect_values(dictionary: Value, keys: Value) -> list[Value]:
    """The values under an array of keys."""
    if not isinstance(dictionary, dict):
        raise _wrong_type("CollectValues", "a dictionary", dictionary)
    if not isinstance(keys, list):
        raise _wrong_type("CollectValues", "an array of keys", keys)
    return [None if key is None else dictionary.get(to_string(key)) for key in keys]


@builtin("ReduceDimension")
def reduce_dimension(array: Value) -> list[Value]:
    """The array with its innermost level merged into the one above."""
    if not isinstance(array, list) or not _holds_arrays(array):
        raise OperationError("ReduceDimension needs an array of two or more dimensions.")
    check_nested_size(array)
    return _reduced(array)


def _holds_arrays(array: list[Any]) -> bool:
    return any(isinstance(item, list) for item in array)


def _reduced(array: list[Any]) -> list[Value]:
    if not all(isinstance(row, list) for row in array):
        raise unsupported("ReduceDimension", "loses data in unknown ways when an array's depth is uneven")
    if any(map(_holds_arrays, array)):
        return list(map(_reduced, array))
    check_array_length(sum(map(len, array)))
    return [item for row in array for item in row]


@builtin(
    "ReadArrayString",
    assumed="The types are `string`, `int`, `long`, `float`, `double` and `bool`. "
    "White space around an unquoted element is dropped.",
)
def read_array_string(text: str, type: str = "string") -> list[Value]:
    """The array written in a text such as `{a,b}` or `{{1,2},{3,4}}`."""
    convert = _ELEMENT_TYPES.get(type.lower())
    if convert is None:
        raise unsupported("ReadArrayString", f"has no known result for the type {type!r:.40}")
    check_pieces(text, ",{")
    malformed = OperationError(f"{text!r:.80} isn't an array such as {{a,b}} or {{{{a,b}},{{c,d}}}}.")
    outermost: list[Any] = []
    open_arrays = [outermost]
    previous = ","
    for token in _ARRAY_TOKEN.finditer(text.strip()):
        sign, quoted, bare, stray = token.groups()
        awaits_element = previous in ("{", ",")
        if sign in (",", "}"):
            if len(open_arrays) == 1:
                raise malformed
            if awaits_element and previous + sign != "{}":
                open_arrays[-1].append(convert(""))
            if sign == "}" and len({isinstance(item, list) for item in open_arrays.pop()}) > 1:
                raise malformed
        elif stray or not awaits_element:
            raise malformed
        elif sign:
            open_arrays[-1].append([])
            open_arrays.append(open_arrays[-1][-1])
        else:
            open_arrays[-1].append(convert(bare.rstrip() if bare else quoted.replace('""', '"')))
        previous = sign or ""
    if len(open_arrays) > 1 or previous != "}":
        raise malformed
    array: list[Value] = outermost[0]
    return array
