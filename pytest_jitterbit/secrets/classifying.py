"""The one rule for what is private, and the values that stand in for it."""

import re
from enum import Enum
from functools import lru_cache
from hashlib import sha256

INVENTED = re.compile(r"invented-(?:[a-z]+-)*[0-9a-f]{4}|person-[0-9a-f]{6}")
ADDRESS = re.compile(
    r"(?<![\w.+%-])(?<!\* #)(?<!\\(?=[nrt]))[\w.+-]++(?:@|%40)(?!odata\.|\dx\.|example\.com(?![\w-]|\.\w))"
    r"[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}\b",
    re.IGNORECASE,
)
SCHEME = re.compile(r"(?:basic|bearer|digest|oauth|token)(?: +|$)", re.IGNORECASE)
# Every name that `kind_of` accepts has one of these.
CLUE = r"pass|pw|secret|token|cred|key|auth|cookie|sig|salt|pin|pat|session|jwt|bearer|user|login|uid|header"

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_SYLLABLE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|\d+")
# In the words of a name, each of which has a space after it.
_OF_A_SYSTEM = (
    "access|admin|aes|api|app|auth|client|consumer|crypto|database|db|decryption|encryption|ftp|header|hmac"
    "|ldap|licen[cs]e|login|mail|master|pgp|private|proxy|rsa|secret|security|sf|sftp|shared|signing|smtp"
    "|sql|ssh|subscription|token"
)
_PASSWORD = (
    rf"(?:\w*(?:pass ?(?:word|phrase|code)s?|passwd|pwd|secrets?)(?:prod|uat|dev|test|qa)?|pswd"
    rf"|(?:{_OF_A_SYSTEM})?pw) "
)
_CREDENTIAL = (
    rf"(?:\w*token|credentials?|creds|x?(?:{_OF_A_SYSTEM}) ?(?:key|pass)"
    r"|headers? (?:\w+ )*(?:auth|authorization|cookie|key)) "
)
_DOUBTFUL = r"(?:\w*key|pass|o?auth|authorization|cookie|sig(?:nature)?|salt|pin|pat|session|jwt|bearer) "
_ANY = f"(?:{_PASSWORD}|{_CREDENTIAL}|{_DOUBTFUL})"
_LOGIN = r"(?:login|user|\w*user ?name|user ?id|uid) "
# These may follow the word that says what a name holds.
_QUALIFIERS = (
    "(?:(?:b|backup|base|default|dev|development|encoded|live|local|new|old|plain|prd|primary|prod|production"
    "|qa|sandbox|secondary|sit|stage|staging|str|string|test|text|uat|v|val|value) )*$"
)
# These make it something about a credential, or another sort of key or token.
_ABOUT_ONE = re.compile(
    rf"{_ANY}(?:\w+ )*?(?:at|body|changed|column|count|date|days|dir"
    r"|enabled|endpoint|error|expir\w+|field|file|flag|folder|format|hint|host|ids?|label|length|lifetime|link"
    r"|message|method|mode|names?|path|pattern|policy|prefix|prompt|question|regex|required|reset|scopes?"
    rf"|status|subject|template|time|timeout|ttl|type|ur[il]|valid|version) {_QUALIFIERS}|^(?:has|is|use) "
    r"|\b(?:business|cache|composite|continuation|cursor|dict|external|foreign|group|idempotency|lookup|match"
    r"|next|page|partition|primary|public|record|row|skip|sort|sync|unique) ?(?:key|token) "
)
_OWN_HEADER = re.compile(r"header x (?!(?:\w+ )*(?:date|id|time\w*|type|version) $)")
_FLAG = re.compile(r"true|false|yes|no|none|null|n/a|[\W_]*|.{,2}", re.IGNORECASE)
_PLACE = re.compile(r"\w+://|[A-Za-z]:\\|\\\\|[~.]?/[\w./-]*\.\w+$|<TAG>|[a-z]{1,2}\.[0-9a-f]{8}-")
_IDENTIFIER = re.compile(r"\w+__[cr]|[A-Za-z]+(?:[_.][A-Za-z]+)+\d?")
_SHORTEST_TOKEN, _SHORTEST_DOUBTFUL, _SHORTEST_RANDOM = 6, 8, 16


