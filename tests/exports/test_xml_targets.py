"""XML written from awkward schemas. libxml2 judges whether each document is valid."""

import pytest
from lxml import etree

from pytest_jitterbit import Harmony, OperationError, UnsupportedError
from pytest_jitterbit.model.components import Script
from pytest_jitterbit.model.transformation import Transformation, Xml

COMPACT = {"jitterbit.target.xml.prettify": False}
XSI = 'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'
QUALIFIED = 'targetNamespace="urn:a" xmlns="urn:a" xmlns:b="urn:b" elementFormDefault="qualified"'
IMPORT = '<xs:import namespace="urn:b" schemaLocation="b.xsd"/>'
VEHICLES = """
<xs:complexType name="Vehicle"><xs:sequence><xs:element name="plate" type="xs:string"/></xs:sequence>
</xs:complexType>
<xs:complexType name="Lorry"><xs:complexContent><xs:extension base="Vehicle">
  <xs:sequence><xs:element name="axles" type="xs:int" minOccurs="0"/></xs:sequence>
</xs:extension></xs:complexContent></xs:complexType>
<xs:complexType name="Tanker"><xs:complexContent><xs:extension base="Lorry">
  <xs:attribute name="full" type="xs:boolean"/>
</xs:extension></xs:complexContent></xs:complexType>"""


def root(particles, attributes=""):
    content = f"<xs:sequence>{particles}</xs:sequence>{attributes}"
    return f'<xs:element name="r"><xs:complexType>{content}</xs:complexType></xs:element>'


@pytest.fixture
def write(export):
    """Gives the document without its declaration, once it has passed its schema."""

    def run(schema, rules, attributes=""):
        export.schema("a.xsd", schema, attributes)
        export.transformation("T", rules, target_type_id=4, target_xml="a.xsd", targetdtd_root="r")
        folder = export.save()
        with Harmony(project=export.load()) as jitterbit:
            xml = jitterbit.transform("T", "", COMPACT).partition("\n")[2]
        etree.XMLSchema(file=str(folder / "files/a.xsd")).assertValid(etree.fromstring(xml))
        return xml

    return run


@pytest.mark.parametrize(
    ("kind", "script", "text"),
    [
        ("decimal", "0.00000012", "0.00000012"),
        ("decimal", '"-1.5e20"', "-150000000000000000000"),
        ("decimal", "0.1 + 0.2", "0.3"),
        ("long", '"1e18"', "1000000000000000000"),
        ("double", '"1e300"', "1e+300"),
        ("double", '"-1e999"', "-INF"),
        ("double", "Sqrt(-1)", "NaN"),
        ("boolean", '"true"', "1"),
        ("date", 'Date("2024-02-03 04:05:06")', "2024-02-03"),
        ("time", 'Date("2024-02-03 04:05:06")', "04:05:06Z"),
        ("dateTime", 'Date("2024-02-03 04:05:06")', "2024-02-03T04:05:06Z"),
    ],
)
def test_values_are_in_the_form_of_their_type(write, kind, script, text):
    own = f'<xs:simpleType name="Own"><xs:restriction base="xs:{kind}"/></xs:simpleType>'
    priced = """<xs:element name="b"><xs:complexType><xs:simpleContent><xs:extension base="Own">
      <xs:attribute name="c" type="Own"/></xs:extension></xs:simpleContent></xs:complexType></xs:element>"""
    schema = own + root(f'<xs:element name="a" type="xs:{kind}"/>{priced}')
    xml = write(schema, dict.fromkeys(["r$a$", "r$b$", "r$b$c"], script))
    assert xml == f'<r><a>{text}</a><b c="{text}">{text}</b></r>'


def test_empty_numbers_are_left_out_and_empty_booleans_are_nil(write):
    elements = """<xs:element name="n" type="xs:int" minOccurs="0"/>
      <xs:element name="b" type="xs:boolean" nillable="true"/>"""
    xml = write(
        root(elements, '<xs:attribute name="a" type="xs:int"/>'), dict.fromkeys(["r$n$", "r$b$", "r$a"], '""')
    )
    assert xml == f'<r {XSI}><b xsi:nil="true"/></r>'


@pytest.mark.parametrize(
    ("rules", "unit"),
    [
        ({"Vehicle$plate$": '"X"'}, "<NS:unit>"),
        ({"Lorry$plate$": '"X"'}, '<NS:unit xsi:type="NS:Lorry">'),
        ({"Tanker$plate$": '"X"', "Lorry$plate$": "Unmap()"}, '<NS:unit xsi:type="NS:Tanker">'),
        ({"plate$": '"X"', "Tanker$full": "true"}, '<NS:unit full="1" xsi:type="NS:Tanker">'),
    ],
)
def test_a_derived_type_is_named(write, rules, unit):
    schema = VEHICLES + root('<xs:element name="unit" type="Vehicle"/>')
    assert unit in write(schema, {f"r$unit${path}": script for path, script in rules.items()}, QUALIFIED)


def test_an_element_cant_have_two_types(write):
    schema = VEHICLES + root('<xs:element name="unit" type="Vehicle"/>')
    with pytest.raises(UnsupportedError, match="both as the type Lorry and as Tanker"):
        write(schema, {"r$unit$Lorry$plate$": "1", "r$unit$Tanker$plate$": "2"})


