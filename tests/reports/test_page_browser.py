"""The page in headless Chromium, as a reader uses it."""

import re

import pytest

expect = pytest.importorskip("playwright.sync_api", reason="The page is tested with Playwright.").expect

MARKUP = '</script></pre>"><img src=x onerror=alert(1)><script>alert(2)</script>{{7*7}}&amp;'
MARKUP_SUITE = f"""
MARKUP = {MARKUP!r}

@pytest.fixture
def jitterbit_project():
    project = Project(MARKUP)
    project.operation(MARKUP + "\\x1b", "WriteToOperationLog($text); $copy = $text; // " + MARKUP)
    project.operation("Receive", Invoke(MARKUP + "\\x1b", asynchronous=True))
    return project

@pytest.mark.parametrize("text", [MARKUP])
def test_markup(jitterbit, text):
    jitterbit.run("Receive", {{"text": text}})
    pytest.fail(text)

@pytest.mark.skip(reason=MARKUP)
def test_skipped(): pass

def test_exit(): pytest.exit(MARKUP)
"""
SET_UP = "\n".join(f"    value_{number} = {number}" for number in range(25))
SUITE = f"""
@pytest.fixture
def jitterbit_project():
    project = Project("Shop")
    files, rows = project.temporary_storage("Staging"), project.variable_endpoint("rows")
    mappings = {{"total": "qty * 2"}}
    price = project.transformation("Price", source=Csv("sku", "qty"), target="csv", mappings=mappings)
    project.script("Helper", "$a = 1;\\nIf(false,\\n  $never = 1);")
    project.operation("A/B test", rows.read(), price, files.write("out.csv", name="Keep"), on_fail="Bill")
    project.operation("Bill", 'RunScript("<TAG>script:Helper</TAG>");', on_success="Post")
    project.operation("Post", "$posted = 1;")
    project.operation("Write", "$rows = 'a';", rows.read(), files.write("orders.csv"))
    project.operation("Read", files.read("orders.csv"))
    project.operation("Idle", "$a = 1;")
    project.operation("Loop", 'i = 0; While(i < 150, RunOperation("<TAG>operation:Idle</TAG>"); i++);')
    project.operation("Carry", "$rows = RPadChar('', 'x', 9000);", rows.read())
    project.operation("Send", Invoke("Carry", asynchronous=True))
    project.operation("Shout", "WriteToOperationLog(RPadChar('', 'x', 60000));")
    return project

def test_a_long_set_up(jitterbit):
{SET_UP}
    jitterbit.mock("Post")
    assert jitterbit.run("A/B test", {{"rows": "A-1,3"}}).status.succeeded, "the prices are wrong"

@pytest.mark.jitterbit(agents=6)
def test_six_agents_have_a_long_name_and_three_hazards(jitterbit):
    for name, agent in zip(["Write", "Idle", "Idle", "Send", "Shout", "Read"], jitterbit.agents):
        jitterbit.run(name, agent=agent)
    assert False

def test_a_long_timeline(jitterbit):
    for name, agent in (("Loop", 0), ("Write", 0), ("Loop", 0), ("Read", 1), ("Loop", 0)):
        jitterbit.run(name, agent=jitterbit.agents[agent])

def test_only_named_for_truncation_and_what_failed(jitterbit): jitterbit.run("Shout")

@pytest.mark.skip(reason="The sandbox is down")
def test_skipped(jitterbit): pass

@pytest.mark.xfail(reason="Rounding is wrong")
def test_known(jitterbit): assert False

@pytest.mark.parametrize("number", range(54))
def test_many(number): pass
"""


@pytest.fixture(scope="module")
def report(report_of):
    return report_of(SUITE)


@pytest.fixture
def page(visit, report):
    page = visit(report)
    page.get_by_role("link", name="Tests", exact=True).click()
    return page


def row(page, name):
    return page.locator("details.item:visible").filter(has=page.locator(".title", has_text=name))


def top_of(element):
    return element.evaluate("element => element.getBoundingClientRect().top")


