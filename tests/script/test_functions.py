"""What the conformance cases leave out."""

import re
from itertools import product
from random import Random

import pytest

from pytest_jitterbit.errors import JitterbitError, OperationError, UnsupportedError
from pytest_jitterbit.script import compile_script, registry
from pytest_jitterbit.script.notations.zones import zone
from pytest_jitterbit.script.registry import FUNCTIONS, Support, VariableName, builtin
from pytest_jitterbit.script.values import Date, to_string

ORDERS = '<o:all xmlns:o="urn:o"><line id="1">a<b>b</b></line><line id="2">é</line></o:all>'
JSON = '{"b": [1.50, true, null, "é\\n"], "a": {}}'

RESULTS = [
    (
        '{Left("abc", -1), Right("abc", 0), Right("abc", 9), Mid("abc", 1, 9), Left(Null(), 1)}',
        ["", "", "abc", "bc", ""],
    ),
    ('{Truncate("abcde", 1, 2), Truncate("ab", 0, 5), Truncate("ab", 0, 0)}', ["bc", "", "ab"]),
    ('{Index("aaa", "aa", -2), Index("ab", "", -1), Index("ab", "a", -2)}', [0, 2, -1]),
    ('{LPad("abc", 2), RPadChar("a", "xy", 3), RPadChar("a", "", 3)}', ["ab", "axx", "a"]),
    ('{Split("a,,", ","), Split("", ","), Split("ab", "")}', [["a", ""], [], ["ab"]]),
    ("SplitCSV(\"'a;''b';;c;\", 59, \"'\")", ["a;'b", "", "c", ""]),
    ('{ToUpper("éa"), ToLower("ÉA"), ToProper("mcDONALD o\'neil")}', ["éA", "Éa", "Mcdonald O'neil"]),
    (r'SQLEscape("\\\'", true)', "\\\\''"),
    (
        '{URLEncode("é~/ "), URLEncode("~/ ", 1), URLEncode("~/ ", 2)}',
        ["%C3%A9%7E%2F%20", "~%2F ", "%7E/%20"],
    ),
    ('p = ParseURL("/x?A=1+2&b=#c"); {p, p["a"], URLDecode("?a=1", "z")}', [["1 2", ""], "1 2", ""]),
    ('{RegExMatch("ab", "a"), RegExMatch("a\\nb", "(a).(x)?b", $One, "two"), $one, $two}', [-1, 2, "a", ""]),
    (r'RegExReplace("ab cd", "\\<(\\w)(\\w)", "\\u$1\\U${2}x\\E\\1$$")', "ABXa$ CDXc$"),
    (r'RegExReplace("ab", "(a)|(b)", "(?1one:\\(two\\))\\x21")', "one!(two)!"),
    ('RegExReplace("abc", "(?<m>b)", "[$`|$&|$\'|$+{m}|$9]?:")', "a[a|b|c|b|]?:c"),
    (r'RegExReplace("a.b aa A1", "\\Q.\\E|(a)\\g1|[\\u][[:digit:]]\\z", "-")', "a-b - -"),
    ('{Format("%05d", 42.9), Format("%.2f%%", "1.239"), Format("[%-3s]", 1)}', ["00042", "1.24%", "[1  ]"]),
    (r'RegExReplace("a!", "\\x{21}", "?")', "a?"),
    ('Format("yyyy", "2024-01-02")', "2024"),
    ('{StringToHex("é"), HexToString("e9")}', ["c3a9", "é"]),
    ('StringToHex(HexToString("310032"))', "31"),
    ('$jitterbit.scripting.hex.enable_null_support = true; StringToHex(HexToString("310032"))', "310032"),
    ('$jitterbit.script.string.utf8size = false; StringLength({"Malmö", "ab"})', [6, 2]),
    ('Left(SHA512("abc"), 32)', "ddaf35a193617abacc417349ae204131"),
    ('If(true, 1, FromDataLoaderDate("", "UTC", true) + AESEncryptionEx("a", "b"))', 1),
    ('$jitterbit.scripting.hex.enable_unicode_support = true; HexToString("c3a9")', "é"),
    (
        "{Round(2.5), Round(1, 2), Round(1, -3), RoundToInt(2.5), RoundToInt(-2.5)}",
        ["2", "1.00", "%.0-3f", 3, -3],
    ),
    ("{Mod(7, -3), Mod(7.9, 2), Floor(3), Ceiling(-0.5)}", [1, 1, 3, 0]),
    ("String({Sqrt(-1), Log(0), Exp(9999), Pow(0, 0)})", "{-nan,-inf,inf,1}"),
    ("String({Now(), Now_()})", "{2023-11-14 22:13:20,2023-11-14 22:13:20.000}"),
    ('String(Date("2024-01-02T03:04:05.678+01:00"))', "2024-01-02 02:04:05.678"),
    (
        '{GeneralDate(0), MediumTime("1/2/69 1:05 pm"), ShortDate(Null())}',
        ["01/01/1970 12:00:00 AM", "01:05 PM", None],
    ),
    ('CVTDate("3/4/2021 10:00", "dd/mm/yyyy", "yyyy-mm-ddTHH")', "2021-04-03T10"),
    ('{CVTDate(20210403, "yyyymmdd", "DOY"), CVTDate(Null(), "yy", "yy")}', ["093", None]),
    ('CVTDate("2021-04-03", "GeneralDdate", "mm") + CVTDate(Date(0), "dd", "yy")', "0470"),
    ('CVTDate("2021-04-03", "yyyy-mm-dd HH:MM:SS", "dd") + CVTDate("7/19/22", "mm/dd/yy", "yyyy")', "032022"),
    (
        'DateAdd("yyyy", 1, "2024-02-29") + DateAdd("Minutes", "-1", 0)',
        "2025-02-28 00:00:001969-12-31 23:59:00",
    ),
    ('ConvertTimeZone("2024-07-01 12:00", "America/New_York", "UTC+1")', "2024-07-01 17:00:00"),
    ('GetUTCFormattedDateTime(Date("2024-01-01 20:00"), "PST")', "2024-01-02T04:00:00Z"),
    ('{MonthOfYear("2024-12-31"), GetUTCFormattedDate("2024-01-01", "JST")}', [12, "2023-12-31"]),
    ('{IsInteger("12"), IsInteger("12a"), IsInteger(Null()), Equal({1}, 1)}', [True, False, False, False]),
    ('{InitCounter($N, 5), InitCounter("m"), $n, $m}', [5, 0, 5, 0]),
    ('RandomString(3, "x")', "xxx"),
    ("{Equal({Null()}, {Null()}), InList(Null(), Null()), InList(1, 0, '1')}", [True, 0, 2]),
    ('{ReadArrayString("{ 1, 2x ,}", "int"), ReadArrayString("{}")}', [[1, 2, 0], []]),
    ("ReduceDimension({{{1}, {2}}, {{3}}})", [[1, 2], [3]]),
    ('d["a"] = 1; CollectValues(d, {"b", Null(), "a"})', [None, None, 1]),
    ('a = {"b", Null(), "B", "a"}; SortArray(a); a', [None, "B", "a", "b"]),
    (
        "a = {{1, 9}, {2, 8}, {1, 7}}; SortArray(a, false); b = a; SortArray(b, 1); {a[2], b[0]}",
        [[1, 7], [1, 7]],
    ),
    (
        "{Sum({}), Sum({'1', '2'}), Sum({{1, 2}, {3}}), Count({{1}, {}}), Count(Null())}",
        [0, "12", [3, 3], [1, 0], 0],
    ),
    ("{Min({3, Null(), 2}), Max({'9', '10'}), Max({})}", [2, "9", None]),
    ("{FindByPos(-1, {1, 2}), FindByPos(0, {1}), FindByPos(2, {1})}", [2, None, None]),
    ("{SumString({}), SumCSV({'\"', Null(), 'a\\nb'})}", ["", '"""",,"a\nb"']),
    (
        "{GetJSONString($json, '/'), GetJSONString($json, '/b/[0]')}",
        ['{"b":[1.50,true,null,"é\\n"],"a":{}}', "1.50"],
    ),
    ("{GetJSONStringEx($json, '/b/[9]', 'none'), GetJSONStringEx($json, '/b/[3]')}", ["none", "é\n"]),
    ("JSONStringify(JSONParser($json))", '{"a":{},"b":[1.5,1,null,"é\\n"]}'),
    ('MD5AsTwoNumbers("")', [0xD41D8CD98F00B204 - 2**64, 0xE9800998ECF8427E - 2**64]),
    ('String(Base64Decode("w6\\nk="))', "é"),
    ("SelectNodes($xml, '/p:all/line/@id', 'p=urn:o')", ["1", "2"]),
    (
        "n = SelectSingleNode($xml, '*'); {GetNodeValue(n), GetNodeValue(SelectSingleNode(n, '../*[2]'))}",
        ["ab", "é"],
    ),
    (
        "{GetNodeName($xml), GetNodeName(SelectSingleNode($xml, '//@id')), SelectSingleNode($xml, 'x')}",
        ["all", "id", None],
    ),
    ("SelectSingleNode($xml, 'count(/o:all/line)')", 2),
    (
        "x = {'<a>1</a>', '<b><c/></b>'}; {SelectNodeFromXMLAny('a', x), SelectNodesFromXMLAny('/b/c', x)}",
        ["<a>1</a>", ["<c/>"]],
    ),
    (
        "CreateNode('urn:a', 'a', Attribute('k', 1), CreateNode('', 'b'), 2)",
        '<a xmlns="urn:a" k="1"><b/>2</a>',
    ),
]


