"""Integration Studio JSON."""

import pickle
from functools import partial

import pytest

from pytest_jitterbit.connectors.outside.model import ConnectorActivity
from pytest_jitterbit.errors import ExportError
from pytest_jitterbit.model.components import Chunking, Encrypted
from pytest_jitterbit.model.transformation import Delimited, Field
from pytest_jitterbit.project import load_project
from tests.support.design_studio import CIPHERTEXT
from tests.support.integration_studio import (
    activity,
    component,
    endpoint,
    load_components,
    operation,
    rule,
    transformation,
)

FLAT = {
    "root": {"N": "__flat__", "MX": "unbounded", "C": [{"N": "price", "T": "double"}]},
    "O": {"customSchemaIsFlat": True, "delimiter": ";", "text_qualifier": '"'},
}
LINE = {"N": "line", "MX": "unbounded", "C": [{"N": "id", "ATR": True}, {"N": "1", "O": {"xmlChoice": True}}]}
XML = {"root": {"N": "order", "MX": 1, "NS": "urn:o", "C": [LINE]}, "O": {"customSchemaIsXml": True}}


@pytest.fixture
def load(tmp_path):
    return partial(load_components, tmp_path)


def test_variables(load):
    project = load(
        component(1000, "plain", defaultValue="/in"),
        component(1000, "empty", defaultValue=""),
        component(1000, "token", defaultValue=CIPHERTEXT, hidevalue=True),
        component(1000, "omitted"),
        component(1300, "global", value=""),
    )
    assert project.variables == {"plain": "/in", "empty": "", "token": Encrypted(), "omitted": Encrypted()}
    assert project.hidden == ("token",)
    assert not list(project.components)


def test_temporary_storage_is_found_by_its_tag_and_keeps_no_password(load):
    answers = {
        "locator": {"value": "[inbox]/raw"},
        "file_name": {"value": None, "defaultValue": "*.csv"},
        "delete_file": {"value": True, "defaultValue": False},
        "ignore_first": {"value": 1},
        "archive_format": {"defaultValue": "ZIP"},
        "renamefileto": {"defaultValue": [{"deps": "x"}]},
        "archive_password": {"value": "plain password", "widgetHint": "password"},
    }
    project = load(
        activity("Read", "tempstorage", "source", answers), component(600, "Scratch", adapterId="tempstorage")
    )

    read = project.components.find("<TAG>activity:tempstorage/Scratch/tempstorage_read/Read</TAG>")

    assert (read.path, read.filename, read.delete, read.text.ignore_first) == (
        "[inbox]/raw",
        "*.csv",
        True,
        1,
    )
    assert not read.unsupported
    assert b"plain password" not in pickle.dumps(project)


def test_compression_and_plugins_are_not_simulated(load):
    find = load(
        activity("Zip", "tempstorage", "target", {"target_data": {"value": True}}),
        activity("Sign", "tempstorage", "target", plugins=[{"id": "hmac"}]),
    ).components.find
    assert (find("Zip").unsupported, find("Sign").unsupported) == (
        "compression isn't simulated",
        "plugins aren't simulated",
    )


def test_the_settings_of_other_connectors_are_not_guessed(load):
    post = load(activity("Post", "erp", "neutral", {"locator": {"value": "x"}})).components.find("Post")
    assert (type(post), post.role, post.endpoint.adapter) == (ConnectorActivity, "call", "erp")


@pytest.mark.parametrize(
    ("soql", "where", "expected"),
    [
        ("SELECT Id FROM Lead", "[filter{}]", "SELECT Id FROM Lead [filter{}]"),
        ("SELECT Id FROM Lead", "WHERE ", "SELECT Id FROM Lead"),
        ("SELECT Id FROM Lead WHERE a = 1", "WHERE a=1", "SELECT Id FROM Lead WHERE a = 1"),
        (
            "SELECT (SELECT Id FROM Notes WHERE b = ')') FROM Lead",
            "WHERE a = 1",
            "SELECT (SELECT Id FROM Notes WHERE b = ')') FROM Lead WHERE a = 1",
        ),
    ],
)
def test_a_query_gets_its_where_clause_once(load, soql, where, expected):
    answers = {"query-string": {"value": {"soql": soql}}, "where-clause": {"value": where}}
    assert load(activity("Leads", "salesforce", "source", answers)).components.find("Leads").query == expected


