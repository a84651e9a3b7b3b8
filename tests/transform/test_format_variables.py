"""The vendor's defaults for XML and text, the variables that change them, and the limits that are ours."""

import pytest

from pytest_jitterbit import Chunking, Csv, SimulationError, UnsupportedError
from pytest_jitterbit.model.components import Script
from pytest_jitterbit.model.transformation import SchemaNode, Transformation, Xml

XSI = 'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'
GAPS = {"a$at": '""', "a$empty$": '""', "a$null$": "Null()", "a$on$": "true"}


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, f'<a {XSI}><null xsi:nil="true"/><on>1</on></a>'),
        ({"include_null_xml": False}, "<a><on>1</on></a>"),
        ({"include_null_xml": False, "include_empty_xml": True}, '<a at=""><empty/><on>1</on></a>'),
        ({"include_null_xml": "false", "num_for_bool": False}, "<a><on>true</on></a>"),
        ({"include_null_xml": False, "prettify": True}, "<a>\n\t<on>1</on>\n</a>"),
    ],
)
def test_the_variables_of_an_xml_target(transform, settings, expected):
    variables = {f"jitterbit.target.xml.{name}": value for name, value in settings.items()}
    assert transform(None, None, "xml", GAPS, variables) == expected


@pytest.mark.parametrize(
    ("text", "unit", "expected"),
    [
        ('""', '""', "<a/>"),
        ('""', '"m"', '<a><b unit="m"/></a>'),
        ("Null()", '"m"', f'<a {XSI}><b xsi:nil="true" unit="m"/></a>'),
    ],
)
def test_gaps_in_an_element_with_attributes(transform, text, unit, expected):
    assert transform(None, None, "xml", {"a$b$": text, "a$b$unit": unit}) == expected


def test_an_element_with_children_is_never_nil(transform):
    assert transform(None, None, "xml", {"a$b$": "Null()", "a$b$c$": "1"}) == "<a><b><c>1</c></b></a>"


def test_xml_is_indented_and_a_prescript_can_set_its_prefix(jitterbit):
    schema = SchemaNode("a", namespace="urn:a", expand=lambda: [SchemaNode("b")])
    prescripts = {"": Script("before", '$jitterbit.target.xml.nsprefix = "shop"')}
    step = Transformation(
        "T", source=None, target=Xml(schema), mappings={"a$b$": Script("b", "1")}, prescripts=prescripts
    )
    assert jitterbit.transform(step).endswith('?>\n<shop:a xmlns:shop="urn:a">\n\t<b>1</b>\n</shop:a>')


def test_records_keep_their_gaps(transform):
    mappings = {"empty": '""', "null": "Null()", "on": "true"}
    assert transform(None, None, "records", mappings) == [{"empty": "", "null": None, "on": True}]


@pytest.mark.parametrize("attributes", ['lang="C" xml:lang="en"', 'xml:lang="en" lang="C"'])
def test_a_source_has_lang_beside_xml_lang(transform, attributes):
    data = f'<a {XSI} {attributes} xsi:type="Book" type="paper"/>'
    mappings = {name: f"a${name}" for name in ("lang", "xml:lang", "type", "xsi:type")}
    assert transform(data, "xml", "csv", mappings) == "C,en,paper,Book\n"


def test_mixed_content_gives_all_its_own_text(transform):
    assert transform("<p>Pay <b>now</b>or<i/> <i/>later</p>", "xml", "csv", {"p": "p$"}) == "Pay or later\n"


@pytest.mark.parametrize(
    ("number", "written"), [(2**63 - 1, 2**63 - 1), (12345678901234567890, 1.23456789012346e19), (7.0, 7)]
)
def test_a_json_number_gets_no_invented_digits(transform, number, written):
    result = transform({"n": number}, "json", "json", {"json$n$": "json$n$"})["n"]
    assert (result, type(result)) == (written, type(written))


def test_the_qualifier_can_be_required(transform):
    output = transform(
        "x,y\n", Csv("a", "b"), "csv", {"a": "a", "b": "b"}, {"jitterbit.text.qualifier_required": True}
    )
    assert output == '"x","y"\n'


