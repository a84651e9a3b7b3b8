"""The masking pass, on plain text."""

import json
from base64 import b64encode
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_jitterbit.secrets.masking import Secrets

KEY = "Qa1Qb2Qc3Qd4Qe5Qf6Qg7Qh8"


@pytest.mark.parametrize(
    "secret, text, expected",
    [
        (KEY, f"a {KEY} b", "a ******** b"),
        (KEY, f"'{KEY[:8]}...{KEY[-9:]}'", "'********...********'"),
        (KEY, KEY[3:10], KEY[3:10]),
        (KEY, KEY.upper(), "********"),
        ("abc", "abc abd", "******** abd"),
        ("ab", "ab", "ab"),
        ("first line\r\n  second", "E first line\nE second", "E ********\nE ********"),
        ("--------KEY--------", "-" * 20, "-" * 20),
        ("é\"<' /", json.dumps("é\"<' /"), '"********"'),
        ("é\"<' /", quote("é\"<' /"), "********"),
    ],
)
def test_what_is_masked_for_display(secret, text, expected):
    assert Secrets([secret]).hide(text) == expected


@pytest.mark.parametrize("user", ["a:", "ab:", "abc:"])
def test_a_secret_in_base64_is_masked(user):
    masked = Secrets([KEY]).hide(b64encode((user + KEY).encode()).decode())
    assert len(masked.replace("********", "")) <= 12


@given(st.lists(st.text("abc1", min_size=8, max_size=30), min_size=1, max_size=9), st.text("abc1 "))
def test_no_eight_characters_in_a_row_are_left(values, text):
    masked = Secrets(values).hide(text.join(value[1:] for value in values))
    assert not any(value[at : at + 8] in masked for value in values for at in range(len(value) - 7))


def test_results_keep_ordinary_words_that_a_secret_also_has():
    secrets = Secrets(["test-password", KEY])
    text = f"Wrong password: test-password, {KEY[:10]}"
    assert secrets.hide_values(text) == "Wrong password: ********, ********"


@pytest.mark.parametrize(
    "written",
    [
        'Ann\'s \\"café\\"/(1)',
        'Ann\'s \\"caf\\u00e9\\"\\/(1)',
        "Ann&apos;s &quot;café&quot;/(1)",
        "Ann's &quot;café&quot;/(1)",
        "Ann''s \"café\"/(1)",
        'Ann\\\'s "café"/(1)',
        'Ann\'s ""café""/(1)',
        "Ann's%20%22caf%C3%A9%22%2F(1)",
    ],
)
def test_results_hide_a_secret_however_it_is_escaped(written):
    assert Secrets(['Ann\'s "café"/(1)']).hide_values(f"<{written}>") == "<********>"


@pytest.mark.parametrize(
    ("header", "shown"),
    [
        (f"Bearer {KEY}", "Bearer ********"),
        (KEY, "********"),
        ("Bearer ", "Bearer "),
        ("Basic abc", "********"),
    ],
)
def test_a_header_that_lost_its_scheme_or_its_token_looks_different(header, shown):
    secrets = Secrets()
    secrets.add_credential(header)
    assert secrets.hide_values(header) == shown


@pytest.mark.parametrize(
    ("value", "logged", "problem"),
    [
        ("4821", "$pin", "*This hazard arose*$pin*"),
        ("abc", "$pin", "*$pin is in the operation log, but it is too short*"),
        ("secret", "$pin", "*$pin is in the operation log, but it is too short*"),
        ("4821", '"148215"', ""),
    ],
)
def test_a_short_secret_is_not_vouched_for(pytester, value, logged, problem):
    pytester.makepyfile(f"""
        import pytest
        from pytest_jitterbit import Project

        @pytest.mark.jitterbit(project=Project("P", {{"pin": "{value}", "key": "l0ng-k3y"}}, ["pin", "key"]))
        @pytest.mark.jitterbit_hazard("secret-exposed", expected=False)
        def test_it(jitterbit):
            jitterbit.run(jitterbit.project.operation("Tell", 'WriteToOperationLog("Got " + {logged})'))
    """)

    result = pytester.runpytest()

    result.assert_outcomes(failed=bool(problem), passed=not problem)
    result.stdout.fnmatch_lines([problem or "*"])
