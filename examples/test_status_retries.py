"""An item of a status storage comes back after each temporary error, until its retries are used up."""

SEND = """
items = JSONParser($pending)["items"];
If(Length(items) > 0,
  $id = items[0]["id"];
  $status = If(RunOperation("<TAG>operation:Send</TAG>"), "PROCESSED", "TEMPORARY_ERROR");
  RunOperation("<TAG>operation:Mark</TAG>")
);
"""
MARK = 'item = Dict(); item["id"] = $id; item["status"] = $status; JSONStringify(item)'


def test_two_retries_end_in_a_permanent_error(jitterbit, cloud_datastore, frozen_clock):
    orders = cloud_datastore.create_status_storage("Orders", retries=2, retry_minutes=30)
    orders.insert("A-1")
    project = jitterbit.project
    storage, pending = project.datastore("Orders"), project.variable_endpoint("pending")
    project.operation("Work", storage.query(status="PENDING"), pending.write(), SEND)
    project.operation("Send", project.http("ERP", "https://erp.test").post("orders"))
    project.operation("Mark", MARK, storage.update())
    erp = jitterbit.http.post("https://erp.test/orders", status=503)

    for _ in range(12):
        jitterbit.run("Work")
        frozen_clock.advance(minutes=10)

    assert erp.call_count == 3
    assert (orders.get("A-1").status, orders.get("A-1").trying_amount) == ("PERMANENT_ERROR", 2)
