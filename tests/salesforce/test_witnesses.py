"""A record that only one of two filters selects."""

import pytest

from pytest_jitterbit.connectors.salesforce.witnesses import witness


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("Amount > 10", "Amount >= 10", "Amount = 10 is now"),
        ("CloseDate <= 2025-01-31", "CloseDate < 2025-01-31", "CloseDate = 2025-01-31 is no longer"),
        ("IsWon = true", "IsWon = true AND Code__c = null", "IsWon = true, Code__c = 'other' is no longer"),
        ("Account.Type IN ('a')", "Account.Type IN ('a', 'b')", "Account.Type = 'b' is now"),
        ("Name LIKE 'A%' OR Name = 'B'", "Name LIKE 'A%'", "Name = 'B' is no longer"),
        ("NOT Name = 'A'", "Name != 'a'", ""),
        ("CloseDate = TODAY", "CloseDate = YESTERDAY", ""),
        ("Name = '[a]'", "Name = '[b]'", ""),
    ],
)
def test_two_filters(old, new, said):
    found = witness(*(f"SELECT Id FROM Opportunity WHERE {each}" for each in (old, new)))

    assert found == (said and f"A record with {said} selected.")
