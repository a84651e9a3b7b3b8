"""Loaded projects, run: the constructs that real projects rely on."""

import json
import sqlite3
from contextlib import closing

import pytest

from pytest_jitterbit import Status
from pytest_jitterbit.errors import ScriptError, UnsupportedError
from tests.support.design_studio import CIPHERTEXT, items, long_text, step

QUERY = "root$transaction.response$body$queryResponse$result$records."


def test_scripts_reach_components_by_their_stored_references(export, deploy):
    place = {"locator": CIPHERTEXT, "file_name": "[name].txt"}
    source, target = export.source("Count", **place), export.target("Count", **place)
    write = export.script("Write", f'WriteFile("t.{target}", _1); FlushFile("t.{target}");')
    mail = export.entity("EmailMessage", "Done", send_to="a@example.com", subject="Read [count]")
    child = export.operation("Child", export.script("Read", f'$count = ReadFile("s.{source}");'))
    text = f'$name = "n"; RunScript("sc.{write}", "7"); RunOperation("op.{child}"); // RunScript("sc.gone")'
    export.operation("Parent", export.script("Start", text), success_message_id=mail)
    jitterbit = deploy()

    assert jitterbit.run("Parent").names == ["Parent", "Child"]
    assert [sent.subject for sent in jitterbit.outbox] == ["Read 7"]


def test_an_encrypted_variable_asks_for_its_value(export, deploy):
    export.entity("ProjectVariable", "Region", value=CIPHERTEXT)
    export.operation("Load", export.script("Work", "$seen = $region;"))
    with pytest.raises(UnsupportedError, match='variables={"Region"'):
        deploy().run("Load")

    assert deploy(variables={"Region": "EU"}).run("Load").variables["seen"] == "EU"


def test_a_missing_step_asks_for_a_mock(export, deploy):
    export.operation("Load", step("SCRIPT", "gone"))
    with pytest.raises(UnsupportedError, match="doesn't hold its script.*\n.*mock..Load, step 1"):
        deploy().run("Load")
    jitterbit = deploy()
    jitterbit.mock("Load, step 1")

    assert jitterbit.run("Load").status == Status.SUCCESS


def test_an_operation_without_its_file_stops_only_a_run_that_reaches_it(export, deploy):
    lost = export.operation("Lost")
    del export.files[f"Data/Operation/{lost}.xml"]
    export.operation("Load", export.script("Start", f'If($call, RunOperation("op.{lost}"))'))

    assert deploy().run("Load").status == Status.SUCCESS
    with pytest.raises(UnsupportedError, match="which project.xml lists"):
        deploy().run("Load", {"call": True})


def test_a_download_feeds_a_dictionary_through_a_condition(export, deploy):
    rows = export.document("code", "name", delimiter="\t", text_qualifier="")
    rules = {"[]": "[]", "//PRESCRIPT/": "$names = Dict();", "/PRECONDITION/": "$names[code] = name; false"}
    rules |= {"code": "code", "stale": "RaiseError('stale')"}
    place = {"locator": CIPHERTEXT, "file_name": "states.txt"}
    fill = export.transformation("Fill", rules, source=rows, target=rows)
    index = export.operation("Index", export.source("Copy", "LocalFile", **place), fill)
    download = (
        export.source("Remote", "FTP", path="/in", **place),
        export.target("Copy", "LocalFile", **place),
    )
    export.operation("Download", *download, success_operation_id=index)
    jitterbit = deploy()
    jitterbit.remote("Remote").write("in/states.txt", "A\tAlpha\r\nB\tBeta\r\n")

    assert jitterbit.run("Download").variables["names"] == {"A": "Alpha", "B": "Beta"}


def test_joined_tables_become_rows(export, deploy):
    order, line = '"S"."order"', '"S"."order-line"'
    erp = export.source("ERP", "Database")
    body = (
        f'<InputStructure sourceId="{erp}">{items({"includeSchemaName": 1})}'
        + long_text("DbTables", f"{order},{line},")
        + f"<Relations><Relation parentTable='{order}' parentField='No' childTable='{line}' childField='No'/>"
        + f"</Relations><Filters><Entry table='{line}' column='Open-qty' condition='&gt;0'/></Filters>"
        + "</InputStructure>"
    )
    rules = {
        "[]": "[S:order.S:order?line.]",
        "buyer": "S:order.Buyer",
        "open": "S:order.S:order?line.Open?qty",
    }
    rows = export.transformation(
        "Rows", rules, target=export.document("buyer", "open"), source_type_id=3, body=body
    )
    export.operation("Extract", erp, rows, export.target("Out", file_name="out.csv", writeHeaders=1))
    jitterbit = deploy()

    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(f"""
            ATTACH ':memory:' AS S;
            CREATE TABLE {order} ("No", Buyer);
            CREATE TABLE {line} ("No", "Open-qty");
            INSERT INTO {order} VALUES (1, 'north'), (2, 'south');
            INSERT INTO {line} VALUES (1, 5), (1, 0), (2, 7), (1, 6);
        """)
        jitterbit.connect("ERP", database)
        header, *written = jitterbit.run("Extract").agent.files["out.csv"].decode().splitlines()

    assert (header, sorted(written)) == ("buyer,open", ["north,5", "north,6", "south,7"])


