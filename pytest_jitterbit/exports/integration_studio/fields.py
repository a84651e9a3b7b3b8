"""The fields of a configuration form: their labels, the user's answers, and the rows of tables."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import zip_longest
from typing import Any, NamedTuple

from ...formats.placeholders import PLACEHOLDER
from ...formats.wire import wire_text
from ...model.components import Encrypted
from ..settings import revealed
from .stored import Stored

# What stands for a stored credential, which is never kept.
STAND_IN = "stored-credential"

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_ASIDE = re.compile(r"\([^()]*\)|\b(?:optional|required|a|an|the)\b", re.IGNORECASE)
_ONLY_A_SCHEME = re.compile(r"\s*(?:bearer|basic|token)?\s*", re.IGNORECASE)
_COLUMNS = {
    **dict.fromkeys(("name", "key", "header", "headername", "parameter", "parametername", "field"), "name"),
    **dict.fromkeys(("value", "headervalue", "parametervalue"), "value"),
    **dict.fromkeys(("id", "rowid", "index", "description", "action"), ""),
}


def words_in(name: object) -> list[str]:
    """In lower case, whether they are joined by capitals, spaces or punctuation."""
    return [word.lower() for word in _WORD.findall(str(name))]


@lru_cache(maxsize=4096)
def gist(label: str) -> str:
    """What the spellings of a label share. They differ in case, spacing, plurals, articles and asides."""
    return re.sub(r"[\W_]+", "", _ASIDE.sub("", label)).lower().removesuffix("s")


def is_blank(value: object) -> bool:
    if isinstance(value, dict | list):
        return all(map(is_blank, value.values() if isinstance(value, dict) else value))
    return value is None or value is False or value == ""


def credential(value: object) -> str:
    """Only the variables that it names are kept."""
    text = "" if value is None else str(value)
    if _ONLY_A_SCHEME.fullmatch(PLACEHOLDER.sub("", text)):
        return PLACEHOLDER.sub(lambda found: f"[{found[1]}]" if found[2] else found[0], text)
    return STAND_IN


class Field(NamedTuple):
    """One setting, and the `groups` around it, outermost first. A page is no group."""

    stored: Stored
    groups: tuple[Stored, ...] = ()

    @property
    def name(self) -> str:
        return str(self.stored.get("name") or "")

    @property
    def label(self) -> str:
        """It is "" for one that the screen doesn't show."""
        return str(self.stored.get("displayName") or "").strip()

    @property
    def title(self) -> str:
        return self.label or self.name

    @property
    def is_secret(self) -> bool:
        kinds = self.stored.get("widgetHint"), self.stored.get("type")
        return "password" in kinds or self.stored.get("secret") in (True, "true")

    @property
    def default(self) -> Any:
        # A list of defaults holds alternatives for the form to choose from.
        default = self.stored.get("defaultValue")
        return None if isinstance(default, list) and not is_table(self.stored) else default

    @property
    def value(self) -> Any:
        """None if it wasn't answered. No export has shown where a table keeps its rows."""
        if self.stored.get("value") is not None or not is_table(self.stored):
            return self.stored.get("value")
        if rows := next(filter(None, map(self.stored.get, ("values", "rows", "data", "items"))), None):
            return rows
        inner = self.stored.get("children") or self.stored.get("properties") or []
        if not all(gist(Field(each).title) in _COLUMNS for each in inner):
            return inner if any(not each.is_default for each in fields_in(inner)) else None
        cells = {Field(each).name: each.get("value") for each in inner}
        if cells and all(isinstance(each, list) for each in cells.values()):
            return [dict(zip(cells, row, strict=True)) for row in zip_longest(*cells.values())]
        return None if is_blank(cells) else [cells]

    @property
    def answer(self) -> Any:
        value = self.default if self.value is None else self.value
        return credential(value) if self.is_secret else value

    @property
    def is_default(self) -> bool:
        value, default = self.value, self.default
        if value is None or str(value).lower() == str(default).lower():
            return True
        is_off = not self.stored.get("enumValues") and str(value).lower() in ("0", "false")
        return is_blank(default) and (is_off or is_blank(value))

    @property
    def shown(self) -> Any:
        """The answer as the screen has it, so a choice by its label."""
        listed = self.stored.get("enumValues") or ()
        labels = {
            str(each.get("realValue")).lower(): each["enumValue"]
            for each in listed
            if isinstance(each, dict) and "enumValue" in each
        }
        if isinstance(answer := self.answer, list):
            return [labels.get(str(each).lower(), each) for each in answer]
        return labels.get(str(answer).lower(), answer)

    @property
    def is_schema_slot(self) -> bool:
        """Whether it is where the user may attach a schema."""
        use = self.stored.get("use")
        if isinstance(use, dict) and use.get("discoveryType") == "user":
            return True
        words = words_in(self.label)
        return "schema" in words and bool({"provide", "request", "response"}.intersection(words))

    @property
    def is_furniture(self) -> bool:
        """Whether it is a link, or something that the form works out from the other answers."""
        is_derived = self.stored.get("hidden") and "hiddenValue" in (self.stored.get("deps") or {})
        return bool(is_derived) or self.stored.get("widgetHint") == "hyperlink"