def test_an_email(load):
    stored = component(1200, "Alert", to="[team]", subject="Failed", message="Why", replyTo="b@example.com")
    email = load(stored | {"from": "a@example.com"}).components.find("<TAG>email:Alert</TAG>")
    assert (email.to, email.subject, email.body) == ("[team]", "Failed", "Why")
    assert (email.sender, email.reply_to) == ("a@example.com", "b@example.com")


@pytest.mark.parametrize(("enabled", "chunking"), [(True, Chunking(200, 2)), (False, None)])
def test_operation_options(load, enabled, chunking):
    options = {"timeoutValue": 5, "timeoutMultiplier": 60, "AlwaysRunSuccessOperation": 1}
    options |= {"enableChunking": enabled, "chunk_size": 200, "max_number_of_threads": 2}
    project = load(operation("Load", ("work", 400), options=options), component(400, "Work", scriptBody="1"))

    found = project.operations["Load"]

    assert found.steps == (project.scripts["Work"],)
    assert (found.timeout_seconds, found.run_success_without_files, found.chunking) == (300, True, chunking)
    assert found.schedule is None


def test_steps_that_cannot_be_run(load):
    steps = [("gone", 400), ("tool", 400), ("tool", 1500), ("other", 1600), ("part", 400), ("old", 400)]
    project = load(
        operation("Load", *steps, scheduleId="nightly"),
        component(1500, "Tool"),
        component(400, "Part", scriptBody="1", partial=True),
        component(400, "Old", scriptBody=["1"]),
        component(200, "Odd", steps=3),
    )

    found = project.operations["Load"]

    assert [(step.name, step.dangling) for step in found.steps] == [
        ("Load, step 1", True),
        ("Load, step 2", True),
        ("Tool", False),
        ("Load, step 4", False),
        ("Part", False),
        ("Old", False),
    ]
    assert found.schedule.reason == "schedules are in an unknown form"
    assert "stored in an unknown form" in project.operations["Odd"].steps[0].reason


def test_an_outcome_with_an_unknown_code_waits_for_the_test_to_state_the_actions(load):
    outcomes = [
        {"outcomeType": code, "operationId": target}
        for code, target in [(200, "next"), (200, "gone"), (7, "next")]
    ]
    components = operation("Load", outcomes=outcomes), operation("Next")

    found = load(*components).operations["Load"]
    stated = load(*components, overrides={"Load": {"on_success": "Next"}}).operations["Load"]

    assert (found.on_success, found.on_fail[0], found.on_fail[1].dangling) == ((), "next", True)
    assert "an override of 'Load'" in found.unknown_actions[0].reason
    assert (stated.on_success, stated.on_fail[0], stated.unknown_actions) == (("Next",), "next", ())


def test_flat_to_xml(load):
    rules = [
        {
            "targetScript": "order$line.",
            "isPreconditionScript": True,
            "transformScript": "<trans>price</trans>",
        },
        {"targetScript": "order$", "isPreconditionScript": True, "transformScript": ""},
        {"targetScript": "order$line.id", "transformScript": "<trans>1</trans>"},
    ]
    loops = [{"srcLoopPath": "__flat__.", "tgtLoopPath": "order$line."}]
    stored = transformation({"id": "rows"}, {"document": XML}, rules, loopMappingRules=loops)

    found = load(stored, component(900, "Rows", schemaTypeDocument=FLAT)).components.find("Map")

    assert found.source == Delimited((Field("price", "double"),), ";")
    assert (found.loops, list(found.conditions), list(found.mappings)) == (
        {"order$line.": ""},
        ["order$line."],
        ["order$line.id"],
    )
    (line,) = found.target.root.children
    assert (found.target.root.namespace, line.repeats) == ("urn:o", True)
    assert [(child.attribute, child.virtual) for child in line.children] == [(True, False), (False, True)]


