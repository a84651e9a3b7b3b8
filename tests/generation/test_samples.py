"""The data that each kind of input gets."""

import re
from functools import partial

import pytest

from pytest_jitterbit.formats.patterns import example_of
from pytest_jitterbit.trials.samples.inventing import flag, guess_kind, sample, telling_combinations
from pytest_jitterbit.trials.samples.queries import columns_of, is_query, opening
from tests.support.check import CIPHERTEXT, NOTHING, step, studio_export
from tests.support.design_studio import long_text

RECORDS = "root$transaction.response$body$queryResponse$result$records."
UPSERT = "root$transaction.body$upsert$Account."


def only(mapping):
    [value] = mapping.values()
    return value


def output(expect):
    return [line.split(",") for line in only(only(expect["files"])).splitlines()]


@pytest.mark.parametrize(
    ("name", "declared", "expected"),
    [
        ("BillingCountry", "string", "Billing country 1042"),
        ("contact_email", "string", "person1042@example.com"),
        ("OrderQty__c", "string", 1042),
        ("UnitPrice", None, 1042.25),
        ("CloseDate", "string", "2022-02-23"),
        ("CloseDate", "integer", 1042),
        ("名前", "string", "名前 1042"),
    ],
)
def test_a_value_suits_its_type_and_then_its_name(name, declared, expected):
    assert sample(guess_kind(name, declared), name, 1042) == expected


@pytest.mark.parametrize("instances", [1, 2, 3])
def test_a_few_combinations_tell_all_booleans_apart(instances):
    fields = [[partial(flag, f"f{number}", at, instances) for at in range(instances)] for number in range(32)]

    turns = [0, *telling_combinations(fields)]

    assert len({tuple(each(turn) for turn in turns for each in field) for field in fields}) == 32
    assert len(turns) <= 12


@pytest.mark.parametrize(
    "pattern", [r"^INV_\d{4}-[A-Z]+\.(csv|txt)$", r"(?i).*_(?:a|b){2}[^0-9]?", r"\w+@\w+"]
)
def test_an_example_fits_its_pattern(pattern):
    assert re.fullmatch(pattern, example_of(pattern))


def test_columns_are_read_from_a_select_list():
    sql = """SELECT DISTINCT o."item-no", MAX(a, (b)) AS top, 'x, y', [due date], c.top FROM o WHERE (1, 2)"""
    assert columns_of(sql) == ["item-no", "top", "column", "due date", "top_5"]
    assert columns_of("select * from o") == []


@pytest.mark.parametrize(
    "start",
    [
        "SELECT 'x' AS kind, id FROM o",
        "SELECT kind, -- it's the type, where known\n id FROM o",
        "SELECT TOP (5) /* a, b */ kind, (SELECT 1 FROM p WHERE q = 'r') id FROM o",
    ],
)
def test_the_opening_of_a_query_has_all_its_columns(start):
    assert opening(f"-- Orders\n{start} WHERE id = 7") == start
    assert columns_of(start) == ["kind", "id"]


def test_a_comment_doesnt_make_a_query_of_a_change():
    assert not is_query("/* tidy */ DELETE FROM o")


def test_every_value_differs_and_suits_its_use(generate, rows):
    mappings = {"a": "name", "b": "Int(extra) * 2", "c": 'CVTDate(sent, "dd.mm.yyyy", "yyyy-mm-dd")'}
    rows(["name", "extra", "sent", "path"], mappings | {"d": 'Split(path, "|")[2]'})

    lines = output(generate().typical)

    assert len(lines) == 3
    assert len({cell for line in lines for cell in line}) == 12
    assert all(re.fullmatch(r"Name \d+,[1-9]\d+,20[012]\d-\d\d-\d\d,\d+", ",".join(line)) for line in lines)


def test_text_that_is_mapped_to_a_number_field_is_a_number(export, generate):
    target = export.document('<Field name="a" type="Double"/>', '<Field name="b" type="Double"/>')
    rules = {"[]": "[]", "a": "north", "b": "east"}
    mapping = export.transformation("Map", rules, source=export.document("north", "east"), target=target)
    export.operation("Load", export.source("In", file_name="a"), mapping, export.target("Out", file_name="b"))

    assert len({float(cell) for line in output(generate().typical) for cell in line}) == 6


def test_a_file_that_is_only_copied_gets_the_shape_that_a_later_operation_reads(export, generate, rows):
    load = rows(["sku", "quantity"], {"code": "sku"})
    inbox = export.source("Inbox", "FTP", file_name=r"in\d{2}\.csv", **{"filteroption.regularexpression": 1})
    export.operation("Fetch", inbox, export.target("Copy", file_name="Load_1.csv"), success_operation_id=load)

    suite = generate()

    assert list(suite.given["files"]) == ["Inbox"]
    assert len(suite.typical["files"]["Temporary Storage"]["Load.out"].splitlines()) == 3


