"""Refuses source paths that are evidently wrong, which would otherwise read null on every record."""

from difflib import SequenceMatcher
from functools import cache, lru_cache, partial
from itertools import chain
from string import digits

from ...errors import ScriptError, UnsetLocalError, suggestion
from ...formats.paths import path_name
from ...model.components import Script
from ...script import usage_of
from .source import Source, SourceNode

_ALIKE = 0.8


def check_spelling(source: Source) -> None:
    contents = cache(partial(_Contents, source))
    for node in source.root.descendants():
        if not source.data.tree:
            raise ScriptError(f"The transformation has no source, but reads {node.path}.")
        if not node.found and (reason := contents(node.parent).fault(node)):
            raise ScriptError(f"The source has no {node.path}.{reason}")


def check_field_names(source: Source, script: Script, error: UnsetLocalError) -> None:
    """A flat source's unknown field looks like a local, and mustn't pass for a failure of the platform."""
    if not (source.row and error.location and error.location.script == script.full_name):
        return
    if error.name.lower() not in map(str.lower, usage_of(script.source).written_locals):
        hint = suggestion(error.name, sorted(source.fields))
        raise ScriptError(f"The source has no field {error.name!r}.{hint}", error.location) from None


class _Contents:
    """The names inside one node: those that the data has, the schema declares and the mappings read."""

    def __init__(self, source: Source, parent: SourceNode) -> None:
        self._source, self._parent = source, parent
        outers = [outer for outer in parent.below() if outer is not None]
        records = [outer for outer in outers if isinstance(outer, dict)]
        self._is_value = bool(outers) and not records
        present = map(str, dict.fromkeys(chain.from_iterable(records)))
        self._names = dict.fromkeys(path_name(key.lstrip("@")) for key in present if not key.startswith("#"))
        self._declared = parent.schema.by_path_name if parent.schema and self._names else {}
        self._undeclared = [name for name in self._names if name not in self._declared]
        self._read = {path_name(child.key) for child in parent.children.values()}
        self._all_absent = not any(child.found for child in parent.children.values())

    def fault(self, node: SourceNode) -> str:
        """What to tell the user about a child that the data never has, or "" if it may just be optional."""
        data, parent, name = self._source.data, self._parent, node.part.name
        if data.json and self._is_value:
            return f" {parent.path} is a value, not an object or an array."
        if not self._names:
            return ""
        if data.json and (parent.schema.array if parent.schema else name == "item" and node.part.repeats):
            return f" {parent.path} is an object, not an array."
        if name in self._names:
            return f" {name!r} is an attribute, whose path ends without a $."
        if data.complete or parent is self._source.root or (self._declared and node.schema is None):
            return suggestion(name, [*self._names, *self._declared]) or " Check the path and the data."
        return self._confusion(node) if self._undeclared else ""

    def _confusion(self, node: SourceNode) -> str:
        """How a name in the data may have been meant for this node."""
        name, all_absent = node.part.name, self._all_absent
        inner = {each.part.name for each in node.descendants()} if self._declared or all_absent else set()
        outer = {each.part.name for each in self._parent.lineage} if all_absent else set()
        for other in self._undeclared:
            if other in inner:
                return f" The data has {other!r}, which belongs inside {name!r}."
            if other in outer:
                return (
                    f" The data has {other!r} there, which is one level too many. "
                    "Give only what is inside it."
                )
            if _alike(name.lower(), other.lower(), strictly=other in self._read):
                return (
                    f" The data has {other!r}: one of the two seems misspelt. "
                    f"If both are right, give {name!r} an empty value in one record."
                )
        return ""


@lru_cache(maxsize=16_384)
def _alike(one: str, other: str, strictly: bool) -> bool:
    """`strictly` allows only a letter too many or out of place, for a name that has a use of its own."""
    if one != other and one.strip(digits) == other.strip(digits):
        return False
    if sorted(one) == sorted(other):
        return True
    if strictly:
        short, long = sorted((one, other), key=len)
        return any(long[:gap] + long[gap + 1 :] == short for gap in range(len(long)))
    return SequenceMatcher(None, one, other).ratio() >= _ALIKE
