from pytest_jitterbit.script.registry import FUNCTIONS

from .function_page import FAMILIES, PAGE, page


def test_the_registry_has_the_platforms_functions_and_no_others():
    names = [name for family in FAMILIES.values() for name in family]
    assert len(names) == 249
    assert sorted(function.name for function in FUNCTIONS.values()) == sorted(names)


def test_every_function_has_a_summary():
    assert [function.name for function in FUNCTIONS.values() if not function.summary] == []


def test_the_page_is_current():
    assert PAGE.read_text("utf-8") == page(), "Run: python tests/script/function_page.py"
