"""The tokens of SQL in any dialect, and of SOQL. Nothing is refused, as a stored query may be partial."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

_TOKEN = r"""
      (?P<comment>--[^\r\n]*+|/\*.*?(?:\*/|\Z))
    | (?P<string>[Nn]?[Qq]'(?:\[.*?\]|\(.*?\)|\{.*?\}|<.*?>)'|[NnEeXxBb]?'(?:%s|'')*+'
        | \$(?P<tag>[^\W\d]*)\$.*?\$(?P=tag)\$)
    | (?P<quoted>"(?:[^"]|"")*+"|`(?:[^`]|``)*+`|\[(?:[^\]]|\]\])*+\])
    | (?P<unclosed>['"`\[].*)
    | (?P<number>(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[Ee][-+]?[0-9]++)?+(?!\w))
    | (?P<word>[\w@\#$]++)
    | (?P<symbol><>|[<>!]=|\|\||::|\S)
"""
_STANDARD = re.compile(_TOKEN % "[^']", re.VERBOSE | re.DOTALL)
_WITH_BACKSLASHES = re.compile(_TOKEN % r"[^'\\]|\\.", re.VERBOSE | re.DOTALL)
_NAME_PART = re.compile(r'(?:^|\.)((?:"[^"]*"|`[^`]*`|\[[^\]]*\]|[^.])*)')
_AFTER_SELECT_LIST = (
    *("FROM", "INTO", "WHERE", "GROUP", "HAVING", "ORDER", "LIMIT", "FOR"),
    *("UNION", "EXCEPT", "INTERSECT", "MINUS", ";"),
)
_OPERATORS = ("AND", "OR", "NOT", "IS", "LIKE", "BETWEEN", "COLLATE", "FROM", "ZONE")


class Token(NamedTuple):
    """`kind` is "word", "quoted" (a name), "string", "number", "symbol", or "unclosed" for the text's rest.

    `key` is what to compare with a keyword or an operator: a symbol, or a word in upper case. It is empty for
    any other token, and for a word after a dot. `depth` counts the parentheses and CASEs that it is part of.
    """

    kind: str
    text: str
    start: int
    key: str
    depth: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_name(self) -> bool:
        return self.kind in ("word", "quoted")

    @property
    def value(self) -> str:
        """A name or a standard string, without its quotes."""
        if self.kind not in ("quoted", "string"):
            return self.text
        quote = self.text[-1]
        return self.text.lstrip("Nn")[1:-1].replace(quote * 2, quote)


class SelectItem(NamedTuple):
    """Its span in the text, and its column's `name`: "*" for all, and "" where the server picks one."""

    start: int
    end: int
    name: str


@lru_cache(maxsize=256)
def tokenize(text: str) -> tuple[Token, ...]:
    """Without comments. A backslash escapes a quote, as in SOQL and MySQL, if the text reads well so."""
    if "\\'" in text:
        tokens = tuple(_scan(_WITH_BACKSLASHES, text))
        if not any(token.kind == "unclosed" or token.key == "\\" for token in tokens):
            return tokens
    return tuple(_scan(_STANDARD, text))


def _scan(pattern: re.Pattern[str], text: str) -> Iterator[Token]:
    awaited: list[str] = []
    previous = ""
    for match in pattern.finditer(text):
        if (kind := str(match.lastgroup)) == "comment":
            continue
        key = match[0].upper() if kind == "symbol" or (kind == "word" and previous != ".") else ""
        if key == "(":
            awaited.append(")")
        # Case is also one of Salesforce's objects.
        elif key in ("CASE", "TYPEOF") and previous != "FROM" and not text.startswith(".", match.end()):
            awaited.append("END")
        yield Token(kind, match[0], match.start(), key, len(awaited))
        if awaited and key == awaited[-1]:
            awaited.pop()
        previous = key


def same_statement(a: str, b: str) -> bool:
    """Whether they differ only in comments, and in spacing outside their literals and quoted names."""
    return a == b or [token.text for token in tokenize(a)] == [token.text for token in tokenize(b)]


def normalized(text: str) -> str:
    """For display: each run of spacing and comments becomes one space. A literal stays as it is."""
    tokens = tokenize(text)
    rest = (" " * (token.start > before.end) + token.text for before, token in pairwise(tokens))
    return tokens[0].text + "".join(rest) if tokens else ""


def split(tokens: Sequence[Token], separator: str, depth: int = 0) -> list[list[Token]]:
    """The runs of tokens between the separators at this depth, apart from empty ones."""
    runs: list[list[Token]] = [[]]
    for token in tokens:
        if token.key == separator and token.depth == depth:
            runs.append([])
        else:
            runs[-1].append(token)
    return [run for run in runs if run]


def name_parts(name: str) -> list[str]:
    """Of a table's name in a setting, each with its quotes. Unlike in SQL, `Order Details` needs none."""
    return _NAME_PART.findall(name)


def select_list(text: str) -> list[SelectItem]:
    """The items of the first outermost SELECT, after any DISTINCT and TOP."""
    tokens = tokenize(text)
    selects = [(token.depth, at) for at, token in enumerate(tokens) if token.key == "SELECT"]
    if not selects:
        return []
    depth, at = min(selects)
    start = end = _after_modifiers(tokens, at + 1)
    while end < len(tokens) and not _ends_list(tokens[end], tokens[end - 1], depth):
        end += 1
    items = split(tokens[start:end], ",", depth)
    return [SelectItem(item[0].start, item[-1].end, _column_name(item)) for item in items]


def _after_modifiers(tokens: Sequence[Token], at: int) -> int:
    def after(at: int, *keys: str) -> int:
        return at + len(keys) if tuple(token.key for token in tokens[at : at + len(keys)]) == keys else at

    def after_operand(at: int) -> int:
        if tokens[at].key != "(":
            return at + 1
        closing = (n for n in range(at, len(tokens)) if tokens[n][-2:] == (")", tokens[at].depth))
        return next(closing, at) + 1

    if after(at, "DISTINCT", "ON", "(") > at:
        return after_operand(at + 2)
    at = max(after(at, word) for word in ("DISTINCT", "ALL", "UNIQUE"))
    if after(at, "TOP") > at and at + 1 < len(tokens) and tokens[at + 1].key not in (",", "AS", "FROM"):
        return after(after(after_operand(at + 1), "PERCENT"), "WITH", "TIES")
    return at


def _ends_list(token: Token, previous: Token, depth: int) -> bool:
    if (previous.key, token.key) in (("DISTINCT", "FROM"), ("WITHIN", "GROUP"), ("VALUE", "FOR")):
        return False
    return token.depth == depth and token.key in (*_AFTER_SELECT_LIST, ")")


def _column_name(item: Sequence[Token]) -> str:
    *before, last = item
    # SQL Server also has `name = value`.
    if len(item) > 2 and item[0].is_name and item[1].key == "=":
        return item[0].value
    if last.key == "*" or (before and before[-1].key == "AS"):
        return last.value
    if not last.is_name or last.key in ("END", "NULL"):
        return ""
    if all(each.is_name or each.key == "." for each in before):
        return last.value
    is_alias = before[-1].key == ")" or (before[-1].kind != "symbol" and before[-1].key not in _OPERATORS)
    return last.value if is_alias else ""
