"""What the functions that change a collection do to it. Each is a `containers.Change`."""

from typing import Any

from ...errors import OperationError, UnsupportedError
from ..values import Date, NamedArray, Value, to_bool, to_int, to_string, type_name
from ..variables import Variables, variable_key
from .containers import ONLY_ADDS, dictionary_key, element, has_key, is_new_key, modify, put_element
from .summaries import forget


def add_entry(dictionary: Value, key: Value, value: Value) -> tuple[Value, Value]:
    """Stores a value, and says whether its key is new. What isn't a dictionary first becomes an empty one."""
    name = dictionary_key(key)
    entries = dictionary if isinstance(dictionary, dict) else {}
    is_new = name not in entries
    entries[name] = value
    return entries, is_new


def remove_entry(dictionary: Value, key: Value) -> tuple[Value, Value]:
    """Removes a key, and says whether it was there."""
    if not isinstance(dictionary, dict) or not has_key(dictionary, key):
        return dictionary, False
    forget(dictionary)
    del dictionary[to_string(key)]
    return dictionary, True


def sort(array: Value, *options: Value) -> tuple[Value, Value]:
    """Sorts an array in place. With a column, from 0, it sorts rows."""
    if not isinstance(array, list):
        raise OperationError(f"SortArray needs an array, not a value of type {type_name(array)}.")
    has_rows = any(isinstance(row, list) for row in array)
    has_column = len(options) == 2 or (has_rows and bool(options) and not isinstance(options[0], bool))
    ascending = to_bool(options[-1]) if len(options) > has_column else True
    column = to_int(options[0]) if has_column else 0
    if not has_rows and not column:
        keys = array
    elif all(isinstance(row, list) and 0 <= column < len(row) for row in array):
        keys = [row[column] for row in array]
    else:
        raise OperationError(f"SortArray can't sort by column {column}: not every element has one.")
    order = sorted(range(len(array)), key=_sort_keys(keys).__getitem__, reverse=not ascending)
    if isinstance(array, NamedArray) and len(array.names) == len(array):
        return NamedArray((array.names[index], array[index]) for index in order), None
    return [array[index] for index in order], None


def _sort_keys(values: list[Value]) -> list[tuple[bool, Any]]:
    types = {type_name(value) for value in values} - {"null"}
    if types & {"array", "dictionary"} or (len(types) > 1 and types != {"int", "double"}):
        raise UnsupportedError(
            f"The order in which the platform sorts values of type {' and '.join(sorted(types))} is unknown. "
            "Convert them to one scalar type first."
        )
    return [(value is not None, value.ms if isinstance(value, Date) else value) for value in values]


def set_element(collection: Value, value: Value, *indexes: Value) -> tuple[Value, Value]:
    keys: list[Value] = []
    level = collection
    for index in indexes:
        if isinstance(level, list) or level is None:
            length = len(level or ())
            index = length if to_int(index) < 0 else to_int(index)
            if index > length:
                raise OperationError(f"Set can't write at index {index} of an array of {length} elements.")
        keys.append(index)
        level = element(level, index)
    return put_element(collection, keys, value), value


ONLY_ADDS[add_entry] = lambda dictionary, key, value: is_new_key(dictionary, key)
ONLY_ADDS[set_element] = lambda array, value, *indexes: isinstance(array, list) and indexes == (-1,)


def set_global(variables: Variables, name: Value, value: Value, *indexes: Value) -> None:
    if name is None or isinstance(name, list | dict):
        raise OperationError(
            f"Set needs the name of a global, or an index, but got only a {type_name(name)}."
        )
    key = variable_key(to_string(name))
    variables[key] = modify(variables[key], (), set_element, value, *indexes)[0] if indexes else value