def test_a_file_is_put_in_the_folder_that_a_script_lists(export, generate):
    inbox = export.source("Inbox", locator="in", file_name="*.csv")
    export.running("List", f'$first = FileList("s.{inbox}", "old", "*.txt")[0]')

    suite = generate()

    assert list(suite.given["files"]["Temporary Storage"]) == ["old/data.txt"]
    assert suite.typical["variables"] == {"first": "data.txt"}


def test_validated_xml_gets_what_its_schema_requires(export, generate):
    export.schema(
        "order.xsd",
        """<xs:element name="order"><xs:complexType><xs:sequence>
          <xs:element name="state"><xs:simpleType><xs:restriction base="xs:string">
            <xs:enumeration value="open"/><xs:enumeration value="shut"/>
          </xs:restriction></xs:simpleType></xs:element>
          <xs:element name="spare" type="xs:string" minOccurs="0"/>
          <xs:choice><xs:element name="person" type="xs:string"/>
            <xs:element name="firm" type="xs:string"/></xs:choice>
          <xs:element name="line" maxOccurs="unbounded"><xs:complexType>
            <xs:sequence><xs:element name="due" type="xs:date"/>
              <xs:element name="n" type="xs:byte"/></xs:sequence>
            <xs:attribute name="no" type="xs:int" use="required"/></xs:complexType></xs:element>
        </xs:sequence></xs:complexType></xs:element>""",
        'targetNamespace="urn:o" elementFormDefault="qualified"',
    )
    xml = {
        "source_type_id": 4,
        "source_xml": "order.xsd",
        "sourcedtd_root": "order",
        "dosourcexmlvalidation": 1,
    }
    rules = {"[]": "[order$line.]", "n": "order$line.n$"}
    transformation = export.transformation("Lines", rules, target=export.document("n"), **xml)
    export.operation(
        "Load", export.source("In", file_name="a.xml"), transformation, export.target("Out", file_name="b")
    )

    suite = generate()

    assert len({line[0] for line in output(suite.typical)}) == 3
    assert "spare" not in suite.text


def test_json_with_no_schema_gets_the_shape_of_the_paths_that_read_it(export, generate):
    rules = {
        "[]": "[json$orders$item.]",
        "a": "json$orders$item.buyer$name$",
        "b": "Count(json$orders$item.tags$item#.)",
    }
    transformation = export.transformation("Map", rules, target=export.document("a", "b"), source_type_id=17)
    shop = export.source("Shop", "HTTP", http_verb=0, httpurl="[base]/orders/[day]?full=1")
    export.operation("Load", shop, transformation, export.target("Out", file_name="b"))

    suite = generate()

    [route] = suite.given["http"]
    assert [(list(each["buyer"]), len(each["tags"])) for each in route["json"]["orders"]] == [
        (["name"], 2)
    ] * 3
    assert suite.cases["Shop fails"]["expect"]["status"] == "Error"


def test_json_that_a_script_parses_gets_the_keys_that_it_reads(export, generate):
    script = """data = JSONParser($payload); first = data["orders"][0];
        $line = first["buyer"]["city"] + "/" + GetJSONString($other, "/items/[1]/sku")"""
    export.running("Parse", script)

    line = generate().typical["variables"]["line"]

    assert re.fullmatch(r'Springfield \d+/"?Code\d+"?', line)


def test_a_database_answers_each_statement_and_its_tables_join(export, generate):
    database = export.source("Stock", "Database")
    sql = '"SELECT price, unit FROM prices WHERE sku = " + Quote(head.line.sku)'
    lookup = f'DBExecute("s.{database}", {sql})[0][1]'
    rules = {"[]": "[head.line.]", "a": "head.buyer?name", "b": "head.line.sku", "c": lookup}
    join = "<Relation parentTable='head' parentField='no' childTable='line' childField='head-no'/>"
    join = f"<Relations>{join}</Relations>"
    tables = (
        f'<InputStructure sourceId="{database}">{long_text("DbTables", "head,line,")}{join}</InputStructure>'
    )
    transformation = export.transformation(
        "Map", rules, target=export.document("a", "b", "c"), source_type_id=3, body=tables
    )
    export.operation("Load", database, transformation, export.target("Out", file_name="b"))

    suite = generate()

    assert [re.sub(r" ?\d+", "", ",".join(line)) for line in output(suite.typical)] == [
        "Buyer name,Code,Unit"
    ] * 3
    assert output(suite.cases["Stock has nothing"]["expect"]) == []
    assert suite.cases["Stock fails"]["expect"]["status"] == "Error"


