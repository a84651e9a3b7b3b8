"""Integration Studio exports, run: the shapes that real ones have."""

import zlib
from base64 import b64encode

import pytest

from pytest_jitterbit import OperationError
from pytest_jitterbit.errors import UnknownNameError, UnsupportedError
from tests.support.integration_studio import (
    activity,
    component,
    endpoint,
    operation,
    rule,
    transformation,
)

QUERY = "root$transaction.response$body$queryResponse$result$records."
UPSERT = "root$transaction.body$upsert$"
XSD = """<?xml version="1.0" encoding="utf-16"?>
<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema"><xs:element name="note"><xs:complexType><xs:sequence>
  <xs:element name="für" type="{}"/><xs:element name="text" type="xs:string"/>
</xs:sequence></xs:complexType></xs:element></xs:schema>"""
NOTE = [rule("note$text$", '"hi"'), rule("note$für$", "7.9")]


def node(name, *children, **keys):
    """A child is a node or a text field's name. A name that ends in * repeats."""
    listed = [{"N": each, "T": "string"} if isinstance(each, str) else each for each in children]
    return {"N": name.rstrip("*"), "MX": "unbounded" if name.endswith("*") else 1, "C": listed, **keys}


def xml(root):
    return {"document": {"root": root, "O": {"customSchemaIsXml": True}}}


def message(root):
    return {"root": root, "O": {"contentType": "xml"}}


def query(name, *fields):
    output = {"root": node("Lead", *fields, O={"prefixPath": QUERY})}
    return activity(name, "salesforce", "source", output=output)


def loop(source, target):
    return {"srcLoopPath": source, "tgtLoopPath": target}


def body(document):
    """Without its declaration and its indentation."""
    return "".join(line.strip() for line in document.splitlines()[1:])


def test_a_query_is_written_to_ftp_with_the_schema_of_the_activity_before(studio):
    place = {"path": {"value": "out"}, "file_name": {"value": "leads.xml"}}
    rules = [
        rule("records$Lead.Name$", f"{QUERY}Lead$Name$"),
        rule("records$Lead.Firm$", f"{QUERY}Lead$Firm$Name$"),
    ]
    target = xml(node("records", node("Lead*", "Name", "Firm")))
    jitterbit = studio(
        operation("Load", ("leads", 500), ("pause", 400), ("map", 700), ("save", 500)),
        query("Leads", "Name", node("Firm", "Name")),
        component(400, "Pause", scriptBody="<trans></trans>"),
        transformation(None, target, rules, loopMappingRules=[loop(QUERY, "records$Lead.")]),
        activity("Save", "ftp", "target", place),
        endpoint("Scratch", "ftp", locator="files.example.com"),
    )
    jitterbit.mock("Leads", [{"Name": "Åse", "Firm": {"Name": "Fjord"}}])

    jitterbit.run("Load")

    written = jitterbit.remote("files.example.com").files["out/leads.xml"].decode()
    assert body(written) == "<records><Lead><Name>Åse</Name><Firm>Fjord</Firm></Lead></records>"


def test_an_upsert_takes_records_with_one_parent_in_a_lookup_and_answers(studio):
    request = {"root": node("Lead*", "Name", "Note", node("Firm*", "Code__c"), O={"prefixPath": UPSERT})}
    result = node("upsertResponse", node("result*", "id"))
    response = {"root": node("root", node("transaction*", node("response", node("body", result))))}
    rules = [rule(f"{UPSERT}Lead.Name$", '"Åse"'), rule(f"{UPSERT}Lead.Firm.Code__c$", "7")]
    keep = rule("ids$id$", "$id = root$transaction.response$body$upsertResponse$result.id$")
    jitterbit = studio(
        operation("Load", ("map", 700), ("save", 500), ("keep", 700)),
        transformation(None, None, [*rules, rule(f"{UPSERT}Lead.Note$", " ")]),
        activity("Save", "salesforce", "target", input=request, output=response),
        component(700, "Keep", target=xml(node("ids", "id")), mappingRules=[keep]),
    )
    save = jitterbit.mock("Save", [{"id": "00Q1"}])

    assert jitterbit.run("Load").variables["id"] == "00Q1"
    save.assert_called_once_with([{"Name": "Åse", "Firm": {"Code__c": "7"}}])