def expect_at(element, top):
    """A row gets its true height only in the frame after it comes into view."""
    is_there = "([element, top]) => Math.abs(element.getBoundingClientRect().top - top) <= 2"
    element.page.wait_for_function(is_there, arg=[element.element_handle(), top])


def choose(page, badge):
    page.locator(f".choices [value='{badge}']:visible").click()


PASSES = """
    import os

    def test_first(jitterbit):
        jitterbit.project.operation("Idle", lambda context: None)
        jitterbit.run(jitterbit.project.operation("Load", "$a = 1;"))
"""


@pytest.mark.parametrize(
    "more, options, expected",
    [
        ("", ["--jitterbit-cov-fail-under=90"], ["Coverage is 66.6% (2/3), below the required 90%."]),
        (
            "def test_stop(): raise KeyboardInterrupt\n    def test_last(): pass",
            [],
            ["interrupted during test_suite.py::test_stop: Ctrl+C", "Missing: 2 of 3 tests didn't run"],
        ),
        (
            "def test_crash(): os._exit(1)",
            ["-n", "1"],
            ["A worker crashed", "Missing: 2 of 2 tests lost their timelines"],
        ),
        (
            "",
            ["--jitterbit-project=gone.jpk"],
            ["gone.jpk can't be read", "test_first failed in setup", "Missing: Chains and Coverage lack"],
        ),
    ],
    ids=["gate", "interrupted", "worker", "project"],
)
def test_it_says_first_why_the_run_failed(visit, report_of, more, options, expected):
    page = visit(report_of(f"{PASSES}\n    {more}", *options))

    expect(page.get_by_role("heading", level=1)).to_have_text("The run failed")
    expect(page.locator("#verdict")).to_be_in_viewport(ratio=1)
    expect(page.locator("#verdict li")).to_contain_text(expected)
    assert "No operation ran" not in page.content()


def test_it_counts_every_test_and_gives_reasons(page):
    expect(page.locator("#counts")).to_have_text("2 failed, 56 passed, 1 skipped, 1 xfailed")
    expect(row(page, "test_skipped").locator(".headline")).to_have_text("The sandbox is down")
    expect(row(page, "test_known").locator(".headline")).to_have_text("Rounding is wrong")


def test_the_error_comes_first_and_is_in_the_row(page):
    test = row(page, "test_a_long_set_up")

    expect(test.locator(".error")).to_be_in_viewport(ratio=1)
    expect(test.locator(".error")).to_contain_text("the prices are wrong")
    expect(test.get_by_text("value_3 = 3")).to_be_hidden()
    assert top_of(test.locator(".error")) < top_of(test.locator(".timeline"))

    test.locator(".name").click()
    expect(test.locator(".headline")).to_be_visible()
    expect(test.locator(".headline")).to_have_text("AssertionError: the prices are wrong")


def test_a_failed_mapping_shows_its_record_and_data(page):
    failed = row(page, "test_a_long_set_up").locator(".run.bad")

    expect(failed.locator("dd:visible")).to_contain_text(["qty * 2", "record 1: qty = '3'", "A-1,3"])

    failed.locator(".step summary").first.click()
    expect(failed.locator(".step").first.locator("dd:visible")).to_have_text("A-1,3")


def test_a_long_timeline_keeps_what_a_hazard_refers_to(page):
    test = row(page, "test_a_long_timeline")
    test.locator(".name").click()

    expect(test.locator(".event")).to_contain_text(
        [
            "more events",
            "Write Success",
            "wrote orders.csv",
            "more events",
            "Read Success",
            "agent-affinity",
            "missed orders.csv",
            "more events",
        ]
    )


def test_the_address_follows_the_filter_and_what_is_open(page, visit):
    page.locator("#filter").fill("test_a_long")
    row(page, "test_a_long_timeline").locator(".name").click()

    again = visit(page.url)

    expect(again.locator("#filter")).to_have_value("test_a_long")
    expect(again.locator(".test[open]:visible .name")).to_contain_text(["set_up", "timeline"])
    expect(row(again, "test_a_long_timeline").locator("> summary")).to_be_in_viewport()


