"""A loop has inline code for numbers, which must give what the operators give."""

import pytest

from pytest_jitterbit import Csv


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
