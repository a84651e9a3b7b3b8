import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from tests.reports import failing_run

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def report_of(tmp_path_factory):
    """Runs a test module in a pytest of its own, and gives the address of its page."""

    def make(source, *options, cases=""):
        folder = tmp_path_factory.mktemp("report")
        header = "import pytest\nfrom pytest_jitterbit import *\n"
        (folder / "test_suite.py").write_text(header + textwrap.dedent(source), encoding="utf-8")
        if cases:
            (folder / "conftest.py").write_text("from tests.reports.failing_run import jitterbit_project")
            (folder / "test_shop.jitterbit.yaml").write_text(cases, encoding="utf-8")
        command = [sys.executable, "-m", "pytest", "--jitterbit-report=report.html", *options]
        settings = {"PYTEST_ADDOPTS": "-p no:randomly", "PYTHONPATH": str(ROOT)}
        subprocess.run(command, cwd=folder, env=os.environ | settings, check=False)
        return (folder / "report.html").as_uri()

    return make


@pytest.fixture(scope="session")
def failing_report(report_of):
    return report_of(failing_run.TESTS, cases=failing_run.CASES)


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="The page is tested with Playwright.")
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        pytest.skip("There is no Chromium on PATH to test the page in.")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Opens a page offline. Any error, dialog or request for something else fails the test."""
    pages, surprises = [], []

    def open_page(address, width=1280, **options):
        page = browser.new_page(offline=True, viewport={"width": width, "height": 720}, **options)
        pages.append(page)
        for event in ("console", "pageerror"):
            page.on(event, lambda each: surprises.append(str(each)))
        page.on("dialog", lambda dialog: (surprises.append(dialog.message), dialog.dismiss()))
        own = address.partition("#")[0]
        page.on("request", lambda request: request.url.startswith(own) or surprises.append(request.url))
        page.goto(address)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert surprises == []
