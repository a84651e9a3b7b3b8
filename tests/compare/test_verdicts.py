"""Each changed component gets one verdict."""

import pytest

from pytest_jitterbit.compare.verdicts import Kind
from pytest_jitterbit.trials.starts import LARGE

from .projects import handing_over, posting, prices

PRICE = "transformation 'Price'"


def kinds(verdicts):
    return {address: each.kind for address, each in verdicts.items()}


def test_an_edit_shows_with_one_record_and_names_the_scheduled_root(compared):
    verdict = compared(prices, "Int(qty) * 2", "Int(qty) * 3")[PRICE]

    [(step, effect)] = verdict.example.effects
    qty = int(verdict.example.values[0].removeprefix("qty = ").strip('"'))
    assert (verdict.kind, verdict.example.tries) == (Kind.DIFFERS, [])
    assert step == "Send prices, step 2"
    assert effect.replace('"', "").endswith(f"{qty * 2} -> {qty * 3}")
    assert [each.name for each in verdict.roots if each.schedule] == ["Send prices"]


@pytest.mark.parametrize(
    ("old", "new", "value"),
    [
        ('If(Int(qty) > 10, "bulk", "few")', 'If(Int(qty) >= 10, "bulk", "few")', "10"),
        ("qty", 'If(sku == "SKU", "header", qty)', "SKU"),
        ('If(sku == "gift", 0, qty)', "qty", "gift"),
        ("qty", 'If(qty == "", 0, qty)', "qty"),
        ("sku", 'Replace(sku, "&", "and")', "&"),
        ("Left(sku, 40)", "Left(sku, 50)", "sku"),
    ],
)
def test_inputs_are_steered_at_the_change(compared, old, new, value):
    verdict = compared(prices, old, new)[PRICE]

    assert verdict.kind is Kind.DIFFERS
    [only] = verdict.example.tries
    assert value in only


@pytest.mark.parametrize("rewritten", ["// The same.\n  qty  ", "/* as before */ qty"])
def test_ids_comments_and_spacing_are_no_change(compared, rewritten):
    assert compared(prices, "qty", rewritten) == {}


def test_a_rewrite_that_does_the_same_says_what_was_tried(compared):
    verdict = compared(prices, "qty", "kept = qty; kept")[PRICE]

    assert verdict.kind is Kind.SAME
    assert len(verdict.evidence[0].tries) > 5


def test_a_rename_is_no_difference(compared):
    found = compared(lambda shop, name: prices(shop, "qty", name), "Price", "Pricing")

    assert kinds(found) == {"transformation 'Pricing'": Kind.RENAMED}


def test_a_renamed_target_may_store_its_own_id(compared):
    def build(shop, name):
        target = shop.target(name, "FTP", file_name="a.txt", target_id="its own")
        entry = f"Data/Target/{target}.xml"
        shop.files[entry] = shop.files[entry].replace("its own", target)
        shop.sending("Send", '"text"', target)

    assert kinds(compared(build, "Out", "Outbox")) == {"target 'Outbox'": Kind.RENAMED}


def test_new_logging_is_no_difference_outside(compared):
    [verdict] = compared(posting, 'WriteToOperationLog("a"); "x"', 'WriteToOperationLog("b"); "x"').values()

    assert (verdict.kind, verdict.evidence[0].inside) == (Kind.SAME, {"logs"})


def test_an_edit_that_shows_only_when_a_call_fails(compared):
    def build(shop, reaction):
        posting(shop, '"order"')
        shop.running("Main", f'If(!RunOperation("<TAG>Operations/Post</TAG>"), {reaction})')

    [verdict] = compared(build, "RaiseError(GetLastError())", "0").values()

    assert verdict.kind is Kind.DIFFERS
    assert "Shop" in verdict.example.tries[0]


@pytest.mark.parametrize("had_it", [True, False])
def test_an_on_fail_action_that_comes_or_goes(compared, had_it):
    def build(shop, has_it):
        alert = shop.sending("Alert", '"failed"', shop.http("Alerts", "POST", "alerts"))
        shop.running("Main", "1", **({"failure_operation_id": alert} if has_it else {}))

    assert compared(build, had_it, not had_it)["operation 'Main'"].example.tries == ["Main fails"]


