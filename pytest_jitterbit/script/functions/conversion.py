"""Conversion functions."""

import re
from collections.abc import Callable

from ...errors import OperationError
from ..host import ScriptHost
from ..notations.dates import to_date, write_date
from ..registry import Trait, builtin, unsupported
from ..running.limits import check_pieces, check_text_length
from ..system_variables import PREFIX
from ..values import Date, Value, map_elements, to_bytes, to_float, to_int, to_string, type_name

_UNICODE_HEX = "scripting.hex.enable_unicode_support"
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE | re.ASCII)
_PRINTF_FIELD = re.compile(r"%(?:([-+ 0#]*)(\d{0,9})(?:\.(\d{0,9}))?(?:ll?|h)?([diouxXeEfgGs])|%?)", re.ASCII)


def _each(convert: Callable[[Value], Value], value: Value) -> Value:
    if isinstance(value, list):
        return map_elements(lambda item: _each(convert, item), value)
    return None if value is None else convert(value)


@builtin("Int", expects="int", assumed="It holds 64 bits, and a larger number is an error.")
@builtin("Long", expects="int", assumed="It is the same as `Int`.")
def as_int(value: Value) -> Value:
    """The number cut toward zero. Null stays null, and an array is converted element by element."""
    return _each(to_int, value)


@builtin("Double", expects="float")
@builtin("Float", expects="float", assumed="It keeps a double's precision.")
def as_double(value: Value) -> Value:
    """The value as a real number. Null stays null, and an array is converted element by element."""
    return _each(to_float, value)


@builtin("Bool")
def as_bool(value: bool | None) -> bool | None:
    """The value's truth. Null stays null."""
    return value


@builtin("String", assumed="Null gives empty text.")
def as_string(value: str) -> str:
    """The value as text."""
    return value


@builtin(
    "Date",
    assumed="Two-digit years are 1970 to 2069. A zone suffix is obeyed. Unreadable text is an error.",
)
def as_date(value: Date | None) -> Date | None:
    """The date in a text, or at a number of seconds since 1970. Null stays null."""
    return value


@builtin(
    "Format",
    Trait.TIDIES,
    assumed="A format with `%` is C's `printf`; any other is a date format.",
    reads_only=True,
)
def format_value(host: ScriptHost, format: str, value: Value) -> str:
    """One value, formatted."""
    if "%" not in format:
        return write_date(to_date(value, host.zone), format, "Format")
    check_pieces(format, "%")
    fields = [field for field in _PRINTF_FIELD.finditer(format) if field[0] != "%%"]
    if len(fields) != 1 or not fields[0][4] or isinstance(value, Date):
        raise unsupported("Format", f"has no known result for a {type_name(value)} and {format!r:.80}")
    flags, width, precision, letter = fields[0].groups()
    check_text_length(max(int(width or 0), int(precision or 0)))
    argument = to_string(value) if letter == "s" else to_float(value) if letter in "eEfgG" else to_int(value)
    text = f"%{flags}{width}{'' if precision is None else '.' + precision}{letter}" % argument
    before, after = format[: fields[0].start()], format[fields[0].end() :]
    check_text_length(len(format) + len(text))
    return before.replace("%%", "%") + text + after.replace("%%", "%")


def _binary(value: Value, function: str) -> bytes:
    if not isinstance(value, bytes):
        raise OperationError(f"{function} needs a binary value, not one of type {type_name(value)}.")
    return value


def _hex(data: bytes) -> str:
    check_text_length(2 * len(data))
    return data.hex()


@builtin("BinaryToHex", assumed="Any other type is an error.")
def binary_to_hex(binary: Value) -> str:
    """The bytes as lower-case hex digits."""
    return _hex(_binary(binary, "BinaryToHex"))


@builtin("HexToBinary")
def hex_to_binary(digits: str) -> bytes:
    """The bytes that pairs of hex digits stand for."""
    if len(digits) % 2 or not re.fullmatch("[0-9a-fA-F]*", digits):
        raise OperationError(f"{digits!r:.80} isn't an even number of hex digits.")
    return bytes.fromhex(digits)


@builtin("BinaryToUUID")
def binary_to_uuid(binary: Value) -> str:
    """Sixteen bytes as a lower-case UUID."""
    digits = _binary(binary, "BinaryToUUID").hex()
    if len(digits) != 32:
        raise OperationError(f"A UUID has 16 bytes, not {len(digits) // 2}.")
    return f"{digits[:8]}-{digits[8:12]}-{digits[12:16]}-{digits[16:20]}-{digits[20:]}"


@builtin("UUIDToBinary")
def uuid_to_binary(uuid: str) -> bytes:
    """The sixteen bytes of a UUID."""
    if not _UUID.fullmatch(uuid):
        raise OperationError(f"{uuid!r:.80} isn't a UUID.")
    return bytes.fromhex(uuid.replace("-", ""))


@builtin(
    "HexToString",
    assumed="The text ends at a zero byte, unless `hex.enable_null_support` is set.",
    reads_only=True,
)
def hex_to_string(host: ScriptHost, digits: str) -> str:
    """A character for each pair of hex digits, or UTF-8 text if `hex.enable_unicode_support` is set."""
    data = hex_to_binary(digits)
    if not host.system.flag("scripting.hex.enable_null_support"):
        data = data.partition(b"\0")[0]
    return data.decode("utf-8" if host.system.flag(_UNICODE_HEX) else "latin-1", "replace")


@builtin("StringToHex", reads_only=True)
def string_to_hex(host: ScriptHost, text: str) -> str:
    """The text's UTF-8 bytes as hex digits. With `hex.enable_unicode_support`, non-ASCII needs a mock."""
    if not text.isascii() and host.system.flag(_UNICODE_HEX):
        raise unsupported(
            "StringToHex", f"has no known result beyond ASCII while ${PREFIX}{_UNICODE_HEX} is set"
        )
    return _hex(to_bytes(text))
