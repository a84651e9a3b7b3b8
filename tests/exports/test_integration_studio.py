"""Integration Studio JSON."""

import json
import pickle

import pytest
from export_builder import CIPHERTEXT

from pytest_jitterbit.exports import load_project
from pytest_jitterbit.model.activities import ConnectorActivity
from pytest_jitterbit.model.components import Chunking, Encrypted
from pytest_jitterbit.model.transformation import Delimited, Field

FLAT = {
    "root": {"N": "__flat__", "MX": "unbounded", "C": [{"N": "price", "T": "double"}]},
    "O": {"customSchemaIsFlat": True, "delimiter": ";", "text_qualifier": '"'},
}
LINE = {"N": "line", "MX": "unbounded", "C": [{"N": "id", "ATR": True}, {"N": "1", "O": {"xmlChoice": True}}]}
XML = {"root": {"N": "order", "MX": 1, "NS": "urn:o", "C": [LINE]}, "O": {"customSchemaIsXml": True}}


@pytest.fixture
def load(tmp_path):
    def load(*components, **options):
        path = tmp_path / "Orders.json"
        path.write_text(json.dumps({"project": {"name": "Orders", "components": components}}))
        return load_project(path, **options)

    return load


def component(code, name, **keys):
    return {"type": code, "id": name.lower(), "name": name, **keys}


def operation(name, *steps, **keys):
    return component(200, name, steps=[{"id": step, "type": code} for step, code in steps], **keys)


def activity(name, adapter, polarity, answers=None, **keys):
    form = [
        {"type": "pagination", "children": [{"name": key, **leaf} for key, leaf in (answers or {}).items()]}
    ]
    function = {"adapterId": adapter, "functionName": f"{adapter}_read", "polarity": polarity}
    return component(500, name, endpoint={"id": "scratch"}, properties=form, **function, **keys)


def transformation(source, target, rules=(), **keys):
    return component(700, "Map", source=source, target=target, mappingRules=rules, **keys)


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
    post = load(activity("Post", "http", "neutral", {"locator": {"value": "x"}})).components.find("Post")
    assert (type(post), post.role, post.endpoint.adapter) == (ConnectorActivity, "call", "http")


@pytest.mark.parametrize(
    ("soql", "where", "expected"),
    [
        ("SELECT Id FROM Lead", "[filter{}]", "SELECT Id FROM Lead [filter{}]"),
        ("SELECT Id FROM Lead", "WHERE ", "SELECT Id FROM Lead"),
        ("SELECT Id FROM Lead WHERE a = 1", "WHERE a=1", "SELECT Id FROM Lead WHERE a = 1"),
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


def test_only_on_fail_is_known_until_the_test_states_the_actions(load):
    outcomes = [
        {"outcomeType": code, "operationId": target}
        for code, target in [(200, "next"), (200, "gone"), (7, "next")]
    ]
    components = operation("Load", outcomes=outcomes), operation("Next")

    found = load(*components).operations["Load"]
    stated = load(*components, overrides={"Load": {"on_success": "Next"}}).operations["Load"]

    assert (found.on_success, found.on_fail[0], found.on_fail[1].dangling) == ((), "next", True)
    assert 'overrides={"Load": {"on_success"' in found.unknown_actions[0].reason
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
        ({"document": {"root": {"N": "json"}}}, {}, "only its flat and XML schemas"),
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
