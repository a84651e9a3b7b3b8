"""Model-written cases, from the vendor's pages and another interpreter's notes. None ran on Harmony."""

import json
from pathlib import Path

import pytest

from pytest_jitterbit import Harmony, ScriptError, ScriptFailedError, UnsupportedError

LINES = Path(__file__).with_name("conformance.jsonl").read_text("utf-8").splitlines()
# A case has the value to `expect`, or an `error` that is one of "syntax" or comes at "run" time.
CASES = [json.loads(line) for line in LINES]
# A round trip would pass with any cipher, but the ciphertext wouldn't be the platform's.
NEEDS_AES = pytest.mark.xfail(raises=UnsupportedError, strict=True, reason="AES needs a mock")


def typed(value):
    """Numbers compare by value, but a bool isn't a number."""
    return list(map(typed, value)) if isinstance(value, list) else (isinstance(value, bool), value)


@pytest.mark.parametrize(
    "case",
    [pytest.param(case, id=case["id"], marks=[NEEDS_AES] * ("AES" in case["script"])) for case in CASES],
)
def test_case(case):
    with Harmony() as jitterbit:
        if "error" in case:
            with pytest.raises(ScriptError) as caught:
                jitterbit.evaluate(case["script"])
            assert isinstance(caught.value, ScriptFailedError) == (case["error"] == "run")
        else:
            assert typed(jitterbit.evaluate(case["script"])) == typed(case["expect"])
