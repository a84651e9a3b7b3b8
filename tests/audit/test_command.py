"""The page, its options, and the findings at the end of generating."""

import pytest
from lxml import etree

from pytest_jitterbit.audit.kinds import orders

from .shop import Shop
from .test_failures import rates

AUDIT = "--jitterbit-audit=Orders.jpk"


def billing(shop, name="Bill", **settings):
    return shop.running(name, f'RunOperation("op.{rates(shop)}")', **settings)


def loading(shop, **settings):
    sql = """ "SELECT id FROM people WHERE name = '" + name + "'" """
    lookup = f'DBLookup("s.{shop.source("People", "Database")}", {sql})'
    return shop.each_row("Load", ["name", "code"], lookup, **settings)


def test_scheduled_operations_come_first_and_each_finding_has_its_fix_and_its_case(shop, run):
    billing(shop)
    loading(shop, schedule_id=shop.nightly())
    shop.pack()

    result = run(AUDIT)

    assert result.ret == 1
    result.stdout.fnmatch_lines(
        [
            "In scheduled operations",
            "  breaking-value in operation 'Load'",
            "    Write SQLEscape(value) where the query is built.",
            "      project: Orders.jpk",
            "In other operations",
            "  silent-failure in operation 'Bill'",
            "2 findings in 2 root operations.",
        ]
    )
    result.stdout.no_fnmatch_line("*unchecked-operation*")


def test_findings_with_one_cause_are_told_once(shop, run):
    calls = (shop.operation(f"Get {each}", shop.http(each, "GET", each)) for each in ("rates", "stock"))
    shop.running("Bill", ";".join(f'RunOperation("op.{each}")' for each in calls))
    shop.pack()

    run(AUDIT).stdout.fnmatch_lines(["    The same goes for 'stock'.", "1 finding in 1 root operation."])


def test_the_checks_findings_are_there_too(shop, run):
    shop.running("Broken", "If(")
    shop.pack()

    run(AUDIT).stdout.fnmatch_lines(["  syntax in script 'Broken'"])


@pytest.mark.parametrize("entry", ["silent-failure", "silent-failure:Bill", "Bill", "unchecked-operation"])
def test_a_finding_is_silenced_as_the_checks_are(shop, run, entry):
    billing(shop)
    shop.pack()

    result = run(AUDIT, f"--jitterbit-check-ignore={entry}")

    assert result.ret == 0
    assert run("--jitterbit-check=Orders.jpk", f"--jitterbit-check-ignore={entry}").ret == 0
    result.stdout.fnmatch_lines(["0 findings in 1 root operation. 1 more: silenced."])


def test_only_new_findings_count_since_an_earlier_export(pytester, run):
    old, new = Shop(pytester.path, seed=1), Shop(pytester.path, seed=2)
    billing(old)
    old.pack().rename(pytester.path / "Old.jpk")
    new.operation("Invoice", new.script("Bill", f'RunOperation("op.{rates(new)}")'))
    new.pack()

    assert run(AUDIT, "--jitterbit-audit-since=Old.jpk").ret == 0

    loading(new)
    new.pack()
    result = run(AUDIT, "--jitterbit-audit-since=Old.jpk")

    assert result.ret == 1
    result.stdout.fnmatch_lines(
        ["  breaking-value *", "1 finding in 2 root operations. 1 more: already in Old.jpk."]
    )


def test_a_leftover_runs_only_when_it_is_named(shop, run):
    billing(shop, "Bill OLD")
    loading(shop)
    shop.pack()

    run(AUDIT).stdout.fnmatch_lines(["  unchecked-operation *", "These look like leftovers*'Bill OLD'."])
    result = run(AUDIT, "--jitterbit-only=Bill OLD")

    result.stdout.fnmatch_lines(
        ["  silent-failure in operation 'Bill OLD'", "1 finding in 1 root operation."]
    )


def test_every_output_has_the_finding_and_its_case(pytester, shop, run):
    billing(shop)
    shop.pack()

    run(AUDIT, "--junitxml=a.xml", "--jitterbit-summary=a.md", "--jitterbit-report=a.html")

    assert etree.parse(pytester.path / "a.xml").find(".//failure").get("message").startswith("silent-failure")
    for name in ("a.xml", "a.md", "a.html"):
        assert "expect: {status: Error}" in (pytester.path / name).read_text("utf-8")


