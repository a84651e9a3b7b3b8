"""Puts new expectations into a case file, and changes no more of its text than it must."""

import os
import re
import shutil
from collections.abc import Iterator, Mapping
from functools import reduce
from operator import getitem
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, NamedTuple

from ...errors import CaseError
from ...grammar.literals import JsonDocument
from ...grammar.nodes import Node, parse
from ..comparing import aligned, same
from ..format import FILE
from .reading import digest, read_file
from .writing import Keys, Writer, indented, inline_entry

# Each new `expect`, by the keys that lead to the case or the action that has it.
Changes = Mapping[Keys, dict[str, Any]]

_BOM = "\ufeff"
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_COMMENT = re.compile(r"[ \t]*(?<!\S)#[^\r\n]*")


def update_file(path: Path, digest_when_run: str, changes: Changes) -> dict[Keys, CaseError]:
    """Replace the file in one step, and return what kept any change out of it."""
    old, encoding = read_file(path)
    if digest(old) != digest_when_run:
        raise CaseError("It changed while its cases ran, so run them again.", 1)
    text, refusals = rewritten(old, path.parent, changes)
    if text != old:
        _replace(path.resolve(), text.encode(encoding))
    return refusals


def _replace(path: Path, data: bytes) -> None:
    if not os.access(path, os.W_OK):
        raise PermissionError(f"{path.name} is read-only.")
    with NamedTemporaryFile(dir=path.parent, prefix=".jitterbit-", delete=False) as file:
        temporary = Path(file.name)
    try:
        temporary.write_bytes(data)
        shutil.copymode(path, temporary)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def rewritten(text: str, folder: Path, changes: Changes) -> tuple[str, dict[Keys, CaseError]]:
    mark, text = _BOM * text.startswith(_BOM), text.removeprefix(_BOM)
    if result := _checked(text, folder, changes):
        return mark + result, {}
    if len(changes) == 1:
        [keys] = changes
        message = (
            f"The expect of {keys[1]!r} can't be rewritten without changing something else. "
            "If it shares text through an alias, write that out. If the case ends in a `|` block, put an "
            "empty `expect:` above that."
        )
        return mark + text, {keys: CaseError(message, _node_at(parse(text, folder), keys).line)}
    # By halves, since each try reads the whole file twice.
    refusals: dict[Keys, CaseError] = {}
    items = list(changes.items())
    for half in (items[: len(items) // 2], items[len(items) // 2 :]):
        text, refused = rewritten(text, folder, dict(half))
        refusals |= refused
    return mark + text, refusals


def _checked(text: str, folder: Path, changes: Changes) -> str | None:
    """The new text, if it reads as the old with these changes and no other."""
    root = parse(text, folder)
    wanted = FILE.read(root)
    holders = {keys: reduce(getitem, keys, wanted) for keys in changes}
    old = {keys: holder.get("expect") for keys, holder in holders.items()}
    for keys, holder in holders.items():
        holder["expect"] = changes[keys]
    # A `|` block would swallow a comment below it that is indented as far.
    for literals in (True, False):
        editor = _Editor(text, Writer(literals=literals))
        for keys, expect in changes.items():
            editor.set_expect(_node_at(root, keys), old[keys], expect)
        try:
            if same(_comparable(wanted), _comparable(FILE.read(parse(result := editor.result(), folder)))):
                return result
        except CaseError:
            continue
    return None


def _comparable(data: Any) -> Any:
    """JSON is the same whether it came as text or as records."""
    if isinstance(data, JsonDocument):
        return _comparable(data.data)
    if isinstance(data, dict):
        return {key: _comparable(value) for key, value in data.items()}
    return list(map(_comparable, data)) if isinstance(data, list) else data


def _node_at(node: Node, keys: Keys) -> Node:
    for key in keys:
        # One action may stand for a list of it.
        node = node if isinstance(key, int) and not isinstance(node.value, list) else node.value[key]
    return node


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


class _Editor:
    """Gathers edits of the smallest entries and items that differ. Comments in what goes stay above it."""

    def __init__(self, text: str, writer: Writer) -> None:
        self._text = text
        self._writer = writer
        self._newline = found[0] if (found := re.search(r"\r\n?|\n", text)) else "\n"
        self._edits: list[_Edit] = []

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
        if not self._edit_inside(node, old, new):
            self._replace(key.start, node, self._writer.entry(key.value, new))

    def _edit_inside(self, node: Node, old: Any, new: Any) -> bool:
        """Whether the node's own text can stay, with any edits of its children."""
        if same(old, new):
            return True
        if isinstance(old, JsonDocument) and isinstance(new, JsonDocument):
            old, new = old.data, new.data
        if node.style != "block" or node.is_alias or not new:
            return False
        if all(isinstance(each, dict) for each in (node.value, old, new)):
            return self._edit_mapping(node, old, new)
        are_lists = all(isinstance(each, list) for each in (node.value, old, new))
        return are_lists and self._edit_list(node, old, new)

    def _edit_mapping(self, node: Node, old: dict[Any, Any], new: dict[Any, Any]) -> bool:
        keys = {... if name == "..." and ... in old else name: key for name, key in node.keys.items()}
        for name, key in keys.items():
            margin = self._margin(key.start).strip(" -" if name in new else " ")
            if margin or key.start < node.start or name not in old:
                return False
        for name, key in keys.items():
            if name in new:
                self._entry(key, node.value[key.value], old[name], new[name])
            else:
                self._replace(key.start, node.value[key.value], [])
        added = [line for name in new if name not in old for line in self._writer.entry(name, new[name])]
        self._insert_after(node, added, self._column(next(iter(keys.values())).start))
        return True

    def _edit_list(self, node: Node, old: list[Any], new: list[Any]) -> bool:
        margins = [re.fullmatch(r"( *)- +", self._margin(item.start)) for item in node.value]
        if not all(margins) or not margins[0]:
            return False
        column, previous = len(margins[0][1]), None
        for before, after in aligned(old, new):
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
            elif not self._edit_inside(item, old[before], new[after]):
                self._replace(dash, item, self._writer.item(new[after]))
        return True

    def _replace(self, start: int, node: Node, lines: list[str]) -> None:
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
            before = self._line_start(start)
            before -= 2 if self._text.endswith("\r\n", 0, before) else 1
            self._edits.append(_Edit(before, end, "".join(self._newline + line for line in above)))

    def _insert_before(self, position: int, lines: list[str]) -> None:
        start = self._line_start(position)
        self._edits.append(_Edit(start, start, "".join(line + self._newline for line in lines)))

    def _insert_after(self, node: Node, lines: list[str], column: int) -> None:
        if lines:
            end = self._end_of_lines(node)
            self._edits.append(
                _Edit(end, end, "".join(self._newline + each for each in indented(lines, column)))
            )

    def _comments(self, start: int, end: int, node: Node) -> list[str]:
        comments = []
        for text_start, text_end in [*sorted(self._scalars(node)), (end, end)]:
            if text_start >= start:
                comments += _COMMENT.findall(self._text, start, text_start)
                start = text_end
        return comments

    def _scalars(self, node: Node) -> Iterator[tuple[int, int]]:
        """Where a # is only text."""
        if node.is_alias:
            return
        if isinstance(node.value, str):
            yield self._line_end(node.start) if node.style == "block" else node.start, node.end
        else:
            for child in (
                node.value if isinstance(node.value, list) else [*node.keys.values(), *node.value.values()]
            ):
                yield from self._scalars(child)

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
