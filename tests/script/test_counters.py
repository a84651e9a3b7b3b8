"""A loop skips the type tests for a local that only holds numbers, so any other must keep them."""

import pytest

from pytest_jitterbit import Csv
from pytest_jitterbit.script.compiling.counters import numeric_locals
from pytest_jitterbit.script.syntax.parser import parse
from pytest_jitterbit.script.syntax.source import Source


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("i = 0; Total = 1.5; i++; total += i * 2 / (i - 1)", {"i", "total"}),
        ('a = 1; b = a; c = b; A = "x"; d = 4', {"d"}),
        ("a = true; b = 1 < 2; c = $g + 1; d = Null(); e = 1; e += x", set()),
        ("a = 1; a[0] = 2; b = 1; ++b[0]; c = 1; Set(c, 1, 0); d = 1; ArgumentList(d)", set()),
    ],
)
def test_only_arithmetic_on_numbers_keeps_a_local_numeric(source, expected):
    assert numeric_locals(parse(Source(source, "script")), lambda name: False) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('x = 1; n = 0; While(n++ < 3, y = x + 1; x = "a"); y', "a1"),
        ("x = 1; n = 0; While(n++ < 3, x = x * 1000000); String(x)", "1e+18"),
        ('x = 0.5; n = 0; While(n < 2, n += 1; x = x + n); "" + x', "3.5"),
    ],
)
def test_a_loop_gives_what_the_operators_give(jitterbit, source, expected):
    assert jitterbit.evaluate(source) == expected


def test_a_field_that_is_assigned_starts_as_text(jitterbit):
    script = "n = 0; While(n++ < 2, code = code + 1; last = code + 2); last"
    jitterbit.project.transformation("T", source=Csv("code"), target="csv", mappings={"a": script})

    assert jitterbit.transform("T", "7") == "7112\n"
