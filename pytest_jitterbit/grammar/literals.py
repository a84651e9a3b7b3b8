"""How a case file spells text, numbers, free data, JSON and the contents of files."""

import json
import re
from base64 import b64decode
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache, partial
from os.path import isfile
from pathlib import Path
from typing import Any

from ..engine.document import shown_bytes
from ..errors import CaseError
from ..formats.json import json_text
from ..formats.wire import HTTP_METHODS
from ..safeguards.slips import is_typo
from .files import AS_ROWS, CHANGED, DELIMITER, FIRST, QUALIFIER, content_of_file
from .nodes import Node
from .parts import (
    Choice,
    Converted,
    Doubted,
    Either,
    Fields,
    Leaf,
    ListOf,
    MapOf,
    Named,
    Record,
    Shape,
    Variants,
    wrong,
)

LARGEST_WHOLE = 2**63 - 1
_LONGEST_REPEATED = 100_000_000
_MOST_KEYS = 7
_JSON_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,9})?")
_JSON_WORDS = {"true": True, "false": False, "null": None, "~": None}
_WORDS = {**_JSON_WORDS, ".inf": float("inf"), "-.inf": float("-inf"), ".nan": float("nan")}


@dataclass(frozen=True)
class JsonDocument:
    """JSON text that is expected as data, so that its layout and the order of its keys don't count."""

    data: Any


def _text(node: Node) -> str:
    if not isinstance(node.value, str):
        raise CaseError(f"Expected text here, but found {node}. If it is text, put it in quotes.", node.line)
    if node.is_omitted:
        raise CaseError(
            'A value is missing. Write "" for empty text, and put text that has a comma or a # in quotes.',
            node.line,
        )
    return node.value


def _whole_text(node: Node) -> str:
    if node.is_cut:
        node.slips.append(CaseError(f"The # ends this text at {node}. Put all of it in quotes.", node.line))
    return _text(node)


def _flag(node: Node) -> bool:
    if not isinstance(node.value, str) or node.value.lower() not in ("true", "false"):
        raise wrong(node, "true or false")
    return node.value.lower() == "true"


def _whole(node: Node) -> int:
    if not (isinstance(node.value, str) and re.fullmatch(r"-?[0-9]{1,18}", node.value)):
        raise wrong(node, "a whole number")
    return int(node.value)


def _number(node: Node) -> float:
    if not (isinstance(node.value, str) and re.fullmatch(r"-?[0-9]{1,18}(\.[0-9]+)?(e-[0-9]+)?", node.value)):
        raise wrong(node, "a number")
    return int(node.value) if node.value.isdigit() else float(node.value)


def _path(node: Node) -> Path:
    return node.folder / _text(node).replace("\\", "/")


def _scalar(node: Node) -> object:
    """It is a number only if that would be written in the same way, so `0047`, `1.10` and `2.0` are text."""
    text = _whole_text(node)
    if node.style != "plain":
        return text
    if text in _WORDS:
        return _WORDS[text]
    if len(text) > 25 or not _JSON_NUMBER.fullmatch(text):
        return text
    if text.lstrip("-").isdigit():
        return int(text) if text != "-0" and abs(int(text)) <= LARGEST_WHOLE else text
    return float(text) if repr(float(text)) == text and not text.endswith(".0") else text


def _json_scalar(node: Node) -> object:
    text = _whole_text(node)
    if node.style != "plain":
        return text
    return Decimal(text) if _JSON_NUMBER.fullmatch(text) else _JSON_WORDS.get(text, text)


class _Data(Shape):
    """Lists and mappings of any depth."""

    def __init__(self, scalar: Leaf, may_be_incomplete: bool = False) -> None:
        self._scalar = scalar
        self._mapping = MapOf(self, may_be_incomplete)

    def read(self, node: Node) -> Any:
        if isinstance(node.value, list):
            return [self.read(each) for each in node.value]
        return (self._mapping if isinstance(node.value, dict) else self._scalar).read(node)

    def schema(self, definitions: dict[str, Any]) -> dict[str, Any]:
        return {}


def _as_content(data: Any) -> Any:
    """Bytes or text, if it is one of the records that stand for them."""
    if not isinstance(data, Fields):
        return data
    if "base64" in data:
        return b64decode("".join(data["base64"].split()), validate=True)
    if "text" in data:
        return data["text"].encode(data["encoding"])
    if "file" in data:
        return content_of_file(data)
    return _repeated(data["repeat"], data["times"])


@lru_cache(maxsize=8)
def _repeated(text: str, times: int) -> str:
    """Its aliases share one copy."""
    if not 0 <= len(text) * times <= _LONGEST_REPEATED:
        raise ValueError(f"Repeated text may have from 0 to {_LONGEST_REPEATED:,} characters.")
    return text * times


def _as_value(data: Any) -> Any:
    """A script wants a file as text."""
    if isinstance(data, Fields) and "file" in data:
        data.setdefault("encoding", "utf-8-sig")
        return content_of_file(data, for_script=True)
    return _as_content(data)


def _as_expected(data: Any) -> Any:
    """As `jitterbit.effects` shows it."""
    content = _as_content(data)
    return shown_bytes(content) if isinstance(content, bytes) else content


def _expected_value(node: Node) -> Any:
    """A script's dictionary may have just the key `file`, so what can't be read as a form is data."""
    if is_form(node.value):
        with suppress(CaseError):
            value = VALUE.read(node)
            return shown_bytes(value) if isinstance(value, bytes) else value
    return EXPECTED_DATA.read(node)


