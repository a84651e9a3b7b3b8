"""Hazards, limits and orders."""

from .test_failures import RAISE


def test_a_variable_that_is_cut_from_some_number_of_records_on(finds):
    def build(shop, fixed):
        columns = {each: each for each in ("name", "street", "city", "note")}
        held = shop.target("Held", "GlobalData", locator="rows")
        inbox, mapping = shop.source("In", "FTP", file_name="in.csv"), shop.mapping("Map", columns, columns)
        child = shop.operation("Collect", inbox, mapping, held, failure_message_id=shop.mail())
        shop.running("Start", RAISE.format(child) if fixed else f'RunOperation("op.{child}", false)')

    flaw = finds(build, "truncation")

    assert flaw.message.startswith("From 111 sample records of 'In' on: The Variable endpoint cut $rows")
    assert flaw.covers


def test_a_file_that_an_asynchronous_call_looks_for_on_another_agent(finds):
    def build(shop, fixed):
        out = shop.target("Out", "FTP", file_name="out.csv")
        send = shop.operation(
            "Send", shop.source("Held", file_name="a.csv"), out, failure_message_id=shop.mail()
        )
        call = shop.script("Call", RAISE.format(send) if fixed else f'RunOperation("op.{send}", false)')
        shop.operation("Make", shop.script("Text", '"a"'), shop.target("Hold", file_name="a.csv"), call)

    assert "'Make' wrote 'a.csv'" in finds(build, "agent-affinity").message


def watermark(shop, fixed):
    place = "FTP" if fixed else "TemporaryStorage"
    mark, note = shop.source("Mark", place, file_name="mark"), shop.target("Note", place, file_name="mark")
    out = shop.target("Out", "FTP", file_name="out.csv")
    shop.operation("Sync", mark, out, shop.script("Now", "Now()"), note, schedule_id=shop.nightly())


def test_a_file_that_must_last_until_the_next_run(audit):
    late, apart = sorted(audit(watermark, False), key=lambda each: each.rule, reverse=True)

    assert (late.rule, apart.rule) == ("expired-file", "agent-affinity")
    assert late.message.startswith("If the next run is a day late: 'Sync' wrote 'mark'")
    assert audit(watermark, True) == []


def test_one_agent_has_no_affinity_to_lose(audit):
    assert [each.rule for each in audit(watermark, False, agents=1)] == ["expired-file"]


def test_a_file_that_we_planted_shows_nothing(audit):
    def build(shop):
        shop.operation(
            "Send", shop.source("Held", file_name="a.csv"), shop.target("Out", "FTP", file_name="b")
        )

    assert audit(build) == []


def test_more_records_than_one_call_takes(finds):
    def build(shop, fixed):
        shop.saving("Load", "Upsert", {"Code__c": "code"}, ["code", "size"], chunk_size=200 * fixed)

    assert "From 201 records of 'Load in' on" in finds(build, "too-many-records", only=False).message


def test_a_count_that_two_asynchronous_calls_both_change(finds):
    def build(shop, fixed):
        count = shop.running("Count", 'WriteCache("count", Int(ReadCache("count")) + 1)')
        call = RAISE.format(count) if fixed else f'RunOperation("op.{count}", false)'
        shop.running("Start", f'WriteCache("count", 0); {call}; {call}')

    assert "The cache entry 'count' may end as 1, and not 2." in finds(build, "order-dependent").message


def test_a_field_that_the_query_lacks_counts_only_if_it_is_sent(audit):
    def build(shop, is_sent):
        save = shop.saving("Save", "Update", {"Id": "$id", "Site": "$site" if is_sent else '"a"'})
        shop.each_record("Sync", "SELECT Id FROM Lead", "$id = @Id$; $site = @City$; " + RAISE.format(save))

    assert "unselected-field" in [each.rule for each in audit(build, True)]
    assert "unselected-field" not in [each.rule for each in audit(build, False)]


def test_a_misspelt_file_name_gets_a_case(finds):
    def build(shop, fixed):
        out = shop.target("Out", "FTP", file_name="[name].csv" if fixed else "[nmae].csv")
        shop.sending("Send", '$name = "a"', out)

    assert "Nothing sets [nmae]" in finds(build, "unset-placeholder").message


def test_a_variable_that_carries_a_file_which_nothing_looks_inside(finds):
    def build(shop, fixed):
        inbox, held = (
            shop.source("In", "FTP", file_name="in.pdf"),
            shop.target("Held", "GlobalData", locator="pdf"),
        )
        child = shop.operation("Collect", inbox, held, failure_message_id=shop.mail())
        shop.running("Start", RAISE.format(child) if fixed else f'RunOperation("op.{child}", false)')

    assert "{repeat: x, times: 8000}" in finds(build, "truncation").case
