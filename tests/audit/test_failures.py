"""Silent failures and repeated writes."""

import pytest

from pytest_jitterbit.audit import lab

RAISE = 'If(!RunOperation("op.{}"), RaiseError(GetLastError()))'


def rates(shop, **settings):
    return shop.operation("Get rates", shop.http("Rates", "GET", "rates"), **settings)


def test_a_failed_look_up_that_the_job_ignores(finds):
    def build(shop, fixed):
        call = RAISE if fixed else 'RunOperation("op.{}")'
        shop.running("Bill", call.format(rates(shop)))

    flaw = finds(build, "silent-failure")

    assert flaw.message == (
        "When 'Rates' fails, 'Get rates' ends in Error, but 'Bill' goes on. "
        "'Bill' ends as Success with Child Error, and nobody is told."
    )
    assert flaw.covers == ("unchecked-operation: script 'Bill'",)


def test_a_failure_is_laid_at_the_caller_that_drops_it(audit):
    def build(shop):
        middle = shop.running("Prepare", RAISE.format(rates(shop)))
        shop.running("Bill", f'RunOperation("op.{middle}")')

    [flaw] = audit(build)

    assert flaw.component.name == "Bill"


def test_an_asynchronous_failure_that_nothing_watches(finds):
    def build(shop, fixed):
        child = rates(shop, **{"failure_message_id": shop.mail()} if fixed else {})
        shop.running("Bill", f'RunOperation("op.{child}", false)')

    assert "'Bill' never hears of it" in finds(build, "silent-failure", changes_steps=True).message


def test_an_error_that_a_script_only_logs(finds):
    def build(shop, fixed):
        lookup = f'DBLookup("s.{shop.source("Stock", "Database")}", "SELECT boxes FROM stock")'
        shop.running(
            "Count", f"Eval({lookup}, {'RaiseError' if fixed else 'WriteToOperationLog'}(GetLastError()))"
        )

    assert "When 'Stock' fails, the operation goes on." in finds(build, "silent-failure").message


@pytest.mark.parametrize("way", ["mail", "chat", "log file", "mail that is switched off"])
def test_any_way_of_telling_someone_will_do(audit, way):
    def build(shop):
        if way == "mail that is switched off":
            shop.entity("ProjectVariable", "mails", value="0")
            alert = shop.running("Tell", f'If($mails == 1, SendEmailMessage("em.{shop.mail()}"))')
            shop.running(
                "Bill", f'ok = RunOperation("op.{rates(shop, failure_operation_id=alert)}"); If(ok, 1)'
            )
            return
        alerts = {
            "mail": lambda: f'SendEmailMessage("em.{shop.mail()}")',
            "chat": lambda: RAISE.format(
                shop.sending("Tell", '"No rates"', shop.http("Chat", "POST", "chat"))
            ),
            "log file": lambda: (
                f'WriteFile("t.{shop.target("Log", "FTP", file_name="log")}", GetLastError())'
            ),
        }
        shop.running("Bill", f'If(!RunOperation("op.{rates(shop)}"), {alerts[way]()})')

    assert [each.message for each in audit(build) if "'Rates'" in each.message] == []


def test_a_refused_record_that_only_a_log_mentions(finds):
    def build(shop, fixed):
        check = shop.running("Check", 'If($jitterbit.sfdc.failure_record_count > 0, RaiseError("Refused"))')
        options = {"success_operation_id": check} if fixed else {}
        shop.saving("Load", "Upsert", {"Code__c": "code"}, ["code", "size"], **options)

    flaw = finds(build, "silent-failure", changes_steps=True, only=False)

    assert "When 'Load call' refuses a record, 'Load' ends as Success with Warning" in flaw.message


def test_a_failed_write_back_makes_the_next_run_post_again(finds):
    def build(shop, fixed):
        back = shop.saving("Note", "Update", {"Id": "$id", "Sent__c": "true"})
        target = shop.http("ERP", "PUT" if fixed else "POST", "customers")
        post = shop.sending("Send", "$id", target, success_operation_id=back)
        shop.each_record(
            "Sync", "SELECT Id FROM Account WHERE Sent__c = false", "$id = @Id$; " + RAISE.format(post)
        )

    flaw = finds(build, "repeated-write", changes_steps=True, only=False)

    assert flaw.message.startswith("When 'Note call' refuses a record, 'ERP' has already added a record")


@pytest.mark.parametrize("repair", ["idempotency key", "look-up"])
def test_a_file_that_fails_midway_is_posted_again(finds, repair):
    def build(shop, fixed):
        has_key = fixed and repair == "idempotency key"
        target = shop.http("ERP", "POST", "orders", http_request_headers="Idempotency-Key: [id]" * has_key)
        post = shop.sending("Send", "$id", target)
        if fixed and not has_key:
            known = shop.http("Known", "GET", "orders?id=[id]")
            post = shop.running("Look", f'If(ReadFile("s.{known}") == "none", {RAISE.format(post)})')
        inbox = shop.source("Inbox", "FTP", file_name="in.csv", delete_file=1)
        shop.each_row("Load", ["id", "size"], "$id = id; " + RAISE.format(post), inbox)

    flaw = finds(build, "repeated-write", changes_steps=True, only=False)

    assert "When 'ERP' fails for the second record" in flaw.message


def test_a_statement_that_marks_the_row_fails(finds):
    def build(shop, fixed):
        database = f'"s.{shop.source("Orders", "Database")}"'
        insert = "MERGE INTO invoices USING" if fixed else "INSERT INTO invoices VALUES"
        shop.running(
            "Bill",
            f'id = DBLookup({database}, "SELECT id FROM orders WHERE billed = 0");'
            f'DBExecute({database}, "{insert} (" + Quote(id) + ")");'
            f'DBExecute({database}, "UPDATE orders SET billed = 1 WHERE id = " + Quote(id))',
        )

    assert "When 'UPDATE orders SET' fails" in finds(build, "repeated-write", changes_steps=True).message


def test_a_project_that_posts_all_of_a_source_each_time_has_no_repeat_to_blame_on_a_failure(audit):
    def build(shop):
        post = shop.sending("Send", "$id", shop.http("ERP", "POST", "levels"))
        shop.each_row("Load", ["id", "size"], "$id = id; " + RAISE.format(post))

    assert audit(build) == []


@pytest.mark.parametrize("most_runs", [4000, 0])
def test_a_large_root_gives_a_case_that_starts_near_the_flaw(audit, monkeypatch, most_runs):
    monkeypatch.setattr(lab, "_MOST_WHOLE_RUNS", most_runs)

    def build(shop):
        others = [shop.running(f"Step {number}", "1") for number in range(12)]
        first = shop.operation("Get stock", shop.http("Stock", "GET", "stock"))
        bill = shop.running("Bill", f'RunOperation("op.{rates(shop)}")')
        shop.running("Nightly", ";".join(map(RAISE.format, [first, *others, bill])))

    [flaw] = audit(build)

    assert "    run: Bill\n" in flaw.case
    assert ("'Nightly' ends as" in flaw.message) == bool(most_runs)