class Kind(Enum):
    """What is private. Only a sure credential may change unnoticed: other stand-ins have a digest."""

    CREDENTIAL = 1
    DOUBTFUL = 2
    PERSON = 3


def kind_of(name: str, value: str) -> Kind | None:
    """What a value is that a variable, a field, a header or a parameter of this name holds."""
    if not (role := role_of(name)) or _FLAG.fullmatch(value) or INVENTED.search(value) or _PLACE.match(value):
        return None
    is_one_word = len(value.split()) == 1
    if role == "login":
        return Kind.PERSON if is_one_word and not value.isdigit() and "@" not in value else None
    if role == "password" or (role == "credential" and is_one_word and len(value) >= _SHORTEST_TOKEN):
        return Kind.CREDENTIAL
    return Kind.DOUBTFUL if looks_like_a_key(value) else None


@lru_cache(maxsize=8192)
def role_of(name: str) -> str:
    """The end of a name says what it holds: `token_url` is no secret, and `SFTP_PWD_UAT` is one."""
    words = "".join(f"{word.lower()} " for word in _WORD.findall(name))
    if re.search(rf"\b{_LOGIN}{_QUALIFIERS}", words) and not re.match("(?:has|is|last|use) ", words):
        return "login"
    if _ABOUT_ONE.search(words) and not re.search(rf"\bsession id {_QUALIFIERS}", words):
        return ""
    # As a key of a table, PW is Palau.
    if re.search(rf"\b{_PASSWORD}{_QUALIFIERS}", words) and name.rpartition(" ")[2] != "PW":
        return "password"
    if re.search(rf"\b{_CREDENTIAL}{_QUALIFIERS}|(?:password|passwd|pwd) ", words):
        return "credential"
    return "doubtful" if re.search(rf"\b{_ANY}", words) or _OWN_HEADER.match(words) else ""


def looks_like_a_key(value: str) -> bool:
    """Unlike a word, a number, a date, a field's name or a code in capitals."""
    if len(value) < _SHORTEST_DOUBTFUL or len(value.split()) > 1 or _IDENTIFIER.fullmatch(value):
        return False
    is_mixed = re.search("[a-z]", value) and re.search(r"\d|[^\W\d][!#%^*]", value)
    return bool(is_mixed) or is_random(value)


def is_random(word: str) -> bool:
    """Its syllables are shorter than a name's."""
    has_letters = len(re.findall("[A-Za-z]", word)) > 4
    return has_letters and _SHORTEST_RANDOM <= len(word) < 4 * len(_SYLLABLE.findall(word))


def digest(text: str, length: int = 4) -> str:
    """It is short, so that very many texts share it and it names none."""
    return sha256(text.encode(errors="backslashreplace")).hexdigest()[:length]


def invented(name: str, seed: str) -> str:
    """It needs no escaping in a URL, a document, a query or a script."""
    return "-".join(["invented", *_WORD.findall(name)[-4:], digest(seed)]).lower()


def alias_of(address: str) -> str:
    """What stands for a person's address, at example.com. A login that is no address gets no domain."""
    if INVENTED.match(address) or address.lower().endswith("@example.com"):
        return address
    at = next((each for each in ("@", "%40") if each in address), "")
    return f"person-{digest(address.lower().replace('%40', '@'), 6)}{at and at + 'example.com'}"


def with_aliases(text: str) -> str:
    """With an alias in place of each address, as in the name of an endpoint."""
    return ADDRESS.sub(lambda found: alias_of(found[0]), text) if "@" in text or "%40" in text else text
