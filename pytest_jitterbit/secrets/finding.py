"""Finds what is private in a value, in a piece of text and in a script, without running anything."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from ..formats.placeholders import PLACEHOLDER
from ..formats.script_tags import opening_tag
from .classifying import (
    ADDRESS,
    CLUE,
    INVENTED,
    SCHEME,
    Kind,
    invented,
    is_random,
    kind_of,
    looks_like_a_key,
    role_of,
)
from .masking import replaced

NAMELESS = "text"
_NAME = r"(?<![\w.-])(?P<name>[\w.-]{1,80}+)"
_PLAIN = r"""\\[^"'nrt]|[^\\"'\n"""
# The ways in which text gives a name a value. The quotes are escaped where the text is in a script.
_PAIRS = [
    re.compile(each, re.IGNORECASE)
    for each in (
        rf"(?:^|[?&]|&amp;|; ?)(?P<name>user id|[\w.-]{{1,80}}+)=(?P<value>(?:{_PLAIN}\s&;])++)",
        rf"""{_NAME}(?:\\?["'])? *+[:=] *+\\?(["'])(?P<value>(?:(?!\2)(?:{_PLAIN}]|["']))++)\\?\2""",
        rf'{_NAME}" *+: *+"(?P<value>(?:[^"\\\n]|\\.)++)"',
        rf"<(?:\w+:)?{_NAME}(?:\s[^<>]*+)?>(?P<value>(?:{_PLAIN}<])++)</",
    )
]
_HEADER = re.compile(rf"{_NAME}: *+(?P<value>(?:(?:Bearer|Basic|Token) +)?(?:{_PLAIN}\s])++)")
_URL_LOGIN = re.compile(r"://(?P<user>[^/\s:]*+)(?::(?P<password>[^/\s]*))?@")
_AFTER_SCHEME = re.compile(r"\b(?:Bearer|Basic) +(?![A-Z]?[a-z]+\b(?![\d_-]))(?P<value>[\w.~+/=-]{8,})")
_WELL_KNOWN = re.compile(
    r"\b(?:[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|AKIA|AIza|SG\.|eyJ[\w-]+\.)[\w.-]{12,}"
    r"|(?<=PRIVATE KEY-----)(?:[^-]|-(?!----))++(?=-----END)"
)
_IN_URL = re.compile(r"https?://[^/\s]++[^\s\"'<>]*")
_KEY_IN_URL = re.compile(r"(?<=[^/]/)[A-Za-z\d]{20,}|(?<=[?&]code=)[\w%=-]{20,}")
# A long word that keeps changing between digits and letters may be a key, whatever it is called.
_RANDOM = re.compile(r"(?<![A-Za-z\d])(?=[A-Za-z\d]{20})(?:[A-Za-z]*+\d++){5}[A-Za-z\d]*")
_ENCODED_FILE = re.compile(r"(?<![A-Za-z\d+/])(?:[A-Za-z\d+/]\n?){300,}+")
_ANY_CLUE = re.compile(
    rf"{CLUE}|@|%40|basic|ldap|aes|mail|hmac|(?<![a-z\d])[a-z\d]{{20}}|_live_|_test_|gh._|xox"
)

# Text is what stands outside the tags, or a pattern in JavaScript.
_TOKEN = re.compile(
    r"""(?P<text>  </trans> .*? (?:<trans>|\Z)
               | (?: (?<=[(,=:!]) | (?<=[(,=:!][ ]) ) /(?![/*]) (?:\\.|[^/\\\n])++ / )
      | (?P<comment> //[^\n]*+ | /\* .*? (?:\*/|\Z) )
      | (?P<string> "(?:[^"\\]++|\\.)*+" | '(?:[^'\\]++|\\.)*+' )
      | (?P<name> [\w$][\w$.\#]*+ )
      | (?P<symbol> [=!]==? | \+?= | [<>]= | \|\| | && | [-+*/<>&|?:;,()\[\]{}] )""",
    re.VERBOSE | re.DOTALL,
)
_PLAIN_WORDS = re.compile(r"(?:[A-Za-z][a-z ]*+|[A-Z_ ]++)")
_SHORTEST_NUMBER = 4
# In a sum, such text only goes around a value.
_JOINS = re.compile(r"^[<_&]|[>_]$")
_COMPARES = ("==", "!=", "===", "!==")
# What these give back is one of their arguments, or is made of the first.
_PASSES_ON = re.compile(
    r"|if(?:empty|null)|[lr]?trim|string|to(?:upper|lower)|base64\w+|urlencode|\w+tobinary"
)
_READS_A_NAME = re.compile(r"get\w*|readcache")
_WRITES_A_NAME = re.compile(r"(?:set|add|put|append)\w*|writecache")
_ARGUMENTS = {
    "sendemail": {5: "smtp login", 6: "smtp password"},
    "ldapconnect": {1: "ldap login", 2: "ldap password"},
    "aesencryption": {1: "aes passphrase", 2: "aes salt"},
    "aesdecryption": {1: "aes passphrase", 2: "aes salt"},
    "createhmac": {1: "hmac secret"},
}
# Text that ends so gives its name to what is added to it.
_OPEN_END = re.compile(r"""(?:(?:^|[?&;"'{ ])([\w-]+)(?:\\?")?(?:=|: *\\?"|-Key: *)|\b(Bearer|Basic) +)\Z""")


class Found(NamedTuple):
    """Where something private stands, and the name that it has there."""

    start: int
    end: int
    name: str
    kind: Kind
    # A number in a script, whose stand-in needs quotes.
    is_bare: bool = False


def in_value(name: str, value: str, is_hidden: bool = False, at: int = 0) -> list[Found]:
    """A scheme such as `Bearer` stays, and so do placeholders. Each line is a credential of its own."""
    found = list(in_text(value, at))
    if not (is_hidden or role_of(name)) or "PRIVATE KEY-----" in value:
        return found
    start = scheme.end() if (scheme := SCHEME.match(value)) and role_of(name) != "password" else 0
    is_template = value.startswith("[", start) or value.endswith("]")
    gaps = list(PLACEHOLDER.finditer(value)) if is_template else []
    for gap in gaps:
        found += in_value(name, gap[2], is_hidden, at + gap.start(2)) if gap[2] else []
    edges = [start, *(edge for gap in gaps for edge in gap.span()), len(value)]
    for first, last in zip(edges[::2], edges[1::2], strict=True):
        piece = value[first:last]
        if is_hidden:
            kind = kind_of("password", piece.replace("://", ""))
        else:
            kind = kind_of("token" if start else name, piece)
        if kind and (not gaps or looks_like_a_key(piece)):
            found += _by_line(piece, at + first, name, kind)
    return _apart(found)


def in_text(text: str, at: int = 0) -> list[Found]:
    """In a URL, a connection string, a header, a document, a query or prose."""
    return _apart(_in_text(text, at)) if _ANY_CLUE.search(text.lower()) else []


def _in_text(text: str, at: int) -> Iterator[Found]:
    def found(match: re.Match[str], group: int | str, name: str, kind: Kind) -> Iterator[Found]:
        if match[group] and not (INVENTED.search(match[group]) or match[group][0] in "[{$"):
            yield from _by_line(match[group], at + match.start(group), name, kind)

    for pattern in (*_PAIRS, _HEADER):
        for match in pattern.finditer(text):
            name, value = match["name"], match["value"]
            # In prose, any word may come before a colon.
            is_prose = pattern is _HEADER and not ("-" in name or looks_like_a_key(value))
            if role_of(name) and not is_prose and value[0] not in "{$?":
                yield from in_value(name, value, at=at + match.start("value"))
    for match in PLACEHOLDER.finditer(text):
        if match[2]:
            yield from in_value(match[1], match[2], at=at + match.start(2))
    for match in _URL_LOGIN.finditer(text):
        # Some services take a key in place of the login.
        is_key = looks_like_a_key(match["user"]) or "@" in match["user"]
        yield from found(match, "user", "url login", Kind.DOUBTFUL if is_key else Kind.PERSON)
        yield from found(match, "password", "url password", Kind.CREDENTIAL)
    for match in _AFTER_SCHEME.finditer(text):
        yield from found(match, "value", "token", Kind.CREDENTIAL)
    for match in _WELL_KNOWN.finditer(text):
        yield from found(match, 0, "key", Kind.CREDENTIAL)
    for url in _IN_URL.finditer(text):
        for match in _KEY_IN_URL.finditer(text, *url.span()):
            if is_random(match[0]):
                yield from found(match, 0, "key", Kind.DOUBTFUL)
    for match in _RANDOM.finditer(_ENCODED_FILE.sub(lambda file: " " * len(file[0]), text)):
        yield from found(match, 0, NAMELESS, Kind.DOUBTFUL)
    for match in ADDRESS.finditer(_URL_LOGIN.sub(lambda login: " " * len(login[0]), text)):
        yield from found(match, 0, "address", Kind.PERSON)


def _by_line(value: str, at: int, name: str, kind: Kind) -> Iterator[Found]:
    for line in re.finditer(r"\S(?:[^\n]*\S)?", value):
        yield Found(at + line.start(), at + line.end(), name, kind)


def _apart(found: Iterable[Found]) -> list[Found]:
    """In order. Of two that overlap, the first stays, or else the longer or the surer."""
    kept: list[Found] = []
    for each in sorted(found, key=lambda each: (each.start, -each.end, each.kind.value)):
        if not kept or each.start >= kept[-1].end:
            kept.append(each)
    return kept


def without_credentials(name: str, value: str) -> str:
    """A field's value in a user's data. A credential gets the same invented one wherever it stands."""
    found = (each for each in in_value(name, value) if each.kind is Kind.CREDENTIAL)
    return replaced(
        value, ((start, end, invented("credential", value[start:end])) for start, end, *_ in found)
    )


class Reading(NamedTuple):
    """What a script gives away. `carriers` are the variables that pass a credential on, in lower case."""

    found: list[Found]
    carriers: frozenset[str]


@lru_cache(maxsize=8192)
def read_code(code: str, hidden: frozenset[str] = frozenset(), at: int = 0) -> Reading:
    """Either language, and it needn't compile. `hidden` names variables, in lower case."""
    lower = code.lower()
    if not (_ANY_CLUE.search(lower) or any(name in lower for name in hidden)):
        return Reading([], frozenset())
    return _Scanner(code, hidden, at).read("")


def in_mapping(path: str, code: str, hidden: frozenset[str]) -> list[Found]:
    """A mapping gives its value to the field that its path ends with."""
    field = re.split(r"[$.]", path.rstrip("$.#"))[-1]
    return (_Scanner(code, hidden, 0).read(field) if role_of(field) else read_code(code, hidden)).found


def texts_in(code: str) -> Iterator[tuple[int, int]]:
    """Where its strings and comments are, and what stands outside its tags."""
    start = _start_of_code(code)
    yield 0, start
    yield from (
        each.span() for each in _TOKEN.finditer(code, start) if each.lastgroup not in ("name", "symbol")
    )


def shape_of(code: str) -> str:
    """Without any text, so it is the same whether its credentials are stored or invented."""
    edges = [edge for span in texts_in(code) for edge in span][1:]
    pieces = (code[start:end] for start, end in zip(edges[::2], [*edges[1::2], None], strict=True))
    return '"'.join(pieces)


def _start_of_code(code: str) -> int:
    if opening_tag(code):
        return code.index(">") + 1
    return code.index("<trans>") + len("<trans>") if "<trans>" in code else 0


@dataclass
class _Frame:
    """What is known inside one pair of brackets."""

    callee: str = ""
    # The name to which the whole gives its value.
    outer: str = ""
    index: int = 0
    # The name to which this argument or statement gives its value, and the one that this operand meets.
    assigned: str = ""
    target: str = ""
    # The name of this operand, and of the argument before.
    last: str = ""
    before: str = ""
    # What an index is taken of.
    base: str = ""
    open_choices: int = 0

    def begin_argument(self) -> None:
        callee, index = self.callee, self.index
        if callee in ("if", "case"):
            name = self.outer if index % 2 or (index and callee == "if") else ""
        elif _PASSES_ON.fullmatch(callee):
            name = self.outer if not index or callee in ("", "ifempty", "ifnull") else ""
        elif _WRITES_A_NAME.fullmatch(callee) or callee in ("equal", "index", "regexmatch"):
            name = self.before if index == 1 + (callee == "addtodict") else ""
        elif callee == "inlist":
            name = self.before if index == 1 else self.assigned * bool(index)
        else:
            name = _ARGUMENTS.get(callee, {}).get(index, "")
        self.assigned = self.target = name
        self.last = ""


class _Scanner:
    """Follows each literal to the name that it is given to, or is compared with."""

    def __init__(self, code: str, hidden: Collection[str], at: int) -> None:
        self._code, self._hidden, self._at = code, hidden, at
        self._start = _start_of_code(code)
        self._tokens: list[re.Match[str]] = []
        self._found = in_text(code[: self._start], at)
        self._literals: list[tuple[str, re.Match[str]]] = []
        self._links: list[tuple[str, str]] = []
        for token in _TOKEN.finditer(code, self._start):
            if token.lastgroup == "comment":
                inside = token[0].strip("/*")
                start = at + token.start() + token[0].index(inside)
                self._found += in_text(inside, start)
                self._found += (
                    _Scanner(inside.replace("/", " "), hidden, start).read("").found if inside else []
                )
            elif token.lastgroup == "text":
                self._found += in_text(token[0], at + token.start())
            else:
                self._tokens.append(token)

    def read(self, outer: str) -> Reading:
        frames = [_Frame(outer=outer, assigned=outer, target=outer)]
        texts = ["", *(token[0] for token in self._tokens), ""]
        for number, token in enumerate(self._tokens, 1):
            frame, previous, following = frames[-1], texts[number - 1], texts[number + 1]
            if token.lastgroup == "symbol":
                self._symbol(token[0], previous, frames)
            elif token.lastgroup == "name":
                self._name(token, frame, following)
            else:
                self._string(token, frame, previous, texts[number + 1 : number + 6])
        carriers = self._carriers()
        for name, token in self._literals:
            value, at = token[0][1:-1], self._at + token.start() + 1
            if _key(name) in carriers and looks_like_a_key(value):
                name = carriers[_key(name)]
            found = in_value(name, value, _key(name) in self._hidden, at)
            # A word such as "Approved" may be no credential at all, so a change to it must show.
            if _PLAIN_WORDS.fullmatch(value) and not re.search("(?i)pass|pw", name):
                found = [
                    each if each.kind is Kind.PERSON else each._replace(kind=Kind.DOUBTFUL) for each in found
                ]
            self._found += found
        return Reading(_apart(self._found), frozenset(carriers))

    def _name(self, token: re.Match[str], frame: _Frame, following: str) -> None:
        frame.last = token[0]
        if not frame.target or following in ("(", "=", *_COMPARES):
            return
        if not token[0][0].isdigit():
            self._links.append((frame.target, token[0]))
        elif len(token[0]) >= _SHORTEST_NUMBER and role_of(frame.target) == "password":
            start, end = (self._at + each for each in token.span())
            self._found.append(Found(start, end, frame.target, Kind.CREDENTIAL, is_bare=True))

    def _string(self, token: re.Match[str], frame: _Frame, previous: str, ahead: list[str]) -> None:
        value, following = token[0][1:-1], ahead[0]
        is_name = (following == ":" and not frame.open_choices) or frame.callee == "["
        name = "" if is_name or following in (*_COMPARES, "?") else frame.target
        if following in _COMPARES:
            name = next(filter(role_of, (_as_name(each.strip("\"'")) for each in ahead[1:])), "")
        if "+" in (previous, following) and _JOINS.search(value):
            name = ""
        frame.last = _as_name(value)
        if following == "+" and (end := _OPEN_END.search(value[-100:])):
            frame.target, name = end[1] or "token", ""
        elif following == "+":
            frame.target = frame.assigned
        self._literals.append((name, token))

    def _symbol(self, symbol: str, previous: str, frames: list[_Frame]) -> None:
        frame = frames[-1]
        if symbol in ("(", "[", "{"):
            follows_operand = previous[-1:].isalnum() or previous[-1:] in ("]", "_")
            callee = previous.rpartition(".")[2].lower() if symbol == "(" else symbol
            is_applied = follows_operand and symbol != "{" and previous != "if"
            frames.append(_Frame(callee if is_applied else "", frame.target, base=frame.last))
            frames[-1].begin_argument()
        elif symbol in (")", "]", "}") and len(frames) > 1:
            frames.pop()
            named = frame.before if frame.index else frame.last
            if frame.callee == "[":
                frames[-1].last = f"{frame.base} {named}"
            elif _READS_A_NAME.fullmatch(frame.callee):
                frames[-1].last = named
                self._links.append((frames[-1].target, named))
            elif _PASSES_ON.fullmatch(frame.callee) and not previous.startswith(("'", '"')):
                frames[-1].last = named
            else:
                frames[-1].last = ""
        elif symbol in (",", ";"):
            frame.before, frame.index = frame.last, frame.index + (symbol == ",")
            frame.begin_argument()
        elif symbol in ("=", "+=") or (symbol == ":" and not frame.open_choices):
            frame.assigned = frame.target = frame.last
        elif symbol in _COMPARES:
            frame.target = frame.last
        elif symbol in ("?", ":", "||"):
            frame.target = frame.assigned
            frame.open_choices += (symbol == "?") - (symbol == ":")
        elif symbol != "+":
            frame.target = ""
        elif not previous.startswith(("'", '"')):
            frame.target = frame.assigned

    def _carriers(self) -> dict[str, str]:
        """Each innocent name that takes from a credential's name or gives to it, with that name."""
        carriers: dict[str, str] = {}
        for one, other in [*self._links, *self._links[::-1]]:
            for known, name in ((one, other), (other, one)):
                known = carriers.get(_key(known), known)
                is_known = role_of(known) in ("password", "credential") or _key(known) in self._hidden
                if is_known and name and role_of(name) in ("", "doubtful"):
                    carriers.setdefault(_key(name), known)
        return carriers


def _as_name(text: str) -> str:
    """A string may name a variable or an entry. A name goes into an invented value, so it is never a key."""
    is_name = re.fullmatch(r"[\w$.# -]{1,100}", text) and (role_of(text) or not looks_like_a_key(text))
    return text if is_name else ""


def _key(name: str) -> str:
    return name.lstrip("$").lower()
