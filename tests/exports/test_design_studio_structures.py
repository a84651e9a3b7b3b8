"""The mappings of Design Studio transformations, and the structures on each side."""

import pytest

from pytest_jitterbit.errors import ExportError, UnsupportedError
from pytest_jitterbit.model.transformation import Delimited, Field, Message, Relation, Table, Xml
from tests.support.design_studio import items, long_text

QUERY = "root$transaction.response$body$queryResponse$result$records."


def outline(node, depth=6):
    """A tree as text: `@` marks an attribute, `~` a virtual node, `*` one that repeats and `[]` an array."""
    marks = "@" * node.attribute + "~" * node.virtual + node.name + "*" * node.repeats + "[]" * node.array
    typed = marks if node.type == "string" else f"{marks}:{node.type}"
    children = " ".join(outline(child, depth - 1) for child in node.children) if depth else ""
    return f"{typed}({children})" if children else typed


def element(name, *children, attributes=""):
    content = f"<xs:complexType><xs:sequence>{''.join(children)}</xs:sequence></xs:complexType>"
    return f'<xs:element name="{name}" {attributes}>{content if children else ""}</xs:element>'


def crom(name, bits, *children):
    return f'<CROM Name="{name}" Type="{bits:#x}">{"".join(children)}</CROM>'


def nested(path, *leaves):
    *outer, (name, bits) = path
    node = crom(name, bits, *leaves)
    return nested(outer, node) if outer else node


def xml_target(export, root="order", code=4):
    export.transformation("Map", {}, target_type_id=code, target_xml="a.xsd", targetdtd_root=root)
    return export.find("Map").target


def test_rules_are_sorted_by_kind_and_empty_ones_dropped(export):
    rules = {
        "[]": "[orders$order.]",
        "sku": "a\t+ b",
        "note": "",
        "/PRECONDITION/": "true",
        "out$line./PRECONDITION/": "false",
        "//PRESCRIPT/": "$n = 0",
        "out$/PRESCRIPT/": "$n = 1",
    }
    export.transformation("Map", rules, target=export.document("sku"))

    project = export.load()

    found = project.components.find("Map")
    assert (found.source, found.loops) == (None, {"": "orders$order."})
    assert [(each.name, each.source) for each in found.mappings.values()] == [
        ("Map: sku", "<trans>\na\t+ b\n</trans>")
    ]
    assert (list(found.conditions), list(found.prescripts)) == (["", "out$line."], ["", "out$"])
    assert not project.scripts


def test_a_text_format(export):
    fields = "sku", '<Field name="price" type="Float" default="0"/>'
    export.transformation("Map", {}, target=export.document(*fields, delimiter="\t", text_qualifier=""))
    assert export.find("Map").target == Delimited((Field("sku"), Field("price", "double", "0")), "\t", "")


@pytest.mark.parametrize(
    ("field", "settings", "reason"),
    [
        ("a", {"fixedField": 1}, "only delimited text"),
        ("a", {"format_type_id": 1}, "format_type_id has the unknown code '1'"),
        ("a", {"qualifier_mode": "ODD"}, "qualifier_mode has the unknown code"),
        ("a", {"use_end_of_line": 0}, "end with the line"),
        ("a", {"delimiter": "||"}, "one character"),
        ('<Field name="a" type="Blob"/>', {}, "unknown type Blob"),
        ('<Field name="a" type="Date" format="yyyy"/>', {}, "format or width of its field a"),
    ],
)
def test_a_text_format_that_is_not_simulated(export, field, settings, reason):
    export.transformation("Map", {}, target=export.document(field, **settings))
    assert reason in export.find("Map").target.reason


