"""Values that break something, and values in the wrong field."""

import pytest

from .test_failures import RAISE


def test_an_apostrophe_breaks_a_query(finds):
    def build(shop, fixed):
        database, name = shop.source("Stock", "Database"), "SQLEscape(name)" if fixed else "name"
        sql = f""""SELECT id FROM people WHERE name = '" + {name} + "' AND code = '" + code + "'\""""
        shop.each_row("Load", ["name", "code"], f'DBLookup("s.{database}", {sql})')

    flaw = finds(build, "breaking-value")

    assert flaw.message == "When 'name' holds an apostrophe, the query for source 'Stock' is broken."
    assert "SQLEscape" in flaw.fix


def test_soql_takes_a_backslash_and_not_a_doubled_apostrophe(finds):
    def build(shop, fixed):
        name = r"""Replace(name, "'", "\\'")""" if fixed else "SQLEscape(name)"
        soql = f""""SELECT Id FROM Account WHERE Name = '" + {name} + "'\""""
        shop.each_row("Load", ["name", "code"], f'SfLookup("so.{shop.org}", {soql})')

    assert "Replace(" in finds(build, "breaking-value").fix


@pytest.mark.parametrize(
    ("text", "repair", "told"),
    [
        (
            r"""'{"name": "' + NAME + '"}'""",
            r"""Replace($name, '"', '\\"')""",
            "a quote, target 'ERP' is sent JSON",
        ),
        ('"<a>" + NAME + "</a>"', 'Replace($name, "&", "&amp;")', "an ampersand, target 'ERP' is sent XML"),
        ('"name=" + NAME + "&size=1"', "URLEncode($name)", "an ampersand, target 'ERP' is sent a parameter"),
    ],
)
def test_a_document_that_is_built_by_hand(finds, text, repair, told):
    def build(shop, fixed):
        post = shop.sending(
            "Send", text.replace("NAME", repair if fixed else "$name"), shop.http("ERP", "PUT", "a")
        )
        shop.each_row("Load", ["name", "code"], "$name = name; " + RAISE.format(post))

    assert told in finds(build, "breaking-value").message


@pytest.mark.parametrize(
    ("query", "repair", "told"),
    [
        ("q=[name]", "URLEncode(name)", "a parameter that is cut short"),
        ("$filter=Name eq '[name]'", """URLEncode(Replace(name, "'", "''"))""", "the filter in the URL"),
    ],
)
def test_a_value_in_a_url(finds, query, repair, told):
    def build(shop, fixed):
        ask = shop.operation("Ask", shop.http("ERP", "GET", f"people?{query}"))
        shop.each_row(
            "Load", ["name", "code"], f"$name = {repair if fixed else 'name'}; " + RAISE.format(ask)
        )

    assert told in finds(build, "breaking-value").message


def test_a_file_with_no_qualifier_is_blamed_on_the_step_that_makes_it(finds):
    def build(shop, fixed):
        columns = {"code": "code", "note": "note"}
        mapping = shop.mapping("Map", columns, columns, text_qualifier='"' * fixed)
        send = shop.operation(
            "Send", shop.source("Held", file_name="a.csv"), shop.target("Out", "FTP", file_name="out.csv")
        )
        inbox = shop.source("In", "FTP", file_name="in.csv")
        shop.operation(
            "Make", inbox, mapping, shop.target("Hold", file_name="a.csv"), success_operation_id=send
        )

    flaw = finds(build, "breaking-value")

    assert flaw.component.name == "Make"
    assert "'note' holds a comma or a line break, a row for target 'Out'" in flaw.message


def test_a_comma_fails_the_operation_that_reads_the_file_back(finds):
    def build(shop, fixed):
        columns = {"name": "name", "code": "code"}
        read = shop.each_row("Read", columns, "code", shop.source("Held", file_name="a.csv"))
        mapping = shop.mapping("Map", columns, columns, text_qualifier='"' * fixed)
        inbox = shop.source("In", "FTP", file_name="in.csv")
        shop.operation(
            "Make", inbox, mapping, shop.target("Hold", file_name="a.csv"), success_operation_id=read
        )

    assert "When 'name' holds a comma, it fails: a.csv, line 1" in finds(build, "breaking-value").message


