"""Tells what generating wrote in a case file from what a person did, by a digest of each part."""

from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any

from ..grammar.nodes import parse
from .text.spelling import spelling_of

# A section of a `given`, and the name of an entry in it.
Key = tuple[str, str]


@dataclass
class Authorship:
    """One generated file. `cases` were all written by generating, though some may be edited or deleted since.

    `marks` are digests of the cases and the entries as they were last generated or updated. What doesn't fit
    one is a person's work.
    """

    operation: str
    cases: list[str] = field(default_factory=list)
    marks: set[str] = field(default_factory=set)

    def carry_over(self, old: str, new: str) -> None:
        """After a tool has changed the file's text. If it has renamed anything, it has added nothing."""
        before, after = (
            marks_in(spelling_of(parse(each, Path()), follow_aliases=True)) for each in (old, new)
        )
        places = zip(before, after if len(after) == len(before) else before, strict=True)
        carried = {after[now] for was, now in places if before[was] in self.marks and now in after}
        self.marks = self.marks.difference(before.values()) | carried


def mark_of(place: tuple[str, ...], value: Any) -> str:
    return sha256(ascii((place, value)).encode()).hexdigest()[:6]


def marks_in(file: dict[str, Any]) -> dict[tuple[str, ...], str]:
    """By place: a case, its `run`, or an entry of its `given`. The file's own entries have "" for a case."""
    values: dict[tuple[str, ...], Any] = {
        ("", *key): each for key, each in entries_of(file.get("given")).items()
    }
    for name, case in file.get("cases", {}).items():
        values[name,] = case
        if isinstance(case, dict):
            values[name, "run"] = case.get("run")
            values |= {(name, *key): each for key, each in entries_of(case.get("given")).items()}
    return {place: mark_of(place, value) for place, value in values.items()}


def entries_of(given: Any) -> dict[Key, Any]:
    """The routes of one method and URL are one entry. So is a section that has no names."""
    found: dict[Key, Any] = {}
    for section, entries in given.items() if isinstance(given, dict) else ():
        are_routes = isinstance(entries, list) and all(isinstance(each, dict) for each in entries)
        if section == "http" and are_routes:
            for route in entries:
                found.setdefault((section, f"{route.get('method')} {route.get('url')}"), []).append(route)
        elif isinstance(entries, dict) and section != "http":
            found |= {(section, name): value for name, value in entries.items()}
        else:
            found[section, ""] = entries
    return found


def given_of(entries: dict[Key, Any]) -> dict[str, Any]:
    given: dict[str, Any] = {}
    for (section, name), value in entries.items():
        if not name:
            given[section] = value
        elif section == "http":
            given.setdefault(section, []).extend(value)
        else:
            given.setdefault(section, {})[name] = value
    return given