def test_a_flat_target_without_a_loop_is_fed_from_the_root_of_a_response(load):
    output = {"root": {"N": "jbroot", "C": [{"N": "jbresponse", "C": [XML["root"]]}]}}
    origin = {"origin": {"id": "upsert", "adapterId": "netsuite", "direction": "output"}}

    project = load(
        transformation(origin, {"document": FLAT}), activity("Upsert", "netsuite", "neutral", output=output)
    )

    found = project.components.find("Map")
    assert (found.loops, found.source.records) == ({"": "jbroot$"}, "jbroot$jbresponse$order$line.")


@pytest.mark.parametrize(
    ("target", "keys", "reason"),
    [
        ({"name": "Gone"}, {}, "doesn't hold its schema 'Gone'"),
        ({"document": {"root": {"N": "order"}, "O": {"contentType": "json"}}}, {}, "doesn't start at `json`"),
        (None, {}, "it has no target schema"),
        ({"document": XML}, {"tgtExtendedNodesInfo": {"extendedNodes": {"a": 1}}}, "extended or removed"),
        ({"document": FLAT | {"O": {"isFixedSchema": True}}}, {}, "only delimited text"),
        ({"document": XML}, {"duplicateNodesInfo": {"duplicatedNodes": {"a": 1}}}, "its duplicated, exten"),
    ],
)
def test_schemas_in_an_unknown_form(load, target, keys, reason):
    assert reason in load(transformation(None, target, **keys)).components.find("Map").target.reason


@pytest.mark.parametrize(("origin", "dangling"), [("read", False), ("gone", True)])
def test_a_schema_dangles_only_if_its_activity_is_missing_too(load, origin, dangling):
    source = {"name": "Rows", "origin": {"id": origin, "direction": "output"}}
    project = load(activity("Read", "tempstorage", "source"), transformation(source, {"document": FLAT}))
    assert project.components.find("Map").source.dangling == dangling


@pytest.mark.parametrize(
    ("rules", "loops", "reason"),
    [
        (None, [], "no list of mapping rules"),
        (["order$"], [], "mapping rule 1 lacks"),
        ([rule("order$line.id", "1"), {"transformScript": "1"}], [], "mapping rule 2 lacks"),
        ([{"targetScript": "order$line.id", "script": "1"}], [], "mapping rule 1 lacks"),
        ([{"targetScript": "order$line.id", "transformScript": ["1"]}], [], "mapping rule 1 lacks"),
        ([], [{"srcPath": "a", "tgtPath": "order/line"}], "loop rule 1 lacks"),
        (
            [rule("order$line.id", "1"), rule("order$line.id", "2")],
            [],
            "two different rules for order$line.id",
        ),
        (
            [rule("order$line.id", "1", targetPath="order/line#1/id")],
            [],
            "duplicated node in order/line#1/id",
        ),
        ([rule("invoice$total$", "1")], [], "has none of its fields, such as invoice$total$"),
    ],
)
def test_a_rule_that_cannot_be_read_is_never_skipped(load, rules, loops, reason):
    stored = transformation(None, {"document": XML}, rules, loopMappingRules=loops)
    assert reason in load(stored).components.find("Map").target.reason


def test_rules_that_read_a_source_need_its_schema(load):
    rules = [rule("order$line.id", "price", srcPaths=["__flat__/price"])]
    project = load(
        operation("Load", ("read", 500), ("map", 700)),
        activity("Read", "tempstorage", "source"),
        transformation(None, {"document": XML}, rules),
    )
    assert "it has no source schema" in project.components.find("Map").source.reason


