"""URL functions."""

from string import ascii_letters, digits
from urllib.parse import parse_qsl

from ...errors import OperationError
from ..registry import Trait, builtin
from ..running.containers import element
from ..running.limits import check_pieces, check_text_length
from ..values import NamedArray, to_bytes, to_string

_NEVER_ENCODED = ascii_letters + digits + "$-_.+!*'(),"
_UNSAFE = ' `"<>;#%{}|\\^~[]'
_RESERVED = ";/?:@&="
_SPARED_BY_OPTION = ("", _UNSAFE, _RESERVED, _UNSAFE + _RESERVED)
_PLUS = "A `+` is a space."


@builtin("ParseURL", assumed=_PLUS)
def parse_url(url: str) -> NamedArray:
    """The decoded query values, readable by position or by name."""
    check_pieces(url, "&%")
    return NamedArray(parse_qsl(url.partition("#")[0].partition("?")[2], keep_blank_values=True))


@builtin("URLDecode", Trait.TIDIES, assumed=_PLUS)
def url_decode(url: str, name: str) -> str:
    """The decoded value of one query parameter, or empty text."""
    return to_string(element(parse_url(url), name)) if name else ""


@builtin("URLEncode", Trait.ESCAPES_URL | Trait.TIDIES, assumed="Text is encoded as UTF-8.")
def url_encode(text: str, option: int = 0) -> str:
    """The text percent-encoded. Option 1 spares the unsafe characters, 2 the reserved ones, 3 both."""
    if not 0 <= option < len(_SPARED_BY_OPTION):
        raise OperationError(f"The option of URLEncode is 0, 1, 2 or 3, not {option}.")
    spared = _SPARED_BY_OPTION[option]
    data = to_bytes(text)
    unsafe = data.translate(None, (_NEVER_ENCODED + spared).encode())
    check_text_length(len(data) + 2 * len(unsafe))
    # One replacement for each kind of byte is far quicker on long text than `quote`. A % must go first.
    while unsafe:
        byte = b"%" if b"%" in unsafe else unsafe[:1]
        data, unsafe = data.replace(byte, b"%%%02X" % byte[0]), unsafe.translate(None, byte)
    return data.decode()