def test_salesforce_records_pass_through_xml_to_netsuite(export, deploy):
    export.schema(
        "a.xsd",
        """<xs:complexType name="Id"><xs:simpleContent><xs:extension base="xs:string">
          <xs:attribute name="system"/></xs:extension></xs:simpleContent></xs:complexType>
        <xs:complexType name="Ref"><xs:simpleContent><xs:extension base="Id"/></xs:simpleContent>
          </xs:complexType>
        <xs:complexType name="Person"><xs:sequence><xs:element name="ID" type="Id"/></xs:sequence>
          <xs:attribute name="externalId"/></xs:complexType>
        <xs:complexType name="Record"><xs:sequence><xs:element name="Contact" type="Person"/></xs:sequence>
          </xs:complexType>
        <xs:complexType name="List"><xs:sequence>
          <xs:element name="record" type="Record" maxOccurs="unbounded"/>
          </xs:sequence></xs:complexType>
        <xs:element name="people" type="List"/><xs:element name="upsertList" type="List"/>
        <xs:element name="reply" type="List"/>""",
    )

    def side(name, code, root):
        return {f"{name}_type_id": code, f"{name}_xml": "a.xsd", f"{name}dtd_root": root}

    call = export.entity("WebServiceCall", "Shared", salesforce_wizard_object=1)
    query = export.entity("SalesforceQuery", "Contacts", long_text("query_string", "SELECT Id [where{}]"))
    upsert = export.entity("NetSuiteUpsert", "Upsert")
    key = "people$record.Contact$ID$Id$"
    to_xml = export.transformation(
        "To XML",
        {"[people$record.]": f"[{QUERY}]", key: f"{QUERY}Contact$Id$", f"{key}system": '"crm"'},
        source_type_id=14,
        body=f'<InputStructure wsCallId="{call}"/>',
        **side("target", 4, "people"),
    )
    request = export.transformation(
        "Request",
        {
            "[upsertList$record.]": "[people$record.]",
            "upsertList$record.Contact$externalId": f"{key}system + {key}",
        },
        body=f'<OutputStructure callId="{upsert}"/>',
        **side("source", 4, "people") | side("target", 101, "upsertList"),
    )
    response = export.transformation(
        "Response",
        {"[]": "[jbroot$]", "n": "$saved = Count(jbroot$jbresponse$reply$record#.Contact$externalId)"},
        target=export.document("n"),
        body=f'<InputStructure callId="{upsert}"/>',
        **side("source", 102, "reply"),
    )
    send = export.operation("Send", export.source("People", file_name="p.xml"), request, upsert, response)
    fetch = call, to_xml, export.target("People", file_name="p.xml")
    export.operation("Fetch", *fetch, salesforce_wizard_guid=query, success_operation_id=send)
    jitterbit = deploy()
    salesforce = jitterbit.mock("Contacts", [{"Id": "1"}, {"Id": "2"}])
    netsuite = jitterbit.mock("Upsert", side_effect=lambda records: records)

    run = jitterbit.run("Fetch")

    salesforce.assert_called_once_with("SELECT Id ")
    netsuite.assert_called_once_with([{"externalId": "crm1"}, {"externalId": "crm2"}])
    assert run.variables["saved"] == 2


def test_the_previous_target_is_posted_and_the_response_kept(export, deploy):
    reply = export.target("Reply", "GlobalData", locator="reply")
    post = export.target("Post", "HTTP", httpurl=CIPHERTEXT, http_verb=2, target_target_id=reply)
    send = export.operation("Send", step("SOURCE", "d1b5723a-3aaa-4205-846d-dcca925e901e"), post)
    make = export.transformation("Make", {"json$id$": '"a"'}, target_type_id=17)
    export.operation("Make", make, export.target("Out", file_name="a.json"), success_operation_id=send)
    jitterbit = deploy(overrides={"Post": {"url": "https://example.com/in"}})
    route = jitterbit.http.post("https://example.com/in", body="accepted")

    assert jitterbit.run("Make").variables["reply"] == "accepted"
    assert json.loads(route.calls[0].request.body) == {"id": "a"}