def test_a_value_that_is_encoded_for_no_url(finds):
    def build(shop, fixed):
        name = "name" if fixed else 'Replace(URLEncode(name), "%20", " ")'
        shop.saving("Load", "Upsert", {"Code__c": "code", "Name": name}, ["code", "name"])

    assert "URL-encoded" in finds(build, "breaking-value", only=False).message


def test_a_value_that_the_project_turns_down_on_purpose_is_no_bug(audit):
    def build(shop):
        out = shop.target("Out", "FTP", file_name="out.csv")
        mapping = shop.mapping(
            "Map", ["code", "note"], {"a": 'If(note == "", RaiseError("No note"), note)', "b": "1"}
        )
        shop.operation("Load", shop.source("In", "FTP", file_name="in.csv"), mapping, out)

    assert audit(build) == []


def test_a_sample_file_is_given_nothing_that_its_own_format_couldnt_hold(audit):
    def build(shop):
        layouts = {
            "source": shop.document("name", "note", text_qualifier=""),
            "target": shop.document("a", "b"),
        }
        mapping = shop.transformation("Map", {"[]": "[]", "a": "name", "b": "note"}, **layouts)
        out = shop.target("Out", "FTP", file_name="out.csv")
        shop.operation("Load", shop.source("In", "FTP", file_name="in.csv"), mapping, out)

    assert audit(build) == []


@pytest.mark.parametrize(
    ("wrong", "right", "told"),
    [
        (
            {"Id": "Industry"},
            {"Id": "Id"},
            "'Industry' of 'Load in' as its 'Id', which is an industry for an id",
        ),
        ({"Phone": "Email"}, {"Phone": "Phone"}, "which is an e-mail address for a phone number"),
        ({"Id": '"new"'}, {"Id": '"001000000000001"'}, "'new' as its 'Id', and refuses the record"),
    ],
)
def test_a_value_in_a_field_that_it_cant_be_meant_for(finds, wrong, right, told):
    def build(shop, fixed):
        shop.saving("Load", "Update", right if fixed else wrong, ["Id", "Industry", "Email", "Phone"])

    assert told in finds(build, "wrong-field", changes_steps="new" in told, only=False).message


def test_two_fields_that_are_swapped(audit):
    flaws = audit(
        lambda shop: shop.saving("Load", "Update", {"Site": "Type", "Type": "Site"}, ["Site", "Type"])
    )

    assert "'Type' as its 'Site', and the other way round" in flaws[0].message


def test_a_field_may_be_filled_from_one_with_another_name(audit):
    mappings = {
        "Id": "Key",
        "Description": "Industry",
        "Fax": "Phone",
        "CountryId": "Country",
        "Site": "Name",
    }

    flaws = audit(lambda shop: shop.saving("Load", "Update", mappings, mappings.values()))

    assert "wrong-field" not in [each.rule for each in flaws]


def test_columns_that_shift_between_two_roots(finds):
    def build(shop, fixed):
        columns = ["Code", "Industry", "Phone", "Site"]
        made = columns if fixed else ["Code", "Phone", "Industry", "Site"]
        mapping = shop.mapping("Map", columns, {each: each for each in made})
        held = {"file_name": "a.csv"}
        shop.operation(
            "Make", shop.source("In", "FTP", file_name="in.csv"), mapping, shop.target("Out", "FTP", **held)
        )
        shop.saving(
            "Load",
            "Upsert",
            {"Code__c": "Code", "Phone": "Phone"},
            columns,
            shop.source("Held", "FTP", **held),
        )

    flaw = finds(build, "wrong-field", only=False)

    assert flaw.message.endswith("So 'Industry' is sent as 'Phone'.")
    assert flaw.covers[0].startswith("column-order")
