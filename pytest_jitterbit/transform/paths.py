"""Jitterbit's path notation, and where a path leads in a schema."""

import re
from functools import lru_cache
from typing import NamedTuple

from ..model.transformation import Message, SchemaNode

# The key of an element's own text, in a record whose element also has attributes or children.
TEXT = "#text"
CHOICE = "1"

_STEP = re.compile(r"([^$.#]+)(?:#(\d*))?([$.]?)")
_COPY = re.compile(r"(.+)\?([1-9][0-9]{0,8})")
_PUNCTUATION = re.compile(r"[^\w:]")


class Step(NamedTuple):
    """`mark` is "$" for an element, "." for one that repeats and "" for an attribute or a column.

    `pick` is "" after a bare `#`, the digits of `#2`, and otherwise None. In a target, it numbers a copy.
    """

    name: str
    mark: str
    pick: str | None = None

    @property
    def repeats(self) -> bool:
        return self.mark == "."


# The one node of a flat structure.
ROW = Step("", ".")


@lru_cache(maxsize=4096)
def parse(path: str) -> tuple[Step, ...]:
    return tuple(Step(found[1], found[3], found[2]) for found in _STEP.finditer(path.strip("[]")))


def spelled(name: str) -> str:
    """A name as paths write it."""
    return _PUNCTUATION.sub("?", name)


def schema_child(parent: SchemaNode | None, step: Step) -> SchemaNode | None:
    name = spelled(step.name)
    named = [child for child in parent.children if spelled(child.name) == name] if parent else []
    # An attribute and an element can share a name.
    return min(named, key=lambda child: child.attribute == bool(step.mark), default=None)


def as_copy(parent: SchemaNode | None, step: Step) -> Step:
    """Reads `name?2` as a copy of the repeating target node `name`, unless the schema has a `name-2`."""
    copy = _COPY.fullmatch(step.name)
    if not (copy and step.mark) or schema_child(parent, step):
        return step
    original = schema_child(parent, Step(copy[1], step.mark))
    return Step(copy[1], step.mark, copy[2]) if step.repeats or (original and original.repeats) else step


def is_derived_type(parent: SchemaNode | None, step: Step, following: Step | None) -> bool:
    """Whether a step that the schema lacks names a type of `parent`, as in `ID$typID$`, and not a child."""
    if parent is None or parent.virtual or step.mark != "$":
        return False
    if following is None:
        return all(child.attribute for child in parent.children)
    return schema_child(parent, as_copy(parent, following)) is not None


def holder(root: SchemaNode | None) -> SchemaNode | None:
    """The schema of a whole document, whose one child is the root."""
    return SchemaNode("", expand=lambda: [root]) if root else None


def record_path(message: Message) -> tuple[Step, ...]:
    """The way to one record. It is empty for a flat message, whose records are all there is."""
    return parse(message.records or (f"{message.root.name}$" if message.root else ""))