def test_a_substitute_of_a_substitute_has_the_type_of_their_head(write):
    heads = """<xs:element name="vehicle" type="Lorry" abstract="true"/>
      <xs:element name="heavy" abstract="true" substitutionGroup="vehicle"/>
      <xs:element name="crane" substitutionGroup="heavy"/>"""
    schema = VEHICLES + heads + root('<xs:element ref="vehicle"/><xs:element name="end"/>')
    xml = write(schema, {"r$end$": "1", "r$crane$axles$": "4.0", "r$crane$plate$": '"X"'})
    assert xml == "<r><crane><plate>X</plate><axles>4</axles></crane><end>1</end></r>"


def test_names_in_several_namespaces(write, export):
    export.schema(
        "b.xsd",
        '<xs:element name="id"/><xs:element name="note"/><xs:attribute name="by"/>',
        'targetNamespace="urn:b"',
    )
    elements = """<xs:element name="id"/><xs:element ref="b:note"/>
      <xs:element name="local" form="unqualified"/><xs:element ref="b:id" minOccurs="0"/>"""
    attributes = '<xs:attribute ref="b:by"/><xs:attribute name="own" form="qualified"/>'
    rules = dict.fromkeys(["r$local$", "r$note$", "r$id$", "r$by", "r$own"], "1")
    assert write(IMPORT + root(elements, attributes), rules, QUALIFIED) == (
        '<NS:r xmlns:NS="urn:a" xmlns:NS1="urn:b" NS1:by="1" NS:own="1">'
        "<NS:id>1</NS:id><NS1:note>1</NS1:note><local>1</local></NS:r>"
    )


@pytest.mark.parametrize("order", [1, -1])
def test_lang_beside_xml_lang(write, export, order):
    namespace = "http://www.w3.org/XML/1998/namespace"
    export.schema("xml.xsd", '<xs:attribute name="lang"/>', f'targetNamespace="{namespace}"')
    attributes = "".join(['<xs:attribute name="lang"/>', '<xs:attribute ref="xml:lang"/>'][::order])
    schema = f'<xs:import namespace="{namespace}" schemaLocation="xml.xsd"/>' + root("", attributes)
    xml = write(schema, {"r$lang": '"C"', "r$xml:lang": '"en"'})
    assert xml == '<r lang="C" xml:lang="en"/>'


@pytest.mark.parametrize(
    "pairs",
    [
        '<xs:group ref="pair" maxOccurs="9"/>',
        '<xs:sequence maxOccurs="9"><xs:group ref="pair"/></xs:sequence>',
    ],
)
def test_the_members_of_a_repeating_sequence_take_turns(write, pairs):
    group = """<xs:group name="pair">
      <xs:sequence><xs:element name="k"/><xs:element name="v"/></xs:sequence></xs:group>"""
    schema = group + root(f'<xs:element name="first"/>{pairs}<xs:element name="last"/>')
    rules = {"r$first$": 'SetInstances("k", {1, 2}); SetInstances("v", {1, 2}); 0', "r$last$": "0"}
    xml = write(schema, rules | dict.fromkeys(["r$k.", "r$v."], "GetInstance()"))
    assert xml == "<r><first>0</first><k>1</k><v>1</v><k>2</k><v>2</v><last>0</last></r>"


@pytest.mark.parametrize("code", [4, 17], ids=["xml", "json"])
def test_trees_are_utf_8_where_text_defaults_to_latin_1(export, code):
    name = "r$a$" if code == 4 else "json$a$"
    copy = export.transformation(
        "Copy", {name: f"{name} + Length({name})"}, source_type_id=code, target_type_id=code
    )
    export.operation("Run", export.source("In", file_name="in"), copy, export.target("Out", file_name="out"))
    with Harmony(project=export.load()) as jitterbit:
        jitterbit.agents.write("in", ("<r><a>€</a></r>" if code == 4 else '{"a": "€"}').encode())
        jitterbit.run("Run")
        assert "€1".encode() in jitterbit.agents[0].files["out"]


def test_a_cached_tree_knows_derived_types_and_dates(export):
    rules = {"r$id$Ref$to": "1", "r$day$": 'Date("2024-02-03 04:05:06")'}
    strings = ["Id", "urn:o", "{urn:o}Id", "{urn:o}Ref", "date"]
    export.cache(
        export.transformation("T", rules, target_type_id=4),
        "output",
        """<ElementTypes>
          <ElementType Name="2"><CROM Name="Id" Type="0x0">
            <Xml><Extensions Types="3"/></Xml></CROM></ElementType>
          <ElementType Name="3"><CROM Name="Ref" Type="0x0"><CROM Name="to" Type="0x24"/></CROM></ElementType>
        </ElementTypes><CROM Name="r" Type="0x1">
          <CROM Name="id" Type="0x1"><Xml Type="0" TypeNS="1"/></CROM>
          <CROM Name="day" Type="0x1"><Xml Type="4"/></CROM>
        </CROM><Strings>{}</Strings>""".format(
            "".join(f'<String idx="{at}" val="{text}"/>' for at, text in enumerate(strings))
        ),
    )
    with Harmony(project=export.load()) as jitterbit:
        xml = jitterbit.transform("T", "", COMPACT)
    assert xml.endswith(f'xmlns:NS="urn:o" {XSI}><id to="1" xsi:type="NS:Ref"/><day>2024-02-03</day></r>')


def test_a_target_is_validated_if_it_has_a_validator(jitterbit):
    target = Xml(validate=lambda root: f"{root[0].tag} is unexpected")
    step = Transformation("T", source=None, target=target, mappings={"r$a$": Script("a", "1")})
    with pytest.raises(OperationError, match="The target fails validation against its schema: a is"):
        jitterbit.transform(step)
