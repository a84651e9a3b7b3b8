"""The expected values are those of Boost 1.74's `regex_replace`, with its default flags."""

import pytest

from pytest_jitterbit.errors import OperationError, UnsupportedError


@pytest.mark.parametrize(
    ("text", "pattern", "expected"),
    [
        ("a \r\nb \r\n", " +$", "a< >\r\nb< >\r\n"),
        ("a\r\nb\rc\fd", "^", "<>a\r\n<>b\r<>c\f<>d"),
        ("a\nb\n", "(?-m)^.|$", "<a>\nb\n<>"),
        ("a\nb", "(?-m:^)a$", "<a>\nb"),
        ("a\rb", "(?-s).+", "<a>\r<b>"),
        ("a\r\n", r"a\Z", "<a>\r\n"),
        ("/{id} {s}", "/{id} {s}", "</{id} {s}>"),
        ("aa{,2}", "a{,2}", "a<a{,2}>"),
        ("aaa", "a{ 1, 2 }", "<aa><a>"),
        ("aa1", r"(a)\11", "<aa1>"),
        ("abb", r"(a)(b)\g{-1}", "<abb>"),
        ("aa", r"(?'n'a)\k'n'", "<aa>"),
        ("m i", r"\m|\i", "<m> <i>"),
        ("\x01a", r"\cA\0141", "<\x01a>"),
        ("aB", r"\p{L}", "<a>B"),
        ("aB", r"(?i)[\l]+", "<aB>"),
        ("a b", "[[:<:]]b", "a <b>"),
        ("ab", "(?x) a # $ (\n b", "<ab>"),
    ],
)
def test_a_pattern_is_read_as_boost_reads_it(run, text, pattern, expected):
    assert run('RegExReplace(_1, _2, "<$&>")', text, pattern) == expected


@pytest.mark.parametrize(
    ("format", "expected"), [("$+", "xb"), ("${^PREMATCH}", "xx"), (r"\011\cA", "x\t\x01"), ("$^N", "xb")]
)
def test_a_format_is_read_as_boost_reads_it(run, format, expected):
    assert run('RegExReplace("xab", "(a)(b)", _1)', format) == expected


@pytest.mark.parametrize("pattern", [r"[\w-.]", "(?<=a+)b", "(?P<n>a)", "^*", r"\x", r"[\1]"])
def test_what_boost_refuses_fails(run, pattern):
    with pytest.raises(OperationError, match="is invalid"):
        run('RegExMatch("a", _1)', pattern)


@pytest.mark.parametrize("pattern", [r"\N{hyphen}", "a(*COMMIT)", "[[.hyphen.]]"])
def test_what_only_boost_has_stops_the_test(run, pattern):
    with pytest.raises(UnsupportedError, match="isn't simulated"):
        run('Eval(RegExMatch("a", _1), 0)', pattern)