@pytest.mark.parametrize("line_end", ["\n", "\r", "\r\n"])
def test_any_line_break_is_quoted(jitterbit, line_end):
    project = jitterbit.project
    step = project.transformation("T", target="csv", mappings={"a": r'"x\ry"', "b": r'"x\ny"'})
    sent = jitterbit.mock(target := project.ftp("Partner").write("out.csv", line_end=line_end))
    project.operation("Write", step, target)
    jitterbit.run("Write")
    sent.assert_called_once_with(f'"x\ry","x\ny"{line_end}')


@pytest.mark.parametrize(("nullable", "expected"), [(False, "0,0\n"), (True, "1,0\n")])
def test_a_gap_in_a_row_can_be_null(transform, nullable, expected):
    variables = {"jitterbit.source.text.csv_nullable": nullable}
    mappings = {"b": "IsNull(b)", "c": "IsNull(c)"}
    assert transform('x,,""\n\n', Csv("a", "b", "c"), "csv", mappings, variables) == expected


def test_a_prescript_can_set_the_variables_of_text(transform):
    names = "text.qualifier_required", "source.text.csv_nullable", "source.preserve_char_whitespace"
    prescripts = {"": ";".join(f"$jitterbit.{name} = true" for name in names)}
    output = transform(" x,\n", Csv("a", "b"), "csv", {"a": "a", "b": "IsNull(b)"}, prescripts=prescripts)
    assert output == '" x","1"\n'


def test_a_nul_character_stops_the_test_unless_the_check_is_off(transform):
    with pytest.raises(UnsupportedError, match="line 2 holds a NUL character"):
        transform("x\ny\0z\n", Csv("a"), "csv", {"a": "a"})
    unchecked = {"jitterbit.transformation.source.check_null_characters": False}
    assert transform("y\0z\n", Csv("a"), "csv", {"a": "a"}, unchecked) == "y\0z\n"


def test_a_node_with_a_control_character_stops_the_test(transform):
    with pytest.raises(UnsupportedError, match=r"holds the character '\\x01'"):
        transform("x\x01\n", Csv("a"), "csv", {"a": "GetInputString(a)"})


@pytest.mark.parametrize(("target", "script"), [("json", "Sqrt(-1)"), ("xml", 'HexToString("01")')])
def test_a_value_that_the_format_cant_hold_stops_the_test(transform, target, script):
    with pytest.raises(UnsupportedError, match=f"can't be written as {target.upper()}"):
        transform(None, None, target, {"json$a$": script})


def test_a_deep_source_stops_the_test(transform):
    with pytest.raises(SimulationError, match="The source is nested too deeply"):
        transform("<a>" * 2000 + "</a>" * 2000, "xml", "csv", {"x": "1"})


@pytest.mark.parametrize("target", ["json", "xml", "csv"])
def test_a_deep_value_in_a_target_stops_the_test(transform, target):
    script = "v = {1}; i = 0; While(i < 3000, v = {v}; i++); v"
    with pytest.raises(SimulationError, match="nested too deeply"):
        transform(None, None, target, {"json$a$": script})


@pytest.mark.parametrize("result", ["v", "JSONStringify(v)"])
def test_a_vast_value_stops_the_test(transform, result):
    script = f"v = {{1}}; i = 0; While(i < 40, v = {{v, v}}; i++); {result}"
    with pytest.raises(SimulationError, match="limit"):
        transform(None, None, "json", {"json$a$": script})


def test_chunked_json_that_would_be_xml_stops_the_test(jitterbit):
    project = jitterbit.project
    step = project.transformation("T", source=Csv("a"), target="json", mappings={"json$item.a$": "a"})
    steps = project.variable_endpoint("in").read(), step, project.variable_endpoint("out").write()
    project.operation("Convert", *steps, chunking=Chunking(size=1))
    with pytest.raises(UnsupportedError, match="array_to_object"):
        jitterbit.run("Convert", {"in": "1\n2\n", "jitterbit.target.json.array_to_object": False})


def test_html_characters_in_xpath_stop_the_test(jitterbit):
    script = '$jitterbit.decode.html.chars = true; Eval(GetNodeValue(SelectSingleNode($xml, "/a")), "failed")'
    assert jitterbit.evaluate(script, {"xml": "<a>1</a>"}) == "1"
    with pytest.raises(UnsupportedError, match="decode.html.chars"):
        jitterbit.evaluate(script, {"xml": "<a>&nbsp;</a>"})
