"""Structures as exports give them: with schemas, envelopes, choices and derived types."""

import json

import pytest

from pytest_jitterbit import ScriptError, UnsupportedError
from pytest_jitterbit.model.components import Script, Unsupported
from pytest_jitterbit.model.transformation import (
    Delimited,
    Field,
    Json,
    Message,
    SchemaNode,
    Transformation,
    Xml,
)


def node(name, *children, **options):
    return SchemaNode(name.rstrip("."), repeats=name.endswith("."), expand=lambda: children, **options)


def flat(*names):
    return Delimited(tuple(map(Field, names)))


@pytest.fixture
def run(jitterbit):
    def run(data, source, target, mappings, **more):
        scripts = {path: Script(path, text) for path, text in mappings.items()}
        step = Transformation("T", source=source, target=target, mappings=scripts, **more)
        return jitterbit.transform(step, data)

    return run


CONTACT = node("Contact", node("Id"), node("Age", type="integer"), node("Email"), virtual=True)
QUERY = Message(
    node("root", node("transaction.", node("body", node("queryResponse", node("records.", CONTACT))))),
    "root$transaction.body$queryResponse$records.",
)
RECORD = QUERY.records + "Contact$"
ENVELOPE = '<s:Envelope xmlns:s="urn:soap"><s:Header/><s:Body>{}</s:Body></s:Envelope>'
RESPONSE = """<queryResponse>
  <records><Id>a</Id><Id>a</Id><Age>41</Age></records><records><Id>b</Id></records>
</queryResponse>"""


@pytest.mark.parametrize("source", [QUERY, Message(records=RECORD)], ids=["schema", "no schema"])
@pytest.mark.parametrize(
    "answer",
    [
        [{"Id": "a", "Age": 41}, {"Id": "b"}],
        '[{"Id": "a", "Age": 41}, {"Id": "b"}]',
        RESPONSE,
        ENVELOPE.format(RESPONSE),
    ],
    ids=["records", "json", "xml", "soap"],
)
def test_a_response_needs_no_envelope(run, source, answer):
    assert (
        run(answer, source, flat("id", "age"), {"id": RECORD + "Id$", "age": RECORD + "Age$"}) == "a,41\nb,\n"
    )


def test_a_soap_fault_fails_the_operation(run):
    fault = ENVELOPE.format("<s:Fault><faultstring>No session</faultstring></s:Fault>")
    with pytest.raises(ScriptError, match="SOAP fault: No session"):
        run(fault, QUERY, flat("id"), {"id": RECORD + "Id$"})


def test_a_source_takes_the_types_of_its_schema(run):
    mappings = {"id": RECORD + "Id$ + 1", "age": RECORD + "Age$ + 1"}
    assert run([{"Id": 7, "Age": "41"}], QUERY, flat("id", "age"), mappings) == "71,42\n"


def test_a_misspelt_key_in_a_record_is_refused(run):
    with pytest.raises(ScriptError, match="The data has 'email'"):
        run([{"email": "x"}], QUERY, flat("a"), {"a": RECORD + "Email$"})


def test_a_path_that_neither_the_schema_nor_the_data_has_is_refused(run):
    with pytest.raises(ScriptError, match=r"has no .*Phone\$"):
        run([{"Id": "a"}], QUERY, flat("a"), {"a": RECORD + "Phone$"})


def test_a_request_is_records_without_envelope_or_choice(run):
    owner = node("owner", node("1", node("Ref", node("id", attribute=True), virtual=True), virtual=True))
    request = Message(node("list", node("session"), node("record.", CONTACT, owner)), "list$record.")
    mappings = {
        "list$session$": '"token"',
        "list$record.Contact$Age$": "age",
        "list$record.Contact$Email$": "Unmap()",
        "list$record.Contact$Account$Id$": '"related"',
        "list$record.owner$1$Ref$id": "7",
    }
    assert json.loads(run("41\n", flat("age"), request, mappings)) == [
        {"Age": 41, "Account": {"Id": "related"}, "owner": {"id": "7"}}
    ]


REFERENCE = node("ref", node("1", node("RecordRef", node("id")), node("CustomRef", node("id")), virtual=True))


@pytest.mark.parametrize(
    "root", [node("list", node("result.", REFERENCE)), None], ids=["schema", "no schema"]
)
@pytest.mark.parametrize("reference", [{"id": "7"}, {"RecordRef": {"id": "7"}}])
def test_a_record_may_leave_out_the_name_of_a_type(run, root, reference):
    mappings = {"id": "list$result.ref$1$RecordRef$id$"}
    assert run([{"ref": reference}], Message(root, "list$result."), flat("id"), mappings) == "7\n"