def test_an_email_that_was_left_out_is_dropped_by_an_override(export, deploy):
    export.operation("Load", export.script("Work", "1"), success_message_id="left out")
    with pytest.raises(UnsupportedError, match='overrides={"Load": {"on_success"'):
        deploy().run("Load")

    assert deploy(overrides={"Load": {"on_success": []}}).run("Load").status == Status.SUCCESS


def test_nested_json_arrays_feed_a_salesforce_update_that_has_no_schema(export, deploy):
    def array(name, child):
        return (
            f'<xs:element name="{name}" maxOccurs="{"unbounded" if name == "array" else 1}"><xs:complexType>'
            f'<xs:sequence>{child}</xs:sequence><xs:attribute name="array" fixed="true"/>'
            "</xs:complexType></xs:element>"
        )

    cell = '<xs:element name="item" type="xs:string" maxOccurs="unbounded"/>'
    export.schema("a.xsd", array("json", array("array", cell)))
    call = export.entity("WebServiceCall", "Shared", salesforce_wizard_object=1)
    record = "root$transaction.body$update$sObjects."
    rules = {f"[{record}]": "[json$array.]", f"{record}Lead$Id$": "FindByPos(2, json$array.item#.)"}
    schema = {"source_type_id": 17, "source_xml": "a.xsd", "sourcedtd_root": "json"}
    body = f'<OutputStructure wsCallId="{call}"/>'
    request = export.transformation("Request", rules, target_type_id=12, body=body, **schema)
    steps = export.source("Rows", "GlobalData", locator="rows"), request, call
    export.operation("Update", *steps, salesforce_wizard_guid=export.entity("SalesforceUpdate", "Leads"))
    jitterbit = deploy()
    leads = jitterbit.mock("Leads")

    jitterbit.run("Update", {"rows": '[["a", "1"], ["b", "2"]]'})

    leads.assert_called_once_with([{"Id": "1"}, {"Id": "2"}])


def test_text_without_tags_yields_itself(export, deploy):
    out = export.target("Out", "GlobalData", locator="out", append_file=1)
    script = export.entity("Script", "Text", long_text("script", "it's at http://a;"))
    constant = export.transformation("Constant", {"a": "X"}, target=export.document("a"))
    entry = f"Data/Transformation/{constant}.xml"
    export.files[entry] = export.files[entry].replace("&lt;trans&gt;\nX\n&lt;/trans&gt;", "1 + 1")
    export.operation("Write", script, out, constant, out)

    assert deploy().run("Write").variables["out"] == "it's at http://a;1 + 1\n"


@pytest.fixture
def queried(export, deploy):
    """Runs a query whose response has no stored tree, and gives the rows that these rules make of it."""

    def run(rules, records):
        call = export.entity("WebServiceCall", "Shared", operation="query")
        rows = export.document(*(name for name in rules if name != "[]"))
        response = export.transformation("Rows", rules, target=rows, source_type_id=14)
        out = export.target("Out", "GlobalData", locator="out")
        wizard = export.entity("SalesforceQuery", "Find")
        export.operation("Query", call, response, out, salesforce_wizard_guid=wizard)
        jitterbit = deploy()
        jitterbit.mock("Find", records)
        return jitterbit.run("Query").variables["out"]

    return run


@pytest.mark.parametrize("name", ["Contact", "npe01__Payment__c"])
def test_the_operation_shows_that_a_response_is_from_salesforce(queried, name):
    assert queried({"[]": f"[{QUERY}]", "id": f"{QUERY}{name}$Id$"}, [{"Id": "a"}, {"Id": "b"}]) == "a\nb\n"


@pytest.mark.parametrize("wrapped", [[{"Lead": {"Id": "a"}}], {"done": True, "records": [{"Id": "a"}]}])
def test_records_in_their_envelope_do_not_read_as_null(queried, wrapped):
    with pytest.raises(ScriptError, match="one level too many"):
        queried({"[]": f"[{QUERY}]", "id": f"{QUERY}Lead$Id$"}, wrapped)


def test_a_query_s_response_has_its_size(queried):
    result = QUERY.removesuffix("records.")
    assert queried({"size": f"{result}size$", "done": f"Bool({result}done$)"}, [{"Id": "a"}] * 3) == "3,1\n"