@pytest.mark.parametrize(("source", "expected"), RESULTS)
def test_result(run, source, expected):
    assert run(source, xml=ORDERS, json=JSON) == expected


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ('Date("2023-02-29")', "DE_TYPE_CONVERT_FAILED"),
        ("DayOfMonth(Null())", "the null to a date"),
        ('CVTDate("2021-04-03", "dd/mm/yyyy", "mm")', "isn't a date in the format"),
        ("Int(10.0 ^ 30)", "64-bit"),
        ('HexToBinary("abc")', "even number"),
        ('UUIDToBinary("abc")', "isn't a UUID"),
        ('Base64Decode("a")', "valid Base64"),
        ('RegExMatch("", "(")', "is invalid"),
        ('URLEncode("", 4)', "0, 1, 2 or 3"),
        ('ReadArrayString("{a,{b}}")', "isn't an array"),
        ('ReadArrayString("{a}}")', "isn't an array"),
        ("ReduceDimension({1})", "two or more"),
        ("GetKeys({})", "needs a dictionary"),
        ("a = {{1}}; SortArray(a, 1)", "column 1"),
        ("Sum({Null()})", "only null"),
        ("Sum({1, '1'})", "int and string"),
        ("JSONParser('[NaN]')", "valid JSON"),
        ("GetJSONString('[]', '/[0]')", "0 is out of range"),
        ("SelectNodes('<a>', '*')", "well-formed"),
    ],
)
def test_failure(run, source, message):
    with pytest.raises(OperationError, match=message):
        run(source)


