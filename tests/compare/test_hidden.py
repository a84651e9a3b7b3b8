"""Changes that no run can show, also beside an edit that makes no difference."""

import json

import pytest

from pytest_jitterbit.compare.comparison import Comparison
from pytest_jitterbit.compare.verdicts import Kind, verdicts
from tests.support.integration_studio import component, operation

SAME_MAPPINGS = "qty", "kept = qty; kept"


@pytest.mark.parametrize("owner", ["transformation", "format"])
@pytest.mark.parametrize(
    ("old", "new", "kind"), [("up", "up", Kind.SAME), ("up", "down", Kind.UNTRIED), ("", "up", Kind.UNTRIED)]
)
def test_a_setting_that_is_not_understood_beside_an_edited_mapping(compared, owner, old, new, kind):
    def build(shop, version):
        mapping, rounding = version
        settings = {"transformation": {}, "format": {}, owner: {"rounding": rounding}}
        layouts = {"source": shop.document("qty"), "target": shop.document("total", **settings["format"])}
        price = shop.transformation(
            "Price", {"[]": "[]", "total": mapping}, **layouts, **settings["transformation"]
        )
        source, target = shop.source("In", "FTP", file_name="a"), shop.target("Out", "FTP", file_name="b")
        shop.operation("Send", source, price, target)

    [verdict] = compared(build, *zip(SAME_MAPPINGS, (old, new), strict=True)).values()

    assert verdict.kind is kind
    assert verdict.note.endswith("aren't understood: rounding.") == (kind is Kind.UNTRIED)


def test_a_new_setting_that_is_not_understood_is_not_an_edit_that_was_tried(compared):
    def build(shop, settings):
        shop.sending("Post", '"order"', shop.http("Shop", "POST", "orders"), **settings)

    assert compared(build, {}, {"retries": 3})["operation 'Post'"].kind is Kind.UNTRIED


@pytest.mark.parametrize(("login", "kind"), [("reader", Kind.SAME), ("writer", Kind.UNTRIED)])
def test_a_login_beside_a_setting_that_only_shows_in_the_log(compared, login, kind):
    def build(shop, settings):
        source = shop.source("In", "FTP", file_name="a", **settings)
        post = shop.sending("Post", '"order"', shop.http("Shop", "POST", "orders"))
        shop.each_row("Log", ["qty"], "WriteToOperationLog(qty)", source, success_operation_id=post)

    found = compared(build, {"login": "reader"}, {"login": login, "ignore_first": 1})

    assert found["source 'In'"].kind is kind


@pytest.mark.parametrize(("mode", "kind"), [("strict", Kind.SAME), ("loose", Kind.UNTRIED)])
def test_a_setting_that_is_not_understood_beside_an_edited_script_in_studio(tmp_path, mode, kind):
    def export(name, script, mode):
        start = component(400, "Start", scriptBody=f"<trans>{script}</trans>", mode=mode)
        project = {"name": "Orders", "components": [start, operation("Main", ("start", 400))]}
        (tmp_path / name).write_text(json.dumps({"project": project}))
        return tmp_path / name

    comparison = Comparison(export("old.json", "a = 1", "strict"), export("new.json", "b = 1", mode), {})

    assert [each.kind for each in verdicts(comparison, comparison.results())] == [kind]


@pytest.mark.parametrize(("longest", "kind"), [(50, Kind.SAME), (40, Kind.UNTRIED)])
def test_a_schema_that_validates_beside_an_edited_mapping(compared, longest, kind):
    def build(shop, version):
        mapping, length = version
        shop.schema(
            "order.xsd",
            f"""<xs:element name="order"><xs:complexType><xs:sequence><xs:element name="note">
              <xs:simpleType><xs:restriction base="xs:string"><xs:maxLength value="{length}"/>
              </xs:restriction></xs:simpleType></xs:element></xs:sequence></xs:complexType></xs:element>""",
        )
        xml = {"source_type_id": 4, "source_xml": "order.xsd", "sourcedtd_root": "order"}
        read = shop.transformation(
            "Read", {"note": mapping}, target=shop.document("note"), dosourcexmlvalidation=1, **xml
        )
        source, target = shop.source("In", "FTP", file_name="a"), shop.target("Out", "FTP", file_name="b")
        shop.operation("Send", source, read, target)

    [verdict] = compared(build, ("order$note$", 50), ("kept = order$note$; kept", longest)).values()

    assert verdict.kind is kind
