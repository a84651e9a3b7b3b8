"""A failed look-up gives null, just as one that finds nothing does. Taking it for "new" makes a duplicate."""

import pytest

from pytest_jitterbit import OperationError

FIND = """$id = SfLookup("CRM", "SELECT Id FROM Account WHERE Code__c = 'A1'");"""
CREATE = 'If(IsNull($id), RunOperation("<TAG>operation:Create</TAG>"));'
CHECKED = f'ResetLastError(); {FIND} If(GetLastError() != "", RaiseError(GetLastError()));'


@pytest.mark.parametrize(("find", "status", "accounts"), [(FIND, "Success", 2), (CHECKED, "Error", 1)])
def test_a_failed_look_up(jitterbit, find, status, accounts):
    project = jitterbit.project
    insert = project.salesforce("CRM").insert("Account")
    project.operation("Create", lambda context: {"Code__c": "A1"}, insert)
    project.operation("Sync", find + CREATE)
    org = jitterbit.salesforce()
    org.add("Account", [{"Code__c": "A1"}])
    jitterbit.mock("CRM", side_effect=OperationError("Timed out"), operation="Sync")

    assert jitterbit.run("Sync").status == status
    assert org.query("SELECT COUNT() FROM Account") == accounts