def test_workers_give_the_same_page(pytester, shop, run):
    billing(shop)
    loading(shop)
    shop.pack()

    assert pytester.runpytest_subprocess(AUDIT, "-n2").outlines == run(AUDIT).outlines


def test_no_stored_credential_is_shown(shop, run):
    header = "Authorization: Bearer sk-live-4f9a8b7c6d5e4f3a"
    post = shop.sending(
        "Send", '"<a>" + $name + "</a>"', shop.http("ERP", "PUT", "a", http_request_headers=header)
    )
    shop.each_row("Load", ["name", "code"], f'$name = name; RunOperation("op.{post}")')
    shop.pack()

    text = run(AUDIT, "-v").stdout.str()

    assert "breaking-value" in text
    assert "4f9a8b7c" not in text


def test_a_root_that_fails_on_the_samples_is_named(shop, run):
    shop.running("Load", 'RaiseError("Not today")')
    shop.pack()

    run(AUDIT).stdout.fnmatch_lines(
        ["Not all of 'Load' could be tried. 'Load' fails on the sample data: *Not today*"]
    )


def test_a_crash_of_ours_is_never_a_clean_page(shop, run, monkeypatch):
    monkeypatch.setattr(orders, "suspicions", lambda lab, base: 1 / 0)
    shop.running("Load", "1")
    shop.pack()

    result = run(AUDIT)

    assert result.ret == pytest.ExitCode.INTERNAL_ERROR
    result.stdout.fnmatch_lines(["*pytest-jitterbit crashed, with ZeroDivisionError*"])


@pytest.mark.parametrize(
    ("options", "told"),
    [
        (["--jitterbit-audit=Nowhere.jpk"], "*Nowhere.jpk*"),
        ([AUDIT, "--jitterbit-audit-since=Nowhere.jpk"], "*Nowhere.jpk*"),
        (["--jitterbit-audit-since=Orders.jpk"], "*Say which export to audit*"),
        ([AUDIT, "--jitterbit-only=Bil"], "*Did you mean*Bill*"),
        ([AUDIT, "--jitterbit-check-ignore=silent-failur"], "*Did you mean*silent-failure*"),
    ],
)
def test_a_slip_is_named(shop, run, options, told):
    billing(shop)
    shop.pack()

    result = run(*options)

    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines([told])


def test_generating_ends_with_the_findings_that_its_own_trials_show(shop, run):
    billing(shop)
    shop.pack()

    result = run("--jitterbit-project=Orders.jpk", "--jitterbit-generate=cases")

    assert result.ret == 0
    assert result.outlines[-2].startswith("  silent-failure in operation 'Bill': When 'Rates' fails")
    assert result.outlines[-1].endswith('pytest --jitterbit-audit="Orders.jpk"')


def test_a_generated_suite_has_no_hazard_that_the_number_of_sample_rows_causes(pytester, shop, run):
    one = shop.transformation(
        "Map", {"json$code$": "code"}, source=shop.document("code", "size"), target_type_id=17
    )
    shop.operation(
        "Load", shop.source("In", "FTP", file_name="in.csv"), one, shop.http("ERP", "POST", "orders")
    )
    shop.pack()

    run("--jitterbit-project=Orders.jpk", "--jitterbit-generate=cases")

    text = (pytester.path / "cases/test_load.jitterbit.yaml").read_text("utf-8")
    assert "body: {code: Code" in text
    assert "merged-records" not in text


def test_the_users_own_files_are_tried_whole(pytester, shop, run):
    shop.saving("Load", "Update", {"Id": "key", "Name": "name"}, ["key", "name"])
    shop.each_row("Count", ["code", "size"], "code")
    shop.pack()
    pytester.makefile(".csv", **{"samples/Load": "A-17,Acme", "samples/Count": "a,1\n" * 12 + "b,2,3"})

    result = run(AUDIT, "--jitterbit-samples=samples", "-v")

    result.stdout.fnmatch_lines(
        [
            "    With the data of Load.csv, * refuses 'A-17' as its 'Id', which must be an id.",
            "*file: samples/Load.csv*",
            "    With the data of Count.csv, it fails: *line 13*",
            "*hold real data*",
        ]
    )
