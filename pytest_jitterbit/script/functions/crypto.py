"""Encodings and digests."""

import binascii

from ...errors import OperationError
from ..host import ScriptHost
from ..registry import builtin, needs_mock
from ..running.limits import check_text_length
from ..values import Value, to_bytes

_NO_WRAP = "base64.encoded.string.no.wrap"
_LINE_LENGTH = 64
_DIGEST = "The digits are lower case. A binary is hashed as its bytes."


def encode_base64(host: ScriptHost, data: bytes) -> str:
    """Base64, wrapped as the host's variables ask."""
    check_text_length(len(data) * 4 // 3)
    text = binascii.b2a_base64(data, newline=False).decode()
    if host.system.flag(_NO_WRAP):
        return text
    return "\n".join(text[start : start + _LINE_LENGTH] for start in range(0, len(text), _LINE_LENGTH))


@builtin("Base64Encode", assumed="No line feed follows the last line.", reads_only=True)
def base64_encode(host: ScriptHost, value: Value) -> str:
    """A binary, or the text of anything else, as Base64 in lines of 64 characters."""
    return encode_base64(host, to_bytes(value))


@builtin(
    "Base64Decode",
    expects="base64",
    assumed="White space is skipped. Other stray characters or bad padding are an error.",
)
def base64_decode(text: str) -> bytes:
    """The binary that the Base64 stands for."""
    try:
        return binascii.a2b_base64("".join(text.split()), strict_mode=True)
    except ValueError as error:
        raise OperationError(f"The text isn't valid Base64: {error}.") from None


def _digest(host: ScriptHost, algorithm: str, value: Value) -> bytes:
    import hashlib

    if isinstance(value, bytes):
        host.system.refuse("md5.hash.use.file.mode.string.only")
    return hashlib.new(algorithm, to_bytes(value), usedforsecurity=False).digest()


@builtin("MD5", assumed=_DIGEST, reads_only=True)
def md5(host: ScriptHost, text: Value) -> str:
    """The MD5 digest in hex."""
    return _digest(host, "md5", text).hex()


@builtin("MD5AsTwoNumbers", assumed="The numbers are signed and big-endian.", reads_only=True)
def md5_as_two_numbers(host: ScriptHost, text: Value) -> list[int]:
    """The two halves of the MD5 digest, as 64-bit numbers."""
    digest = _digest(host, "md5", text)
    return [int.from_bytes(half, signed=True) for half in (digest[:8], digest[8:])]


@builtin("SHA256", assumed=_DIGEST, reads_only=True)
def sha256(host: ScriptHost, text: Value) -> str:
    """The SHA-256 digest in hex."""
    return _digest(host, "sha256", text).hex()


_AES_SETTINGS = "passphrase, salt?, key_length?, iterations?"
needs_mock(
    "AESEncryption", f"text, {_AES_SETTINGS}", "Encrypts to Base64. The mode and defaults are unknown."
)
needs_mock("AESDecryption", f"base64, {_AES_SETTINGS}", "Reverses `AESEncryption`.")
