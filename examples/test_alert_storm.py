"""Count failures in the cloud cache, so that an outage sends three e-mails and not one per run."""

ALERT = """
failures = Int(ReadCache("failures", -1)) + 1;
WriteCache("failures", failures, 3600);
If(failures <= 3, SendEmailMessage("<TAG>email:Alert</TAG>"));
"""


def test_an_outage_sends_three_alerts(jitterbit, frozen_clock):
    project = jitterbit.project
    project.email("Alert", "ops@example.com", "Sync failed", "[jitterbit.operation.previous.error]")
    project.operation("Sync", 'RaiseError("ERP is down");', on_fail="Count")
    project.operation("Count", ALERT)

    for _ in range(20):
        jitterbit.run("Sync")
        frozen_clock.advance(minutes=5)
    assert len(jitterbit.outbox) == 3
    assert "ERP is down" in jitterbit.outbox[0].body

    frozen_clock.advance(hours=1)  # A quiet hour lets the counter expire.
    jitterbit.run("Sync")
    assert len(jitterbit.outbox) == 4
