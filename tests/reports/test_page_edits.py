"""The page's view of missed edits, in a browser."""

import pytest

from tests.support.design_studio import DesignStudioExport

expect = pytest.importorskip("playwright.sync_api", reason="The page is tested with Playwright.").expect

SUITE = """
def test_a_large_order(jitterbit):
    jitterbit.run("Price orders", {"rows": "50"})
"""
NOTE = "// The rate.\n// It is per piece.\n"


@pytest.fixture(scope="module")
def report(report_of, tmp_path_factory):
    export = DesignStudioExport(tmp_path_factory.mktemp("export"))
    columns = {"source": export.document("n"), "target": export.document("price")}
    price = export.transformation("Price", {"price": NOTE + "If(Int(n) >= 10, 4, 5)"}, **columns)
    source = export.source("In", "GlobalData", locator="rows")
    target = export.target("Out", "LocalFile", locator="out", file_name="out.csv")
    export.operation("Price orders", export.script("Label", "$label = '<b>'"), source, price, target)
    export.script("Spare", "1")
    return report_of(SUITE, f"--jitterbit-project={export.pack()}", "--jitterbit-mutate") + "#edits"


@pytest.fixture
def page(visit, report):
    return visit(report)


def edit(page, words):
    return page.locator(".edit").filter(has=page.locator(".title", has_text=words))


def test_what_changes_data_that_leaves_comes_first_and_what_is_unused_is_apart(page):
    expect(page.locator("#edits .group h2").first).to_have_text(
        "Survived, though an input shows the difference"
    )
    expect(page.locator(".edit").first.locator(".badge")).to_have_text(["survived", "leaves", "has-case"])
    expect(page.locator(".edit[data-badges~=survived]").last).to_contain_text("script 'Label'")
    expect(edit(page, "Spare")).to_have_count(0)
    page.get_by_text("Not in use, and so not scored (1)").click()
    expect(page.locator("#edits").get_by_text("script 'Spare'")).to_be_visible()


def test_the_code_is_shown_with_the_characters_that_change(page):
    dropped = edit(page, "dropped mapping")
    dropped.locator("summary .name").first.click()

    expect(dropped.locator("del")).to_have_text("If(Int(n) >= 10, 4, 5)")
    expect(dropped.locator(".code .survived code")).to_have_text("If(Int(n) >= 10, 4, 5)")
    expect(edit(page, "moved boundary").locator("del, ins")).to_have_text(["="])
    expect(edit(page, "'Label' line 2, changed").locator(".headline")).to_contain_text("$label = '<b>X'")


def test_an_edit_says_what_test_to_add(page):
    boundary = edit(page, "moved boundary")
    boundary.locator("summary .name").first.click()

    expect(boundary.locator(".advice")).to_contain_text("Add a test that runs 'Price orders' with")
    expect(boundary.locator(".case")).to_be_visible()
    expect(boundary.locator(".case")).to_contain_text("run: Price orders")


@pytest.mark.parametrize(("name", "view"), [("Price orders", "coverage"), ("test_a_large_order", "tests")])
def test_an_edit_links_to_its_operation_and_its_tests(page, name, view):
    boundary = edit(page, "moved boundary")
    boundary.locator("summary .name").first.click()

    boundary.get_by_role("link", name=name).click()

    expect(page.locator(f"#{view} .item[open] > summary")).to_contain_text(name)


def test_an_edit_is_found_by_its_id_code_kind_operation_test_or_badge(page):
    boundary, shown = edit(page, "moved boundary"), page.locator(".edit:visible")
    everything, labels = shown.count(), edit(page, "'Label'").count()
    searches = {
        boundary.locator(".name small").text_content(): 1,
        "$label": labels,
        "boundary": 1,
        '"Price orders"': everything,
        "a_large_order": everything - edit(page, "unreached").count(),
        "inside": labels,
        "nowhere": 0,
    }

    for words, count in searches.items():
        page.locator("#filter").fill(words)
        expect(shown).to_have_count(count)
    assert 0 < labels < everything


def test_it_fits_a_phone_and_can_be_read_with_scripts_blocked(visit, report):
    page = visit(report, width=375, java_script_enabled=False)
    boundary = edit(page, "moved boundary")

    boundary.locator("summary .name").first.click()

    expect(boundary.locator(".case")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
