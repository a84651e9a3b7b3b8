"""A sync asks for what changed since its last run, and upserts it, so running it again does no harm."""

BEGIN = """
$since = IfNull(ReadCache("last sync", -1), "2020-01-01T00:00:00Z");
$until = Replace(LoginToSalesforceAndGetTimeStamp("Sales", "UTC"), " ", "T") + "Z";
"""
# Times are kept in whole seconds, so with > a change in the second of the last run would be missed.
CHANGES = "SELECT Id, Name FROM Account WHERE LastModifiedDate >= [since]"


def test_a_second_run_changes_nothing(jitterbit):
    project = jitterbit.project
    changes = project.salesforce("Sales").query(CHANGES)
    copy = project.transformation(
        "Copy", source="records", target="records", mappings={"Sales_Id__c": "Id", "Name": "Name"}
    )
    save = project.salesforce("Support").upsert("Account", "Sales_Id__c")
    project.operation("Sync", BEGIN, changes, copy, save, on_success="Advance")
    project.operation("Advance", 'WriteCache("last sync", $until, 2592000);')
    sales, support = jitterbit.salesforce("Sales"), jitterbit.salesforce("Support")

    sales.add("Account", [{"Name": "Fjord"}])
    jitterbit.run("Sync")
    sales.add("Account", [{"Name": "Bay"}])
    jitterbit.clock.advance(hours=1)
    second, third = jitterbit.run("Sync"), jitterbit.run("Sync")

    assert second.variables["jitterbit.sfdc.query.record_count"] == 2
    assert third.variables["jitterbit.sfdc.query.record_count"] == 0
    assert support.query("SELECT Name FROM Account") == [{"Name": "Fjord"}, {"Name": "Bay"}]
