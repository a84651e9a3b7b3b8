"""Finds the settings of an endpoint or an activity by their labels, and names those that nothing explains."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from ..settings import StoredSettings, revealed
from .fields import Field, fields_in, gist, is_blank, rows_of, words_in
from .stored import Stored

# The labels that a setting may have, with commas between them, by the key under which a reader asks for it.
# Those under NO_EFFECT change nothing offline. A field that has no label goes by its stored name.
Labels = Mapping[str, str]
NO_EFFECT = ""

_IN_ANY_FORM = "Name, Connection Name, Endpoint Name, Activity Name, Description, Test, Test Connection"
# Hidden fields that a built-in connector fixes, whatever the user does.
_FIXED = {
    *("entityid", "source_type_id", "document_id", "encrypt_choice", "http_verb", "http_ssl_version"),
    *("timeout", "port", "transfer_type", "passive_mode", "secured", "file_share_create_directories"),
    *("ui.test-connection-enabled", "clearpasswordfields", "status", "ispreviewable", "api_version"),
}
_OF_A_PROXY = {*map(gist, ("Host", "Port", "User", "Username", "Password"))}
_SWITCHES = {
    **dict.fromkeys(("yes", "on", "enable", "enabled"), "true"),
    **dict.fromkeys(("no", "off", "disable", "disabled"), "false"),
}
# A picker's name for what was picked, by preference, and then what else it notes about that.
_PICKED = ("n", "name", "objectname", "tablename", "storagename", "field", "column", "label", "displayname")
_ABOUT_THE_PICKED = {
    *(
        "t",
        "d",
        "id",
        "type",
        "description",
        "selectedindex",
        "objectid",
        "storageid",
        "storagetype",
        "value",
    ),
}


class Form(StoredSettings):
    """The answers in one form, under the keys of a table of labels."""

    def __init__(self, stored: Stored, labels: Labels) -> None:
        super().__init__(())
        self._keys = _keys_by_gist(tuple(labels.items()))
        self._fields: dict[str, list[Field]] = defaultdict(list)
        self._unknown: list[Field] = []
        fields = list(fields_in(stored.get("properties")))
        for field in fields:
            key = self._key(field, fields)
            if key:
                self._fields[key].append(field)
            elif key is None and not field.is_default:
                self._unknown.append(field)
        self._values = {key: revealed(_scalar(self._first(key).answer)) for key in self._fields}

    def _key(self, field: Field, fields: list[Field]) -> str | None:
        """None if nothing explains it."""
        label = gist(field.title)
        if field.is_schema_slot or field.is_furniture or _is_of_a_proxy(field):
            return NO_EFFECT
        if any(_repeats(field, each) for each in fields):
            # The label is another setting's, and its group gives this one some other meaning.
            has_proxy = any("proxy" in each.title.lower() for each in fields)
            is_harmless = self._keys.get(label) == NO_EFFECT or (has_proxy and label in _OF_A_PROXY)
            return NO_EFFECT if is_harmless else None
        if label in self._keys or field.label:
            return self._keys.get(label) if label in self._keys else self._keys.get(_with_group(field))
        if field.name.lower() in self._keys.values():
            return field.name.lower()
        if field.name.lower() in _FIXED or field.is_secret:
            return NO_EFFECT
        is_alone = field.groups and len(field.groups[-1]["children"]) == 1
        return self._keys.get(gist(Field(field.groups[-1]).label)) if is_alone else None

    @property
    def unexplained(self) -> tuple[str, ...]:
        """The settings that aren't at their defaults, and that the table doesn't have."""
        return tuple(dict.fromkeys(field.title for field in self._unknown))

    @property
    def labels_read(self) -> tuple[str, ...]:
        """Those of the answers that were given, and have been asked for."""
        asked = (field for key, fields in self._fields.items() if key in self._asked for field in fields)
        return tuple(dict.fromkeys(field.title for field in asked if not field.is_default))

    def fields(self, key: str) -> list[Field]:
        """All that have one of the key's labels."""
        self._asked.add(key)
        return self._fields.get(key, [])

    def _first(self, key: str) -> Field:
        return min(self._fields[key], key=lambda field: (field.is_default, is_blank(field.answer)))

    def _field(self, key: str) -> Field:
        """Of several that stand for one setting, the one that was answered."""
        answered = [field for field in self.fields(key) if not field.is_default]
        if len({repr(field.answer) for field in answered}) > 1:
            titles = " and ".join(repr(field.title) for field in answered[:2])
            self.refuse(f"it isn't known which of its settings {titles} counts")
        return self._first(key) if key in self._fields else Field({"name": key})

    def answer(self, key: str) -> Any:
        return self._field(key).answer

    def stored(self, key: str) -> Any:
        field = self._field(key)
        if isinstance(field.answer, dict | list) and not is_blank(field.answer):
            self.refuse_form(field)
        return super().stored(key)

    def title(self, key: str) -> str:
        return repr(self._field(key).title)

    def code(self, key: str) -> str:
        """A choice goes by its label, whatever is stored for it."""
        field = self._field(key)
        code = "".join(words_in(field.shown)) if field.shown != field.answer else super().code(key)
        return _SWITCHES.get(code, code)

    def refuse_form(self, field: Field) -> None:
        self.refuse(f"its setting {field.title!r} is stored in an unknown form")

    def table(self, key: str) -> dict[str, str]:
        """The rows of all its tables."""
        found: dict[str, str] = {}
        for field in self.fields(key):
            if (rows := rows_of(field)) is None:
                self.refuse_form(field)
            for name, value in rows or ():
                if found.setdefault(name, value) != value:
                    self.refuse(f"its table {field.title!r} has two rows of one name")
        return found

    def picked(self, field: Field) -> list[str]:
        """The names of what was typed, or picked from a list."""
        shown = field.shown
        listed = [each for each in (shown if isinstance(shown, list) else [shown]) if not is_blank(each)]
        names = [_picked_name(each) for each in listed]
        if not all(names):
            self.refuse_form(field)
        return list(filter(None, names))

    def names(self, key: str) -> list[str]:
        """The same for all the fields of one setting. A form may show again what was picked."""
        return list(dict.fromkeys(name for field in self.fields(key) for name in self.picked(field)))


