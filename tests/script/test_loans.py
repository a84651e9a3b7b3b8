"""A collection that is taken out, changed and put back isn't copied, and no script can tell."""

import pytest

from pytest_jitterbit.script.running import containers

START = 'd = Dict(); d["k"][0] = 0; d["j"][0] = 0; kept = Array(); i = 1;'
PUT_BACK = [
    'a = d["k"]; a[Length(a)] = i; d["k"] = a',
    'a = If(HasKey(d, "k"), d["k"], Array()); Set(a, i, -1); AddToDict(d, "k", a)',
    'If(HasKey(d, "k"), a = d["k"], a = Array()); a[i] = i; d["k"] = a',
    'a = d["k"]; If(IsNull(a), a = Array()); a[i] = i; d["k"] = a',
]


def looped(jitterbit, body):
    return jitterbit.evaluate(f"{START} While(i < 4, {body}; i++); {{d, kept}}")


@pytest.mark.parametrize("body", PUT_BACK)
def test_it_is_not_copied(jitterbit, monkeypatch, body):
    made, writable = set(), containers.writable

    def noting(value, *owner):
        result = writable(value, *owner)
        made.add(getattr(result, "token", None))
        return result

    monkeypatch.setattr(containers, "writable", noting)
    assert looped(jitterbit, body) == [{"k": [0, 1, 2, 3], "j": [0]}, []]
    assert len(made - {None}) == 3  # The dictionary and its two arrays.


@pytest.mark.parametrize(
    "body",
    [
        'kept[i] = d; TAKE d["k"]; a[i] = i; PUT d["k"] = a',
        'kept[i] = d["k"]; TAKE d["k"]; a[i] = i; PUT d["k"] = a',
        'TAKE d["k"]; a[i] = i; PUT d["k"] = a; kept[i] = d["k"]',
        'TAKE d["k"]; a[i] = i; PUT d["k"] = a; kept[i] = a',
        'TAKE d["k"]; a[i] = i; PUT d["j"] = a',
        'TAKE d["k"]; a[i] = a; PUT d["k"] = a',
        'TAKE d["k"]; a[i] = d; PUT d["k"] = a',
        'TAKE d["k"]; a[i][0] = i; PUT d["k"] = a; kept[i] = d; d["k"][i][0] = 9',
        'TAKE d; a["x"] = i; PUT d["k"] = a',
        'kept[0] = i; TAKE kept; a[i] = i; PUT d["k"] = a; kept[0] = 9',
        'TAKE d["k"]; d["k"][0] = i; a[i] = i; PUT d["k"] = a',
        'TAKE d["k"]; a[i] = i; PUT d["k"] = a; d["k"][0] = i; kept[i] = a[0]',
        'Eval(TAKE d["k"]; a[i] = If(i == 2, RaiseError("no"), i); PUT d["k"] = a, 0); d["k"][0] = i',
        'Eval(TAKE d["k"]; Set(a, i, 2); PUT d["k"] = a, 0); kept[i] = d',
    ],
)
def test_the_result_is_that_of_copying(jitterbit, body):
    """A statement between the change and the putting back rules a loan out."""
    body = body.replace("TAKE", "a =")
    assert looped(jitterbit, body.replace("PUT", "")) == looped(jitterbit, body.replace("PUT", "0;"))
