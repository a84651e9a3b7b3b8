"""Tells whether a value has broken the query, the URL or the document that it was put into."""

import csv
import json
import re
from io import StringIO
from typing import NamedTuple
from urllib.parse import parse_qsl, quote, unquote_plus
from xml.sax.saxutils import escape

from ...cases.comparing import Statement, as_json
from ...errors import JitterbitError
from ...formats.sql import tokenize
from ...formats.xml import read_xml
from ...trials.samples.inventing import serials_in

_FORM = re.compile(r"[\w.-]+=[^&\n]*(&[\w.-]+=[^&\n]*)+")
_QUOTED = re.compile(r"[ (=,]'")


class Breakage(NamedTuple):
    """The `effect` has a gap for the target's name, and `right` is how the value should have been written."""

    effect: str
    right: str
    fix: str


def breakage(name: str, usual: str, text: str, value: str, apostrophe: str) -> Breakage | None:
    """`usual` is what was under that name with ordinary data, and `text` is what is there with the value."""
    if isinstance(usual, Statement):
        return _in_statement(usual, text, value, apostrophe)
    if name == "url" or _FORM.fullmatch(usual):
        return _in_url(usual, text, value)
    return _in_document(usual, text, value) if value.lower() in text.lower() else _garbled(usual, text, value)


def _in_statement(usual: str, text: str, value: str, apostrophe: str) -> Breakage | None:
    # SQLEscape doubles an apostrophe, which is right only for some systems.
    is_misquoted = "'" in value and apostrophe != "''" and value.replace("'", "''").lower() in text.lower()
    if not (is_misquoted or (value.lower() in text.lower() and _tokens(usual) != _tokens(text))):
        return None
    call = "SQLEscape(value)" if apostrophe == "''" else r"""Replace(value, "'", "\\'")"""
    fix = f"Write {call} where the query is built."
    return Breakage("the query for {} is broken", value.replace("'", apostrophe), fix)


def _tokens(statement: str) -> list[tuple[str, str]]:
    return [(each.kind, each.key if each.kind == "symbol" else "") for each in tokenize(statement)]


def _in_url(usual: str, text: str, value: str) -> Breakage | None:
    if value.lower() not in unquote_plus(text).lower():
        return None
    if _parameters(usual) != _parameters(text):
        return Breakage("{} is sent a parameter that is cut short", quote(value), "Put it through URLEncode.")
    if "'" in value and _QUOTED.search(unquote_plus(usual)):
        right = quote(value.replace("'", "''"), safe="'")
        return Breakage(
            "the filter in the URL of {} is broken", right, "Double each apostrophe in the value."
        )
    return None


def _parameters(url: str) -> list[str]:
    return (
        [name for name, _ in parse_qsl(url.rpartition("?")[2], keep_blank_values=True)] if "=" in url else []
    )


def _in_document(usual: str, text: str, value: str) -> Breakage | None:
    if as_json(usual):
        fix = "Build the document with a transformation, or escape its values."
        right = json.dumps(value, ensure_ascii=False)[1:-1]
        return None if as_json(text) else Breakage("{} is sent JSON that isn't valid", right, fix)
    if _is_xml(usual):
        fix = "Build the document with a transformation, or replace &, < and quotes with their entities."
        right = escape(value, {'"': "&quot;"})
        return None if _is_xml(text) else Breakage("{} is sent XML that isn't well-formed", right, fix)
    for delimiter in ",;|\t":
        rows = _rows(usual, delimiter)
        is_table = len(set(map(len, rows))) == 1 and sum(map(bool, map(serials_in, rows[-1]))) > 1
        if is_table and [*map(len, _rows(text, delimiter))] != [*map(len, rows)]:
            fix = "Give the file a text qualifier, or take such characters out of the value."
            return Breakage(
                "a row for {} has its columns out of place", '"' + value.replace('"', '""') + '"', fix
            )
    return None


def _is_xml(text: str) -> bool:
    try:
        return text.lstrip().startswith("<") and read_xml(text, "It") is not None
    except JitterbitError:
        return False


def _rows(text: str, delimiter: str) -> list[list[str]]:
    try:
        return [*filter(None, csv.reader(StringIO(text, newline=""), delimiter=delimiter, strict=True))]
    except csv.Error:
        return []


def _garbled(usual: str, text: str, value: str) -> Breakage | None:
    plain = value.removesuffix(f" {''.join(serials_in(value))}")
    encoded, misread = quote(value, safe=" "), value.encode().decode("latin-1")
    is_in_url = "://" in usual or _FORM.search(usual)
    if encoded != value and encoded.lower() in text.lower().replace("%20", " ") and not is_in_url:
        effect = f"{{}} is sent it URL-encoded, so {plain!r} becomes {quote(plain, safe=' ')!r}"
        return Breakage(effect, value, "Use URLEncode only for what goes into a URL.")
    if misread != value and misread in text:
        effect = f"{{}} is sent it garbled, so {plain!r} becomes {plain.encode().decode('latin-1')!r}"
        return Breakage(effect, value, "State UTF-8 as the encoding where the text is read.")
    return None
