"""The example export: the blind test, generating for it, and what is said of how it was read."""

import json
import re
from pathlib import Path

import pytest
import yaml

from pytest_jitterbit import Harmony, load_project
from pytest_jitterbit.errors import UnsupportedError
from pytest_jitterbit.reports.description import describe_export
from tests.support.studio_forms import scramble

EXAMPLE = (Path(__file__).parents[2] / "examples/studio/Dispatch.json").read_text(encoding="utf-8")
PATH = '{"name": "path", "displayName": "Path", "value": "/shipments"},'
RETRY = (
    '{"name": "again", "displayName": "Retry", "value": {"times": 31337, "url": "private", "me@x.no": 1}},'
)
UNREADABLE = EXAMPLE.replace(PATH, PATH + RETRY)


@pytest.fixture
def save(pytester):
    return lambda text, name="Dispatch": pytester.makefile(".json", **{name: text})


def effects_of(path):
    project = load_project(path, {"carrier_token": "t"}, {"Keep booking": {"create_storage": True}})
    with Harmony(project=project) as jitterbit:
        jitterbit.http.post(re.compile(".*"), json={"tracking": "T-1", "price": 2})
        jitterbit.call_api("Take order", "POST", json={"order-id": "A", "country": "no", "lines": []})
        return jitterbit.effects


def test_the_stored_names_of_labelled_settings_do_not_matter(save):
    export = json.loads(EXAMPLE)
    assert scramble(export) > 20

    effects = effects_of(save(json.dumps(export), "Blind"))

    assert effects == effects_of(save(EXAMPLE))
    assert effects["requests"] and effects["datastore"]["Bookings"]


def test_a_generated_suite_passes_and_catches_edits(pytester, save):
    save(EXAMPLE)
    pytester.runpytest("--jitterbit-project=Dispatch.json", "--jitterbit-generate=tests")
    assert pytester.runpytest("tests").ret == pytest.ExitCode.OK
    edits = {
        '"express"': '"standard"',
        '"N": "Bookings"': '"N": "Shipments"',
        '"defaultValue": "0", "value": "0"': '"defaultValue": "0", "value": "1"',
        'fails", "defaultValue": false, "value": true': 'fails", "defaultValue": false',
        ', {"outcomeType": 200, "emailId": "alert"}': "",
    }
    for old, new in edits.items():
        save(EXAMPLE.replace(old, new))
        assert pytester.runpytest("tests").ret == pytest.ExitCode.TESTS_FAILED, old


def test_a_suite_is_generated_for_an_activity_that_is_named_like_a_function(pytester, save):
    save(UNREADABLE.replace("Post shipment", "Get"))
    pytester.runpytest("--jitterbit-project=Dispatch.json", "--jitterbit-generate=tests")
    assert pytester.runpytest("tests").ret == pytest.ExitCode.OK


def test_the_description_and_the_check_say_how_each_was_read(pytester, save):
    description = describe_export(save(EXAMPLE))
    check = pytester.runpytest("--jitterbit-check=Dispatch.json")

    assert "read by label: Path, Request Parameters, Request Headers, Base URL" in description
    assert "read by label: Run type, Raise error" in description
    assert "read by structure: the sample of its JSON source" in description
    check.stdout.fnmatch_lines(
        [
            "No real export has shown us these forms.*",
            "  'Post shipment', by label: Path, *",
            "  'Take order', by structure: action 2",
            "  'Take order, step 4', by label: Run type, *",
        ]
    )


def test_the_shape_of_a_form_that_cannot_be_read_holds_no_value(pytester, save):
    description = describe_export(save(UNREADABLE))
    check = pytester.runpytest("--jitterbit-check=Dispatch.json").stdout.str()

    line = "again 'Retry': {times: a number, url: text, ?: a number}"
    assert line in description
    assert line in check
    assert "type 500, adapterId httpv2, functionName POST" in check
    assert not re.search("31337|private|me@|/shipments|express|carrier", check)


def test_an_edit_to_a_replaced_step_is_noticed(pytester, save):
    path = save(UNREADABLE)
    with pytest.raises(UnsupportedError, match="prints the shape") as stop:
        effects_of(path)
    as_stored = re.search(r"as_stored='(\w+)'", str(stop.value))[1]
    case = {
        "project": "Dispatch.json",
        "given": {"replace": {"Post shipment": {"script": "1;", "as_stored": as_stored}}},
        "cases": {
            "a": {
                "run": {"operation": "Book shipment", "variables": {"order_id": 1}},
                "expect": {"requests": []},
            }
        },
    }
    pytester.makefile(".jitterbit.yaml", test_case=yaml.safe_dump(case))

    save(UNREADABLE.replace('"carrier"', '"new-id"').replace('"post-shipment"', '"another-id"'))
    pytester.runpytest().assert_outcomes(passed=1)

    for old, new in (("31337", "4"), ("[carrier_url]", "https://elsewhere.example.com")):
        save(UNREADABLE.replace(old, new))
        pytester.runpytest().stdout.fnmatch_lines(["*'Post shipment' has changed in the export since*"])


def test_as_stored_is_refused_for_a_step_that_has_none(jitterbit):
    jitterbit.project.operation("Load", "1;")
    with pytest.raises(TypeError, match="as_stored is for an Integration Studio activity or tool"):
        jitterbit.project.replace("Load, step 1", "2;", as_stored="v123456")
