"""File filters and other patterns, and the texts that they fit."""

import re
from fnmatch import translate
from functools import lru_cache

from .placeholders import PLACEHOLDER

GAP = re.compile(rf"{PLACEHOLDER.pattern}|\{{[\w.-]+\}}|\*")
_CLASSES = {"d": "1", "w": "a", "s": " ", "S": "a", "D": "a", "W": "-", "b": "", "A": "", "Z": "", "z": ""}
_TOKEN = re.compile(
    r"(\\.|\[\^?\]?(?:\\.|[^\]])*\]|\(\?[a-z]+\)|\(\?:|.)(?:([*+?])|\{(\d+)[,\d]*\})?[?+]?", re.S
)
_CANDIDATES = "a1A_- ./"
_LONGEST_RUN = 200


@lru_cache(maxsize=4096)
def wildcards(filter: str, flags: int = 0) -> re.Pattern[str]:
    """For a comma list of names with `*` and `?`."""
    parts = (part.strip().replace("[", "[[]") for part in (filter, *filter.split(",")))
    return re.compile("|".join(map(translate, parts)), flags)


def name_for(filter: str) -> str:
    """A file's name, for a filter such as `*.csv, *.txt`."""
    return re.sub(r"\*+", "data", filter.partition(",")[0].strip()).replace("?", "1") or "data"


def example_of(pattern: str) -> str:
    """For a regular expression. It is only a guess if that looks around, or refers back."""
    # The text of each group that is open, and whether its first alternative has ended.
    groups, has_ended = [""], [False]
    for token, repeat, count in _TOKEN.findall(pattern):
        if token in ("(", "(?:"):
            groups.append("")
            has_ended.append(False)
            continue
        if token == "|":
            has_ended[-1] = True
            continue
        if token == ")" and groups[1:]:
            text = groups.pop()
            has_ended.pop()
        else:
            text = "data" if token == "." and repeat in ("*", "+") else _character(token)
        if not has_ended[-1]:
            groups[-1] += text * min(int(count or 1), _LONGEST_RUN)
    return "".join(groups)


def _character(token: str) -> str:
    if token.startswith("\\"):
        return _CLASSES.get(token[1:], token[1:])
    if token.startswith("[^"):
        return next((each for each in _CANDIDATES if each not in token), "x")
    if token.startswith("[") and token[1:]:
        return _character(token[1:3] if token[1] == "\\" else token[1])
    return "" if token in ("^", "$") or token.startswith("(?") else token.replace(".", "a")


@lru_cache(maxsize=4096)
def may_be_equal(one: str, other: str) -> bool:
    """Each may have gaps, which any text can fill: `*`, `[variable]` and `{parameter}`."""
    first, second = (GAP.sub("*", each).rstrip("/").lower().split("*") for each in (one, other))
    if len(first) > 1 and len(second) > 1:
        starts, ends = sorted((first[0], second[0]), key=len), sorted((first[-1], second[-1]), key=len)
        return starts[1].startswith(starts[0]) and ends[1].endswith(ends[0])
    [text], pieces = sorted((first, second), key=len)
    return bool(re.fullmatch(".*".join(map(re.escape, pieces)), text))
