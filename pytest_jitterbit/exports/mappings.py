"""Builds a transformation from its structures and its rules."""

import re
from collections.abc import Callable, Iterable, Mapping

from ..model.components import Script, Unsupported
from ..model.transformation import Structure, Transformation
from .settings import Identity

CONDITION = "/PRECONDITION/"

_MARKED = re.compile(r"(.*?)/?(/[A-Z_]+/)")
_WRAPPER = re.compile("<trans>|<javascript>", re.IGNORECASE)
_EMPTY = re.compile(r"\s*(<trans>\s*</trans>\s*)?")


def stored_script(text: str) -> str:
    """On the platform, text with no tags isn't code: it yields itself. An empty block before it says so."""
    return text if _WRAPPER.search(text) or not text.strip() else f"<trans></trans>{text}"


def from_rules(
    identity: Identity,
    source: Structure | Callable[[], Structure] | None,
    target: Structure | Callable[[], Structure],
    loops: Mapping[str, str],
    rules: Iterable[tuple[str, str]],
    unknown_settings: tuple[str, ...] = (),
) -> Transformation:
    """A rule is a target path and a script. A marker after the path makes it a condition or a pre-script."""
    name = identity["name"]
    mappings: dict[str, Script] = {}
    conditions: dict[str, Script] = {}
    prescripts: dict[str, Script] = {}
    kinds = {CONDITION: ("condition", conditions), "/PRESCRIPT/": ("pre-script", prescripts)}
    for place, stored in rules:
        if _EMPTY.fullmatch(stored):
            continue
        text = stored_script(stored)
        if not (marked := _MARKED.fullmatch(place)):
            mappings[place] = Script(f"{name}: {place}", text)
        elif marked[2] in kinds:
            path, (label, scripts) = marked[1], kinds[marked[2]]
            scripts[path] = Script(f"{name}: {path} {label}" if path else f"{name}: {label}", text)
        else:
            target = Unsupported(name, f"it has a script of the unknown kind {marked[2]}")
    return Transformation(
        **identity,
        unknown_settings=unknown_settings,
        source=source,
        target=target,
        mappings=mappings,
        loops=loops,
        conditions=conditions,
        prescripts=prescripts,
    )