def test_a_call_whose_polarity_is_source_gets_its_request_and_fills_a_variable(studio):
    reply = node("OUT", node("Item*", "Code", node("Error*", "Text")))
    loops = [loop("OUT$Item.", "OUT$Item."), loop("OUT$Item.Error.", "OUT$Item.Error.")]
    copies = [rule(path, path) for path in ("OUT$Item.Code$", "OUT$Item.Error.Text$")]
    jitterbit = studio(
        operation("Load", ("map", 700), ("create", 500), ("keep", 700), ("hold", 500)),
        transformation(None, None, [rule("IN$Item.Code$", '"a"')]),
        activity(
            "Create", "Erp", "source", input=message(node("IN", node("Item*", "Code"))), output=message(reply)
        ),
        component(
            700, "Keep", target={"document": message(reply)}, mappingRules=copies, loopMappingRules=loops
        ),
        activity("Hold", "variable", "target", endpoint={"id": "reply"}),
        endpoint("Reply", "variable", variable="erp.reply"),
    )
    create = jitterbit.mock("Create", [{"Code": "a", "Error": [{"Text": "x"}, {"Text": "y"}]}, {"Code": "b"}])

    run = jitterbit.run("Load")

    create.assert_called_once_with([{"Code": "a"}])
    assert body(run.variables["erp.reply"]) == (
        "<OUT><Item><Code>a</Code><Error><Text>x</Text></Error><Error><Text>y</Text></Error></Item>"
        "<Item><Code>b</Code></Item></OUT>"
    )


def test_an_activity_that_could_take_a_request_is_a_source_where_it_comes_first(studio):
    schemas = {"input": message(node("IN", "Page")), "output": message(node("OUT", "Code"))}
    jitterbit = studio(operation("Load", ("search", 500)), activity("Search", "Erp", "source", **schemas))
    search = jitterbit.mock("Search", [])

    jitterbit.run("Load")

    search.assert_called_once_with()


def test_a_variable_is_read(studio):
    jitterbit = studio(
        operation("Load", ("read", 500), ("write", 500)),
        activity("Read", "variable", "source"),
        activity("Write", "variable", "target", endpoint={"id": "copy"}),
        endpoint("Scratch", "variable", variable="given"),
        endpoint("Copy", "variable", variable="copy"),
    )
    assert jitterbit.run("Load", variables={"given": "text"}).variables["copy"] == "text"


@pytest.mark.parametrize(("error", "following"), [(None, "Report"), (OperationError("No"), "Alert")])
def test_outcomes_come_from_the_component_and_not_from_a_workflows_copy(studio, error, following):
    outcomes = [{"outcomeType": 100, "operationId": "report"}, {"outcomeType": 200, "operationId": "alert"}]
    jitterbit = studio(
        operation("Load", ("work", 400), outcomes=outcomes),
        operation("Report"),
        operation("Alert"),
        component(400, "Work", scriptBody=""),
        workflows=[{"operations": [operation("Load", ("gone", 400)) | {"name": "New Operation"}]}],
    )
    jitterbit.mock("Work", side_effect=error)

    assert jitterbit.run("Load").names == ["Load", following]


