"""In headless Chromium, a reader gets from the top of the page to what matters."""

import pytest

from pytest_jitterbit.reports.digest import Digest, Entry, Section
from pytest_jitterbit.reports.page.render import render_digests

expect = pytest.importorskip("playwright.sync_api", reason="The page is tested with Playwright.").expect


@pytest.fixture
def page(visit, failing_report):
    return visit(failing_report)


def go_to(page, view):
    page.get_by_role("navigation").get_by_role("link", name=view).click()


def open_row(page, name):
    row = page.locator("details.item:visible").filter(has=page.locator(".title", has_text=name)).first
    row.locator(".name").click()
    return row


def test_causes_lead_to_their_cases_and_a_case_to_the_row_that_differs(page):
    expect(page.locator(".cause .title")).to_have_text(
        [
            "20 tests transformation 'Units' behaves differently",
            "1 test activity 'POST' behaves differently",
            "1 test email 'Alert' behaves differently",
            "1 test source 'Stock' behaves differently",
        ]
    )
    expect(page.locator(".cause").last).to_be_in_viewport(ratio=1)

    open_row(page, "Units").get_by_role("link", name="row 60").click()
    page.get_by_role("link", name="Convert, step 2").first.click()

    step = page.locator(".step[open]:visible")
    expect(step.locator("summary")).to_have_text("2Units transformation made the difference")
    expect(step.locator("summary")).to_be_focused()
    expect(step.locator("dd").first).to_contain_text("number 60,1")
    expect(step.locator("mark")).to_be_in_viewport()
    assert step.locator("mark").evaluate("mark => mark.previousSibling.data").endswith("number 60,")


def test_the_step_that_sent_a_value_is_open_and_says_what_it_sent(page):
    go_to(page, "Tests")
    page.locator(".test[open] .name").click()

    for case, sent in {
        "a request": "request POST https://example.com/v2/orders",
        "a call": "call Stock (endpoint: ERP, action: ",
        "an e-mail": "e-mail Orders are late (to ops@example.com)",
    }.items():
        step = open_row(page, case).locator(".step[open]")
        expect(step).to_contain_text("made the difference")
        expect(step.locator(".sent")).to_contain_text(sent)


def test_back_undoes_typing_and_stays_on_the_page(page):
    go_to(page, "Tests")
    page.locator("#filter").press_sequentially("Stock")
    expect(page.locator("#matches")).to_have_text("1 of 25")

    page.go_back()
    expect(page.locator("#matches")).to_have_text("25 of 25")
    page.go_forward()
    expect(page.locator("#filter")).to_have_value("Stock")


def test_chains_start_with_the_scheduled_job_and_show_missed_mappings(page):
    go_to(page, "Chains")

    expect(page.locator(".index li")).to_have_text(
        ["Nightly scheduled, 2 operations", "Ancient 4 operations"]
    )
    convert = page.locator(".chain").first.locator(".box.partly-ran")
    expect(convert).to_contain_text("2 missed in its scripts and mappings")

    page.locator(".index").get_by_role("link", name="Ancient").click()
    expect(page.locator(".box:focus")).to_contain_text("Ancient")

    convert.click()
    page.get_by_role("link", name="Its chain").click()
    expect(convert).to_be_focused()


def test_calls_are_numbered_and_say_what_a_failure_does(page):
    go_to(page, "Chains")
    chain = page.locator(".chain", has_text="Ancient")

    expect(chain.locator(".edge")).to_contain_text(
        ["1 Invoke", "2a RunOperation", "2b RunOperation", "3 Invoke"]
    )
    expect(chain.locator(".remarks")).to_have_text(
        [
            "If it fails, the caller stops. Options: raise error.",
            *["Only in a branch. If it fails, the caller goes on."] * 2,
            "If it fails, the caller goes on. Options: none.",
        ]
    )


def test_the_tests_that_ran_an_operation_are_not_those_of_a_namesake_or_a_mock(page):
    go_to(page, "Chains")
    page.locator(".chain .box", has_text="Convert").click()
    page.get_by_role("link", name="Tests that ran “Convert” (20)").click()

    expect(page.locator("#matches")).to_have_text("20 of 25")
    expect(page.locator("#tests")).to_be_focused()

    page.locator("#filter").fill('ran:"Convert" passed')
    expect(page.locator(".test:visible .name")).to_contain_text(["test_a_namesake"])
    expect(page.locator("#matches")).to_have_text("1 of 25")


def test_coverage_lists_leftovers_apart(page):
    go_to(page, "Coverage")
    expect(page.locator("#coverage .group").last).to_contain_text("Not counted, since nothing uses them")
    expect(page.locator("#coverage .group").last.locator(".name")).to_have_text(["Leftover"])

    page.locator("#filter").fill("missed")
    expect(page.locator("#coverage .name:visible")).to_have_text(["Ancient", "Nightly", "Pick", "Units"])


def test_the_focus_comes_back_and_is_never_under_the_toolbar(visit, failing_report):
    page = visit(failing_report, 375)
    link = open_row(page, "Units").get_by_role("link", name="row 79")
    link.press("Enter")
    expect(page.locator(".test[open] > summary")).to_be_focused()

    clearance = """() => document.activeElement.getBoundingClientRect().top
        - document.getElementById("toolbar").getBoundingClientRect().bottom"""
    for _ in range(15):
        page.keyboard.press("Shift+Tab")
        assert page.evaluate(clearance) >= 0

    page.go_back()
    expect(link).to_be_focused()
    expect(link).to_be_in_viewport()


def test_without_scripts_the_links_still_lead_there(visit, failing_report):
    page = visit(failing_report, java_script_enabled=False)
    expect(page.locator(".cause").first).to_be_in_viewport()

    open_row(page, "Units").get_by_role("link", name="row 60").click()
    test = page.locator(".test", has_text="::row 60")
    expect(test).to_be_in_viewport()
    test.locator(".name").click()
    test.get_by_role("link", name="Convert, step 2").click()
    expect(test.locator("mark")).to_be_in_viewport()

    go_to(page, "Chains")
    expect(page.locator(".index")).to_be_in_viewport()


def test_one_navigation_holds_the_comparison_the_audit_and_the_field_map(visit, tmp_path):
    findings = [Section("Found", [Entry("A failure is silent", fails=True), Entry("A write is repeated")])]
    digests = [Digest("Comparison", "Changes", "None."), Digest("Audit", "Bugs", "Two.", findings, (), False)]
    row = ("Sales", "Send", "http", "Orders", "<b>total</b>", "Rows: price", "", "", "")
    (path := tmp_path / "report.html").write_text(render_digests(digests, [row]), encoding="utf-8")

    page = visit(path.as_uri(), 375)

    expect(page.get_by_role("navigation").get_by_role("link")).to_have_text(
        ["Audit", "Comparison", "Fields 1"]
    )
    expect(page.get_by_role("heading", level=1)).to_have_text(["Two.", "None."])
    page.locator("#filter").fill("silent")
    expect(page.locator("article:visible")).to_have_text(["A failure is silent"])

    go_to(page, "Fields")
    page.locator("#filter").fill("price")
    expect(open_row(page, "Send").locator("dt, dd")).to_have_text(["<b>total</b>", "Rows: price"])