def is_table(stored: Stored) -> bool:
    return stored.get("type") == "table" or stored.get("multiple") in (True, "true")


def fields_in(form: object, groups: tuple[Stored, ...] = ()) -> Iterator[Field]:
    for stored in form if isinstance(form, list) else ():
        if not isinstance(stored, dict):
            continue
        inner = () if is_table(stored) else stored.get("children") or ()
        if (not inner or stored.keys() & {"value", "defaultValue"}) and stored.keys() & {
            "name",
            "displayName",
        }:
            yield Field(stored, groups)
        yield from fields_in(inner, groups if stored.get("type") == "pagination" else (*groups, stored))


def rows_of(field: Field) -> list[tuple[str, str]] | None:
    """The names and values in a table of two columns. None if it holds anything else."""
    value = field.answer
    if isinstance(value, dict) and len(value) == 1 and isinstance(inner := next(iter(value.values())), list):
        value = inner
    if is_blank(value):
        return []
    if isinstance(value, str):
        value = [line.split(":", 1) for line in value.splitlines() if line.strip()]
        value = [[cell.strip() for cell in row] for row in value]
    elif isinstance(value, dict):
        value = [value] if _row(value, field) else [[*each] for each in value.items()]
    rows = [_row(each, field) for each in value if not is_blank(each)] if isinstance(value, list) else [None]
    return None if None in rows else [row for row in rows if row and any(row)]


def _row(stored: object, table: Field) -> tuple[str, str] | None:
    if isinstance(stored, dict):
        stored = stored.get("children") or stored.get("properties") or stored
    if isinstance(stored, list) and all(isinstance(each, dict) for each in stored):
        stored = {cell.title: cell.answer for cell in fields_in(stored)}
    elif isinstance(stored, list) and len(stored) == 2:
        stored = dict(zip(("name", "value"), stored, strict=True))
    if not isinstance(stored, dict):
        return None
    columns = _columns(table.stored)
    cells = {}
    for key, value in stored.items():
        column = columns.get(key) or Field({"name": key})
        meaning = _COLUMNS.get(gist(column.title))
        if isinstance(value, dict) and "value" in value:
            value = Field(value).answer
        if meaning and meaning not in cells and not isinstance(value, dict | list):
            is_secret = column.is_secret or isinstance(revealed(value), Encrypted)
            cells[meaning] = credential(value) if is_secret else wire_text(value)
        # A column that is switched off may switch its row off.
        elif meaning != "" and value not in (None, "") and (gist(column.title), value) != ("enabled", True):
            return None
    return (cells["name"], cells.get("value", "")) if "name" in cells else None


def _columns(table: Stored) -> Mapping[str, Field]:
    """By their stored names. The two kinds of table list them in different places."""
    ui = (table.get("use") or {}).get("ui") or {}
    lists = [table.get("properties"), table.get("children"), table.get("columns"), *ui.values()]
    return {column.name: column for each in lists for column in fields_in(each)}
