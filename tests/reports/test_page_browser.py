"""The page in headless Chromium."""

import shutil
import subprocess
import sys

import pytest

api = pytest.importorskip("playwright.sync_api", reason="The page is tested with Playwright.")

MARKUP = '</script></pre>"><img src=x onerror=alert(1)><script>alert(2)</script>{{7*7}}&amp;'
SUITE = f"""
import pytest
from pytest_jitterbit import Invoke, Project

MARKUP = {MARKUP!r}

@pytest.fixture
def jitterbit_project():
    project = Project(MARKUP)
    project.operation(MARKUP + "\\x1b", "WriteToOperationLog($text); // " + MARKUP)
    project.operation("Receive", Invoke(MARKUP + "\\x1b", asynchronous=True))
    project.operation("Purge", "$a = 1;")
    return project

def test_purge(jitterbit):
    jitterbit.run("Purge")

@pytest.mark.parametrize("text", [MARKUP])
def test_markup(jitterbit, text):
    jitterbit.run("Receive", {{"text": text}})
    pytest.fail(text)
"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    (folder / "test_suite.py").write_text(SUITE)
    subprocess.run(
        [sys.executable, "-m", "pytest", "--jitterbit-report=report.html"], cwd=folder, check=False
    )
    return (folder / "report.html").as_uri()


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        pytest.skip("There is no Chromium on PATH to test the page in.")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser, report):
    """Offline. Any error, dialog or request for something else fails the test."""
    page, surprises = browser.new_page(offline=True), []
    for event in ("console", "pageerror"):
        page.on(event, lambda each: surprises.append(str(each)))
    page.on("dialog", lambda dialog: (surprises.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url.startswith(report) or surprises.append(request.url))
    page.goto(report)
    yield page
    page.close()
    assert surprises == []


def test_markup_stays_text(page):
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
    assert page.locator("samp").all_inner_texts() == [MARKUP]
    assert page.locator(".run b").nth(1).inner_text() == MARKUP + r"\x1b"
    for selector in (".test .name", ".failure", "#chains h2", "#coverage .name", ".code code"):
        assert any(MARKUP in text for text in page.locator(selector).all_text_contents()), selector


def test_each_agent_has_a_lane(page):
    test = page.locator(".test").first
    first, second = (
        test.get_by_text(name, exact=True).bounding_box()["x"] for name in ("agent-1", "agent-2")
    )
    caller, child = (each.bounding_box() for each in test.locator(".event").all())

    assert first < caller["x"] < caller["x"] + caller["width"] < second < child["x"]


def test_it_works_by_keyboard(page):
    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    press("/", *"purge")
    api.expect(page.locator(".test:visible")).to_have_count(1)
    api.expect(page.get_by_role("status")).to_have_text("1 of 2 match the filter.")
    api.expect(page.locator(".event:visible")).to_have_count(0)

    press("Tab", "Enter")
    api.expect(page.locator(".event:visible")).to_contain_text("Purge")

    press("/", "Shift+Tab", "Enter")
    api.expect(page.locator("#tests")).to_be_hidden()
    api.expect(page.locator("#coverage .name:visible")).to_have_text(["Purge", "Purge, step 1"])


def test_a_link_opens_its_target(page, report):
    target = page.locator("#coverage details").last

    page.goto(f"{report}#{target.get_attribute('id')}")

    api.expect(target.locator(".code")).to_be_visible()


@pytest.mark.parametrize("scheme, is_dark", [("light", False), ("dark", True)])
def test_it_follows_the_colour_scheme(page, scheme, is_dark):
    page.emulate_media(color_scheme=scheme)

    text, ground = page.evaluate("""() => {
        const style = getComputedStyle(document.body);
        return [style.color, style.backgroundColor].map((colour) => Number(colour.match(/\\d+/)[0]));
    }""")

    assert (text - ground if is_dark else ground - text) > 150
