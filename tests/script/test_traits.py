"""What the table of functions tells the tools."""

import pytest

from pytest_jitterbit.script.registry import FUNCTIONS, Trait, function_named, has_trait


@pytest.fixture(autouse=True)
def _all_are_registered(jitterbit):
    pass


def test_each_query_is_sent_to_an_outside_system():
    asking = {each.name: each.query for each in FUNCTIONS.values() if each.query is not None}

    assert {"DBExecute", "CacheLookup", "SfLookupAllToFile"} <= asking.keys()
    assert set(asking.values()) == {1}
    assert all(has_trait(name, Trait.CALLS_OUTSIDE) for name in asking)


def test_what_moves_data_names_where():
    moving = Trait.READS_DATA | Trait.LISTS_FILES | Trait.WRITES_DATA

    assert all(each.refers_to for each in FUNCTIONS.values() if each.traits & moving)


@pytest.mark.parametrize("name", ["SQLEscape", "Quote"])
def test_only_what_doubles_an_apostrophe_escapes_sql(jitterbit, name):
    assert ("O''N" in jitterbit.evaluate(f'{name}("O\'Neil")')) == has_trait(name, Trait.ESCAPES_SQL)


def test_an_unknown_function_has_no_traits():
    assert (function_named("Nothing").traits, function_named("Nothing").query) == (Trait.NONE, None)