def test_a_soap_header_is_not_taken_for_the_records(queried):
    rules = {"[]": f"[{QUERY}]", "id": f"{QUERY}Lead$Id$"}
    rules["used"] = "root$transaction.response$header$LimitInfoHeader$limitInfo.current$"
    assert queried(rules, [{"Id": "a"}]) == "a,\n"


def test_the_request_beside_a_response_does_not_read_as_null(queried):
    with pytest.raises(UnsupportedError, match="is in the request"):
        queried({"soql": "root$transaction.request$body$query$queryString$"}, [{"Id": "a"}])


def order_schema(export):
    export.schema("line.xsd", '<xs:element name="units" type="xs:int"/>')
    export.schema(
        "my order.xsd",
        """<xs:include schemaLocation="https://example.com/line.xsd"/><xs:element name="order">
        <xs:complexType><xs:sequence><xs:element ref="units"/></xs:sequence></xs:complexType></xs:element>""",
    )


def test_a_stale_mapping_of_a_tree_does_not_run(export, deploy):
    order_schema(export)
    rules = {"order$units$": "2", "order$gone$": "1 / 0", "order$old./PRECONDITION/": "1 / 0"}
    export.transformation("Make", rules, target_type_id=4, target_xml="my order.xsd", targetdtd_root="order")

    assert deploy().transform("Make", "").endswith("<order>\n\t<units>2</units>\n</order>")


@pytest.mark.parametrize(
    ("elements", "attributes", "open_path", "stale_path"),
    [
        ("<xs:any/>", "", "order$note$", "order$note"),
        ("", "<xs:anyAttribute/>", "order$note", "order$note$"),
    ],
)
def test_a_mapping_into_a_wildcard_asks_for_a_mock(
    export, deploy, elements, attributes, open_path, stale_path
):
    content = f'<xs:sequence><xs:element name="units"/>{elements}</xs:sequence>{attributes}'
    export.schema(
        "a.xsd", f'<xs:element name="order"><xs:complexType>{content}</xs:complexType></xs:element>'
    )
    target = {"target_type_id": 4, "target_xml": "a.xsd", "targetdtd_root": "order"}
    export.transformation("Open", {"order$units$": "2", open_path: "3"}, **target)
    export.transformation("Stale", {"order$units$": "2", stale_path: "3"}, **target)

    assert deploy().transform("Stale", "").endswith("<order>\n\t<units>2</units>\n</order>")
    with pytest.raises(UnsupportedError, match=r"doesn't declare order\$note.*wildcard"):
        deploy().transform("Open", "")


@pytest.mark.parametrize(
    ("flag", "units", "fails"), [("true", "2.5", True), ("true", "2", False), ("false", "2.5", False)]
)
def test_source_xml_is_validated_when_the_transformation_asks(export, deploy, flag, units, fails):
    order_schema(export)
    source = {"source_type_id": 4, "source_xml": "my order.xsd", "sourcedtd_root": "order"}
    read = export.transformation(
        "Read", {"n": "order$units$"}, target=export.document("n"), DoSourceXmlValidation=flag, **source
    )
    export.operation("Load", export.source("In", "GlobalData", locator="in"), read)

    run = deploy().run("Load", {"in": f"<order><units>{units}</units></order>"})

    assert run.status == (Status.ERROR if fails else Status.SUCCESS)
    assert not fails or "against its schema: Element 'units': '2.5' is not a valid value" in run.error


@pytest.mark.parametrize(
    ("data", "refusal"),
    [
        ("a,1\n,2\n", "line 2: the required field 'sku' is empty"),
        ("a,1\nb,\n", "row 2: the required field 'sku' is empty"),
        ("a,1\nb,x\\ty\n", r"line 2 holds \\t"),
    ],
)
def test_data_that_a_text_format_s_unknown_rules_would_touch_is_refused(export, deploy, data, refusal):
    rows = export.document('<Field name="sku" required="1"/>', "note", escape_sequences=1)
    export.transformation("Copy", {"sku": "note"}, source=rows, target=rows)
    jitterbit = deploy()

    assert jitterbit.transform("Copy", "a,C:\\data\n") == "C:\\data,\n"
    with pytest.raises(UnsupportedError, match=refusal):
        jitterbit.transform("Copy", data)


def test_text_among_the_headers_is_not_sent(export):
    export.target("Post", "HTTP", http_verb=2, http_request_headers='X-Id: [id]\n\n{"a": 1}')
    assert export.find("Post").headers == {"X-Id": "[id]"}