def _names_a_file(node: Node) -> bool:
    return isinstance(node.value, str) and isfile(node.folder / node.value.replace("\\", "/"))


def _bare_path(node: Node) -> CaseError | None:
    if node.style == "plain" and _names_a_file(node):
        return CaseError(
            f"This gives the text {node}. Write {{file: {node.value}}}, or put it in quotes.", node.line
        )
    return None


def _misspelt_form(forms: Mapping[str, Record], node: Node) -> CaseError | None:
    for form in forms.values() if 0 < len(node.keys) <= _MOST_KEYS else ():
        strange = node.keys.keys() - form.fields.keys()
        if len(strange) != 1 or (key := node.keys[name := strange.pop()]).style != "plain":
            continue
        for meant in (each for each in form.fields if each not in node.keys and is_typo(name, each)):
            value = node.value[name]
            if form.takes(node.keys.keys() - {name} | {meant}) and _suits(value, form.fields[meant]):
                return CaseError(
                    f"This is taken as data. Did you mean {meant!r}? If not, put {key} in quotes.", key.line
                )
    return None


def _suits(node: Node, shape: Shape) -> bool:
    """Data may well have a key such as `files` or `time`."""
    try:
        shape.read(node)
    except CaseError:
        return False
    return shape is not PATH or _names_a_file(node)


def is_scalar(node: Node) -> bool:
    return isinstance(node.value, str)


def nullable(shape: Shape) -> Shape:
    return Either(lambda node: node.is_null, Leaf(lambda node: None, {"type": "null"}), shape)


def _given(forms: Mapping[str, Record], otherwise: Shape) -> Shape:
    return Variants(forms, Doubted(otherwise, partial(_misspelt_form, forms)), exactly=True)


def _record(**fields: Shape) -> Record:
    return Record(fields, required=list(fields))


# An editor gives types to the scalars that we take as they are typed.
TEXT = Leaf(_whole_text, {"type": ["string", "number", "boolean"]})
# A reason, or a name that must be found, which does no harm if a comment cuts it short.
LABEL = Leaf(_text, TEXT.described)
FLAG = Leaf(_flag, {"type": "boolean"})
WHOLE = Leaf(_whole, {"type": "integer"})
NUMBER = Leaf(_number, {"type": "number"})
PATH = Leaf(_path, {"type": "string"})
SCALAR = Leaf(_scalar, {"type": ["string", "number", "boolean", "null"]})
DATA = _Data(SCALAR)
EXPECTED_DATA = _Data(SCALAR, may_be_incomplete=True)
JSON_TEXT = Converted(_Data(Leaf(_json_scalar, {})), json_text)

_FORMS = {
    "file": Record(
        {
            "file": PATH,
            **dict.fromkeys(("encoding", DELIMITER, QUALIFIER), TEXT),
            AS_ROWS: FLAG,
            FIRST: WHOLE,
            CHANGED: MapOf(SCALAR),
        },
        required=["file"],
    ),
    "base64": _record(base64=TEXT),
    "repeat": _record(repeat=TEXT, times=WHOLE),
}
VALUE = Named(
    "value",
    "Any data, or one of {file: path}, {base64: text} and {repeat: text, times: number}.",
    Converted(_given(_FORMS, DATA), _as_value),
)
# What a step is given or gives, which is seldom the name of a file.
PAYLOAD = Doubted(VALUE, _bare_path)
EXPECTED_VALUE = Leaf(_expected_value, {})
_CONTENT_FORMS = {**_FORMS, "text": _record(text=TEXT, encoding=TEXT)}
CONTENT = Named(
    "content",
    "Text, JSON written as YAML, {file: path}, {base64: text}, {text, encoding} or {repeat, times}.",
    Converted(_given(_CONTENT_FORMS, Either(is_scalar, Doubted(TEXT, _bare_path), JSON_TEXT)), _as_content),
)
_EXPECTED_JSON = Converted(_Data(Leaf(_json_scalar, {}), may_be_incomplete=True), JsonDocument)
EXPECTED_CONTENT = Named(
    "expected-content",
    "The exact text, JSON written as YAML, {file: path}, {base64: text} or {repeat, times}.",
    Converted(
        Variants(_FORMS, nullable(Either(is_scalar, TEXT, _EXPECTED_JSON)), exactly=True), _as_expected
    ),
)
METHOD = Choice("method", HTTP_METHODS)
HEADERS = MapOf(TEXT, identity=str.lower)
EXPECTED_HEADERS = MapOf(TEXT, may_be_incomplete=True)
EXPECTED_FILES = MapOf(EXPECTED_CONTENT, may_be_incomplete=True)
EXPECTED_ROWS = ListOf(MapOf(EXPECTED_DATA, may_be_incomplete=True))


def is_form(data: object) -> bool:
    """Whether this JSON, written as YAML, would be taken for one of the records that stand for content."""
    return isinstance(data, dict) and any(form.takes(data.keys()) for form in _FORMS.values())


def is_content(node: Node) -> bool:
    """Whether it is what one file holds, rather than files by name."""
    is_one_form = any(form.takes(node.keys.keys()) for form in _CONTENT_FORMS.values())
    return is_one_form or not isinstance(node.value, dict)


def as_typed(data: Any) -> Any:
    """The text that was typed for each scalar of `DATA`, for a setting that turns out to take text."""
    if isinstance(data, dict):
        return {key: as_typed(value) for key, value in data.items()}
    if isinstance(data, list):
        return [as_typed(each) for each in data]
    return json.dumps(data) if isinstance(data, int | float) else data
