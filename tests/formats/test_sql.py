import pytest

from pytest_jitterbit.formats.sql import normalized, same_statement, select_list, tokenize


def test_the_kinds_of_token():
    tokens = tokenize('o."a ""b"""' + "<>N'it''s'||[c d] -- note\n>=1.5e3/*x*/@v 'open")

    assert [(token.kind, token.value) for token in tokens] == [
        *[("word", "o"), ("symbol", "."), ("quoted", 'a "b"'), ("symbol", "<>"), ("string", "it's")],
        *[("symbol", "||"), ("quoted", "c d"), ("symbol", ">="), ("number", "1.5e3"), ("word", "@v")],
        ("unclosed", "'open"),
    ]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("SELECT a,b FROM t WHERE c=1", "SELECT a , b\r\n\tFROM t -- it's all\rWHERE /* only */ c = 1 "),
        (r"Name = 'O\'Brien' AND x = 1", r"Name='O\'Brien'  AND x=1"),
        (r"dir = 'C:\' AND x = 'y'", r"dir='C:\'  AND x='y'"),
        ("WHERE d > [since{2020-01-01}]", "WHERE d>[since{2020-01-01}]"),
    ],
)
def test_spacing_and_comments_are_no_difference(one, other):
    assert same_statement(one, other)


@pytest.mark.parametrize(
    "template",
    [
        *("'a{}b'", '"a{}b"', "[a{}b]", "`a{}b`", "'--{}'", "'/*{}*/'", "$$a{}b$$", "q'[it's{}b]'", "'a{}b"),
        *(r"'O\'Brien{}x'", r"'a\'{}b\'c'", r"'a\' --{}b'", r"'C:\', 'a{}b'", r"'C:\', 'a{}b\'"),
    ],
)
def test_spacing_inside_quotes_is_a_difference(template):
    assert not same_statement(template.format(" "), template.format("  "))


@pytest.mark.parametrize(("one", "other"), [("a b", "ab"), ("a <= b", "a < = b"), ("a -- b\nc", "a -- b c")])
def test_spacing_that_changes_the_tokens_is_a_difference(one, other):
    assert not same_statement(one, other)


def test_normalized_text_is_one_line():
    assert normalized(" a,\n\tf(b) -- why\nFROM/**/t WHERE c='x  y'\n") == "a, f(b) FROM t WHERE c='x  y'"
    assert normalized("-- nothing") == ""


@pytest.mark.parametrize(
    ("sql", "names"),
    [
        ("SELECT 'x' AS kind, id FROM t", ["kind", "id"]),
        ("select distinct top 10 percent with ties t.a, [b c] d, e AS 'f' from t", ["a", "d", "f"]),
        ("SELECT DISTINCT ON (a, b) c, t.*, * FROM t", ["c", "*", "*"]),
        ("SELECT top, value FROM t", ["top", "value"]),
        (
            "SELECT TOP [n] total = a + b, a + t.b, COUNT(*), MAX(a) most, NULL, 1",
            ["total", "", "", "most", "", ""],
        ),
        ("SELECT CASE WHEN a IN (1, 2) THEN b END, EXTRACT(DAY FROM d) day FROM t", ["", "day"]),
        ("WITH x AS (SELECT a, b FROM t) SELECT c INTO y FROM x", ["c"]),
        ("(SELECT a, f(b) c) UNION (SELECT d, e)", ["a", "c"]),
        ("SELECT Case.Subject, TYPEOF What WHEN Account THEN a, b END, Id FROM Task", ["Subject", "", "Id"]),
        ("SELECT", []),
        ("EXEC report 1, 2", []),
    ],
)
def test_the_names_in_a_select_list(sql, names):
    assert [item.name for item in select_list(sql)] == names


def test_the_spans_of_a_select_list():
    sql = "SELECT TOP 1 /* a, */ f(a, b) AS c , d -- e\nFROM t"

    assert [sql[item.start : item.end] for item in select_list(sql)] == ["f(a, b) AS c", "d"]