def test_another_login_could_not_be_tried(compared):
    def build(shop, host):
        shop._org = shop.entity("SalesforceConnector", "CRM", host=f"https://{host}.example.com")
        shop.each_record("Sync", "SELECT Name FROM Account", "@Name$")

    [verdict] = compared(build, "test", "login").values()

    assert verdict.kind is Kind.UNTRIED


def test_a_variable_that_only_a_login_reads_is_in_use(compared):
    def build(shop, host):
        shop.entity("ProjectVariable", "crm_host", value=host)
        shop._org = shop.entity("SalesforceConnector", "CRM", server_host="https://[crm_host]")
        shop.each_record("Sync", "SELECT Name FROM Account", "@Name$")

    [verdict] = compared(build, "test.example.com", "login.example.com").values()

    assert (verdict.kind, verdict.address) == (Kind.UNTRIED, "project variable 'crm_host'")


@pytest.mark.parametrize("setting", ["locator", "path", "file_name", "login"])
def test_another_place_on_a_server_fails_the_run(compared, setting):
    def build(shop, word):
        settings = {
            "locator": "a.example.com",
            "path": "in",
            "file_name": "a.txt",
            "login": "u",
            setting: word,
        }
        shop.sending("Send", '"text"', shop.target("Out", "FTP", **settings))

    assert compared(build, "test", "live")["target 'Out'"].fails


def test_a_mock_does_not_hide_an_edited_filter(compared):
    def build(shop, kind):
        shop.each_record("Sync", f"SELECT Name FROM Account WHERE Type = '{kind}'", "@Name$")

    [verdict] = compared(build, "Customer", "Partner").values()

    assert verdict.kind is Kind.DIFFERS
    assert "'Customer'" in verdict.example.effects[0][1].partition("->")[0]
    assert verdict.note.startswith("A record with Type = 'Customer' is no longer selected.")


def test_an_effect_downstream_is_listed_under_its_cause(compared):
    found = compared(handing_over, ("qty", "sku"), ("Int(qty) + 1", "kept = sku; kept"))

    assert kinds(found) == {"transformation 'Stage'": Kind.DIFFERS, "transformation 'Send'": Kind.SAME}
    assert "out.csv" in found["transformation 'Stage'"].example.effects[0][1]


def test_two_edits_each_get_their_own_effect(compared):
    found = compared(handing_over, ("qty", "sku"), ("Int(qty) + 1", 'sku + "!"'))

    stage, send = (found[f"transformation {name!r}"].example.effects for name in ("Stage", "Send"))
    assert ["!" in text for _, text in stage + send] == [False, True]


@pytest.mark.parametrize(("rate", "kind"), [(5, Kind.SAME), (6, Kind.DIFFERS)])
def test_two_edits_in_different_parts_of_a_large_chain_are_tried_together(compared, rate, kind):
    def build(shop, version):
        name, value = version
        shop.running("Set", f"${name} = {value}")
        shop.sending("Post", f"${name} + 1", shop.http("Shop", "POST", "orders"))
        others = [f"Other {number}" for number in range(LARGE)]
        for each in others:
            shop.running(each, "1")
        calls = (f'RunOperation("<TAG>Operations/{each}</TAG>")' for each in ("Set", "Post", *others))
        shop.running("Main", ";".join(calls))

    found = compared(build, ("rate", 5), ("tax_rate", rate))

    assert found["script 'Set'"].kind is kind


def test_what_no_input_reaches_could_not_be_tried(compared):
    [verdict] = compared(prices, *(f'If(MD5(sku) == "abc", {each}, qty)' for each in "12")).values()

    assert verdict.kind is Kind.UNTRIED
    assert "reaches: If(MD5" in verdict.note


def test_an_export_that_stops_could_not_be_tried(compared):
    def build(shop, size):
        price = shop.transformation(
            "Price",
            {"[]": "[]", "a": "a"},
            source=shop.document("a"),
            target=shop.document("a"),
            sourcebatchsize=size,
        )
        shop.operation("Main", shop.source("In", "FTP", file_name="in.csv"), price)

    verdict = compared(build, 0, 10)[PRICE]

    assert verdict.kind is Kind.UNTRIED
    assert "batches" in verdict.note


@pytest.mark.parametrize(("reader", "kind"), [("Length($rate) > 0", Kind.DIFFERS), ("1", Kind.SAME)])
def test_a_global_is_a_difference_only_if_something_else_reads_it(compared, reader, kind):
    def build(shop, rate):
        scripts = shop.script("Set", f"$rate = {rate}"), shop.script("Use", reader)
        shop.operation("Post", *scripts, shop.http("Shop", "POST", "orders"))

    assert compared(build, 1, 2)["script 'Set'"].kind is kind


