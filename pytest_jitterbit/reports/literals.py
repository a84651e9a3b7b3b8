"""Finds credentials that are written into a script, since their line may never have run."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from ..secrets.masking import MASK, SECRET_NAME

_STRING = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'"""
_STRING_ON_ONE_LINE = _STRING.replace("[^", r"[^\n")
_HEADER_VALUE = re.compile(r"""((?:["']|Authorization: *)(?:Bearer|Basic) +)([\w.~+/=-]{8,})(?=["'\\])""")
_URL = re.compile(r"""https?://[^\s"'<>]+""", re.IGNORECASE)
_LONG_WORD_OF_PATH = re.compile(r"(?<=[^/]/)[A-Za-z\d]{20,}")
_SYLLABLE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|\d+")


class SecretLiterals:
    """The strings that code gives to a hidden variable or to a secret's name, and authorization headers."""

    def __init__(self, hidden_names: Iterable[str]) -> None:
        name = "|".join([SECRET_NAME, *map(re.escape, hidden_names)])
        assigned = rf"""(?:{name})\s*(?:[=!]?==?|:)|["'][\w$.-]*?(?:{name})["']\s*(?:[,:]|\]\s*=)"""
        # Other strings are passed over whole, or the quote that ends "?token=" would seem to open a literal.
        self._scanner = re.compile(
            rf"((?:{assigned})\s*)((?:{_STRING})(?:\s*\+\s*(?:{_STRING}))*)|{_STRING_ON_ONE_LINE}",
            re.IGNORECASE,
        )

    def values(self, code: str) -> Iterator[str]:
        for _, strings in self._scanner.findall(code):
            yield from (string[1:-1] for string in re.findall(_STRING, strings))
        yield from (value for _, value in _HEADER_VALUE.findall(code))
        yield from secrets_inside(code)

    def hide(self, code: str) -> str:
        """Lines keep their numbers."""
        return _HEADER_VALUE.sub(rf"\1{MASK}", self._scanner.sub(_without_literal, code))


def hide_inside(text: str, names: str) -> str:
    """Mask a URL's login, and the values of parameters, fields and headers whose name ends like `names`."""
    return _inside(names).sub(lambda found: _opening(found) + MASK, text)


def secrets_inside(text: str) -> Iterator[str]:
    """The credentials that a URL, a connection string or a document holds."""
    for found in _inside(SECRET_NAME).finditer(text):
        yield found[0].removeprefix(_opening(found))
    for url in _URL.findall(text):
        yield from keys_in_path(url)


def keys_in_path(url: str) -> Iterator[str]:
    """A webhook's key is a long word in its path. Its syllables are shorter than a name's."""
    words = _LONG_WORD_OF_PATH.findall(url)
    return (word for word in words if len(word) < 4 * len(_SYLLABLE.findall(word)))


@cache
def _inside(names: str) -> re.Pattern[str]:
    """The group is what comes before the value. A value that opens with a bracket is a placeholder."""
    pattern = rf"""(://) [^/\s"'@]+ (?=@)
    | ([?&;"'] (?:[\w.-]*?(?:{names}) | key | sig | signature | code | uid) =) [^\s&;"'\[$][^\s&;"']*
    | ((?:{names}) \\?" \s*:\s* \\?") [^"\\\[][^"\\\n]* (?=\\?"[\s,}}])
    | (<[\w:]*? (?:{names}) (?:\s[^<>]*)?>) [^<"'\[\n]+ (?=</)
    | (["'][\w-]*? (?:{names}) :[ ]*) [^\s"'\[\\][^"'\\\n]*(?<![ ])(?=["'\\])"""
    return re.compile(pattern, re.IGNORECASE | re.VERBOSE)


def _opening(found: re.Match[str]) -> str:
    return next(filter(None, found.groups()))


def _without_literal(found: re.Match[str]) -> str:
    return f'{found[1]}"{MASK}"' + "\n" * found[2].count("\n") if found[1] else found[0]
