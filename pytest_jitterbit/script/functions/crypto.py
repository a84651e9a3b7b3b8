"""Encodings, digests, and the plugins that sign a message."""

import binascii
import re

from ...errors import OperationError
from ..host import ScriptHost
from ..registry import Trait, builtin, needs_mock, unsupported
from ..running.limits import check_text_length
from ..syntax import nodes
from ..usage import Usage
from ..values import Value, to_bytes

_NO_WRAP = "base64.encoded.string.no.wrap"
_LINE_LENGTH = 64
_HMAC_PLUGIN = re.compile(r"hmac[-_ ]?(sha)[-_ ]?(1|256)(?!\d)", re.IGNORECASE)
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


@builtin("SHA512", assumed=_DIGEST, reads_only=True)
def sha512(host: ScriptHost, text: Value) -> str:
    """The SHA-512 digest in hex."""
    return _digest(host, "sha512", text).hex()


def _hmac_algorithm(plugin: str) -> str:
    """That of one of the vendor's two HMAC plugins, and "" for any other plugin."""
    found = _HMAC_PLUGIN.search(plugin)
    return "".join(found.groups()).lower() if found else ""


def runs_unknown_plugin(usage: Usage) -> bool:
    """Whether a script has a `RunPlugin` that may need a mock."""
    plugins = (each for call in usage.calls if call.name.lower() == "runplugin" for each in call.arguments)
    return not all(isinstance(each, nodes.String) and _hmac_algorithm(each.value) for each in plugins)


@builtin(
    "RunPlugin",
    Trait.CALLS_OUTSIDE,
    assumed="With no key or no message, it gives false and sets the last error.",
)
def run_plugin(host: ScriptHost, plugin: str) -> bool:
    """Runs the HMAC-SHA256 or HMAC-SHA1 plugin, and says whether it succeeded. Any other needs a mock."""
    import hmac

    if not (algorithm := _hmac_algorithm(plugin)):
        raise unsupported("RunPlugin", f"runs only the HMAC plugins offline, and not {plugin!r:.120}")
    try:
        key, message = (_hmac_input(host, f"hmac{algorithm}", part) for part in ("key", "message"))
    except OperationError as error:
        host.last_error = error.message
        return False
    host.system[f"hmac{algorithm}.signature"] = hmac.digest(key, message, algorithm).hex()
    return True


def _hmac_input(host: ScriptHost, plugin: str, part: str) -> bytes:
    system = host.system
    if not (text := system.text(f"{plugin}.{part}")):
        raise OperationError(f"The plugin needs $jitterbit.{plugin}.{part}, which is empty.")
    if plugin == "hmacsha1" and system.flag(f"{plugin}.base64encoded{part}"):
        return base64_decode(text)
    encoding = system.text(f"{plugin}.encoding")
    try:
        # The plugins are in Java, whose UTF-16 is big-endian and marked, and which writes ? for a misfit.
        if encoding.upper() == "UTF-16":
            return f"\ufeff{text}".encode("utf-16-be", "replace")
        return text.encode(encoding, "replace")
    except (LookupError, ValueError):
        raise unsupported("RunPlugin", f"has no encoding {encoding!r:.40} here") from None


_AES_SETTINGS = "passphrase, salt?, key_length?, iterations?"
needs_mock(
    "AESEncryption", f"text, {_AES_SETTINGS}", "Encrypts to Base64. The mode and defaults are unknown."
)
needs_mock("AESDecryption", f"base64, {_AES_SETTINGS}", "Reverses `AESEncryption`.")
needs_mock("AESEncryptionEx", f"text, {_AES_SETTINGS}", "`AESEncryption` as OpenSSL 3 does it.")
needs_mock("AESDecryptionEx", f"base64, {_AES_SETTINGS}", "Reverses `AESEncryptionEx`.")