def test_a_script_that_reads_its_own_global_still_hands_it_over(compared):
    def build(shop, value):
        shop.running("Fill", f'$codes = Dict(); If(!HasKey($codes, "a"), AddToDict($codes, "a", {value}))')
        shop.sending("Post", '$codes["a"]', shop.http("Shop", "POST", "orders"))
        fill, post = (f'RunOperation("<TAG>Operations/{name}</TAG>")' for name in ("Fill", "Post"))
        shop.running(
            "Main", f"{fill}; If(MD5(1) == 1, {post}); SendEmail('a@example.com', 'b@example.com', 's', 'b')"
        )

    assert compared(build, 1, 2)["script 'Fill'"].kind is Kind.DIFFERS


@pytest.mark.parametrize(("old", "new", "side"), [("qty", "amount", "new"), ("amount", "qty", "old")])
def test_an_edit_that_breaks_or_mends_a_mapping_differs(compared, old, new, side):
    verdict = compared(prices, old, new)[PRICE]

    assert verdict.kind is Kind.DIFFERS
    assert verdict.note.startswith(f"The {side} export stops: The source has no field 'amount'")


def test_the_temporary_file_of_a_root_that_only_reads_is_all_that_it_does(compared):
    def build(shop, mapping):
        price = shop.mapping("Price", ("qty",), {"total": mapping})
        shop.operation(
            "Fetch", shop.http("Shop", "GET", "stock"), price, shop.target("Out", file_name="a.csv")
        )

    assert compared(build, "qty", "Int(qty) + 1")[PRICE].kind is Kind.DIFFERS


def test_a_setting_that_no_input_shows_could_not_be_tried(compared):
    def build(shop, appends):
        target = shop.target("Out", "FTP", file_name="a.csv", append_file=appends)
        shop.sending("Main", 'RaiseError("always")', target)

    assert compared(build, 0, 1)["target 'Out'"].kind is Kind.UNTRIED


def test_an_action_that_fired_and_only_logs_is_no_difference(compared):
    def build(shop, has_it):
        log = shop.running("Log", 'WriteToOperationLog("done")')
        action = {"success_operation_id": log} if has_it else {}
        shop.sending("Main", '"order"', shop.http("Shop", "POST", "orders"), **action)

    assert compared(build, False, True)["operation 'Main'"].kind is Kind.SAME


def test_an_action_that_never_fired_could_not_be_tried(compared):
    def build(shop, has_it):
        alert = shop.sending("Alert", '"done"', shop.http("Alerts", "POST", "alerts"))
        shop.running("Main", 'RaiseError("always")', **({"success_operation_id": alert} if has_it else {}))

    assert compared(build, False, True)["operation 'Main'"].note.endswith("reaches: its action on success")


def test_the_platform_reads_its_own_variables(compared):
    [verdict] = compared(
        posting, *(f'$jitterbit.scripting.db.max_rows = {each}; "x"' for each in (-1, 5000))
    ).values()

    assert "max_rows" in verdict.example.effects[0][1]


def test_a_global_may_be_renamed_in_all_of_its_scripts(compared):
    def build(shop, name):
        scripts = shop.script("Set", f"${name} = 5"), shop.script("Use", f"${name} + 1")
        shop.operation("Post", *scripts, shop.http("Shop", "POST", "orders"))

    assert {each.kind for each in compared(build, "rate", "tax_rate").values()} == {Kind.SAME}


def test_what_comes_goes_or_is_not_in_use(compared):
    def build(shop, version):
        prices(shop, "qty")
        shop.script("Leftover", str(version))
        shop.script(f"Only in {version}", f"{version} + 100")

    assert kinds(compared(build, 1, 2)) == {
        "script 'Only in 2'": Kind.ADDED,
        "script 'Only in 1'": Kind.REMOVED,
        "script 'Leftover'": Kind.UNUSED,
    }


def test_a_schedule_that_goes_is_a_difference(compared):
    def build(shop, is_scheduled):
        shop.running("Main", "1", **({"schedule_id": shop.nightly()} if is_scheduled else {}))

    assert compared(build, True, False)["operation 'Main'"].kind is Kind.DIFFERS
