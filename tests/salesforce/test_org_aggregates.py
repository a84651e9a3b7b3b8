"""Aggregate functions, GROUP BY and HAVING."""

from datetime import UTC, date, datetime

import pytest

from pytest_jitterbit import ScriptError, UnknownNameError, UnsupportedError


@pytest.fixture(autouse=True)
def deals(org):
    [fjord] = org.add("Account", [{"Name": "Fjord"}])
    seen = datetime(2024, 12, 31, 23, 30, tzinfo=UTC)
    org.add(
        "Opportunity",
        [
            {"Type": "New", "Amount": "100.10", "AccountId": fjord, "CloseDate": date(2024, 4, 10)},
            {"Type": "NEW", "Amount": "8.20", "IsWon": True, "CloseDate": "2025-02-01", "CreatedDate": seen},
            {"Type": "Renewal", "AccountId": fjord},
            {"Amount": 3},
        ],
    )


def rows(org, soql):
    return [tuple(record.values()) for record in org.query(soql)]


def test_aggregates_skip_nulls(org):
    functions = (
        "COUNT(Id), COUNT(Amount), COUNT_DISTINCT(Type), SUM(Amount), AVG(Amount), MIN(Amount), MAX(Amount)"
    )
    assert rows(org, f"SELECT {functions} FROM Opportunity") == [(4, 3, 2, 111.3, 37.1, 3, "100.10")]
    assert rows(org, f"SELECT {functions} FROM Opportunity WHERE Type = 'x'") == [(0, 0, 0, *[None] * 4)]
    assert rows(org, "SELECT Type FROM Opportunity WHERE Type = 'x' GROUP BY Type") == []


def test_the_names_of_the_columns(org):
    soql = "SELECT o.Account.Name, Type kind, MAX(Amount), COUNT(Id) n, SUM(Amount) FROM Opportunity o"
    [first, *_] = org.query(f"{soql} GROUP BY Account.Name, o.type")
    assert first == {"Name": "Fjord", "kind": "New", "expr0": "100.10", "n": 1, "expr1": 100.1}


@pytest.mark.parametrize(
    ("key", "clauses", "expected"),
    [
        ("Type", "", [("New", 2), ("Renewal", 1), (None, 1)]),
        ("Type", "HAVING COUNT(Id) > 1", [("New", 2)]),
        ("Type", "HAVING SUM(Amount) < 5 OR Type LIKE 'Re%' ORDER BY Type", [(None, 1), ("Renewal", 1)]),
        ("Type", "ORDER BY SUM(Amount) DESC NULLS LAST LIMIT 1 OFFSET 1", [(None, 1)]),
        ("IsWon", "", [(False, 3), (True, 1)]),
        ("Account.Name", "", [("Fjord", 2), (None, 2)]),
        ("CALENDAR_YEAR(CloseDate)", "HAVING CALENDAR_YEAR(CloseDate) > 2000", [(2024, 1), (2025, 1)]),
        ("WEEK_IN_MONTH(CloseDate)", "", [(2, 1), (1, 1), (None, 2)]),
        ("DAY_IN_WEEK(CloseDate)", "", [(4, 1), (7, 1), (None, 2)]),
        ("DAY_ONLY(CreatedDate)", "", [(date(2025, 5, 14), 3), (date(2024, 12, 31), 1)]),
    ],
)
def test_groups(org, key, clauses, expected):
    assert rows(org, f"SELECT {key}, COUNT(Id) FROM Opportunity GROUP BY {key} {clauses}") == expected


@pytest.mark.parametrize(
    ("soql", "message"),
    [
        ("SELECT Type, COUNT(Id) FROM Opportunity", "Type must be in GROUP BY"),
        ("SELECT Type FROM Opportunity GROUP BY Type HAVING Amount > 1", "Amount must be in GROUP BY"),
        ("SELECT COUNT(Id) n FROM Opportunity GROUP BY Type ORDER BY n", "n must be in GROUP BY"),
        ("SELECT MAX(Amount) FROM Opportunity LIMIT 1", "LIMIT only with GROUP BY"),
        ("SELECT COUNT() FROM Opportunity GROUP BY Type", "has no GROUP BY"),
        ("SELECT COUNT(Id) FROM Opportunity HAVING COUNT(Id) > 1", "expected the end"),
        ("SELECT Id FROM Opportunity WHERE SUM(Amount) > 1", "SUM can't be used here"),
        ("SELECT Id, (SELECT COUNT(Id) FROM Contacts) FROM Account", "outermost"),
        ("SELECT Name, Account.Name FROM Opportunity GROUP BY Name, Account.Name", "needs an alias"),
        ("SELECT COUNT(Id) FROM Opportunity GROUP BY CreatedDate", "GROUP BY can't use the field"),
        ("SELECT COUNT(Id) FROM Opportunity GROUP BY MAX(Amount)", "GROUP BY can't use MAX"),
        ("SELECT SUM(CloseDate) FROM Opportunity", "SUM can't take"),
        ("SELECT COUNT(IsWon) FROM Opportunity", "COUNT can't take"),
        ("SELECT MAX(Description) FROM Opportunity", "MAX can't take"),
        ("SELECT DAY_ONLY(CloseDate) FROM Opportunity GROUP BY CloseDate", "DAY_ONLY can't take"),
        ("SELECT DAY_ONLY(CreatedDate) FROM Opportunity GROUP BY Type", "must be in GROUP BY"),
    ],
)
def test_what_salesforce_refuses(org, soql, message):
    with pytest.raises(ScriptError, match=message):
        org.query(soql)


def test_a_misspelt_field_is_not_summed_as_nothing(org):
    with pytest.raises(UnknownNameError, match="there is 'Amount'"):
        org.query("SELECT SUM(Amuont) FROM Opportunity")


def test_groups_come_in_one_batch(org):
    org.add("Lead", [{"Company": f"c{number}"} for number in range(2001)])
    with pytest.raises(UnsupportedError, match="2,001 groups"):
        org.query("SELECT Company FROM Lead GROUP BY Company")
