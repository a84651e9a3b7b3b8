"""String functions."""

import re

from ..host import ScriptHost
from ..registry import Trait, builtin
from ..running.limits import check_array_length, check_pieces, check_text_length, max_array_length
from ..values import Value, map_elements, to_string

_WHITE_SPACE = " \t\r\n\v\f"
_LOSSLESS = ("utf-8", "surrogatepass")
_NEGATIVE_COUNT = "A negative count is 0."
_KEEPS_START = "A string that is too long keeps its start."


@builtin("CountSubString")
def count_substring(text: str, part: str) -> int:
    """How often `part` occurs, overlaps included."""
    if part and part[0] not in part[1:]:
        return text.count(part)
    check_array_length(text.count(part) if part else 0)
    count, found = 0, text.find(part) if part else -1
    while found >= 0:
        count, found = count + 1, text.find(part, found + 1)
    return count


@builtin("Index", assumed="Occurrences may overlap.")
def index(text: str, part: str, n: int = 1) -> int:
    """The position, from 0, of the nth occurrence, or -1. A negative `n` counts from the end."""
    if not part:
        return 0 if n >= 0 else len(text)
    found = text.find(part) if n >= 0 else text.rfind(part)
    for _ in range(abs(n) - 1):
        if found < 0:
            break
        found = text.find(part, found + 1) if n > 0 else text.rfind(part, 0, found + len(part) - 1)
    return found


@builtin("Quote", Trait.TIDIES)
def quote(text: str) -> str:
    """The text in single quotes."""
    return f"'{text}'"


@builtin("DQuote", Trait.TIDIES)
def double_quote(text: str) -> str:
    """The text in double quotes."""
    return f'"{text}"'


@builtin("SQLEscape", Trait.ESCAPES_SQL | Trait.TIDIES)
def sql_escape(text: str, escape_backslash: bool = False) -> str:
    """The text with each single quote doubled, and each backslash if asked."""
    return replace(replace(text, "\\", "\\\\") if escape_backslash else text, "'", "''")


@builtin("IsValidString")
def is_valid_string(text: str) -> bool:
    """Whether the text has only printable ASCII, tabs and line breaks."""
    return re.fullmatch(r"[ -~\t\r\n]*", text) is not None


@builtin("Left", Trait.TIDIES | Trait.SELDOM_ALTERS, assumed=_NEGATIVE_COUNT)
def left(text: str, count: int) -> str:
    """The first characters."""
    return text[:count] if count > 0 else ""


@builtin("Right", Trait.TIDIES | Trait.SELDOM_ALTERS, assumed=_NEGATIVE_COUNT)
def right(text: str, count: int) -> str:
    """The last characters."""
    return text[-count:] if count > 0 else ""


@builtin("Mid", Trait.TIDIES, assumed="`start` counts from 0. A negative start or count gives empty text.")
def mid(text: str, start: int, count: int) -> str:
    """`count` characters from `start`."""
    return text[start : start + count] if start >= 0 and count > 0 else ""


@builtin("Truncate", Trait.TIDIES, assumed=_NEGATIVE_COUNT)
def truncate(text: str, first: int, last: int) -> str:
    """The text without its `first` and its `last` characters."""
    return text[max(first, 0) : max(len(text) - max(last, 0), 0)]


@builtin("LPadChar", Trait.TIDIES, assumed=_KEEPS_START)
def pad_left_with(text: str, character: str, length: int) -> str:
    """The text padded on the left, or cut, to a length. A negative length pads on the right."""
    width = abs(length)
    if len(text) >= width or not character:
        return text[:width]
    check_text_length(width)
    return text.rjust(width, character[0]) if length > 0 else text.ljust(width, character[0])


@builtin("RPadChar", Trait.TIDIES, assumed=_KEEPS_START)
def pad_right_with(text: str, character: str, length: int) -> str:
    """The text padded on the right, or cut, to a length. A negative length pads on the left."""
    return pad_left_with(text, character, -length)


@builtin("LPad", Trait.TIDIES, assumed=_KEEPS_START)
def pad_left(text: str, length: int) -> str:
    """`LPadChar` with spaces."""
    return pad_left_with(text, " ", length)


@builtin("RPad", Trait.TIDIES, assumed=_KEEPS_START)
def pad_right(text: str, length: int) -> str:
    """`RPadChar` with spaces."""
    return pad_left_with(text, " ", -length)