def test_salesforce_is_queried_written_and_refuses_a_record(export, generate):
    query = export.entity("SalesforceQuery", "Find", long_text("query_string", "SELECT Name FROM Lead"))
    save = export.entity("SalesforceUpsert", "Save", salesforce_object="Account", external_id_field="Code__c")
    rules = {f"[{UPSERT}]": f"[{RECORDS}]", f"{UPSERT}Code__c$": f"{RECORDS}Lead$Name$"}
    request = export.transformation("Request", rules, source_type_id=14, target_type_id=12)
    response = step("TRANSFORMATION", "735d2200-fbcd-4502-8cb6-981ecc50cb0f")
    export.operation(
        "Push", query, request, step("WEBSERVICECALL", "shared"), response, salesforce_wizard_guid=save
    )

    suite = generate()

    asked, saved = suite.typical["calls"]
    assert (asked["query"], saved["external_id"], len(saved["records"])) == (
        "SELECT Name FROM Lead",
        "Code__c",
        3,
    )
    assert suite.cases["Save refuses a record"]["expect"]["status"] == "Success with Warning"
    assert {"Find fails", "Find has nothing", "Save fails"} < suite.cases.keys()


def test_a_loop_over_pages_ends_at_an_empty_one(export, generate):
    feed = export.source("Feed", "HTTP", http_verb=0, httpurl=CIPHERTEXT)
    export.running("Pages", f'n = 0; While(Length(ReadFile("s.{feed}")) > 0, n++); $pages = n')

    assert generate().typical["variables"] == {"pages": 1}


def test_a_loop_that_polls_gets_the_answer_that_it_waits_for(export, generate):
    export.running("Wait", 'While(Poll() != "Done", Sleep(1)); $waited = true')

    assert generate().typical["variables"] == {"waited": True}


def test_an_operation_that_reads_a_request_is_called_as_an_api(export, generate):
    script = """order = JSONParser($jitterbit.api.request.body);
        If($jitterbit.api.request.method == "PUT", $jitterbit.api.response.status_code = 405);
        $jitterbit.api.response = order["city"] + "/" + $jitterbit.api.request.parameters.sku"""
    export.running("Serve", script)

    suite = generate()

    assert re.fullmatch(r"Springfield \d+/Code\d+", suite.typical["reply"]["body"])
    assert [case["expect"]["reply"]["status"] for case in suite.cases.values()] == [200, 405]


def test_a_database_target_is_expected_to_get_its_records(export, generate):
    layout = export.document("sku")
    rules = {"[]": "[]", "sku": "sku"}
    source, stock = export.source("In", file_name="a.csv"), export.target("Stock", "Database")
    export.operation("Load", source, export.transformation("Map", rules, source=layout, target=layout), stock)

    [call] = generate().typical["calls"]

    assert len(re.findall(r"Code\d+", str(call))) == 3


def test_whatever_a_design_studio_chain_asks_for_is_supplied(export, generate):
    for name in ("region", "folder", "owner", "by_name", "unused"):
        export.entity("ProjectVariable", name, value=CIPHERTEXT)
    database = export.source("Stock", "Database")
    files = [export.target(name, file_name="[folder].csv", locator=CIPHERTEXT) for name in ("Raw", "Clean")]
    last = export.operation(
        'Send "it"',
        export.entity("Script", "Send", long_text("script", "<javascript>$js = 1</javascript>")),
        export.entity("SalesforceQuery", "Contacts"),
        export.transformation("Odd", {}, target_type_id=77),
        export.target("Length", "HTTP", http_method="POST", http_verb=2, httpurl=CIPHERTEXT),
        export.script("Gone", f'RunScript("sc.{NOTHING}")'),
        step("TARGET", NOTHING),
        success_message_id=export.entity("EmailMessage", "Done", send_to="[owner]"),
        failure_operation_id=NOTHING,
    )
    script = f"""$region + Get("by_" + "name") + Frob() + GetHostByIP("a") + ReadCache("last");
        DBLookup("s.{database}", "SELECT 1"); ReadFile("s.{export.source("Note", file_name="note.txt")}");
        WriteFile("t.{files[0]}", "a"); WriteFile("t.{files[1]}", "b"); RunOperation("op.{last}", false)"""
    export.running("Send", script)

    suite = generate()

    assert suite.typical["operations"] == ["Send", 'Send "it"']
    assert len(suite.typical["emails"]) == len(suite.typical["requests"]) == 1
    assert list(suite.given["cache"]["project"]) == ["last"]
    assert "unused" not in suite.given["variables"]


def test_whatever_an_integration_studio_operation_asks_for_is_supplied(pytester, generate):
    read = {"type": 500, "id": "a", "name": "Read", "adapterId": "ftp", "functionName": "ftp_read"}
    database = {"type": 600, "id": "d", "name": "Stock", "adapterId": "database"}
    secret = {"type": 1000, "id": "v", "name": "key", "defaultValue": CIPHERTEXT, "hidevalue": True}
    tag = "<TAG>activity:ftp/Read/ftp_read/Read</TAG>"
    script = f'FileList("{tag}"); ReadFile("{tag}");'
    script += 'DBLookup("<TAG>endpoint:database/Stock</TAG>", $key); $end = 1'
    components = (read | {"polarity": "source"}, database, secret)
    path = studio_export(
        pytester.path, f"<trans>{script}</trans>", *components, outcomes=[{"outcomeType": 1}]
    )

    assert generate(path=path).typical["variables"] == {"end": 1}
