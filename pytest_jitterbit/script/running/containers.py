"""Reading and writing the elements of arrays and dictionaries. `values.py` describes their ownership."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from ...errors import OperationError
from ..values import NamedArray, OwnedArray, OwnedDictionary, Value, to_number, to_string, type_name
from .limits import check_array_length
from .summaries import forget

Owned: TypeAlias = OwnedArray | OwnedDictionary
# Takes a value that it may change in place, and more arguments. Returns the new value, and a result.
Change: TypeAlias = Callable[..., tuple[Value, Value]]

_VARIABLE = object()


def dictionary_key(key: Value) -> str:
    if key is None:
        raise OperationError("A dictionary key can't be NULL")
    return to_string(key)


def position(array: list[Any], key: Value) -> int | None:
    """The index that a key stands for, or None if it stands for none."""
    if isinstance(key, str) and key:
        names = [name.lower() for name in array.names] if isinstance(array, NamedArray) else []
        return names.index(key.lower()) if key.lower() in names else None
    number = to_number(key)
    if number < 0:
        raise OperationError(f"An array index can't be negative, but it is {to_string(number)}.")
    return int(number) if number % 1 == 0 else None


def _not_a_collection(value: Value) -> OperationError:
    return OperationError(
        f"Only an array or a dictionary has elements, but this is of type {type_name(value)}."
    )


def element(collection: Value, key: Value) -> Any:
    """`collection[key]`"""
    if isinstance(collection, dict):
        return collection.get(key if type(key) is str else dictionary_key(key))
    if isinstance(collection, list):
        index = key if type(key) is int and key >= 0 else position(collection, key)
        return collection[index] if index is not None and index < len(collection) else None
    if collection is None:
        return None
    raise _not_a_collection(collection)


def writable(value: Value, owner: object = _VARIABLE) -> Value:
    """The value if `owner` may change it in place or it is a scalar, and else a copy that `owner` may."""
    copy: Owned
    if (type(value) is OwnedArray or type(value) is OwnedDictionary) and value.owner is owner:
        return value
    if isinstance(value, dict):
        copy = OwnedDictionary(value)
    elif isinstance(value, list):
        copy = OwnedArray()
        copy.extend(value)
        copy.names = value.names if isinstance(value, NamedArray) else ()
    else:
        return value
    copy.owner, copy.token = owner, object()
    return copy


def _collection_for(value: Value, key: Value, owner: object) -> Owned:
    """A writable collection. Null becomes the kind that the key suggests."""
    if value is None:
        value = {} if isinstance(key, str) else []
    collection = writable(value, owner)
    if not isinstance(collection, OwnedArray | OwnedDictionary):
        raise _not_a_collection(value)
    return collection


def _put(collection: Owned, key: Value, value: Value) -> None:
    if isinstance(collection, dict):
        collection[dictionary_key(key)] = value
    elif (index := position(collection, key)) is not None:
        if index >= len(collection):
            check_array_length(index + 1)
            collection.extend([None] * (index + 1 - len(collection)))
        else:
            forget(collection)
        collection[index] = value


def store(variable: Value, key: Value, value: Value) -> Value:
    """`variable[key] = value`. Returns what the variable now holds."""
    if type(variable) is OwnedDictionary:
        if type(key) is str and variable.owner is _VARIABLE:
            variable[key] = value
            return variable
    elif type(variable) is OwnedArray and key == len(variable) and variable.owner is _VARIABLE:
        variable.append(value)
        return variable
    collection = _collection_for(variable, key, _VARIABLE)
    _put(collection, key, value)
    return collection


def modify(
    variable: Value, keys: Sequence[Value], change: Change, *arguments: Any, owner: object = _VARIABLE
) -> tuple[Value, Value]:
    """Apply a change to `variable[key][key]...`. Returns what the variable now holds, and the result."""
    path: list[tuple[Owned, Value]] = []
    value = variable
    for key in keys:
        collection = _collection_for(value, key, owner)
        path.append((collection, key))
        value, owner = element(collection, key), collection.token
    value, result = change(value if change is replace else writable(value, owner), *arguments)
    for collection, key in reversed(path):
        _put(collection, key, value)
        value = collection
    return value, result


def put_element(collection: Value, keys: Sequence[Value], value: Value) -> Value:
    """`collection[key][key]... = value`, within a change, whose argument is writable already."""
    return modify(collection, keys, replace, value, owner=getattr(collection, "owner", None) or object())[0]


def replace(_: Value, value: Value) -> tuple[Value, Value]:
    """The change that an assignment makes."""
    return value, value


def has_key(dictionary: Value, key: Value) -> bool:
    return isinstance(dictionary, dict) and key is not None and to_string(key) in dictionary


def element_name(array: Value, key: Value) -> str:
    if isinstance(array, NamedArray):
        index = position(array, key)
        if index is not None and index < len(array.names):
            return array.names[index]
    return ""
