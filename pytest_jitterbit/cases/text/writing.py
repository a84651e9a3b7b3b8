"""Plain data as readable YAML, which reads back equal. The same data always gives the same text."""

import re
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from ...grammar.columns import Column
from ...grammar.literals import JsonDocument

Keys = tuple[str | int, ...]

_WIDTH, _MORE_IF_DENSE = 80, 35
# What holds one of these is a part of the file's own structure, which is never put on one line.
_STRUCTURE = ("credentials", "expect", "nothing_else", "by_column")
_LONGEST_SIMPLE_KEY = 200
# What any version of YAML takes for text, even inside brackets.
_PLAIN = re.compile(r"(?!(?i:y|n|yes|no|on|off|true|false|null)\Z)[^\W\d][\w ./@()+-]*(?<! )")
_ESCAPES = {"\n": "\\n", "\r": "\\r", "\t": "\\t", '"': '\\"', "\\": "\\\\"}
_FLOATS = {"inf": ".inf", "-inf": "-.inf", "nan": ".nan"}


@dataclass(frozen=True)
class Verbatim:
    """A scalar that is written just so, with no quotes."""

    text: str


@dataclass(frozen=True)
class Noted:
    """A value with a comment above it, or with an anchor."""

    value: Any
    comment: str = ""
    anchor: str = ""


def format_cases(
    data: Mapping[str, Any], comments: Mapping[Keys, str] | None = None, is_dense: bool = False
) -> str:
    """The text of a case file. A comment goes above the key that its path leads to; that of `()` is first."""
    writer = Writer(comments or {}, is_dense=is_dense)
    lines = writer.comment(())
    for key, value in data.items():
        if key == "cases" and value:
            lines += ["", *writer.comment((key,)), "cases:"]
            for name, case in value.items():
                lines += [*indented(writer.entry(name, case, (key, name))), ""]
            lines.pop()
        else:
            lines += writer.entry(key, value, (key,))
    return "\n".join(lines).lstrip("\n") + "\n"


def indented(lines: list[str], width: int = 2) -> list[str]:
    return [line and " " * width + line for line in lines]


@dataclass
class Writer:
    """Makes the lines of block YAML. Without `literals`, text of several lines is always in quotes.

    If it `is_dense`, whatever fits on one line goes there, and a long list has several items to a line.
    """

    comments: Mapping[Keys, str] = field(default_factory=dict)
    literals: bool = True
    is_dense: bool = False

    def comment(self, path: Keys, value: object = None) -> list[str]:
        text = value.comment if isinstance(value, Noted) else self.comments.get(path, "")
        return [f"# {_printable(line)}".rstrip() for line in text.splitlines()]

    def entry(self, key: object, value: object, path: Keys = ()) -> list[str]:
        if key is ... or (key == "..." and value == Verbatim("")):
            return ["...:"]
        name = inline(str(key))
        *before, head = [f"? {name}", ":"] if len(name) > _LONGEST_SIMPLE_KEY else [f"{name}:"]
        first, *rest = self._value(value, path, _WIDTH - len(head) - 2 * len(path))
        return [*self.comment(path, value), *before, f"{head} {first}" if first else head, *indented(rest)]

    def item(self, value: object, path: Keys = ()) -> list[str]:
        first, *rest = self._value(value, path, _WIDTH - 2 * len(path))
        if not (first or rest[0].startswith("#")):
            first = rest.pop(0)
        return [*self.comment(path, value), f"- {first}".rstrip(), *indented(rest)]

    def _value(self, value: Any, path: Keys, room: int) -> list[str]:
        """What goes on the line of its key or its dash, and then the lines below."""
        if isinstance(value, Noted):
            first, *rest = self._value(value.value, path, room - len(value.anchor))
            return [f"&{value.anchor} {first}".rstrip() if value.anchor else first, *rest]
        if isinstance(value := plain_data(value), str):
            return self._text(value)
        if not (value and isinstance(value, dict | list)) or isinstance(value, Column):
            return [inline(value)]
        children = dict(enumerate(value)) if isinstance(value, list) else value
        is_flat = all(_is_small(each) and (*path, key) not in self.comments for key, each in children.items())
        may_fit = is_flat or (self.is_dense and _is_short(value))
        if may_fit and len(line := inline(value)) <= room + (_MORE_IF_DENSE if self.is_dense else 0):
            return [line]
        if self.is_dense and is_flat and (packed := _packed(value, room + _MORE_IF_DENSE)):
            return packed
        lines = [""]
        for key, each in children.items():
            inner = (*path, key)
            lines += self.item(each, inner) if isinstance(value, list) else self.entry(key, each, inner)
        return lines

    def _text(self, text: str) -> list[str]:
        lines = re.findall(r".*\n|.+", text)
        if len(lines) < 2:
            return [inline(text)]
        if self.literals and _is_literal(text):
            return ["|" if text.endswith("\n") else "|-", *(line.removesuffix("\n") for line in lines)]
        # In double quotes, a backslash at the end of a line joins it to the next, less its indentation.
        first, *rest = (re.sub("^ ", r"\\ ", _escaped(line)) + "\\" for line in lines)
        return [f'"{first}', *rest[:-1], rest[-1][:-1] + '"']


