"""What the parser reads and refuses, and what a parsed query tells without an org."""

from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

from pytest_jitterbit.errors import OperationError, ScriptError, UnsupportedError
from pytest_jitterbit.services.salesforce.soql.parser import parse_query

WHERE = "SELECT Id FROM Account WHERE "


def test_every_clause_is_read():
    query = parse_query(
        "select Id, Owner.Name, (SELECT Email FROM Contacts LIMIT 2)\r\nFROM Account\n"
        "WHERE Name <> 'x' AND (Size__c>-5 OR NOT Name LIKE 'a%') "
        "ORDER BY Name DESC NULLS LAST, Id LIMIT 10 OFFSET 5"
    )
    assert (query.object, query.fields) == ("Account", (("Id",), ("Owner", "Name")))
    assert [(child.object, child.limit) for child in query.children] == [("Contacts", 2)]
    assert [each.operator for each in query.comparisons()] == ["!=", ">", "LIKE"]
    assert query.order == ((("Name",), True, True), (("Id",), False, False))
    assert (query.limit, query.offset, query.is_count) == (10, 5, False)


@pytest.mark.parametrize(
    "soql",
    [
        "SELECT c.Email, c.Account.Name FROM Contact c WHERE c.Email = null",
        "SELECT Email, C.Account.Name FROM Contact AS c WHERE Email = null",
        "SELECT Contact.Email, Account.Name FROM Contact WHERE contact.Email = null",
    ],
)
def test_an_alias_or_the_objects_name_may_stand_before_a_field(soql):
    query = parse_query(soql)
    assert query.fields == (("Email",), ("Account", "Name"))
    assert query.where.field == ("Email",)


def test_a_child_query_may_name_its_object_and_its_parent():
    [child] = parse_query("SELECT (SELECT Contact.Email FROM Account.Contacts) FROM Account").children
    assert (child.object, child.fields) == ("Contacts", (("Email",),))


def test_objects_may_be_named_like_clauses():
    assert parse_query("SELECT Id FROM Order ORDER BY Id").object == "Order"
    assert parse_query("SELECT Id FROM Group").object == "Group"


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (r"'O\'Neil \\ \n \u00e9'", "O'Neil \\ \n é"),
        ("'a) OR (b'", "a) OR (b"),
        ("-1.50", Decimal("-1.5")),
        ("TRUE", True),
        ("Null", None),
        ("2025-01-06", date(2025, 1, 6)),
        ("2025-01-06T09:00:00.250Z", datetime(2025, 1, 6, 9, 0, 0, 250_000, UTC)),
        ("2025-01-06T10:00:00+01:00", datetime(2025, 1, 6, 9, tzinfo=UTC)),
        ("2025-01-06T04:00:00-0500", datetime(2025, 1, 6, 9, tzinfo=UTC)),
    ],
)
def test_literals(text, value):
    literals = parse_query(f"{WHERE}A = {text}").where.literals
    assert literals == ((value, len(WHERE) + 4, len(WHERE + text) + 4),)


def test_literals_and_comparisons_know_their_places():
    soql = (
        "SELECT (SELECT Id FROM Contacts WHERE Age__c > 18) FROM Account WHERE Type IN ('A', 'B') "
        "AND Id NOT IN (SELECT AccountId FROM Case WHERE CreatedDate = LAST_N_DAYS:7)"
    )
    query = parse_query(soql)
    first, second = query.comparisons()
    literals = [*query.children[0].where.literals, *first.literals, *second.subquery.where.literals]
    assert [soql[each.start : each.end] for each in literals] == ["18", "'A'", "'B'", "LAST_N_DAYS:7"]
    assert soql[first.start : first.end] == "Type IN ('A', 'B')"


def test_what_is_selected():
    query = parse_query("SELECT Name, BillingAddress, Owner.Email, (SELECT Phone FROM Contacts) FROM Account")
    selected = ["name", "BillingAddress.city", "Owner", "OWNER.email", "Contacts.Phone"]
    others = ["Id", "Email", "Owner.Name", "Contacts.Name", "Parent.Name"]
    assert [path for path in selected + others if query.selects(path.split("."))] == selected


