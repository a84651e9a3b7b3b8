import json

from pytest_jitterbit.model.components import Script
from pytest_jitterbit.model.transformation import Json, SchemaNode, Transformation

ORDER = '{"goods": ["pen", "ink"], "fees": [5, 0, 7]}'


def test_a_copy_has_its_own_mappings_loop_and_condition(jitterbit):
    jitterbit.project.transformation(
        "T",
        source="json",
        target="json",
        mappings={"json$lines$item.sku$": "json$goods$item.", "json$lines$item?1.fee$": '"yes"'},
        loops={"json$lines$item?1.": "json$fees$item."},
        conditions={"json$lines$item?1.": "json$fees$item. > 0"},
    )
    lines = json.loads(jitterbit.transform("T", ORDER))["lines"]
    assert lines == [{"sku": "pen"}, {"sku": "ink"}, {"fee": "yes"}, {"fee": "yes"}]


def test_copies_follow_their_original_in_the_order_of_their_numbers(jitterbit):
    mappings = {"r$a?10.": "10", "r$end$": '"z"', "r$a?2.": "2", "r$a.": '"first"'}
    jitterbit.project.transformation("T", target="xml", mappings=mappings)
    assert "<r><a>first</a><a>2</a><a>10</a><end>z</end></r>" in "".join(jitterbit.transform("T").split())


def test_copies_nest_in_a_connectors_records(jitterbit):
    mappings = {"box.tag.": '"a"', "box?1.tag.": '"b"', "box?1.tag?1.": '"c"'}
    jitterbit.project.transformation("T", target="records", mappings=mappings)
    assert json.loads(jitterbit.transform("T")) == [{"box": [{"tag": ["a"]}, {"tag": ["b", "c"]}]}]


def test_a_name_in_the_schema_is_never_a_copy(jitterbit):
    fields = [SchemaNode("line", repeats=True), SchemaNode("line-1", repeats=True), SchemaNode("note")]
    mappings = {"json$line?1.": "1", "json$line?2.": "2", "json$note?1$": '"stale"', "json$gone?1.": "3"}
    jitterbit.project.add(
        Transformation(
            "T",
            source=None,
            target=Json(SchemaNode("json", expand=lambda: fields)),
            mappings={path: Script(path, text) for path, text in mappings.items()},
        )
    )
    assert json.loads(jitterbit.transform("T")) == {"line": ["2"], "line-1": ["1"]}