@pytest.mark.parametrize(
    ("rules", "settings", "reason"),
    [
        ({}, {"target_type_id": 9}, "isn't simulated (code 9)"),
        ({}, {"target": "gone"}, "doesn't hold its target text format"),
        ({"//POSTSCRIPT/": "1"}, {"target_type_id": 4}, "unknown kind /POSTSCRIPT/"),
        ({}, {"target_type_id": 4, "body": "<RenamedNodes><Node/></RenamedNodes>"}, "renamed nodes"),
    ],
)
def test_a_transformation_that_is_not_simulated(export, rules, settings, reason):
    export.transformation("Map", rules, **settings)
    assert reason in export.find("Map").target.reason


def database_source(export, tables, body="", with_schema=1):
    connection = export.source("ERP", "Database", db_begin_quote="`", db_end_quote="`")
    stored = items({"includeSchemaName": with_schema}) + long_text("DbTables", tables) + body
    body = f'<InputStructure sourceId="{connection}">{stored}</InputStructure>'
    export.transformation("Map", {}, source_type_id=3, body=body)
    return export.find("Map").source


def select(sql, where=""):
    texts = long_text("script", sql) + long_text("where", where)
    return f'<SqlScript><Entry type="1">{texts}</Entry></SqlScript>'


def test_joined_tables_ignore_what_is_left_of_earlier_choices(export):
    relations = "".join(
        f"<Relation parentTable='S.order' parentField='{column}' "
        f"childTable='{child}' childField='{column}' outerJoin='true'/>"
        for child, column in [('S."order-line"', "No"), ("S.removed", "No"), ('S."order-line"', "Site")]
    )
    filters = (
        "<Entry table='S.order' column='No' condition='&gt;1' sortOrder='DESC'/><Entry table='S.removed'/>"
    )
    body = f"<Relations>{relations}</Relations><Filters>{filters}</Filters>{select('SELECT * FROM removed')}"

    source = database_source(export, 'S.order,S."order-line",', body)

    assert source.tables == (
        Table("S.order", "S:order", filters=(("No", ">1"),), order_by=(("No", False),)),
        Table('S."order-line"', "S:order?line"),
    )
    assert source.relations == (
        Relation("S:order", "S:order?line", (("No", "No"), ("Site", "Site")), outer=True),
    )
    assert source.quotes == ("`", "`")


def test_tables_that_paths_cannot_tell_apart_are_refused(export):
    assert "have one name" in database_source(export, "A.order,B.order,", with_schema=0).reason


def test_one_table_is_read_with_its_stored_select(export):
    name, sql = "['Sites, v1.2$']", "SELECT * FROM ['Sites, v1.2$'] WHERE a=1"
    stale = f'<Filters><Entry table="{name}" column="a" condition="=2"/></Filters>'

    source = database_source(export, f"{name},", select(sql, "a=1") + stale, with_schema=0)

    assert source.tables == (Table(name, "?Sites??v1?2??", sql),)


@pytest.mark.parametrize(
    ("tables", "body", "reason"),
    [
        ("", "", "names no table"),
        ("a,", select("SELECT * FROM a", "b=1"), "WHERE clause isn't part"),
        ("a,", "<Filters><Entry table='a' column='b' sortOrder='UP'/></Filters>", "unknown order 'UP'"),
    ],
)
def test_a_database_source_that_is_not_understood(export, tables, body, reason):
    assert reason in database_source(export, tables, body).reason


