import pytest

from pytest_jitterbit import Csv, ScriptError, UnsupportedError

ORDERS = {
    "shop": "North",
    "orders": [
        {"id": 1, "lines": [{"sku": "B", "qty": 2}, {"sku": "A", "qty": 5}]},
        {"id": 2, "lines": []},
        {"id": 3, "lines": [{"sku": "C"}]},
    ],
}
ORDER = "json$orders$item."
LINE = ORDER + "lines$item."
XML = """<?xml version="1.0"?>
<o:orders xmlns:o="urn:orders" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
  <!-- exported -->
  <o:order id="1"><o:id>one</o:id><o:tag>a</o:tag><o:tag> b </o:tag><o:total unit="EUR">5</o:total></o:order>
  <o:order id="2"><o:id>two</o:id><o:tag>c</o:tag><o:total xsi:nil="true"/></o:order>
</o:orders>"""


def test_a_flat_target_has_a_row_for_each_innermost_instance(transform):
    mappings = {"shop": "json$shop$", "id": ORDER + "id$", "sku": LINE + "sku$", "n": "SourceInstanceCount()"}
    assert transform(ORDERS, "json", "csv", mappings) == "North,1,B,1\nNorth,1,A,2\nNorth,3,C,1\n"


def test_nested_loops_follow_the_mappings(transform):
    mappings = {"all$order.id": ORDER + "id$", "all$order.sku.": LINE + "sku$"}
    assert transform(ORDERS, "json", "xml", mappings) == (
        '<all><order id="1"><sku>B</sku><sku>A</sku></order><order id="2"/>'
        '<order id="3"><sku>C</sku></order></all>'
    )


def test_a_stated_loop_reads_the_first_instance_of_deeper_nodes(transform):
    assert transform(ORDERS, "json", "csv", {"sku": LINE + "sku$"}, loops={"": ORDER}) == "B\n\nC\n"


def test_two_separate_loops_need_a_choice(transform):
    with pytest.raises(ScriptError, match="repeat separately"):
        transform({"a": [1], "b": [2]}, "json", "csv", {"x": "json$a$item.", "y": "json$b$item."})


def test_instance_paths(transform):
    mappings = {
        "json$counts$item.": f"Count({ORDER}lines$item#.qty$)",
        "json$nested$": "json$orders$item#.lines$item#.qty$",
        "json$third$": "json$orders$item#3.id$",
        "json$fourth$": "json$orders$item#4.id$",
    }
    assert transform(ORDERS, "json", "json", mappings) == {
        "counts": [2, 0, 0],
        "nested": [[2, 5], [], [None]],
        "third": 3,
        "fourth": None,
    }


def test_changing_an_instance_array_leaves_the_source_alone(transform):
    script = "ids = json$orders$item#.id$; ids[0] = ids[0] + 10; ids[0]"
    assert transform(ORDERS, "json", "csv", {"id": script}, loops={"": ORDER}) == "11\n11\n11\n"


def test_json_arrays_at_the_top_and_inside_arrays(transform):
    mappings = {"json$array.item.": "json$array.item. * 2"}
    assert transform([[1, 2], [], [3]], "json", "json", mappings) == [[2, 4], [], [6]]


def test_json_values_keep_their_types(transform):
    mappings = {
        "json$a$": "0.1 + 0.2",
        "json$b$": "true",
        "json$c$": "Null()",
        "json$d$": '"é"',
        "json$e$": "Unmap()",
    }
    assert transform(None, None, "json", mappings) == {"a": 0.3, "b": True, "c": None, "d": "é"}


def test_a_key_with_punctuation(transform):
    assert transform({"first-name": "Ann"}, "json", "csv", {"name": "json$first?name$"}) == "Ann\n"


def test_xml_attributes_text_and_nil(transform):
    mappings = {
        "attribute": "orders$order.id",
        "element": "orders$order.id$",
        "tags": 'SumString(orders$order.tag#., "+", true)',
        "total": 'IfNull(orders$order.total$, "none")',
        "unit": "orders$order.total$unit",
    }
    assert transform(XML, "xml", "csv", mappings) == "1,one,a+b,5,EUR\n2,two,c,none,\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_xml_in_its_declared_encoding(transform, encoding):
    declared = encoding.removesuffix("-sig").replace("latin-1", "ISO-8859-1")
    data = f'<?xml version="1.0" encoding="{declared}"?>\r\n<a><b>é</b></a>\r\n'.encode(encoding)
    assert transform(data, "xml", "csv", {"b": "a$b$"}) == "é\n"


