"""Where a path leads in a schema."""

import re
from itertools import dropwhile

from ..formats.paths import PathPart, parse_path, path_name
from ..model.transformation import Message, SchemaNode

# The key of an element's own text, in a record whose element also has attributes or children.
TEXT = "#text"
CHOICE = "1"

_COPY = re.compile(r"(.+)\?([1-9][0-9]{0,8})")


def schema_child(parent: SchemaNode | None, part: PathPart) -> SchemaNode | None:
    named = parent.by_path_name.get(path_name(part.name), ()) if parent else ()
    if len(named) == 1:
        return named[0]
    # An attribute and an element can share a name.
    return min(named, key=lambda child: child.attribute == bool(part.mark), default=None)


def as_copy(parent: SchemaNode | None, part: PathPart) -> PathPart:
    """Reads `name?2` as a copy of the repeating target node `name`, unless the schema has a `name-2`."""
    copy = "?" in part.name and _COPY.fullmatch(part.name)
    if not (copy and part.mark) or schema_child(parent, part):
        return part
    original = schema_child(parent, PathPart(copy[1], part.mark))
    return PathPart(copy[1], part.mark, copy[2]) if part.repeats or (original and original.repeats) else part


def is_derived_type(parent: SchemaNode | None, part: PathPart, following: PathPart | None) -> bool:
    """Whether a part that the schema lacks names a type of `parent`, as in `ID$typID$`, and not a child."""
    if parent is None or parent.virtual or part.mark != "$":
        return False
    if following is None:
        return all(child.attribute for child in parent.children)
    return schema_child(parent, as_copy(parent, following)) is not None


def picks_in(path: str) -> list[str | None]:
    """The pick of each part, from the first that has a `#` to the end."""
    if "#" not in path:
        return []
    return list(dropwhile(lambda pick: pick is None, (part.pick for part in parse_path(path))))


def holder(root: SchemaNode | None) -> SchemaNode | None:
    """The schema of a whole document, whose one child is the root."""
    return SchemaNode("", expand=lambda: [root]) if root else None


def record_path(message: Message) -> tuple[PathPart, ...]:
    """The way to one record. It is empty for a flat message, whose records are all there is."""
    return parse_path(message.records or (f"{message.root.name}$" if message.root else ""))