@pytest.mark.parametrize("view, name", [("Tests", "test_many[50]"), ("Coverage", "Helper")])
def test_each_test_and_component_has_a_link(page, visit, view, name):
    page.get_by_role("navigation").get_by_text(view).click()
    row(page, name).hover()

    again = visit(row(page, name).get_by_label("Link to this").evaluate("link => link.href"))

    expect(again.locator(".item[open]:visible .name")).to_contain_text([name])
    expect(row(again, name).locator("> summary")).to_be_in_viewport(ratio=1)


def test_a_link_to_a_test_that_is_gone_says_so(visit, report):
    expect(visit(f"{report}#test-00000000").locator("#matches")).to_contain_text("leads to nothing")


def test_back_returns_to_the_same_place(page):
    choose(page, "passed")
    test = row(page, "test_many[30]")
    test.locator(".name").click()
    top = top_of(test)
    page.get_by_role("link", name="Chains").click()
    expect(test).to_be_hidden()

    page.go_back()
    expect(test).to_have_attribute("open", "")
    expect(page.locator("#filter")).to_have_value("passed")
    expect_at(test, top)

    page.go_back()
    expect(page.locator("#matches")).to_have_text("60 of 60")


@pytest.mark.parametrize(
    "typed, count",
    [
        ("failed", 2),
        ("FAILED six", 1),
        ("truncation", 1),
        ("log-truncation", 2),
        ('"truncation"', 1),
        ("error", 0),
        ("log-trunc", 2),
        ("affin", 2),
        ('"affin"', 0),
        ('"Shout, step 1"', 2),
        ('"assert False"', 2),
    ],
)
def test_the_word_of_a_badge_is_exact(page, typed, count):
    page.locator("#filter").fill(typed)

    expect(page.locator("#matches")).to_have_text(f"{count} of 60")
    expect(page.locator(".test:visible")).to_have_count(count)


def test_a_badge_filters_in_one_click(page):
    for badge, count in (("failed", 2), ("log-truncation", 1), ("passed", 1), ("log-truncation", 56)):
        choose(page, badge)
        # Read at once, since the click itself must have done the work.
        assert page.locator("#matches").inner_text() == f"{count} of 60"

    row(page, "test_a_long_timeline").locator("button", has_text="agent-affinity").click()
    expect(page.locator(".test:visible")).to_have_count(1)
    expect(page.locator("[aria-pressed=true]:visible")).to_have_text(["56 passed", "2 agent-affinity"])


def test_a_thousand_tests_are_filtered_and_found_again(visit, report_of):
    page = visit(report_of('@pytest.mark.parametrize("n", range(1000))\ndef test_it(n): pass'))
    test = page.locator(".test").nth(900)

    page.locator("#filter").fill("[99")
    assert page.locator("#matches").inner_text() == "11 of 1,000"

    page.locator("#filter").clear()
    test.locator(".name").click()
    top = top_of(test)
    page.locator("nav a").last.click()
    page.go_back()
    expect(test).to_be_in_viewport()
    expect_at(test, top)


@pytest.mark.parametrize("width", [390, 500, 800, 1400])
def test_every_view_fits(visit, report, width):
    page = visit(f"{report}#tests?filter=six", width)
    test = row(page, "test_six_agents")
    test.locator(".name").click()

    assert test.locator("> summary").bounding_box()["height"] < 120
    assert min(each.bounding_box()["width"] for each in test.locator(".event").all()) > 250
    for view in ("Tests", "Chains", "Coverage"):
        page.get_by_role("navigation").get_by_text(view).click()
        beyond = page.evaluate("""() => {
            const view = document.querySelector("section:not([hidden])");
            view.querySelectorAll("details").forEach((each) => (each.open = true));
            const isBeyond = (each) => each.getBoundingClientRect().right > document.body.clientWidth;
            return [...view.querySelectorAll("*")].filter(isBeyond).map((each) => each.textContent);
        }""")
        assert beyond == [], view


