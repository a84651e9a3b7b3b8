"""`[variable]`, `[variable{default}]` and the filename keywords."""

import re
from collections.abc import Callable, Container, Mapping
from posixpath import splitext
from uuid import UUID

from ..formats.placeholders import KEYWORDS, PLACEHOLDER
from ..model.components import Component
from ..script.notations.dates import write_date
from ..script.values import Value, to_string
from ..script.variables import Variables, variable_key
from ..trace.hazards import hazard_kind
from .api import Host

UNSET_PLACEHOLDER = hazard_kind(
    "unset-placeholder", possible_once="a path, a file name or an HTTP request was filled in"
)


def fill(
    text: str, variables: Variables, special: Callable[[str, str | None], str | None] | None = None
) -> str:
    """`special` sees each placeholder's name and default first, and may answer for it."""

    def replace(match: re.Match[str]) -> str:
        name, default = match.groups()
        answer = special(name, default) if special else None
        return (to_string(variables[variable_key(name)]) or default or "") if answer is None else answer

    return PLACEHOLDER.sub(replace, text) if "[" in text else text


def fill_but_keywords(text: str, variables: Variables) -> str:
    return fill(text, variables, lambda name, _: f"[{name}]" if name.lower() in KEYWORDS else None)


def fill_setting(host: Host, text: str, place: str) -> str:
    """Fill in a setting that is wrong with a gap. Unlike a path's, its variables may be set to ""."""
    if "[" not in text:
        return text

    def check(name: str, default: str | None) -> None:
        host.could_arise(UNSET_PLACEHOLDER)
        if default is None and host.variables[variable_key(name)] is None:
            _report_unset(host, name, place)

    return fill(text, host.variables, check)


def check_mocked(host: Host, component: Component, *settings: object, own: Container[str] = ()) -> None:
    """A mock needs none of these filled in, but the real thing would. `own` are variables of the data."""
    host.could_arise(UNSET_PLACEHOLDER)
    variables = host.variables
    for text in (each for each in settings if isinstance(each, str) and "[" in each):
        for match in PLACEHOLDER.finditer(text):
            key = variable_key(match[1])
            is_known = key in KEYWORDS or key in own or key in variables.unavailable
            if not is_known and match[2] is None and variables[key] is None:
                _report_unset(host, match[1], f"a setting of {component.name!r}")


def fill_path(
    host: Host,
    text: str,
    source: str = "",
    sequence: int = 1,
    own: Mapping[str, Value] | None = None,
) -> str:
    """Fill in a path or file name. `source` is the file being handled, and `own` comes before the globals."""
    host.could_arise(UNSET_PLACEHOLDER)
    if "[" not in text:
        return text
    variables = host.variables
    if own:
        variables = Variables({**variables, **own}, variables.unavailable)

    def special(name: str, default: str | None) -> str | None:
        keyword = name.lower()
        if keyword in ("file", "ext") and not source:
            host.hazard(UNSET_PLACEHOLDER, f"[{name}] in {text!r} is empty: it needs a file as the source.")
        if keyword in KEYWORDS:
            return _keyword(host, keyword, source, sequence)
        if default is None and not to_string(variables[variable_key(name)]):
            _report_unset(host, name, repr(text))
        return None

    return fill(text, variables, special)


def _report_unset(host: Host, name: str, place: str) -> None:
    host.hazard(
        UNSET_PLACEHOLDER,
        f"[{name}] in {place} has no value, so it became empty. "
        f"Set ${name} earlier in the chain, or give a default, as in [{name}{{default}}].",
        name,
    )


def _keyword(host: Host, keyword: str, source: str, sequence: int) -> str:
    match keyword:
        case "date":
            return write_date(host.now(), "yyyy-Mon-dd")
        case "time":
            return write_date(host.now(), "HHMMSS")
        case "sequence":
            return str(sequence)
        case "file":
            return splitext(source)[0]
        case "ext":
            return splitext(source)[1][1:]
    if host.settings.unique_keyword == "timestamp":
        return write_date(host.distinct_now(), "yyyymmddHHMMSSzzz")
    return str(UUID(int=host.random.getrandbits(128), version=4))
