"""What an org announces, so that operations can be interleaved around it."""

import pytest

from pytest_jitterbit.services.access import Gate, Mode
from pytest_jitterbit.services.salesforce.api import OrgApi

WHOLE_ORG = ("salesforce", "CRM")
ACCOUNTS, CONTACTS = (*WHOLE_ORG, "account"), (*WHOLE_ORG, "contact")


class NotingGate(Gate):
    def __init__(self):
        self.accesses, self.touches, self.deadlines = [], [], []
        # What other operations do while this one waits at the gate.
        self.meanwhile = []

    def access(self, resource, mode, verb, subject):
        self.accesses.append((resource, mode, f"{verb} {subject}"))
        while self.meanwhile:
            self.meanwhile.pop()()

    def touch(self, resource, mode):
        self.touches.append((resource, mode))

    def valid_until(self, micros):
        self.deadlines.append(micros)


@pytest.fixture
def gate():
    return NotingGate()


@pytest.fixture
def api(clock, gate):
    return OrgApi(clock, gate, "CRM")


@pytest.mark.parametrize(
    ("use", "mode", "verb"),
    [
        (lambda api, org: org.records("ACCOUNT"), Mode.READ, "read"),
        (lambda api, org: org.query("SELECT Id FROM account"), Mode.READ, "queried"),
        (lambda api, org: org.add("Account", [{}, {}]), Mode.WRITE, "added"),
        (lambda api, org: api.insert("Account", [{}, {}]), Mode.WRITE, "inserted"),
        (lambda api, org: api.update("Account", [{}]), Mode.WRITE, "updated"),
        (lambda api, org: api.upsert("Account", "Code__c", [{}]), Mode.WRITE, "upserted"),
        (lambda api, org: api.delete("Account", ["1"]), Mode.WRITE, "deleted"),
    ],
)
def test_each_call_is_announced_once(api, org, gate, use, mode, verb):
    use(api, org)
    assert gate.accesses == [(ACCOUNTS, mode, f"{verb} Account records in the Salesforce org 'CRM'")]
    assert ((WHOLE_ORG, Mode.ADD) in gate.touches) == (mode is Mode.WRITE)


@pytest.mark.parametrize(
    ("soql", "resources"),
    [
        ("SELECT Name FROM Contact", []),
        ("SELECT Account.Name FROM Contact", [ACCOUNTS]),
        ("SELECT Id FROM Contact WHERE Account.Name = 'a'", [ACCOUNTS]),
        ("SELECT Id FROM Contact ORDER BY Account.Name", [ACCOUNTS]),
        ("SELECT (SELECT Id FROM Contacts) FROM Account", [CONTACTS]),
        ("SELECT Id FROM Account WHERE Id IN (SELECT AccountId FROM Contact)", [CONTACTS]),
        ("SELECT Payer__r.Name FROM Contact", [WHOLE_ORG]),
    ],
)
def test_a_query_reads_the_objects_that_it_reaches(org, gate, soql, resources):
    org.query(soql)
    assert gate.touches == [(resource, Mode.READ) for resource in resources]


@pytest.mark.parametrize("record", [{"Account": {"Code__c": "A1"}}, {"AccountId": "001000000000999"}])
def test_a_write_reads_the_parents_that_it_names(api, gate, record):
    api.insert("Contact", [record])
    assert (ACCOUNTS, Mode.READ) in gate.touches


def test_a_deletion_writes_the_objects_that_it_reaches(api, org, gate):
    [account] = org.add("Account", [{}])
    org.add("Contact", [{"AccountId": account}])
    api.delete("Account", [account])
    assert gate.touches[-3:] == [(WHOLE_ORG, Mode.READ), (ACCOUNTS, Mode.WRITE), (CONTACTS, Mode.WRITE)]


def test_a_relative_date_holds_until_midnight(org, gate, clock):
    org.query("SELECT Id FROM Account WHERE CreatedDate = TODAY")
    assert gate.deadlines == [clock.to_micros("2025-05-15")]


def test_a_call_sees_what_happened_while_it_waited(api, gate):
    gate.meanwhile.append(lambda: api.insert("Account", [{"Code__c": "A1"}]))
    assert not api.upsert("Account", "Code__c", [{"Code__c": "A1"}])[0].created


def test_a_rule_that_reads_the_org_lets_nobody_into_the_call(api, org, gate):
    org.reject("Account", lambda record: "Too late" if org.records("Contact") else None)
    gate.accesses.clear()
    api.insert("Account", [{}])
    assert [access[0] for access in gate.accesses] == [ACCOUNTS]
    assert (CONTACTS, Mode.READ) in gate.touches
