"""Gives a case file its text: anew, or with the least change to what it has."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..cases.authorship import entries_of, given_of
from ..cases.behaviour import NOTHING_ELSE
from ..cases.text.editing import Editor
from ..cases.text.heading import HEADING, OLD_HEADING, heading
from ..cases.text.reading import meaning_of
from ..cases.text.rewriting import means
from ..cases.text.spelling import SHARED, Aliases, shared_values, spelling_of, spelt
from ..cases.text.writing import Noted, Writer, format_cases
from ..errors import CaseError
from ..grammar.nodes import parse
from ..trials.givens import filled
from .shortening import repeated_in

_STAND_IN = "A stand-in. "


def new_text(name: str, export: str, given: Any, cases: dict[str, Any], reasons: Mapping[str, str]) -> str:
    shared = repeated_in(cases.values(), {})
    data = {
        "version": 1,
        "project": export,
        "given": _explained(given, {}, reasons),
        SHARED: _anchored(shared),
        "cases": {name: _shortened(case, Aliases(shared), reasons) for name, case in cases.items()},
    }
    return format_cases(filled(data), {(): heading(repr(name))}, is_dense=True)


def has_comments(text: str) -> bool:
    """Other than those that generating writes."""
    return bool(re.search(rf"(?<!\S)#(?! {_STAND_IN})", OLD_HEADING.sub("", HEADING.sub("", text))))


def edited_text(
    text: str, folder: Path, export: str, given: Any, cases: dict[str, Any], reasons: Mapping[str, str]
) -> str:
    """Raises `CaseError` if the text can't be made to say that."""
    root = parse(text, folder)
    old, shared = spelling_of(root, follow_aliases=True), shared_values(root)
    news = {name: _news(case, old["cases"].get(name, {})) for name, case in cases.items()}
    more = repeated_in(news.values(), shared)
    aliases = Aliases(shared | more)
    new = old | {"given": _explained(given, old.get("given", {}), reasons)}
    new["cases"] = {
        name: _with(case, _shortened(news[name], aliases, reasons)) for name, case in cases.items()
    }
    if "project" in old and Path(getattr(old["project"], "text", old["project"])) != Path(export):
        new["project"] = export
    if more and not shared:
        new[SHARED] = _anchored(more)
    new["cases"] = new.pop("cases")
    editor = Editor(text, Writer(is_dense=True), spaced=root.value["cases"])
    if not editor.edit_inside(root, old, new):
        raise CaseError("It isn't laid out as generating writes it, with one key to a line.", 1)
    if more and shared:
        editor.edit_items(root.value[SHARED], old[SHARED], old[SHARED] + _anchored(more))
    result = _without_orphans(editor.result(), folder, reasons)
    written = spelling_of(check := parse(result, folder), follow_aliases=True)
    meaning_of(check)
    ours = [name for name, case in cases.items() if case != old["cases"].get(name)]
    if written["cases"].keys() != cases.keys() or any(written["cases"][each] != cases[each] for each in ours):
        raise CaseError("Its cases can't be changed without changing something else.", 1)
    return result


def shortened_text(text: str, folder: Path) -> str:
    """With tables and shared values, as generating writes them today. It says the same, or stays as it is."""
    root = parse(text, folder)
    old = spelling_of(root)
    whole = (
        name for name, case in meaning_of(root)["cases"].items() if NOTHING_ELSE in case.get("expect", ())
    )
    cases = {name: spelt(old["cases"][name]) for name in whole if isinstance(old["cases"][name], dict)}
    shared = {} if SHARED in old else repeated_in(cases.values(), {})
    aliases, editor = Aliases(shared), Editor(text, Writer(is_dense=True))
    new = old | {"given": spelt(old["given"])} | ({SHARED: _anchored(shared)} if shared else {})
    new["cases"] = new.pop("cases") | {name: _shortened(case, aliases, {}) for name, case in cases.items()}
    with suppress(CaseError):
        if editor.edit_inside(root, old, new) and means(editor.result(), folder, meaning_of(root)):
            return editor.result()
    return text


def _anchored(shared: Mapping[str, Any]) -> list[Noted]:
    return [Noted(value, anchor=anchor) for anchor, value in shared.items()]


def _news(case: Any, old: Any) -> dict[str, Any]:
    """All of a new case, or else the entries of its `given` that have changed."""
    if not old or case == old:
        return {} if old else case
    stated = entries_of(old.get("given"))
    changed = {key: each for key, each in entries_of(case.get("given")).items() if each != stated.get(key)}
    return {"given": given_of(changed)}


def _with(case: dict[str, Any], news: dict[str, Any]) -> dict[str, Any]:
    """The case, with its news as they are to be written."""
    if "expect" in news or not news.get("given"):
        return news if "expect" in news else case
    sections = {
        key: case["given"][key] | each for key, each in news["given"].items() if isinstance(each, dict)
    }
    return case | {"given": case["given"] | sections}


def _shortened(case: dict[str, Any], aliases: Aliases, reasons: Mapping[str, str]) -> dict[str, Any]:
    short = {
        key: {name: aliases.within(each) for name, each in case[key].items()}
        for key in ("given", "expect")
        if key in case
    }
    return case | short | ({"given": _explained(short["given"], {}, reasons)} if "given" in short else {})


def _explained(given: dict[str, Any], old: Any, reasons: Mapping[str, str]) -> dict[str, Any]:
    """With a comment above each new stand-in."""
    mocks = given.get("mocks")
    if not isinstance(mocks, dict):
        return given
    new = mocks.keys() & reasons.keys() - set(old.get("mocks", ()))
    return given | {
        "mocks": mocks | {label: Noted(mocks[label], _STAND_IN + reasons[label]) for label in new}
    }


def _without_orphans(text: str, folder: Path, reasons: Mapping[str, str]) -> str:
    """Without the shared values that no case uses any more, nor the comments on stand-ins that went."""
    comment = re.compile(rf"(?m)^ *# {_STAND_IN}(.*?)\r?\n")
    text = comment.sub(lambda found: found[0] if found[1] in reasons.values() else "", text)
    root, used = parse(text, folder), set(re.findall(r"\*([\w-]+)", text))
    if used >= shared_values(root).keys():
        return text
    old, editor = spelling_of(root), Editor(text, Writer())
    kept = [
        each if node.anchor in used else ...
        for each, node in zip(old[SHARED], root.value[SHARED].value, strict=True)
    ]
    if all(each is ... for each in kept):
        editor.edit_inside(root, old, {key: value for key, value in old.items() if key != SHARED})
    else:
        editor.edit_items(root.value[SHARED], old[SHARED], kept)
    return editor.result()