def test_a_transformation_takes_the_schemas_of_each_place_where_it_stands(studio):
    def create(name, kind):
        return activity(name, "Erp", "source", input=message(node("IN", node("Item*", node("Code", T=kind)))))

    jitterbit = studio(
        *[operation(f"To {name}", ("map", 700), (name, 500)) for name in ("text", "more", "number")],
        *[create("text", "string"), create("more", "string"), create("number", "integer")],
        transformation(None, None, [rule("IN$Item.Code$", "7")]),
    )
    text, number = jitterbit.mock("text"), jitterbit.mock("number")

    jitterbit.run("To text")
    jitterbit.run("To number")

    text.assert_called_once_with([{"Code": "7"}])
    number.assert_called_once_with([{"Code": 7}])
    assert len({each.steps[0] for each in jitterbit.project.operations.values()}) == 2
    with pytest.raises(UnknownNameError, match="(?s)ambiguous.*To number, step 1"):
        jitterbit.mock("Map")
    jitterbit.mock("Map", [{"Code": 8}], kind="transformation", operation="To number")
    jitterbit.run("To number")
    number.assert_called_with([{"Code": 8}])


@pytest.mark.parametrize("marks", [{"isPreconditionScript": True}, {"isPreconditionScript": False}, {}])
def test_each_copy_of_a_node_has_its_own_condition(studio, marks):
    rules = [
        rule("batch$item?2.code$", '"C"', targetPath="batch/item#2/code"),
        rule("batch$item?2.", "true", targetPath="batch/item#2", **marks),
        rule("batch$item?1.code$", '"B"', targetPath="batch/item#1/code"),
        rule("batch$item?1.", "false", targetPath="batch/item#1", **marks),
        rule("batch$item.code$", '"A"'),
    ]
    copies = {"duplicatedNodes": {"batch/item": ["in any form"]}, "removedNodes": {}}
    target = xml(node("batch", node("item*", "code")))
    jitterbit = studio(transformation(None, target, rules, duplicateNodesInfo=copies))

    assert (
        body(jitterbit.transform("Map"))
        == "<batch><item><code>A</code></item><item><code>C</code></item></batch>"
    )


@pytest.mark.parametrize("place", ["batch$tag.", "batch$tag.#text$"])
def test_a_script_on_an_element_that_holds_text_is_its_value(studio, place):
    target = xml(node("batch", node("tag*", node("#text", T="integer"), node("kind", ATR=True))))
    jitterbit = studio(transformation(None, target, [rule(place, "7.9")]))
    assert body(jitterbit.transform("Map")) == "<batch><tag>7</tag></batch>"


def test_an_uploaded_schema(studio):
    upload = {"filename": "note.xsd", "format": "xsd", "otherProperties": {"rootNode": "{}note"}}
    jitterbit = studio(
        transformation(None, {"id": "note"}, NOTE),
        component(900, "Note", originalContent=XSD.format("xs:int"), **upload),
    )
    assert body(jitterbit.transform("Map")) == "<note><für>7</für><text>hi</text></note>"


def test_a_schema_that_was_generated_from_a_sample(studio):
    packed = b64encode(zlib.compress(XSD.format("xs:int").encode("utf-16"))).decode()
    roots = [{"key": "PossibleRootNodes", "value": "note"}]
    jitterbit = studio(
        transformation(None, {"name": "Note"}, NOTE),
        component(900, "Note", filename="made.xsd", format="xml", originalContent="<note/>"),
        assets=[{"path": "made.xsd", "properties": roots, "compressedContent": packed}],
    )
    assert body(jitterbit.transform("Map")) == "<note><für>7</für><text>hi</text></note>"


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"originalContent": "<xs:schema"}, "'Note' is damaged .*Orders.json"),
        ({"originalContent": XSD.format("Elsewhere")}, "doesn't hold the type Elsewhere"),
        ({"originalContent": XSD, "otherProperties": {}}, "doesn't hold the root element"),
        ({"originalContent": "{}", "format": "edi"}, "isn't XSD, XML or JSON"),
    ],
)
def test_an_upload_that_cannot_be_read_stops_its_transformation(studio, keys, reason):
    upload = {"filename": "note.xsd", "format": "xsd", "otherProperties": {"rootNode": "note"}}
    jitterbit = studio(transformation(None, {"id": "note"}, NOTE), component(900, "Note", **upload | keys))
    with pytest.raises(UnsupportedError, match=reason):
        jitterbit.transform("Map")
