"""The first page of a run, as Markdown, JUnit and HTML."""

from xml.etree.ElementTree import fromstring

import pytest

from pytest_jitterbit.reports.digest import Code, Digest, Entry, Section, junit, markdown, terminal_lines
from pytest_jitterbit.reports.page.render import render_digests

AWKWARD = "<img src=x> [a](b) @team #12 **bold** | www.example.com \x1b[2J"
DIGEST = Digest(
    "Audit",
    "Orders",
    "1 finding.",
    [
        Section(
            "Found", [Entry(AWKWARD, [AWKWARD, Code("```\n# <b>")], "cases: {}", fails=True), Entry("Fine")]
        )
    ],
    has_passed=False,
)


def test_users_text_stays_text_in_markdown():
    text = markdown([DIGEST])

    assert r"\<img src\=x\> \[a\]\(b\) \@&#8288;team \#&#8288;12 \*\*bold\*\* \| www\.example\.com" in text
    assert "````\n```\n# <b>\n````" in text
    assert "\x1b" not in text + "".join(terminal_lines(DIGEST))


def test_markdown_fits_a_comment_and_ends_between_entries():
    entries = [Entry(f"Entry {number}", [Code("x" * 1000)]) for number in range(100)]

    text = markdown([Digest("Audit", "Orders", "Many.", [Section("Found", entries)])])

    assert len(text) < 65_536 and text.count("```") % 2 == 0
    assert text.endswith("The terminal and the HTML report have it.\n")


def test_each_entry_is_a_test_in_junit():
    suite = fromstring(junit([DIGEST]).encode())[0]

    assert (suite.get("tests"), suite.get("failures")) == ("2", "1")
    assert "cases: {}" in suite[0].find("failure").text


def test_users_text_stays_text_on_the_page():
    page = render_digests([DIGEST])

    assert "&lt;img src=x&gt;" in page and "<img" not in page and "# &lt;b&gt;" in page


def test_a_run_of_tests_has_a_summary(pytester):
    pytester.makepyfile("def test_good(): pass\ndef test_bad(): assert 1 + 1 == 3")

    pytester.runpytest_inprocess("--jitterbit-summary=out/summary.md")

    text = (pytester.path / "out/summary.md").read_text(encoding="utf-8")
    assert r"The run failed\: 1 failed, 1 passed." in text and "assert (1 + 1) == 3" in text


def test_a_summary_says_why_a_run_ended_early(pytester):
    pytester.makepyfile("import pytest\ndef test_good(): pass\ndef test_last(): pytest.exit('No server')")

    pytester.runpytest_inprocess("--jitterbit-summary=summary.md")

    text = (pytester.path / "summary.md").read_text(encoding="utf-8")
    assert r"The run failed\: 1 not run, 1 passed." in text and "No server" in text


def test_a_summary_never_overwrites_an_export(pytester):
    result = pytester.runpytest_inprocess("--jitterbit-summary", "Orders.jpk")

    assert result.ret == pytest.ExitCode.USAGE_ERROR
