"""Refuses source paths that are evidently wrong, which would otherwise read null on every record."""

from difflib import SequenceMatcher
from string import digits

from ..errors import ScriptError, UnsetLocalError, suggestion
from ..formats.paths import path_name
from ..model.components import Script
from ..script import usage_of
from .source import Source, SourceNode

_ALIKE = 0.8


def check_spelling(source: Source) -> None:
    for node in source.root.descendants():
        if not source.data.tree:
            raise ScriptError(f"The transformation has no source, but reads {node.path}.")
        if not node.found and (reason := _fault(source, node)):
            raise ScriptError(f"The source has no {node.path}.{reason}")


def check_field_names(source: Source, script: Script, error: UnsetLocalError) -> None:
    """A flat source's unknown field looks like a local, and mustn't pass for a failure of the platform."""
    if not (source.row and error.location and error.location.script == script.full_name):
        return
    if error.name.lower() not in map(str.lower, usage_of(script.source).written_locals):
        hint = suggestion(error.name, sorted(source.fields))
        raise ScriptError(f"The source has no field {error.name!r}.{hint}", error.location) from None


def _fault(source: Source, node: SourceNode) -> str:
    """What to tell the user about a node that the data never has, or "" if it may just be optional."""
    parent, name = node.parent, node.part.name
    outers = [outer for outer in parent.below() if outer is not None]
    if source.data.json and outers and not any(isinstance(outer, dict) for outer in outers):
        return f" {parent.path} is a value, not an object or an array."
    present = {str(key): None for outer in outers if isinstance(outer, dict) for key in outer}
    names = [path_name(key.lstrip("@")) for key in present if not key.startswith("#")]
    if not names:
        return ""
    if source.data.json and (parent.schema.array if parent.schema else name == "item" and node.part.repeats):
        return f" {parent.path} is an object, not an array."
    declared = [path_name(child.name) for child in parent.schema.children] if parent.schema else []
    if name in names:
        return f" {name!r} is an attribute, whose path ends without a $."
    if source.data.complete or parent is source.root or (declared and node.schema is None):
        return suggestion(name, names + declared) or " Check the path and the data."
    read = {path_name(child.key) for child in parent.children.values()}
    all_absent = not any(child.found for child in parent.children.values())
    inner = {each.part.name for each in node.descendants()} if declared or all_absent else set()
    outer = {each.part.name for each in parent.lineage} if all_absent else set()
    for other in (each for each in names if each not in declared):
        if other in inner:
            return f" The data has {other!r}, which belongs inside {name!r}."
        if other in outer:
            return f" The data has {other!r} there, which is one level too many. Give only what is inside it."
        if _alike(name.lower(), other.lower(), strictly=other in read):
            return (
                f" The data has {other!r}: one of the two seems misspelt. "
                f"If both are right, give {name!r} an empty value in one record."
            )
    return ""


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
