"""URL functions."""

from urllib.parse import parse_qsl, quote

from ...errors import OperationError
from ..containers import element
from ..registry import builtin
from ..values import NamedArray, join, to_string
from .text import replace

_NEVER_ENCODED = "$-_.+!*'(),"
_UNSAFE = ' `"<>;#%{}|\\^~[]'
_RESERVED = ";/?:@&="
_SPARED_BY_OPTION = ("", _UNSAFE, _RESERVED, _UNSAFE + _RESERVED)
_PIECE = 100_000
_PLUS = "A `+` is a space."


@builtin("ParseURL", assumed=_PLUS)
def parse_url(url: str) -> NamedArray:
    """The decoded query values, readable by position or by name."""
    return NamedArray(parse_qsl(url.partition("#")[0].partition("?")[2], keep_blank_values=True))


@builtin("URLDecode", assumed=_PLUS)
def url_decode(url: str, name: str) -> str:
    """The decoded value of one query parameter, or empty text."""
    return to_string(element(parse_url(url), name)) if name else ""


@builtin("URLEncode", assumed="Text is encoded as UTF-8.")
def url_encode(text: str, option: int = 0) -> str:
    """The text percent-encoded. Option 1 spares the unsafe characters, 2 the reserved ones, 3 both."""
    if not 0 <= option < len(_SPARED_BY_OPTION):
        raise OperationError(f"The option of URLEncode is 0, 1, 2 or 3, not {option}.")
    spared = _SPARED_BY_OPTION[option]
    # `quote` takes eight bytes for each one that it encodes, so it gets long text in pieces.
    pieces = (text[start : start + _PIECE] for start in range(0, len(text), _PIECE))
    encoded = join("", (quote(piece, safe=_NEVER_ENCODED + spared, errors="replace") for piece in pieces))
    return encoded if "~" in spared else replace(encoded, "~", "%7E")