def test_json_with_a_byte_order_mark(transform):
    assert transform('{"b": "é"}\r\n'.encode("utf-8-sig"), "json", "csv", {"b": "json$b$"}) == "é\n"


def test_xml_targets_with_null_and_unmapped_fields(transform):
    mappings = {"a$id": "Null()", "a$b$": "Null()", "a$c$": "Unmap()", "a$d$": '"<"', "a$d$unit": '"m"'}
    without_nulls = {"jitterbit.target.xml.include_null_xml": False}
    assert transform(None, None, "xml", mappings, without_nulls) == '<a><d unit="m">&lt;</d></a>'


def test_conditions_and_prescripts(transform):
    result = transform(
        "A\nB\nC\n",
        Csv("sku"),
        "json",
        {
            "json$rows$item.text$": "sku + SourceInstanceCount() + TargetInstanceCount()",
            "json$rows$item.of$": "CountSourceRecords()",
            "json$seen$": "$seen",
            "json$hidden$a$": "1",
        },
        conditions={"json$rows$item.": '$seen += RecordCount(); sku != "B"', "json$hidden$": "false"},
        prescripts={"json$": '$seen = "start "'},
    )
    assert result == {"rows": [{"text": "A11", "of": 3}, {"text": "C32", "of": 3}], "seen": "start 011"}


def test_set_instances(transform):
    mappings = {
        "json$count$": 'SetInstances("item", {{"b", 2}, {"a", 1}}); SortInstances("item", {2, 1}); 2',
        "json$pairs$item.name$": "ArgumentList(name, number); name + number",
        "json$pairs$item.first$": "GetInstance()[0] + AutoNumber()",
    }
    pairs = transform(None, None, "json", mappings)["pairs"]
    assert pairs == [{"name": "a1", "first": "a1"}, {"name": "b2", "first": "b2"}]


def test_sort_instances_by_two_keys(transform):
    rows = [{"a": 1, "b": "x"}, {"a": 10, "b": "y"}, {"a": 1, "b": "z"}, {"a": 2, "b": "w"}]
    prescripts = {"json$": 'SortInstances("item", json$item#.a$, true, json$item#.b$, false)'}
    assert transform(rows, "json", "json", {"json$item.": "json$item.b$"}, prescripts=prescripts) == list(
        "zxwy"
    )


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ('SetInstances("iten", {1})', "no repeating node 'iten'.* Did you mean 'item'"),
        ('SetInstances("item", "a")', "needs an array, not a string"),
        ('SortInstances("item", {1, 2})', "2 keys for 1 instances"),
    ],
)
def test_wrong_steering(transform, script, message):
    with pytest.raises(ScriptError, match=message):
        transform(None, None, "json", {"json$item.": "1"}, prescripts={"json$": script})


def test_node_functions(transform):
    mappings = {
        "attributes": "GetSourceAttrNames([orders$order.])",
        "by_name": 'GetSourceInstanceArray([orders$order.])["id"]',
        "attribute_map": "GetSourceInstanceMap([orders$order.])",
        "elements": "GetSourceElementNames([orders$order.])",
        "values": "GetSourceInstanceElementArray([orders$order.])[0]",
        "element_map": 'GetSourceInstanceElementMap([orders$order.])["total"]',
        "nil": "{IsNil([orders$order.total$]), IsNil(orders$order.total$)}",
        "xml": "GetXMLString([orders$order.id$])",
        "qualified": "GetXMLString([orders$order.id$], true)",
    }
    first, second = transform(XML, "xml", "records", mappings)
    assert 'xmlns:o="urn:orders"' in first.pop("qualified")
    assert first == {
        "attributes": ["id"],
        "by_name": "1",
        "attribute_map": {"id": "1"},
        "elements": ["id", "tag", "tag", "total"],
        "values": "one",
        "element_map": "5",
        "nil": [False, False],
        "xml": "<id>one</id>",
    }
    assert second["nil"] == [True, True]


def test_a_json_node_as_xml(transform):
    xml = transform({"a": {"b": [1, True]}}, "json", "records", {"x": "GetXMLString([json$a$])"})
    assert xml == [{"x": "<a><b><item>1</item><item>true</item></b></a>"}]


