"""The page's main paths in headless Firefox. Playwright can't drive the Firefox that people install."""

import shutil
import subprocess
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest

driver = pytest.importorskip("marionette_driver", reason="Firefox is driven through Marionette.")
PREFERENCES = 'user_pref("marionette.port", 0); user_pref("network.dns.disabled", true);'


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        pytest.skip("There is no Firefox on PATH to test the page in.")
    profile = tmp_path_factory.mktemp("firefox")
    (profile / "user.js").write_text(PREFERENCES)
    with subprocess.Popen([program, "--headless", "--marionette", "--profile", profile]) as process:
        try:
            port = profile / "MarionetteActivePort"
            driver.Wait(None, timeout=120).until(lambda _: port.exists() and port.read_text())
            session = driver.marionette.Marionette(port=int(port.read_text()))
            session.start_session()
            yield session
            session.delete_session()
        finally:
            process.terminate()


def click(firefox, selector):
    firefox.find_element("css selector", selector).click()


def expect(firefox, selector, text):
    """It has this text, and is on the screen below the toolbar."""
    script = """
        const [selector, text] = arguments;
        const element = document.querySelector(selector), top = element?.getBoundingClientRect().top;
        const toolbar = document.querySelector("#toolbar").getBoundingClientRect();
        const isClear = top >= (element?.closest("main") ? toolbar.bottom : 0) && top < innerHeight;
        return isClear && element.checkVisibility() && element.textContent.includes(text);
    """
    wait = driver.Wait(firefox, timeout=20)
    wait.until(
        lambda _: firefox.execute_script(script, [selector, text]), message=f"{selector} lacks {text!r}"
    )


def test_the_main_paths(firefox, failing_report):
    firefox.navigate(failing_report)
    expect(firefox, ".cause", "transformation 'Units'")

    click(firefox, ".cause .name")
    click(firefox, ".cause li a")
    expect(firefox, ".test[open] > summary:focus", "row 60")
    click(firefox, ".test[open] .suspects a")
    expect(firefox, ".test[open] .marked mark", "12")

    firefox.find_element("id", "filter").send_keys("Stock")
    expect(firefox, "#matches", "1 of 25")
    firefox.go_back()
    expect(firefox, "#matches", "25 of 25")
    firefox.go_back()
    firefox.go_back()
    expect(firefox, ".cause a:focus", "row 60")

    click(firefox, "nav [href^='#chains']")
    click(firefox, ".chain .partly-ran a")
    expect(firefox, "#coverage .item[open] > summary:focus", "Convert")
    click(firefox, "#coverage .item[open] [data-filter]")
    expect(firefox, "#matches", "20 of 25")


def test_with_scripts_blocked_as_a_ci_viewer_does(firefox, failing_report, tmp_path):
    page = Path(url2pathname(urlsplit(failing_report).path)).read_text(encoding="utf-8")
    policy = """<head><meta http-equiv="Content-Security-Policy" content="script-src 'none'">"""
    (path := tmp_path / "report.html").write_text(page.replace("<head>", policy, 1), encoding="utf-8")

    firefox.navigate(path.as_uri())
    assert not firefox.find_element("id", "filter").is_displayed()
    click(firefox, ".cause .name")
    click(firefox, ".cause li a")
    expect(firefox, ".test:target", "row 60")
    click(firefox, "nav [href='#chains']")
    expect(firefox, ".index", "Nightly")
