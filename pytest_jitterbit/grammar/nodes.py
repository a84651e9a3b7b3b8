"""YAML as a tree that knows its lines. No scalar is given a type here, so `NO` and `0047` stay as typed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import yaml

from ..errors import CaseError

_Parser = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_DEEPEST = 100
# What a file's aliases may stand for in all. A hundred characters count as one value.
_MOST_ALIASED = 500_000
# Control characters, and those that YAML takes for line ends though editors don't.
_UNREADABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_LINE_END = re.compile(r"\r\n?|\n")


@dataclass(slots=True)
class Node:
    """A scalar's text, a list of nodes or a dict of them, with its place in the file.

    `style` is "plain", "quoted", "block" or "flow". An alias is a copy of its anchor, with its own place.
    """

    value: Any
    style: str
    line: int
    start: int
    end: int
    folder: Path
    # The file's likely slips, noted as it is read. Each fails only the case that holds it.
    slips: list[CaseError]
    keys: dict[str, "Node"] = field(default_factory=dict)
    is_alias: bool = False
    # Whether a comment follows that is more likely the rest of the text, as in `Order #5`.
    is_cut: bool = False
    anchor: str = ""
    size: int = 1
    height: int = 0

    @property
    def is_omitted(self) -> bool:
        return self.style == "plain" and not self.value

    @property
    def is_null(self) -> bool:
        return self.style == "plain" and self.value in ("null", "~")

    def walk(self) -> Iterator["Node"]:
        """It and all that is written inside it, keys too. An alias isn't followed."""
        yield self
        if not (self.is_alias or isinstance(self.value, str)):
            for child in (*self.keys.values(), *(self.value.values() if self.keys else self.value)):
                yield from child.walk()

    def scalars(self) -> Iterator["Node"]:
        return (each for each in self.walk() if isinstance(each.value, str) and not each.is_alias)

    def __str__(self) -> str:
        if isinstance(self.value, str):
            return repr(self.value[:60]) if self.value or self.style != "plain" else "nothing"
        return "a list" if isinstance(self.value, list) else "a mapping"


def parse(text: str, folder: Path) -> Node:
    """`folder` is where the paths in the text start from."""
    if found := _UNREADABLE.search(text):
        code = f"{ord(found[0]):04X}"
        raise CaseError(
            f'U+{code} is an invisible character. Remove it, or write "\\u{code}" in double quotes.',
            len(_LINE_END.findall(text, 0, found.start())) + 1,
        )
    try:
        return _Composer(text, folder).document()
    except yaml.MarkedYAMLError as error:
        raise _explained(error, _LINE_END.split(text)) from None


def _explained(error: yaml.MarkedYAMLError, lines: list[str]) -> CaseError:
    line = min(error.problem_mark.line + 1 if error.problem_mark else 1, len(lines))
    if re.match(r"[ -]*\t", lines[line - 1]):
        return CaseError("This line is indented with a tab. YAML takes only spaces.", line)
    for number in (line, line - 1):
        if "\xa0" in lines[max(number, 1) - 1]:
            return CaseError(
                "This line has a no-break space, as web pages do. Type a plain one.", max(number, 1)
            )
    if lines[line - 1].startswith("```"):
        return CaseError(
            "This line of backticks belongs to the page that the text came from. Remove it.", line
        )
    context = f" {error.context} from line {error.context_mark.line + 1}" if error.context_mark else ""
    return CaseError(
        f"This isn't valid YAML: {error.problem}{context}. Check the indentation, and put text that has "
        "punctuation in quotes.",
        line,
    )