@pytest.mark.parametrize(
    ("data", "source", "path", "message"),
    [
        (ORDERS, "json", LINE + "skuu$", "The data has 'sku': one of the two seems misspelt"),
        (ORDERS, "json", "json$Shop$", "The data has 'shop'"),
        (ORDERS, "json", "root$shop$", "has no root.* 'json'"),
        (ORDERS, "json", "json$orders$id$", r"json\$orders\$ repeats"),
        (ORDERS, "json", "json$orders$", r"json\$orders\$ repeats"),
        (ORDERS, "json", ORDER, "isn't a value. It has the fields id, lines"),
        (ORDERS, "json", "json$shop$name$", "is a value, not an object"),
        (ORDERS, "json", "json$item.id$", "is an object, not an array"),
        (XML, "xml", "order$id$", "has no order.* 'orders'"),
        (XML, "xml", "orders$order$id$", r"orders\$order\$ repeats"),
        (XML, "xml", "orders$order.total$unit$", "is an attribute"),
        (None, None, "json$a$", "has no source"),
    ],
)
def test_a_path_that_is_evidently_wrong_is_refused(transform, data, source, path, message):
    with pytest.raises(ScriptError, match=message):
        transform(data, source, "csv", {"x": path})


def test_a_misspelt_loop_is_refused(transform):
    with pytest.raises(ScriptError, match="The data has 'orders'"):
        transform(ORDERS, "json", "csv", {"id": ORDER + "id$"}, loops={"": "json$ordrs$item."})


def test_a_similar_name_that_is_read_too_is_no_misspelling(transform):
    mappings = {"a": "json$mailingStreet$", "b": "json$mailingState$"}
    assert transform({"mailingStreet": "x"}, "json", "csv", mappings) == "x,\n"


def test_nested_records(transform):
    records = [{"Id": 1, "lines": [{"sku": "A"}, {"sku": "B"}]}, {"Id": 2}]
    mappings = {"id": "Id", "items.code$": "lines.sku$", "row": "GetSourceInstanceMap([lines.])"}
    assert transform(records, "records", "records", mappings, loops={"": ""}) == [
        {"id": 1, "items": [{"code": "A"}, {"code": "B"}], "row": {"sku": "A"}},
        {"id": 2, "items": [], "row": {}},
    ]


def test_no_records_give_no_instances(transform):
    mappings = {"json$rows$item.id$": "id = Id; id", "json$fixed$item.": "n = 1; n"}
    assert transform([], "records", "json", mappings) == {"rows": [], "fixed": [1]}


def test_text_is_not_a_node(transform):
    with pytest.raises(ScriptError, match="needs a node"):
        transform(None, None, "xml", {"a$b$": 'GetXMLString("text")'})


def test_an_absent_field_is_null(transform):
    mappings = {"a": "IsNull(json$phone$)", "b": "IsNull(json$street2$)", "c": "IsNull(json$owner$name$)"}
    assert transform({"street1": "x"}, "json", "csv", mappings) == "1,1,1\n"


@pytest.mark.parametrize(
    ("data", "source", "message"),
    [
        ('{"a": ', "json", "isn't valid JSON"),
        ("[1,]", "json", "isn't valid JSON"),
        ("<a><b></a>", "xml", "isn't well-formed XML"),
        ("", "xml", "isn't well-formed XML"),
        ('{"a": NaN}', "json", "isn't valid JSON"),
    ],
    ids=range(5),
)
def test_a_malformed_source_fails(transform, data, source, message):
    with pytest.raises(ScriptError, match=message):
        transform(data, source, "csv", {"x": "1"})


def test_an_entity_is_our_limit_and_not_a_failure_of_the_operation(transform):
    with pytest.raises(UnsupportedError, match="entities aren't resolved"):
        transform('<!DOCTYPE a [<!ENTITY e "text">]><a>&e;</a>', "xml", "csv", {"x": "1"})


@pytest.mark.jitterbit_hazard("script-aborted")
def test_a_failed_file_function_nulls_only_its_mapping(jitterbit, transform):
    missing = jitterbit.project.ftp("Files").read("missing.txt")
    assert transform(None, None, "csv", {"a": f'ReadFile("{missing.tag}")', "b": "2"}) == ",2\n"