def test_a_key_at_the_wrong_level_is_refused(run):
    source = Message(node("list", node("result.", node("status", node("ok")))), "list$result.")
    with pytest.raises(ScriptError, match="'ok', which belongs inside 'status'"):
        run([{"ok": True}], source, flat("ok"), {"ok": "list$result.status$ok$"})


PEOPLE = node(
    "people",
    node(
        "person.",
        node("ID", node("System", attribute=True), namespace="urn:p"),
        node("active", type="boolean"),
        node("seen", type="date"),
    ),
    namespace="urn:p",
)


def test_xml_follows_the_schemas_order_namespaces_and_types(run):
    mappings = {
        "people$person.seen$": 'Date("2024-02-03 04:05:06")',
        "people$person.active$": "1",
        "people$person.ID$typID$": '"a"',
        "people$person.ID$typID$System": '"crm"',
    }
    xml = run(None, None, Xml(PEOPLE), mappings)
    assert "".join(line.strip() for line in xml.splitlines()[1:]) == (
        '<NS:people xmlns:NS="urn:p"><person><NS:ID System="crm">a</NS:ID><active>1</active>'
        "<seen>2024-02-03T04:05:06Z</seen></person></NS:people>"
    )
    back = {
        "id": "people$person.ID$typID$",
        "system": "people$person.ID$typID$System",
        "on": "people$person.active$",
    }
    assert run(xml, Xml(PEOPLE), flat(*back), back) == "a,crm,1\n"


def test_a_repeating_choice(run):
    pets = Xml(node("pets", node("1.", node("cat"), node("dog"), virtual=True)))
    mappings = {"cat": "pets$1.cat$", "dog": "pets$1.dog$"}
    assert run("<pets><cat>a</cat><dog>b</dog></pets>", pets, flat(*mappings), mappings) == "a,\n,b\n"


TAGS = Json(node("json", node("count", type="double"), node("tags", node("tag.", node("name")), array=True)))


def test_the_child_of_a_json_array_can_have_any_name(run):
    mappings = {"json$tags$tag.name$": "json$tags$tag.name$", "json$count$": '"2"'}
    assert run('{"tags": [{"name": 1}]}', TAGS, TAGS, mappings) == '{"count": 2, "tags": [{"name": "1"}]}'


@pytest.mark.parametrize(
    "records", [[{"name": "a"}, {"name": "b"}], {"tags": [{"name": "a"}, {"name": "b"}]}]
)
def test_records_are_the_loops_instances_or_the_whole_document(run, records):
    assert run(records, TAGS, flat("name"), {"name": "json$tags$tag.name$"}) == "a\nb\n"


def test_a_loop_on_the_root_gives_a_document_for_each_instance(run):
    assert (
        run("1\n2\n", flat("n"), TAGS, {"json$count$": "n"}, loops={"json$": ""})
        == '{"count": 1}{"count": 2}'
    )


def test_stale_mappings_are_skipped_and_defaults_apply(run):
    source = Delimited((Field("a"), Field("b", default="in")))
    target = Delimited((Field("b"), Field("c", default="out"), Field("d", default="unmapped")))
    mappings = {"b": "b", "d": "Unmap()", "gone": 'RaiseError("stale")'}
    assert run("1,\n", source, target, mappings) == "in,out,unmapped\n"


def test_a_structure_that_is_not_simulated_asks_for_a_mock(run):
    with pytest.raises(UnsupportedError, match=r'(?s)because it is EDI.*jitterbit.mock\("T"'):
        run("x", Unsupported("T", "it is EDI"), flat("a"), {})


def test_a_function_that_needs_a_transformation_asks_for_a_mock(jitterbit):
    with pytest.raises(UnsupportedError, match="RecordCount was called outside a transformation"):
        jitterbit.evaluate("RecordCount()")


def test_the_functions_with_an_answer_outside_a_transformation_give_it(jitterbit):
    assert jitterbit.evaluate('{CountSourceRecords(), GetInputString("a")}') == [1, ""]


def test_a_record_that_skips_a_level_is_refused_without_a_schema(transform):
    with pytest.raises(ScriptError, match="'Name', which belongs inside 'Account'"):
        transform([{"Name": "Acme"}], "records", "csv", {"name": "Account$Name$"})
