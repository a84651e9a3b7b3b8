"""Reading and writing the elements of arrays and dictionaries. `values.py` describes their ownership."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import Any, TypeAlias, TypeGuard

from ...errors import OperationError
from ..values import NamedArray, OwnedArray, OwnedDictionary, Value, share, to_number, to_string, type_name
from .limits import check_array_length
from .summaries import forget

Owned: TypeAlias = OwnedArray | OwnedDictionary
# Takes a value that it may change in place, and more arguments. Returns the new value, and a result.
Change: TypeAlias = Callable[..., tuple[Value, Value]]

_VARIABLE = object()
# The owner of a variable's collection that may only be added to, because a `Prefix` stands for its start.
_ADDING_VARIABLE = object()
# For the changes that may do no more than add an element: whether one will, given its arguments.
ONLY_ADDS: dict[Change, Callable[..., bool]] = {}


@dataclass(frozen=True)
class Prefix:
    """A collection as it was before its variable added to it. It is copied only if it is read."""

    collection: Owned = field(compare=False, repr=False)
    identity: int
    length: int

    def value(self) -> Value:
        return share(self.collection) if len(self.collection) == self.length else _copy_of(self)


def prefix_of(value: Value) -> Prefix | None:
    """What a variable now holds, if that is a collection which it has been changing."""
    if _belongs_to(value, _VARIABLE) or _belongs_to(value, _ADDING_VARIABLE):
        value.owner = _ADDING_VARIABLE
        return Prefix(value, id(value), len(value))
    return None


@lru_cache(maxsize=64)
def _copy_of(prefix: Prefix) -> Value:
    whole = prefix.collection
    if isinstance(whole, dict):
        return dict(islice(whole.items(), prefix.length))
    copy = NamedArray()
    copy.extend(whole[: prefix.length])
    copy.names = whole.names
    return copy


def is_new_key(collection: Value, key: Value) -> bool:
    if isinstance(collection, dict):
        return not has_key(collection, key)
    return isinstance(collection, list) and type(key) is int and key >= len(collection)


def _belongs_to(value: Value, owner: object) -> TypeGuard[Owned]:
    return (type(value) is OwnedArray or type(value) is OwnedDictionary) and value.owner is owner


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
    if _belongs_to(variable, _ADDING_VARIABLE) and is_new_key(variable, key):
        collection = variable
    else:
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
    is_addition = (
        _belongs_to(value, _ADDING_VARIABLE) and change in ONLY_ADDS and ONLY_ADDS[change](value, *arguments)
    )
    value, result = change(value if change is replace or is_addition else writable(value, owner), *arguments)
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