@builtin("Trim", Trait.TIDIES)
def trim(text: str) -> str:
    """The text without white space at either end."""
    return text.strip(_WHITE_SPACE)


@builtin("LTrim", Trait.TIDIES, assumed="Line breaks go too.")
def trim_left(text: str) -> str:
    """The text without leading white space."""
    return text.lstrip(_WHITE_SPACE)


@builtin("RTrim", Trait.TIDIES, assumed="Line breaks go too.")
def trim_right(text: str) -> str:
    """The text without trailing white space."""
    return text.rstrip(_WHITE_SPACE)


@builtin("TrimChars", Trait.TIDIES)
def trim_characters(text: str, characters: str) -> str:
    """The text without any of these characters at either end."""
    return text.strip(characters)


@builtin("LTrimChars", Trait.TIDIES)
def trim_characters_left(text: str, characters: str) -> str:
    """The text without any of these characters at its start."""
    return text.lstrip(characters)


@builtin("RTrimChars", Trait.TIDIES)
def trim_characters_right(text: str, characters: str) -> str:
    """The text without any of these characters at its end."""
    return text.rstrip(characters)


@builtin("Replace", Trait.TIDIES | Trait.SELDOM_ALTERS, assumed="An empty `old` changes nothing.")
def replace(text: str, old: str, new: str) -> str:
    """The text with every `old` replaced."""
    if not old:
        return text
    if len(new) > len(old):
        check_text_length(len(text) + text.count(old) * (len(new) - len(old)))
    return text.replace(old, new)


@builtin("Split", assumed="Empty text gives an empty array. An empty delimiter cuts nothing.")
def split(text: str, delimiter: str) -> list[str]:
    """The pieces between delimiters, without the empty one after a final delimiter."""
    if delimiter and len(text) > max_array_length.get():
        check_array_length(text.count(delimiter))
    pieces = text.split(delimiter) if delimiter else [text]
    if not pieces[-1]:
        pieces.pop()
    return pieces


@builtin("SplitCSV", assumed="A doubled qualifier stands for one. Empty text gives an empty array.")
def split_csv(text: str, delimiter: Value = ",", qualifier: Value = '"') -> list[str]:
    """The fields of one CSV record. The delimiter and the qualifier may be ASCII codes."""
    separator, mark = _character(delimiter), _character(qualifier)
    if not text or not separator:
        return split(text, "")
    check_array_length(text.count(separator))
    if not mark or mark not in text:
        return text.split(separator)
    check_pieces(text, separator)
    end, edge = re.escape(separator), re.escape(mark)
    field = re.compile(f"(?:{edge}((?:[^{edge}]++|{edge}{edge})*+){edge}?)?([^{end}]*){end}?")
    fields = [quoted.replace(mark * 2, mark) + rest for quoted, rest in field.findall(text + separator)]
    return fields[:-1]


def _character(value: Value) -> str:
    return chr(value) if type(value) is int and 0 < value < 128 else to_string(value)[:1]


@builtin("StringLength", reads_only=True)
def string_length(host: ScriptHost, value: Value) -> Value:
    """The length of a string, or of each string in an array. It is in bytes if `string.utf8size` is false."""
    if isinstance(value, list):
        return map_elements(lambda each: string_length(host, each), value)
    text = to_string(value)
    return len(text if text.isascii() or host.system.flag("script.string.utf8size") else _encoded(text))


def _encoded(text: str) -> bytes:
    """Only bytes change their case in ASCII alone. There may be four for each character."""
    data = text.encode(*_LOSSLESS)
    check_text_length(len(data))
    return data


@builtin("ToLower", Trait.TIDIES)
def to_lower(text: str) -> str:
    """The text with A to Z in lower case."""
    return text.lower() if text.isascii() else _encoded(text).lower().decode(*_LOSSLESS)


@builtin("ToUpper", Trait.TIDIES)
def to_upper(text: str) -> str:
    """The text with a to z in upper case."""
    return text.upper() if text.isascii() else _encoded(text).upper().decode(*_LOSSLESS)


@builtin(
    "ToProper", Trait.TIDIES, assumed="White space separates words. Their other letters become lower case."
)
def to_proper(text: str) -> str:
    """The text with the first letter of each word in upper case."""
    check_array_length(len(text))
    return re.sub(r"(?<!\S)[a-z]", lambda letter: letter[0].upper(), to_lower(text))