@pytest.mark.parametrize(
    "source",
    [
        'NetSuiteLogin("org")',
        'FormatDate(0, "YYYY")',
        'FormatDate(0, "dddd")',
        'CVTDate(0, "GeneralDate", "mmm")',
        'Format("%d %d", 1)',
        'DateAdd("q", 1, 0)',
        'ConvertTimeZone(0, "UTC", "UTC", true)',
        'GetJSONStringEx("{}", "/a")',
        'StringToHex($jitterbit.scripting.hex.enable_unicode_support = true; "é")',
        'SelectNodes("<a/>", "upper-case(.)")',
        "ReduceDimension({{1}, 2})",
    ],
)
def test_an_unknown_answer_asks_for_a_mock(run, source):
    line = f'jitterbit.mock("{source.partition("(")[0]}", return_value=...)'
    with pytest.raises(UnsupportedError, match=re.escape(line)):
        run(f"Eval({source}, 0)")


def test_mixed_types_arent_sorted(run):
    with pytest.raises(UnsupportedError, match="int and string"):
        run("a = {1, '2'}; SortArray(a)")


def test_xml_cant_read_a_file(run, tmp_path):
    (private := tmp_path / "private.txt").write_text("private")
    with pytest.raises(UnsupportedError, match="entity"):
        run("GetNodeValue(_1)", f'<!DOCTYPE a [<!ENTITY e SYSTEM "{private.as_uri()}">]><a>&e;</a>')