def inline(value: object) -> str:
    """Any value, on one line."""
    match value := plain_data(value):
        case str():
            if _PLAIN.fullmatch(value) and value.isprintable():
                return value
            is_simple = ('"' in value or "\\" in value) and "'" not in value and value.isprintable()
            return f"'{value}'" if is_simple else f'"{_escaped(value)}"'
        case Verbatim():
            return value.text
        case Noted():
            return f"&{value.anchor} {inline(value.value)}" if value.anchor else inline(value.value)
        case None:
            return "null"
        case bool():
            return str(value).lower()
        case float():
            return _FLOATS.get(repr(value), repr(value + 0.0).removesuffix(".0"))
        case int() | Decimal():
            return str(value)
        case list():
            return f"[{', '.join(map(inline, value))}]"
        case dict():
            return f"{{{', '.join(inline_entry(key, each) for key, each in value.items())}}}"
    raise TypeError(f"A case file can't hold a {type(value).__name__}.")


def inline_entry(key: object, value: object) -> str:
    if key is ... or (key == "..." and value == Verbatim("")):
        return "..."
    name = inline(str(key))
    return f"{'? ' if len(name) > _LONGEST_SIMPLE_KEY else ''}{name}: {inline(value)}"


def _packed(items: list[object] | dict[object, object], room: int) -> list[str]:
    """Short items, several to a line."""
    if isinstance(items, dict):
        words, (start, end) = [f"{inline_entry(*each)}," for each in items.items()], "{}"
    else:
        words, (start, end) = [f"{inline(each)}," for each in items], "[]"
    lines = [words[0]]
    for word in words[1:]:
        lines[-1:] = [f"{lines[-1]} {word}"] if len(lines[-1]) + len(word) < room else [lines[-1], word]
    if len(lines) == len(words):
        return []
    return [start, *lines[:-1], lines[-1][:-1] + end]


def plain_data(value: object) -> object:
    if isinstance(value, bytes):
        return {"base64": b64encode(value).decode()}
    if isinstance(value, tuple):
        return list(value)
    return value.data if isinstance(value, JsonDocument) else value


def _is_short(value: object, depth: int = 0) -> bool:
    """Whether it may be worth seeing if it fits on a line."""
    if not (value and isinstance(value, dict | list)):
        return _is_small(value)
    if len(value) > 8 or depth > 5 or (isinstance(value, dict) and any(key in value for key in _STRUCTURE)):
        return False
    return all(_is_short(each, depth + 1) for each in (value.values() if isinstance(value, dict) else value))


def _is_small(value: object) -> bool:
    value = plain_data(value)
    if isinstance(value, str):
        return "\n" not in value[:-1]
    return not (isinstance(value, Noted) or (value and isinstance(value, dict | list)))


def _is_literal(text: str) -> bool:
    """Whether a `|` block holds it, even after an editor has trimmed the ends of its lines."""
    has_odd_space = text[0] in " \n" or text.endswith(("\n\n", " ")) or " \n" in text
    return not has_odd_space and text.replace("\n", "").isprintable()


def _escaped(text: str) -> str:
    return _printable(re.sub(r'[\n\r\t"\\]', lambda found: _ESCAPES[found[0]], text))


def _printable(text: str) -> str:
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else each.encode("unicode_escape").decode() for each in text)