@pytest.mark.parametrize(
    ("soql", "message"),
    [
        ("", "expected 'SELECT', but found the end"),
        ("SELECT * FROM Account", "expected a field, but found '\\*'"),
        ("SELECT Id, FROM Account", "expected a field, but found 'FROM'"),
        ("SELECT Id Name FROM Account", "expected 'FROM', but found 'Name'"),
        ("SELECT Id, id FROM Account", "id is selected twice"),
        ("SELECT Id FROM Account;", "expected the end of the query"),
        ("SELECT Id FROM Account [filter]", "expected the end of the query"),
        ("SELECT Id FROM Account.Contacts", "isn't the name of an object"),
        ("SELECT A.B.C.D.E.F.G FROM Account", "5 parents away at most"),
        ("SELECT Id FROM Account LIMIT -1", "a whole number"),
        ("SELECT Id FROM Account OFFSET 2001", "up to 2,000"),
        (WHERE + "A = 1 B = 2", "expected the end of the query, but found 'B'"),
        (WHERE + "A = 1 AND B = 2 OR C = 3", "mixed only with parentheses"),
        (WHERE + "Name = 'O'Neil'", "no closing quote"),
        (WHERE + 'Name = "Fjord"', "expected a value"),
        (WHERE + "Name = Fjord", "expected a value"),
        (WHERE + r"Name = 'a\%'", "isn't an escape sequence"),
        (WHERE + "Name IS NULL", "expected an operator"),
        (WHERE + "Name NOT LIKE 'a'", "expected an operator"),
        (WHERE + "Name IN ()", "expected a value"),
        (WHERE + "CreatedDate > ", "but found the end"),
        (WHERE + "CreatedDate > 2025-02-30", "no such date"),
        (WHERE + "CreatedDate > 2025-01-06T09:00:00", "but found '2025-01-06T09:00:00'"),
        (WHERE + "CreatedDate > 2025-01-06 09:00:00", "but found '09:00:00'"),
        (WHERE + "CreatedDate = LAST_N_DAYS", "expected a value"),
        (WHERE + "Id IN (SELECT Id, Name FROM Case)", "selects one field"),
        (WHERE + "Id IN (SELECT AccountId FROM Case LIMIT 1)", "has no ORDER BY, LIMIT"),
        (WHERE + "A = 1 OR Id IN (SELECT AccountId FROM Case)", "under OR or NOT"),
        (WHERE + "NOT Id IN (SELECT AccountId FROM Case)", "under OR or NOT"),
        (WHERE + "Name IN (SELECT AccountId FROM Case)", "compares ids"),
        (WHERE + "Id IN (SELECT Subject FROM Case)", "compares ids"),
        (WHERE + "Parent.Id IN (SELECT AccountId FROM Case)", "compares ids"),
        (WHERE + "Id IN (SELECT ParentId FROM account)", "of another object"),
        (WHERE + " AND ".join(["Id IN (SELECT AccountId FROM Case)"] * 3), "2 times at most"),
        (WHERE + "Id IN (SELECT AccountId FROM Case WHERE Id IN (SELECT CaseId FROM Lead))", "of its own"),
        (WHERE + "Street = 'a\nb'", "a line break in text"),
        ("SELECT COUNT() FROM Account ORDER BY Name", "has no ORDER BY"),
        pytest.param(WHERE + " " * 100_000, "longer than 100,000 characters", id="too long"),
    ],
)
def test_malformed_soql_is_never_a_platform_failure(soql, message):
    with pytest.raises(ScriptError, match=message) as caught:
        parse_query(soql)
    assert not isinstance(caught.value, OperationError)


@pytest.mark.parametrize(
    ("soql", "message"),
    [
        ("SELECT Type FROM Account GROUP BY ROLLUP(Type)", "ROLLUP"),
        ("SELECT Id FROM Account WHERE CALENDAR_YEAR(CreatedDate) = 2025", "CALENDAR_YEAR"),
        ("SELECT FIELDS(ALL) FROM Account", "FIELDS"),
        ("SELECT toLabel(Type) FROM Account", "toLabel"),
        ("SELECT TYPEOF What WHEN Account THEN Name END FROM Task", "TYPEOF"),
        ("SELECT Id FROM Contact c, c.Account a", "more than one name after FROM"),
        ("SELECT Id FROM Account USING SCOPE mine", "USING SCOPE"),
        ("SELECT Id FROM Account WITH SECURITY_ENFORCED", "WITH"),
        ("SELECT Id FROM Account LIMIT 1 FOR VIEW", "FOR VIEW"),
        ("SELECT Id FROM Account ALL ROWS", "ALL ROWS"),
        (WHERE + "Tags__c INCLUDES ('a;b')", "INCLUDES"),
        (WHERE + "CALENDAR_YEAR(CreatedDate) = 2025", "CALENDAR_YEAR"),
        (WHERE + "CreatedDate = LAST_N_FISCAL_YEARS:2", "LAST_N_FISCAL_YEARS:2"),
        (WHERE + "AnnualRevenue > USD5000", "USD5000"),
        (WHERE + "Opens__c > 09:00:00.000Z", "09:00:00.000Z"),
        pytest.param(WHERE + "(" * 5000, "more than 50 levels", id="too deep"),
    ],
)
def test_what_isnt_simulated_stops_the_test(soql, message):
    with pytest.raises(UnsupportedError, match=f"doesn't support .*{message}"):
        parse_query(soql)


def test_an_error_points_at_its_place():
    with pytest.raises(ScriptError) as caught:
        parse_query("SELECT Id\r\nFROM Account WHERE A == 1\r\nLIMIT 1")
    assert str(caught.value).splitlines()[1:4] == [
        "  in the query, line 2, column 23",
        "    FROM Account WHERE A == 1",
        "                          ^",
    ]
