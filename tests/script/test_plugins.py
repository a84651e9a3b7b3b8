"""The expected signatures are those of RFC 4231 and RFC 2202, or else come from Python's hmac."""

import hmac

import pytest

from pytest_jitterbit import UnsupportedError

QUESTION = "what do ya want for nothing?"


def plugin(algorithm):
    return f'RunPlugin("<TAG>plugin:http://plugins.example.com/HMAC{algorithm}Generator</TAG>")'


def sign(jitterbit, algorithm, **given):
    variables = {f"Jitterbit.HMAC{algorithm}.{name}": value for name, value in given.items()}
    script = f"If({plugin(algorithm)}, $Jitterbit.HMAC{algorithm}.Signature, GetLastError())"
    return jitterbit.evaluate(script, variables)


@pytest.mark.parametrize(
    ("algorithm", "signature"),
    [
        ("SHA256", "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843"),
        ("SHA1", "effcdf6ae5eb2fa2d27416d5f184df9c259a7c79"),
    ],
)
def test_a_message_is_signed(jitterbit, algorithm, signature):
    assert sign(jitterbit, algorithm, Key="Jefe", Message=QUESTION) == signature


@pytest.mark.parametrize(
    ("algorithm", "given", "key", "message"),
    [
        ("SHA256", {}, b"YQ==", "é".encode()),
        ("SHA256", {"Encoding": "ISO-8859-1"}, b"YQ==", b"\xe9"),
        ("SHA1", {}, b"YQ==", b"?"),
        ("SHA1", {"Base64EncodedKey": True, "Encoding": "UTF-16"}, b"a", b"\xfe\xff\0\xe9"),
        ("SHA1", {"Base64EncodedMessage": True, "Message": "/w=="}, b"YQ==", b"\xff"),
    ],
)
def test_the_variables_say_which_bytes_are_signed(jitterbit, algorithm, given, key, message):
    signature = sign(jitterbit, algorithm, **{"Key": "YQ==", "Message": "é"} | given)

    assert signature == hmac.digest(key, message, algorithm).hex()


def test_a_missing_key_fails_the_plugin_and_not_the_script(jitterbit):
    assert "needs $jitterbit.hmacsha256.key" in sign(jitterbit, "SHA256", Message=QUESTION)


def test_any_other_plugin_needs_a_mock(jitterbit):
    with pytest.raises(UnsupportedError, match='jitterbit.mock\\("RunPlugin"'):
        jitterbit.evaluate(plugin("SHA512"))
    jitterbit.mock("RunPlugin", return_value=True)

    assert jitterbit.evaluate(plugin("SHA512")) is True
