import pytest

from pytest_jitterbit import UnsupportedError


@pytest.mark.parametrize(
    ("arguments", "kind", "passes", "fails"),
    [
        ('"=", "a"', "String", "a", "A"),
        ('"!=", "a", true', "String", "b", "A"),
        ('"Contains", "b"', "String", "abc", "aBc"),
        ('"Does Not Contain", "b"', "String", "a", "ab"),
        ('"One Of", "SE,NO", true', "String", "no", "E,N"),
        ('"Not One Of", "SE,NO"', "String", "DK", "SE"),
        ('"Regex", "[a-z]+", true', "String", "Ab", "a1"),
        ('"=", 7', "Integer", "07", "7a"),
        ('"!=", 7', "Integer", "8", "x"),
        ('"<", 10', "Double", "9.5", "10"),
        ('">=", 10', "", "10", "9"),
        ('"Between", "1,10"', "Long", "10", "11"),
        ('"Not Between", "1,10"', "Long", "0", ""),
    ],
)
def test_each_check(run, arguments, kind, passes, fails):
    assert [run(f"Validate({arguments})", text, kind, "") for text in (passes, fails)] == [True, False]


def test_it_sees_the_arguments_of_its_own_script(jitterbit):
    jitterbit.project.script("Check", '_1 = Trim(_1); Validate("=", "a")')

    assert jitterbit.evaluate('RunScript("Check", " a ", "String", "")') == "1"


def test_it_sees_them_from_deep_in_a_script(run):
    assert run("x = " + "Eval(" * 20 + 'Validate("=", "a")' + ", 0)" * 20 + "; y = x", "a") == "1"


@pytest.mark.parametrize(("arguments", "kind"), [('"<", 1', "Date"), ('"Like", 1', ""), ('"Between", 1', "")])
def test_an_unknown_check_stops_the_test(run, arguments, kind):
    with pytest.raises(UnsupportedError, match="Validate has no known"):
        run(f"Validate({arguments})", "1", kind)