def test_each_agent_has_a_lane(page):
    test = row(page, "test_six_agents")
    test.locator(".name").click()

    lanes = [each.bounding_box()["x"] for each in test.locator(".lanes span").all()]
    write, read = (test.locator(".run").nth(at).bounding_box()["x"] for at in (0, -1))

    assert lanes[0] < write < lanes[1] < lanes[5] < read


def test_coverage_can_show_only_what_was_missed(page):
    page.get_by_role("link", name="Coverage").click()
    choose(page, "missed")
    row(page, "Helper").locator(".name").click()

    expect(page.locator("#coverage .name:visible")).to_have_text(
        ["A/B test", "Post", "Helper", "Post, step 1"]
    )
    expect(row(page, "Helper").locator("code:visible")).to_have_text(["If(false,", "$never = 1);"])


def test_a_box_leads_to_its_coverage_and_an_operation_to_its_scripts_and_tests(page):
    page.get_by_role("link", name="Chains").click()
    page.locator(".box", has_text="Bill").click()
    expect(page.locator(".item[open]:visible .name")).to_have_text(["Bill"])

    page.get_by_role("link", name="Helper").click()
    expect(page.get_by_text("$never = 1")).to_be_in_viewport()

    page.go_back()
    page.get_by_role("link", name="Tests that ran").click()
    expect(page.locator(".test:visible .name")).to_have_text(["test_suite.py::test_a_long_set_up"])


def test_a_missed_step_a_mock_and_a_slash_do_not_mislead(page):
    page.get_by_role("link", name="Chains").click()
    expect(page.locator(".box", has_text="Post")).to_have_text("Post mocked")
    expect(page.locator(".box", has_text="B test").locator("> *")).to_have_text(
        ["A/B test", "partly ran, 3/4"]
    )

    page.locator(".box").get_by_role("link", name="A/B test").click()
    expect(row(page, "A/B test").locator(".missed")).to_have_text("step 3 (target Keep)")


def test_it_works_by_keyboard(page):
    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    press("/", *"timeline", "Tab", "Tab", "Enter")
    expect(page.locator("#filter")).to_have_value("timeline passed")
    expect(page.get_by_role("status")).to_have_text("1 of 60")

    press(*["Tab"] * 6, "Enter")
    expect(page.locator(".hazard:visible")).to_be_visible()

    press("/", "Shift+Tab", "Enter")
    expect(page.locator("#tests")).to_be_hidden()
    expect(page).to_have_url(re.compile("#coverage$"))


def test_it_reads_without_scripts(visit, report):
    page = visit(report, java_script_enabled=False)

    for selector in (".cause", ".error", ".box", ".tiles"):
        expect(page.locator(selector).first).to_be_visible()


def test_markup_stays_text(visit, report_of):
    page = visit(report_of(MARKUP_SUITE))

    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
    assert page.locator("samp").all_inner_texts() == [MARKUP]
    assert page.locator(".run b").nth(1).inner_text() == MARKUP + r"\x1b"
    places = (
        "#verdict",
        ".test .name",
        ".headline",
        ".error",
        ".step dd",
        ".box",
        "#coverage .name",
        ".code",
    )
    for selector in places:
        assert any(MARKUP in text for text in page.locator(selector).all_text_contents()), selector

    page.get_by_role("link", name="Chains").click()
    page.locator(".box").last.click()
    page.get_by_role("link", name="Tests that ran").click()
    expect(page.locator("#matches")).to_have_text("1 of 3")


@pytest.mark.parametrize("scheme, is_dark", [("light", False), ("dark", True)])
def test_it_follows_the_colour_scheme(page, scheme, is_dark):
    page.emulate_media(color_scheme=scheme)

    text, ground = page.evaluate("""() => {
        const style = getComputedStyle(document.body);
        return [style.color, style.backgroundColor].map((colour) => Number(colour.match(/\\d+/)[0]));
    }""")

    assert (text - ground if is_dark else ground - text) > 150
