"""Every text that a component stores, and a copy of the component with those texts changed."""

from collections.abc import Callable, Iterable, Mapping
from copy import copy
from dataclasses import fields, is_dataclass
from functools import partial
from typing import Any, NamedTuple

from .components import Component, Script
from .transformation import Delimited, Tables, Transformation

_NOT_SETTINGS = ("name", "folder", "twin", "id", "file", "function", "adapter", "loops", "unknown_settings")


class Text(NamedTuple):
    """One stored text. `owner` and `name` are its place. A project variable has no owner."""

    owner: str
    name: str
    text: str
    is_code: bool = False


def texts_of(components: Iterable[Component]) -> list[Text]:
    """Without those of a transformation's structures, which are slow to read."""
    texts: list[Text] = []

    def note(text: Text) -> str:
        texts.append(text)
        return text.text

    rewritten(tuple(components), note, {})
    return texts


def owner_of(component: Component) -> str:
    return f"{component.kind} {component.full_name}"


def rewritten(
    value: Any, change: Callable[[Text], str], made: dict[Component, Any], owner: str = "", name: str = ""
) -> Any:
    """With each of its texts changed. What has no change is the same object. `made` keeps the components."""
    if isinstance(value, str):
        return change(Text(owner, name, value)) if value else value
    if isinstance(value, tuple):
        items = tuple(rewritten(each, change, made, owner, name) for each in value)
        return value if items == value else items
    if isinstance(value, Mapping):
        prefix = "header " if name == "headers" else ""
        entries = {key: rewritten(each, change, made, owner, prefix + key) for key, each in value.items()}
        return value if entries == value else entries
    if isinstance(value, Component):
        if value not in made:
            made[value] = _component(value, change, made, owner, name)
        return made[value]
    if is_dataclass(value) and not isinstance(value, type):
        held = {each.name: getattr(value, each.name) for each in fields(value)}
        return _with(value, {key: rewritten(each, change, made, owner, key) for key, each in held.items()})
    return value


def _component(
    old: Component, change: Callable[[Text], str], made: dict[Component, Any], owner: str, path: str
) -> Component:
    is_mapping = owner.startswith("transformation ")
    owner = owner if is_mapping else owner_of(old)
    new: dict[str, object] = {}
    for name, value in vars(old).items():
        if isinstance(old, Script) and name == "source":
            new[name] = change(Text(owner, path if is_mapping else "", value, is_code=True))
        elif isinstance(old, Transformation) and name in ("source", "target"):
            new[name] = partial(_structure, old, name, change, owner)
        elif name not in _NOT_SETTINGS:
            new[name] = rewritten(value, change, made, owner, name)
    return _with(old, new)  # type: ignore[no-any-return]


def _structure(old: Transformation, side: str, change: Callable[[Text], str], owner: str) -> object:
    """It is read only when it is needed. Queries and defaults hold text, and schemas hold none."""
    structure = getattr(old, side)
    return rewritten(structure, change, {}, owner) if isinstance(structure, Tables | Delimited) else structure


def _with(old: Any, values: Mapping[str, object]) -> Any:
    if all(value is vars(old)[name] or value == vars(old)[name] for name, value in values.items()):
        return old
    new = copy(old)
    vars(new).update(values)
    return new