def test_random_values_come_from_the_seed(run):
    guid, *others = first = run("{GUID(), Random(1, 1000000), RandomString(9)}")
    assert re.fullmatch(r"[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}", guid)
    assert others[1].isalnum()
    assert run("{GUID(), Random(1, 1000000), RandomString(9)}") == first


def test_dates_follow_the_agents_zone(make_host):
    host = make_host(zone("America/New_York"))
    assert host.run('{Long(Date("1970-01-01")), DateAdd("dd", 1, "2024-03-09 12:00"), DayOfMonth(0)}') == [
        5 * 3600,
        "2024-03-10 12:00:00",
        31,
    ]


def test_annotations_convert_the_arguments(run, monkeypatch):
    monkeypatch.setitem(registry.FUNCTIONS, "probe", None)

    @builtin("Probe")
    def probe(host: "object", a: "str", b: int | None, c: "float | None", d: bool = True, *e: VariableName):
        return [host.last_error, a, b, c, d, *e]

    assert FUNCTIONS["probe"].signature == "Probe(a, b, c, d=true, e...)"
    assert run("Probe(1, Null(), '2x')") == ["", "1", None, 2.0, True]
    assert run("Probe(Null(), '3', Null(), 'no', $Out, '$Name')") == ["", "", 3, None, False, "out", "name"]


AWKWARD = [
    *(None, True, 0, -1, 2, 2**63 - 1, -(2**63), 0.5, 1e308, float("inf"), float("nan")),
    *(
        "",
        "a",
        "\0",
        "\ud800",
        "^",
        "\\",
        "(",
        "%s",
        "%x",
        "9" * 5000,
        "dd",
        "yyyy",
        "UTC",
        "JST",
        "0001-01-01",
    ),
    *(
        "9999-12-31 23:59:59",
        "<a>b</a>",
        "/",
        "*",
        "//namespace::*",
        "a=b",
        '{"a": [1]}',
        "{a}",
        b"",
        b"\xff",
    ),
    *(
        [],
        [None],
        [1, "a"],
        [[1], [2.5]],
        [{}],
        {},
        {"a": [1]},
        Date(0, zone("UTC")),
        Date(10**18, zone("UTC")),
    ),
]
OURS = [
    function
    for function in FUNCTIONS.values()
    if function.support is Support.RUNS and (function.special or ".script." in function.function.__module__)
]


def leaks(host, source, count, tries=150):
    """The Python exceptions that escape when the script is given awkward arguments."""
    program, random = compile_script(source, "test"), Random(source)
    samples = (
        product(AWKWARD, repeat=count)
        if count < 3
        else (random.choices(AWKWARD, k=count) for _ in range(tries))
    )
    for arguments in samples:
        try:
            to_string(program.run(host, arguments))
        except JitterbitError:
            pass
        except Exception as error:
            yield f"{source} with {arguments!r:.200}: {error!r}"


@pytest.mark.parametrize("function", OURS, ids=lambda function: function.name)
def test_no_argument_makes_a_function_raise_a_python_error(make_host, function):
    host = make_host(**{"jitterbit.scripting.while.max_iterations": 2})
    for count in filter(function.accepts, range(6) if function.name != "Case" else [2, 4]):
        arguments = ", ".join(f"_{number + 1}" for number in range(count))
        assert next(leaks(host, f"{function.name}({arguments})", count), None) is None


@pytest.mark.parametrize(
    "source",
    [*(f"_1 {sign} _2" for sign in "+-*/^<&"), "_1 == _2", "-_1; !_2", "_1++", "_1[_2]", "_1[_2] = 1"],
)
def test_no_operand_makes_an_operator_raise_a_python_error(host, source):
    assert next(leaks(host, source, 2), None) is None
