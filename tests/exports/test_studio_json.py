"""Integration Studio's JSON schemas."""

import json

import pytest

from pytest_jitterbit.errors import UnsupportedError
from tests.support.integration_studio import component, operation, rule, transformation
from tests.support.studio_forms import node

SAMPLE = {
    "first name": "a",
    "e-mail": "b",
    "lines": [{"price": 1}, {"price": 1.5, "gift": True}],
    "tags": ["c"],
}
LINES = node("lines*", node("price", T="double"), node("gift", T="boolean"))
TREE = {"root": node("json", "first_name", "e_mail", LINES, node("tags*"))}
UPLOAD = {"filename": "order.json", "format": "json", "originalContent": "\ufeff" + json.dumps(SAMPLE)}
PATHS = [
    "json$first_name$",
    "json$e?mail$",
    "json$lines$item.price$",
    "json$lines$item.gift$",
    "json$tags$item.",
]
LOOPS = [{"srcLoopPath": each, "tgtLoopPath": each} for each in ("json$lines$item.", "json$tags$item.")]
ORDER = {"first name": "Åse", "e-mail": "x", "lines": [{"price": 2.5, "gift": False}], "tags": ["p", "q"]}


def copy(source, target):
    return transformation(source, target, [rule(each, each) for each in PATHS], loopMappingRules=LOOPS)


@pytest.mark.parametrize(
    ("side", "keys"),
    [
        ({"id": "order"}, {}),
        ({"name": "Order"}, {"schemaTypeDocument": TREE}),
        ({"id": "order", "document": TREE}, {}),
    ],
)
def test_a_document_is_copied_with_the_names_that_its_sample_has(studio, side, keys):
    jitterbit = studio(copy(side, side), component(900, "Order", **UPLOAD, **keys))
    assert json.loads(jitterbit.transform("Map", json.dumps(ORDER))) == ORDER


def test_a_tree_needs_no_sample_and_may_be_an_array(studio):
    side = {"document": {"root": node("json*", node("count", T="integer")), "O": {"contentType": "xml"}}}
    loops = [{"srcLoopPath": "json$item.", "tgtLoopPath": "json$item."}]
    rules = [rule("json$item.count$", "json$item.count$ + 1"), rule("json$item.", "json$item.count$ > 1")]
    jitterbit = studio(transformation(side, side, rules, loopMappingRules=loops))
    assert json.loads(jitterbit.transform("Map", '[{"count": 1}, {"count": 2}]')) == [{"count": 3}]


def test_a_tree_may_start_below_json(studio):
    side = {"document": {"root": node("order", "id", O={"prefixPath": "json$"})}}
    jitterbit = studio(transformation(None, side, [rule("json$order$id$", "7")]))
    assert json.loads(jitterbit.transform("Map")) == {"order": {"id": "7"}}


@pytest.mark.parametrize("is_inherited", [True, False])
def test_a_schema_that_is_attached_to_a_file_activity_is_read(studio, shape, is_inherited):
    scratch = shape.endpoint("Scratch", "Temporary Storage")
    read = shape.activity("Read", scratch, "Read", "source", {"Get Files": "in.json"})
    write = shape.activity("Write", scratch, "Write", "target", {"Filename(s)": "out.json"})
    sides = []
    for each, side in ((read, "output"), (write, "input")):
        use = {"discoveryType": "user", "orientation": side, "documentIdPath": "documentId"}
        each["properties"].append(
            {"name": "s", "use": use, "value": {"fileType": "x", "documentId": "order"}}
        )
        sides.append(None if is_inherited else {"origin": {"id": each["id"], "direction": side}})
    steps = operation("Load", ("read", 500), ("map", 700), ("write", 500))
    jitterbit = studio(steps, scratch, read, write, copy(*sides), component(900, "Order", **UPLOAD))
    jitterbit.stage("Read", json.dumps(ORDER))

    assert json.loads(jitterbit.run("Load").agent.files["out.json"]) == ORDER


@pytest.mark.parametrize("side", ["source", "target"])
@pytest.mark.parametrize(
    "path", ["json$lines.price$", "json$lines$item$price$", "json$gone$", "order$e_mail$", "json$e?mail$"]
)
def test_a_tree_that_disagrees_with_a_mapping_stops_the_run(studio, side, path):
    mapping = rule("json$first_name$", path) if side == "source" else rule(path, "1")
    jitterbit = studio(transformation({"document": TREE}, {"document": TREE}, [mapping]))
    with pytest.raises(UnsupportedError, match=f"its {side}'s JSON schema and its mappings disagree"):
        jitterbit.transform("Map", "{}")


def test_a_sample_that_is_not_json_stops_the_run(studio):
    jitterbit = studio(
        copy({"id": "order"}, {"document": TREE}),
        component(900, "Order", **UPLOAD | {"originalContent": "{"}),
    )
    with pytest.raises(UnsupportedError, match="no tree and no readable sample"):
        jitterbit.transform("Map", "{}")