def test_two_components_with_one_id(load):
    first = component(400, "Work", scriptBody="1")
    with pytest.raises(
        ExportError, match="Orders.json: the components 'Work' and 'Rest' both have the id work"
    ):
        load(first, first | {"name": "Rest"})

    assert list(load(first, dict(first)).scripts) == ["Work"]


def test_a_mapping_file_is_told_from_an_export(tmp_path):
    (tmp_path / "map.json").write_text('{"mappings": []}')
    with pytest.raises(ExportError, match="map.json is the mapping file of one transformation"):
        load_project(tmp_path / "map.json")


@pytest.mark.parametrize("body", ["var a = 1;", "<javascript>var a = 1;</javascript>"])
def test_script_type_0_is_javascript(load, body):
    project = load(component(400, "Work", scriptType=0, scriptBody=body))
    assert project.scripts["Work"].source == "<javascript>var a = 1;</javascript>"


def test_a_salesforce_upsert_keeps_its_object_and_external_id(load):
    answers = {
        "object": {"value": "Lead"},
        "external_id": {"value": {"objectId": "Lead", "field": "Code__c"}},
    }
    found = load(activity("Save", "salesforce", "target", answers)).components.find("Save")
    assert (found.object_name, found.external_id, found.unknown_settings) == ("Lead", "Code__c", ())


@pytest.mark.parametrize(
    ("adapter", "answers", "endpoint_answers", "reason"),
    [
        ("variable", {}, {}, "doesn't hold the variable of its endpoint"),
        ("ftp", {}, {}, "doesn't hold the host of its endpoint"),
        ("ftp", {"transfer_type": {"value": "1"}}, {"locator": "files.example.com"}, "ASCII"),
    ],
)
def test_a_write_that_cannot_be_simulated(load, adapter, answers, endpoint_answers, reason):
    project = load(
        activity("Save", adapter, "target", answers), endpoint("Scratch", adapter, **endpoint_answers)
    )
    assert reason in project.components.find("Save").unsupported


def test_unknown_settings_are_those_that_hold_a_value_and_are_not_accounted_for(load):
    answers = {"secured": {"value": True}, "shiny": {"value": "yes"}, "dull": {"value": False}}
    options = {"logLevel": "Everything", "timeoutUnit": "HOURS", "retries": 3, "unused": {}}
    flat = FLAT | {"O": FLAT["O"] | {"padding": "0"}}
    project = load(
        endpoint("Scratch", "ftp", locator="files.example.com", login="me", keepalive=5),
        activity("Save", "ftp", "target", answers, checksum="1", priority=2),
        operation("Load", options=options, operationType=3, group="a"),
        transformation(None, {"document": flat}, [rule("price", "1", mask="#")], options={"stream": True}),
    )

    assert {each.name: each.unknown_settings for each in project.components} == {
        "Scratch": ("keepalive",),
        "Save": ("shiny", "priority"),
        "Load": ("retries", "group"),
        "Map": ("stream", "padding", "mask"),
    }


def test_a_component_in_an_unknown_form_keeps_the_names_of_its_settings_and_no_value(load):
    answers = {
        "baseUrl": {"value": "private"},
        "retry": {"value": False},
        "key": {"secret": "true", "value": "private"},
    }
    form = [{"name": "runAsync", "value": False}]
    project = load(
        activity("Post", "erp", "neutral", answers),
        activity("Fetch", "s3", "source", {"path": {"value": "private"}}),
        component(1500, "Tool", properties=form, operationId="private", checksum="1"),
    )

    assert {each.id: each.unknown_settings for each in project.components} == {
        "post": ("baseUrl", "retry", "key"),
        "fetch": ("path",),
        "tool": ("runAsync", "operationId"),
    }
    assert b"private" not in pickle.dumps(project)
