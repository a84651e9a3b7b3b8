"""Makes a YAML text hold other data, and changes no more of it than it must."""

import re
from typing import Any, NamedTuple

from ...grammar.columns import BY_COLUMN
from ...grammar.literals import JsonDocument
from ...grammar.nodes import Node
from ..comparing import Pairs, aligned, same
from .spelling import spelt
from .writing import Noted, Writer, indented, inline, inline_entry

_REST_OF_LINE = re.compile(r"[^\r\n]*")
_COMMENT = re.compile(r"[ \t]*(?<!\S)#[^\r\n]*")


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


class Editor:
    """Gathers edits of the smallest entries and items that differ. Comments in what goes stay above it."""

    def __init__(self, text: str, writer: Writer, spaced: Node | None = None) -> None:
        """An empty line goes above each entry that is added to `spaced`."""
        self._spaced = spaced
        self._text = text
        self._writer = writer
        self._newline = found[0] if (found := re.search(r"\r\n?|\n", text)) else "\n"
        self._edits: list[_Edit] = []

    def rename(self, scalar: Node, name: str) -> None:
        self._edits.append(_Edit(scalar.start, scalar.end, inline(name)))

    def result(self) -> str:
        parts, position = [], 0
        for edit in sorted(self._edits, key=lambda edit: edit[:2]):
            parts += [self._text[position : edit.start], edit.text]
            position = edit.end
        text = "".join([*parts, self._text[position:]])
        # A `|` block needs the line end that a file's last line may lack.
        return text + self._newline if position == len(self._text) and text[-1] not in "\r\n" else text

    def set_expect(self, holder: Node, old: Any, new: dict[str, Any]) -> None:
        own = {name: key for name, key in holder.keys.items() if key.start >= holder.start}
        if holder.is_alias or not own:
            return
        if holder.style == "flow":
            if "expect" in own:
                value = holder.value["expect"]
                comments = self._comments(own["expect"].start, value.end, value)
                text = self._newline.join([inline_entry("expect", new) + "".join(comments), ""])
                indent = " " * self._column(own["expect"].start)
                self._edits.append(
                    _Edit(own["expect"].start, value.end, text + indent if comments else text.rstrip())
                )
            else:
                end = max(holder.value[name].end for name in own)
                self._edits.append(_Edit(end, end, f", {inline_entry('expect', new)}"))
        elif "expect" in own:
            self._entry(own["expect"], holder.value["expect"], old, new)
        else:
            column = self._column(next(iter(own.values())).start)
            self._insert_after(holder, self._writer.entry("expect", new), column)

    def _entry(self, key: Node, node: Node, old: Any, new: Any) -> None:
        if not self.edit_inside(node, old, new):
            self._replace(key.start, node, self._writer.entry(key.value, _with_anchor(node, new)))

    def edit_inside(self, node: Node, old: Any, new: Any) -> bool:
        """Whether the node's own text can stay, with any edits of its children."""
        if same(old, new):
            return True
        if isinstance(old, JsonDocument) and isinstance(new, JsonDocument):
            old, new = old.data, new.data
        if node.style != "block" or node.is_alias or not new:
            return False
        if list(node.keys) == [BY_COLUMN] and isinstance(old, list):
            old, new = spelt(old), spelt(new)
        if all(isinstance(each, dict) for each in (node.value, old, new)):
            return self._edit_mapping(node, old, new)
        are_lists = all(isinstance(each, list) for each in (node.value, old, new))
        return are_lists and self._edit_list(node, old, new, aligned(old, new))

    def edit_items(self, node: Node, old: list[Any], new: list[Any]) -> None:
        """Each item stays in its place, so that it keeps its anchor. One that is `...` goes."""
        pairs = [(at if at < len(old) else None, None if each is ... else at) for at, each in enumerate(new)]
        self._edit_list(node, old, new, pairs)

    def _edit_mapping(self, node: Node, old: dict[Any, Any], new: dict[Any, Any]) -> bool:
        keys = {... if name == "..." and ... in old else name: key for name, key in node.keys.items()}
        for name, key in keys.items():
            margin = self._margin(key.start).strip(" -" if name in new else " ")
            if margin or key.start < node.start or name not in old:
                return False
        first = next(iter(keys.values()))
        column, previous = self._column(first.start), None
        can_go_first = not self._margin(first.start).strip()
        for name, key in keys.items():
            if name not in new:
                self._replace(key.start, node.value[key.value], [], with_gap=node is self._spaced)
        for name, value in new.items():
            if name in keys:
                previous = node.value[keys[name].value]
                self._entry(keys[name], previous, old[name], value)
                continue
            lines = [*[""] * (node is self._spaced), *self._writer.entry(name, value)]
            if previous is None and can_go_first and keys.keys() & new.keys():
                self._insert_before(first.start, indented(lines, column))
            else:
                self._insert_after(previous or node, lines, column)
        return True

    def _edit_list(self, node: Node, old: list[Any], new: list[Any], pairs: Pairs) -> bool:
        margins = [re.fullmatch(r"( *)- +", self._margin(item.start)) for item in node.value]
        if not all(margins) or not margins[0]:
            return False
        column, previous = len(margins[0][1]), None
        for before, after in pairs:
            if before is None:
                lines = self._writer.item(new[after or 0])
                if previous:
                    self._insert_after(previous, lines, column)
                else:
                    self._insert_before(node.value[0].start, indented(lines, column))
                continue
            previous = item = node.value[before]
            dash = self._line_start(item.start) + column
            if after is None:
                self._replace(dash, item, [])
            elif not self.edit_inside(item, old[before], new[after]):
                self._replace(dash, item, self._writer.item(_with_anchor(item, new[after])))
        return True

    def _replace(self, start: int, node: Node, lines: list[str], with_gap: bool = False) -> None:
        """From a key or a dash to the end of the node's last line."""
        end, column = self._end_of_lines(node), self._column(start)
        comments = self._comments(start, end, node)
        first_line = _REST_OF_LINE.match(self._text, start)
        opens_quotes = bool(lines) and lines[0].endswith("\\")
        if lines and comments and first_line and first_line[0].endswith(comments[0]) and not opens_quotes:
            lines[0] += comments.pop(0)
        above = indented([each.strip() for each in comments], column)
        if lines:
            self._insert_before(start, above)
            self._edits.append(_Edit(start, end, self._newline.join(indented(lines, column))[column:]))
        else:
            # The line end before it goes too, so that what is added after it still starts a line.
            before = self._end_of_line_above(self._line_start(start))
            if with_gap and self._text.endswith(self._newline, 0, before):
                before -= len(self._newline)
            self._edits.append(_Edit(before, end, "".join(self._newline + line for line in above)))

    def _insert_before(self, position: int, lines: list[str]) -> None:
        """After the line above, if there is one, since the line at `position` may be going."""
        if start := self._line_start(position):
            start = self._end_of_line_above(start)
        parts = (self._newline + line if start else line + self._newline for line in lines)
        self._edits.append(_Edit(start, start, "".join(parts)))

    def _end_of_line_above(self, line_start: int) -> int:
        return line_start - (2 if self._text.endswith("\r\n", 0, line_start) else 1)

    def _insert_after(self, node: Node, lines: list[str], column: int) -> None:
        if lines:
            end = self._end_of_lines(node)
            self._edits.append(
                _Edit(end, end, "".join(self._newline + each for each in indented(lines, column)))
            )

    def _comments(self, start: int, end: int, node: Node) -> list[str]:
        # Within these, a # is only text.
        texts = (
            (self._line_end(at.start) if at.style == "block" else at.start, at.end) for at in node.scalars()
        )
        comments = []
        for text_start, text_end in [*sorted(texts), (end, end)]:
            if text_start >= start:
                comments += _COMMENT.findall(self._text, start, text_start)
                start = text_end
        return comments

    def _end_of_lines(self, node: Node) -> int:
        """A `|` block ends after the empty lines that follow it."""
        end = node.end
        while self._text[end - 1] in " \r\n":
            end -= 1
        return self._line_end(end)

    def _line_start(self, position: int) -> int:
        while position and self._text[position - 1] not in "\r\n":
            position -= 1
        return position

    def _line_end(self, position: int) -> int:
        rest = _REST_OF_LINE.match(self._text, position)
        return rest.end() if rest else position

    def _margin(self, position: int) -> str:
        return self._text[self._line_start(position) : position]

    def _column(self, position: int) -> int:
        return position - self._line_start(position)


def _with_anchor(old: Node, new: Any) -> Any:
    return Noted(new, anchor=old.anchor) if old.anchor and not old.is_alias else new