def nothing_explains(names: Sequence[str], whose: str = "its") -> str:
    return f"nothing explains {whose} setting{'s' * (len(names) > 1)} {', '.join(map(repr, names))}"


@lru_cache(maxsize=64)
def _keys_by_gist(labels: tuple[tuple[str, str], ...]) -> dict[str, str]:
    listed = ((NO_EFFECT, _IN_ANY_FORM), *sorted(labels))
    return {gist(label): key for key, each in listed for label in each.split(",") if label}


def _repeats(field: Field, outer: Field) -> bool:
    """An article counts here: Cloud Datastore has both "Select storage" and "Select a storage"."""
    if len(outer.groups) >= len(field.groups) or not field.label or gist(field.label) != gist(outer.label):
        return False
    return ("a" in words_in(field.label)) == ("a" in words_in(outer.label))


def _with_group(field: Field) -> str:
    """A short label may be completed by its group's."""
    return gist(f"{Field(field.groups[-1]).label if field.groups else ''} {field.label}")


def _is_of_a_proxy(field: Field) -> bool:
    titles = [field.title, *(Field(group).title for group in field.groups if group.get("type") == "group")]
    return "proxy" in titles[0].lower() or (
        gist(field.title) in _OF_A_PROXY and any("proxy" in title.lower() for title in titles)
    )


def _scalar(value: object) -> object:
    return None if isinstance(value, dict | list) else value


def _picked_name(value: object) -> str:
    if not isinstance(value, dict):
        return value.strip() if isinstance(value, str) and isinstance(revealed(value), str) else ""
    noted = {key.lower().replace("_", ""): each for key, each in value.items() if not is_blank(each)}
    if noted.keys() - {*_PICKED, *_ABOUT_THE_PICKED}:
        return ""
    return _picked_name(next((noted[key] for key in (*_PICKED, "value") if key in noted), None))