def test_a_schema_spread_over_includes_and_imports(export):
    export.schema(
        "a.xsd",
        """<xs:include schemaLocation="parts/lines.xsd"/>
        <xs:import schemaLocation="https://schemas.example.com/money.xsd"/>
        <xs:element name="order"><xs:complexType>
          <xs:sequence><xs:group ref="o:lines" maxOccurs="9"/><xs:element ref="m:total"/></xs:sequence>
          <xs:attributeGroup ref="o:keys"/><xs:attribute ref="xml:lang"/>
        </xs:complexType></xs:element>""",
        'targetNamespace="urn:o" xmlns:o="urn:o" xmlns:m="urn:m"',
    )
    export.schema(
        "parts/lines.xsd",
        """<xs:include schemaLocation="../a.xsd"/>
        <xs:group name="lines"><xs:sequence><xs:element name="line" type="Count"/></xs:sequence></xs:group>
        <xs:simpleType name="Count"><xs:restriction base="xs:int"/></xs:simpleType>
        <xs:attributeGroup name="keys"><xs:attribute name="paid" type="xs:boolean"/></xs:attributeGroup>""",
    )
    money = '<xs:element name="total" type="xs:decimal"/><xs:element name="net" substitutionGroup="total"/>'
    export.schema("money.xsd", money, 'targetNamespace="urn:m" xmlns="urn:m"')

    root = xml_target(export, "{urn:o}order").root

    assert outline(root) == "order(line*:integer total:double net:double @paid:boolean @lang @xml:lang)"
    assert [node.namespace for node in (root, *root.children[:2])] == ["urn:o", "", "urn:m"]


def test_choices_extensions_and_derived_types(export):
    export.schema(
        "a.xsd",
        """<xs:complexType name="Id"><xs:simpleContent><xs:extension base="xs:long">
          <xs:attribute name="system"/></xs:extension></xs:simpleContent></xs:complexType>
        <xs:complexType name="Ref"><xs:simpleContent><xs:extension base="Id">
          <xs:attribute name="to"/></xs:extension></xs:simpleContent></xs:complexType>"""
        + element(
            "order",
            '<xs:choice><xs:element name="id" type="Id"/><xs:element name="ref" type="Ref"/></xs:choice>',
        ),
    )
    assert outline(xml_target(export).root) == (
        "order(~1(id:integer(@system ~Id:integer(@system) ~Ref:integer(@system @to)) "
        "ref:integer(@system @to)))"
    )


def test_a_recursive_schema_unfolds_on_demand(export):
    export.schema("a.xsd", element("order", '<xs:element ref="order" maxOccurs="unbounded"/>'))
    assert outline(xml_target(export).root, depth=2) == "order(order*(order*))"


@pytest.mark.parametrize(
    "next_group", [lambda number: 0, lambda number: number + 1], ids=["circular", "doubling"]
)
def test_a_definition_without_end_is_refused(export, next_group):
    uses = [f'<xs:group ref="g{next_group(number)}"/>' * 2 for number in range(30)] + [""]
    groups = [
        f'<xs:group name="g{number}"><xs:sequence>{use}</xs:sequence></xs:group>'
        for number, use in enumerate(uses)
    ]
    export.schema("a.xsd", "".join(groups) + element("order", '<xs:group ref="g0"/>'))
    with pytest.raises(
        ExportError, match="files/a.xsd has a type that is defined in terms of itself, or is too"
    ):
        outline(xml_target(export).root)


def test_a_type_from_outside_the_export_is_refused_when_reached(export):
    remote = '<xs:import schemaLocation="https://schemas.example.com/other.xsd"/>'
    export.schema("a.xsd", remote + element("order", element("buyer", attributes='type="Party"')))
    (buyer,) = xml_target(export).root.children
    with pytest.raises(UnsupportedError, match="doesn't hold the type Party of files/a.xsd"):
        outline(buyer)


def test_a_json_root_of_a_missing_type_still_loads(export):
    export.schema("a.xsd", element("json", attributes='type="Party"'))
    assert "doesn't hold the type Party" in xml_target(export, "json", code=17).reason


def test_without_its_schema_a_structure_has_no_root(export):
    assert xml_target(export) == Xml(None)


def test_json_arrays(export):
    def marked(name, mark, child, attributes=""):
        marker = f'</xs:sequence><xs:attribute name="{mark}" fixed="true"/></xs:complexType></xs:element>'
        return f'<xs:element name="{name}" {attributes}><xs:complexType><xs:sequence>{child}{marker}'

    many = 'maxOccurs="unbounded"'
    row = marked("array", "array", element("item", attributes=f'{many} type="xs:double"'), many)
    export.schema("a.xsd", marked("json", "object", marked("rows", "array", row)))
    assert outline(xml_target(export, "json", code=17).root) == "json(rows[](array*[](item*:double)))"