class _Composer:
    """Builds nodes from the parser's events, and refuses what would be misread or would never end."""

    def __init__(self, text: str, folder: Path) -> None:
        self._events: Iterator[Any] = yaml.parse(text, _Parser)
        self._cuts = {found.start() for found in re.finditer(r" #\d", text)}
        self._folder = folder
        self._slips: list[CaseError] = []
        self._anchors: dict[str, Node] = {}
        self._aliased = 0

    def document(self) -> Node:
        next(self._events)
        if not isinstance(next(self._events), yaml.DocumentStartEvent):
            raise CaseError("The file is empty. It needs `cases`.", 1)
        root = self._node(next(self._events), 0)
        next(self._events)
        event = next(self._events)
        if not isinstance(event, yaml.StreamEndEvent):
            raise CaseError("A case file is one YAML document. Remove this `---`.", event.start_mark.line + 1)
        return root

    def _node(self, event: Any, depth: int) -> Node:
        mark = event.start_mark
        node = Node("", "plain", mark.line + 1, mark.index, event.end_mark.index, self._folder, self._slips)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(str(event.anchor), node, depth)
        if event.tag:
            raise CaseError(
                f"A case file takes no tags, such as {event.tag!r}. Put text that starts with ! in quotes.",
                node.line,
            )
        if isinstance(event, yaml.ScalarEvent):
            _fill_scalar(node, event)
            node.is_cut = node.end in self._cuts and node.style == "plain"
        else:
            _check_depth(depth, node)
            self._fill_collection(node, event, depth)
        if event.anchor:
            self._anchors[event.anchor], node.anchor = node, event.anchor
        return node

    def _alias(self, name: str, here: Node, depth: int) -> Node:
        if name not in self._anchors:
            raise CaseError(
                f"No &{name} is complete before this *{name}. Put text that starts with * in quotes.",
                here.line,
            )
        anchor = self._anchors[name]
        _check_depth(depth + anchor.height, here)
        self._aliased += anchor.size
        if self._aliased > _MOST_ALIASED:
            raise CaseError(f"The aliases stand for more than {_MOST_ALIASED:,} values in all.", here.line)
        return replace(anchor, line=here.line, start=here.start, end=here.end, is_alias=True)

    def _fill_collection(self, node: Node, start: Any, depth: int) -> None:
        children = []
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            child = self._node(event, depth + 1)
            children.append(child)
            node.size += child.size
            node.height = max(node.height, child.height + 1)
        node.style = "flow" if start.flow_style else "block"
        end_mark: Any = event.end_mark
        node.end = end_mark.index if start.flow_style else children[-1].end
        if isinstance(start, yaml.SequenceStartEvent):
            node.value = children
        else:
            _fill_mapping(node, children)


def _check_depth(depth: int, node: Node) -> None:
    if depth > _DEEPEST:
        raise CaseError(f"This is nested more than {_DEEPEST} levels deep.", node.line)


def _fill_scalar(node: Node, event: Any) -> None:
    node.value = text = event.value
    node.size += len(text) // 100
    if event.style:
        node.style = "block" if event.style in "|>" else "quoted"
    elif text != text.strip() or "\xa0" in text or text.startswith(("\u200b", "\u201c", "\u2018")):
        raise CaseError(
            f"{text[:60]!a} has a space or a quote of the kind that word processors type. Type a plain one, "
            "or put the text in straight quotes.",
            node.line,
        )


def _fill_mapping(node: Node, children: list[Node]) -> None:
    node.value = {}
    for key, value in zip(children[::2], children[1::2], strict=True):
        if not isinstance(key.value, str):
            raise CaseError(
                f"A key is text, not {key}. Put text that starts with [ or {{ in quotes.", key.line
            )
        if first := node.keys.get(key.value):
            raise CaseError(f"The key {key} is here twice. The first is on line {first.line}.", key.line)
        node.keys[key.value], node.value[key.value] = key, value
    if "<<" in node.keys and node.keys["<<"].style == "plain":
        del node.keys["<<"]
        merged = node.value.pop("<<")
        for other in merged.value if isinstance(merged.value, list) else [merged]:
            if not isinstance(other.value, dict):
                raise CaseError(f"<< takes a mapping or a list of them, not {other}.", merged.line)
            node.keys, node.value = other.keys | node.keys, other.value | node.value