def test_a_cached_tree_stands_in_for_a_missing_schema(export):
    strings = ["Id", "Ref", "urn:o", "{urn:o}Id", "{urn:o}Ref", "Long"]
    as_id, number = '<Xml Type="0" TypeNS="2" NS="2"/>', '<CROM Type="0x22"><Attr ValType="5"/></CROM>'
    base = crom("Id", 0x8000000, '<Xml Type="0" TypeNS="2"><Extensions Types="4"/></Xml>', number)
    derived = crom("Ref", 0x8000000, '<Xml Type="1" TypeNS="2"/>', crom("to", 0x24))
    export.cache(
        export.transformation("Map", {}, target_type_id=4),
        "output",
        f'<ElementTypes><ElementType Name="3">{base}</ElementType>'
        f'<ElementType Name="4">{derived}</ElementType>'
        f"</ElementTypes><Elements>{crom('status', 1, crom('ok', 0x24))}</Elements>"
        + crom(
            "order",
            1,
            crom("1", 0x10, crom("id", 0x41, as_id)),
            crom("status", 1),
            crom("xsi:nil", 0x1000024),
        )
        + "<Strings>{}</Strings>".format(
            "".join(f'<String idx="{at}" val="{text}"/>' for at, text in enumerate(strings))
        ),
    )
    assert (
        outline(export.find("Map").target.root) == "order(~1(id*:integer(~Id:integer ~Ref(@to))) status(@ok))"
    )


def response(export, rules, cached=None, call_type="WebServiceCall", **call):
    body = f'<InputStructure wsCallId="{export.entity(call_type, "Call", **call)}"/>'
    schema = {"source_xml": "a.xsd", "sourcedtd_root": "reply"}
    transformation = export.transformation("Map", rules, source_type_id=14, body=body, **schema)
    if cached:
        envelope = [("root", 1), ("transaction", 9), ("response", 1)]
        export.cache(
            transformation,
            "input",
            nested(envelope, crom("header", 1, crom("limit", 9)), crom("body", 1, cached)),
        )
    return export.find("Map").source


def test_salesforce_records_leave_out_the_object(export):
    records = crom("records", 9, crom("Contact", 1, crom("Id", 0x21)))
    cached = nested([("queryResponse", 1), ("result", 1)], crom("done", 1), records)

    source = response(export, {}, cached, salesforce_wizard_object=1)

    assert source.records == QUERY
    assert "records*(~Contact(Id))" in outline(source.root, depth=9)


def test_a_soap_record_holds_every_field(export):
    source = response(export, {}, nested([("reply", 1), ("result", 1)], crom("status", 1), crom("item", 9)))
    assert source.records == "root$transaction.response$body$reply$result$"


def test_a_connector_response_from_its_schema_gets_the_envelope(export):
    many = 'maxOccurs="unbounded"'
    status = element("status", element("detail", attributes=many))
    export.schema("a.xsd", element("reply", status, element("result", element("id"), attributes=many)))
    assert response(export, {}, call_type="NetSuiteUpsert").records == "jbroot$jbresponse$reply$result."


@pytest.mark.parametrize(
    ("rules", "records"),
    [
        ({"[]": f"[{QUERY}]", "id": f"{QUERY}Contact$Id$"}, f"{QUERY}Contact$"),
        (
            {"n": "$a.b = Count(root$transaction.response$body$updateResponse$result#.success$)"},
            "root$transaction.response$body$updateResponse$result.",
        ),
        ({"n": "1"}, ""),
    ],
)
def test_without_a_tree_the_paths_show_the_records(export, rules, records):
    assert response(export, rules, salesforce_wizard_object=1) == Message(None, records)
