"""Operations, scripts, activities and schedules of a Design Studio project."""

import pickle

import pytest

from pytest_jitterbit import load_project
from pytest_jitterbit.connectors.outside.model import ConnectorActivity
from pytest_jitterbit.model.activities import PreviousTarget, TextOptions
from pytest_jitterbit.model.components import Chunking, Encrypted, Unsupported
from pytest_jitterbit.model.schedule import Schedule
from tests.support.design_studio import CIPHERTEXT, long_text, step

DAILY = {"occurs": 1, "daily": 1, "frequency": 1, "frequency_once_time": "15:00:00", "sun": 1, "mon": -1}


def test_scripts_are_found_by_folder_and_by_stored_reference(export):
    first = export.script("Set up", "1", folder="orders/daily")
    export.script("Set up", "2", folder="logging")
    export.script("Gone", "3", deleted=True)

    project = export.load()

    assert list(project.scripts) == ["orders/daily/Set up", "logging/Set up"]
    assert project.components.find(f"sc.{first}").source == "<trans>\n1\n</trans>"


def test_an_operation_has_its_actions_and_options(export):
    script = export.script("Work", "1")
    after, alert = (
        export.operation("After", script),
        export.entity("EmailMessage", "Alert", send_to="a@example.com"),
    )
    export.operation(
        "Load",
        script,
        success_operation_id=after,
        failure_message_id=alert,
        timeoutseconds=60,
        run_success_op_if_no_source_files=1,
        chunk_size=200,
        max_number_of_threads=2,
        source_chunk_node="-flat-",
    )

    load = export.find("Load")

    assert (load.on_success, load.on_fail, load.unknown_actions) == ((f"op.{after}",), (f"m.{alert}",), ())
    assert (load.timeout_seconds, load.run_success_without_files, load.chunking) == (
        60,
        True,
        Chunking(200, 2),
    )
    assert export.find("After").chunking is None
    assert export.find(f"m.{alert}").to == "a@example.com"


def test_what_is_missing_stands_where_it_is_used(export):
    built_in = step("SOURCE", "a5c98e47-96a3-4053-addb-1d21c6455488")
    missing = {"success_operation_id": "gone", "success_message_id": "gone", "schedule_id": "gone"}
    export.operation("Load", built_in, export.script("Gone", "1", deleted=True), "<TARGET/>", **missing)

    project = export.load()

    load = project.operations["Load"]
    assert [(each.name, each.dangling) for each in (*load.steps, *load.on_success, load.schedule)] == [
        ("Load, step 1", False),
        ("Load, step 2", True),
        ("Load, success operation", True),
        ("Load, success e-mail", False),
        ("Load, schedule", False),
    ]
    assert project.components.find("Load, step 2") is load.steps[1]


def test_an_email_that_cannot_be_sent_stands_in_for_its_action(export):
    alert = export.entity("EmailMessage", "Alert", send_to=CIPHERTEXT)
    export.operation("Load", export.script("Work", "1"), failure_message_id=alert)
    assert export.find("Load").on_fail[0].reason == "its setting send_to is encrypted"


def test_the_source_from_the_previous_operation(export):
    export.operation("Next", step("SOURCE", "d1b5723a-3aaa-4205-846d-dcca925e901e"))
    assert isinstance(export.find("Next").steps[0], PreviousTarget)


def test_unknown_entities_conditions_and_actions_are_not_guessed(export):
    steps = export.entity("SapFunction", "Post"), export.script("Branch", "true", script_condition=1)
    export.operation("Load", *steps, soap_fault_operation_id="other")

    load = export.find("Load")

    assert [(type(each), each.name) for each in load.steps] == [
        (Unsupported, "Post"),
        (Unsupported, "Load, step 2"),
    ]
    assert [each.name for each in load.unknown_actions] == ["Load, action soap_fault_operation_id"]


@pytest.mark.parametrize(
    ("option", "reason"),
    [
        ({"validate_source_text_file": 1}, "validation of source text"),
        ({"timeoutseconds": "[limit]"}, "timeoutseconds isn't a whole number"),
    ],
)
def test_an_operation_option_that_is_not_simulated_comes_before_the_steps(export, option, reason):
    export.operation("Load", export.target("Out"), **option)
    assert reason in export.find("Load").steps[0].reason


def test_a_file_source(export):
    filters = {"filterOption.ignoreCase": 1, "filterOption.regularExpression": 1}
    folders = {"success_folder": CIPHERTEXT, "error_folder": "bad", "use_error_folder": 0}
    text = {"character_encoding": "UTF-8", "ignore_first": 1, "ignore_last": 2, "writeHeaders": 1}
    trigger = {"use_trigger_file": 1, "trigger_filename": "go"}
    export.source(
        "In", "LocalFile", file_name="a.*", renamefileto="/\\delete/\\", **filters | folders | text | trigger
    )

    read = export.find("In")

    assert (read.endpoint.name, read.endpoint.adapter, read.role) == ("In", "localstorage", "source")
    assert (read.path, read.filename, read.delete, read.rename, read.trigger_file) == (
        "",
        "a.*",
        True,
        "",
        "go",
    )
    assert (read.ignore_case, read.regular_expression) == (True, True)
    assert (read.success_folder, read.error_folder) == (Encrypted("success_folder"), "")
    assert (read.text, read.unsupported) == (TextOptions("UTF-8", 1, 2, default_encoding="latin-1"), "")


def test_an_ftp_target(export):
    options = {"append_file": 1, "skip_empty_files": 1, "writeHeaders": 1, "endoflinetype": 1}
    export.target("Out", "FTP", locator=CIPHERTEXT, path="/out", file_name="[name].csv", **options)

    write = export.find("Out")

    assert (write.server, write.path, write.filename) == (Encrypted("server"), "/out", "[name].csv")
    assert (write.append, write.skip_empty) == (True, True)
    assert write.text == TextOptions(write_headers=True, line_end="\r\n", default_encoding="latin-1")


def test_a_variable_target(export):
    export.target("Out", "GlobalData", locator="order: body.text", append_file=1)
    write = export.find("Out")
    assert (write.variable, write.append) == ("order: body.text", True)


def test_an_http_target(export):
    headers = "Accept: text/xml\r\nX-Time: 10:30\n\nsome note"
    reply = export.target("Reply", "GlobalData", locator="reply")
    settings = {"http_verb": 2, "httpContentType": "text/csv", "http_request_headers": headers}
    export.target("Post", "HTTP", httpurl=CIPHERTEXT, target_target_id=reply, **settings)

    post = export.find("Post")

    assert (post.method, post.url, post.response_target.variable) == ("POST", Encrypted("url"), "reply")
    assert post.headers == {"Accept": "text/xml", "X-Time": "10:30"}
    assert post.content_type == "text/csv"


@pytest.mark.parametrize(
    ("kind", "location", "settings", "reason"),
    [
        ("Source", "FTP", {"uncompress_format": "ZIP"}, "compression"),
        ("Target", "GlobalData", {"compress_format": "ZIP"}, "compression"),
        ("Source", "LocalFile", {"character_encoding": "Klingon"}, "character encoding, 'Klingon'"),
        ("Source", "LocalFile", {"file_name": CIPHERTEXT}, "file_name is encrypted"),
        ("Source", "FTP", {"transfer_type": 1}, "transfer type is ASCII"),
        ("Target", "LocalFile", {"endoflinetype": 7}, "endoflinetype has the unknown code '7'"),
        ("Target", "LocalFile", {"success_folder": "done"}, "success and error folders"),
        ("Target", "HTTP", {"http_verb": 3, "http_method": "POST"}, "http_verb is an unknown code"),
        ("Target", "HTTP", {"http_verb": 2, "http_method": "PUT"}, "disagree"),
        ("Target", "HTTP", {"http_verb": 2, "target_target_id": "gone"}, "the target for its response"),
    ],
)
def test_an_activity_option_that_is_not_simulated(export, kind, location, settings, reason):
    export.activity(kind, "Odd", location, **settings)
    assert reason in export.find("Odd").unsupported


@pytest.mark.parametrize(("kind", "location"), [("Source", "LDAP"), ("Target", "LDAP")])
def test_other_connectors_run_through_a_mock(export, kind, location):
    export.activity(kind, "Other", location)
    other = export.find("Other")
    assert (type(other), other.role) == (ConnectorActivity, kind.lower())


def test_a_salesforce_query_is_one_step(export):
    org = export.entity("SalesforceConnector", "Production", password=CIPHERTEXT)
    soql = long_text("query_string", "SELECT Id FROM Contact")
    query = export.entity("SalesforceQuery", "Contacts", soql, connector_id=org)
    call = export.entity("WebServiceCall", "Shared", operation="query", salesforce_wizard_object=1)
    request = step("TRANSFORMATION", "e4dce626-e022-4aec-916f-099c7ad537ba")
    export.operation("Fetch", request, call, salesforce_wizard_guid=query)

    project = export.load()

    (activity,) = project.operations["Fetch"].steps
    assert (activity.name, activity.role, activity.query) == ("Contacts", "source", "SELECT Id FROM Contact")
    assert activity.endpoint is project.components.find(f"so.{org}")


def test_no_ciphertext_or_password_is_kept(export):
    export.source("In", "FTP", locator=CIPHERTEXT, login=CIPHERTEXT, password="plain password")
    export.entity("EmailMessage", "Alert", account_password=CIPHERTEXT)
    export.entity("ProjectVariable", "token", value=CIPHERTEXT)

    everything = pickle.dumps(export.load())

    assert b"Alert" in everything
    assert CIPHERTEXT.encode() not in everything
    assert b"plain password" not in everything


def scheduled(export, **settings):
    export.operation(
        "Load", export.script("Work", "1"), schedule_id=export.entity("Schedule", "Due", **settings)
    )
    return export.find("Load").schedule


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, {}),
        ({"occurs": 2, "weekly": 1}, {"weekdays": ("sun",)}),
        (
            {"occurs": 3, "monthly": 0, "monthly_a_day": 5, "monthly_a_of_every_x_month": 2},
            {"day_of_month": 5, "interval": 2},
        ),
        (
            {
                "frequency": 0,
                "frequency_every_num": 5,
                "frequency_every_hm": 1,
                "frequency_start_time": "08:00",
            },
            {"at": "08:00:00", "every_minutes": 5},
        ),
        (
            {"duration_start_date": "2024-01-01", "duration_end_date": "2024-02-01"},
            {"start_date": "2024-01-01"},
        ),
        ({"duration_yesno_end": 1, "duration_end_date": "2024-02-01"}, {"end_date": "2024-02-01"}),
        ({"timezone_id": "Europe/Oslo"}, {"timezone": "Europe/Oslo"}),
    ],
)
def test_schedules(export, settings, expected):
    assert scheduled(export, **DAILY | settings) == Schedule(**{"at": "15:00:00"} | expected)


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"occurs": 4}, "occurs has the unknown code '4'"),
        ({"daily": 2}, "daily has the unknown code '2'"),
        ({"occurs": 2, "sun": -1}, "no day is chosen"),
        ({"occurs": 3, "monthly": 1}, "monthly has the unknown code '1'"),
        ({"frequency": 0, "frequency_every_num": 5, "frequency_every_hm": 0}, "frequency_every_hm"),
        ({"frequency_once_time": "noon"}, "a setting isn't valid"),
        ({"timezone_id": "Mars/Olympus"}, "a setting isn't valid"),
    ],
)
def test_a_schedule_with_an_unknown_code_is_not_guessed(export, settings, reason):
    assert reason in scheduled(export, **DAILY | settings).reason


@pytest.mark.parametrize(
    ("kind", "code", "method"),
    [("Source", 0, "GET"), ("Source", 2, "POST"), ("Target", 7, "PATCH"), ("Target", 7, "POST")],
)
def test_http_verbs(export, kind, code, method):
    export.activity(kind, "Call", "HTTP", http_verb=code, http_method=method)
    call = export.find("Call")
    assert (call.role, call.method, call.unsupported) == (kind.lower(), method, "")


@pytest.mark.parametrize(("stored", "creates"), [("1", True), ("0", False), ("", None)])
def test_auto_create_directories(export, stored, creates):
    export.target("Out", "LocalFile", file_share_create_directories=stored)
    assert export.find("Out").create_directories is creates


def test_a_limit_on_records_per_file_needs_no_chunk_size(export):
    export.operation("Load", export.target("Out"), target_chunk_size=10, target_chunk_node="-flat-")
    assert export.find("Load").chunking == Chunking(records_per_file=10)


def test_steps_keep_their_places_among_those_that_are_not_chosen(export):
    export.operation("Load", "<SCRIPT/>", export.source("In"), "<SCRIPT/>", export.target("Out"))
    export.operation("Empty", "<SCRIPT/>")
    assert export.find("Load").numbers == (2, 4)
    assert export.find("Empty").steps[0].reason == "the export doesn't hold its steps"


def test_only_settings_that_are_unknown_and_hold_a_value_are_listed(export):
    layout = export.document("sku", trim_all=1, document_id="own")
    export.transformation("Copy", {}, source=layout, target=layout, natureofsource="Flat", streams="yes")
    source = export.source("In", "FTP", passive_mode=1, ignore_first=1, newest_only=1, off=0, blank="")
    export.operation("Load", source, LogLevel="Everything", priority=3)

    listed = {each.name: each.unknown_settings for each in export.load().components}

    assert listed == {"Copy": ("trim_all", "streams"), "In": ("newest_only",), "Load": ("priority",)}


@pytest.mark.parametrize(
    ("rules", "settings", "reason"),
    [({}, {"SourceBatchSize": 5}, "in batches"), ({"[rows.]": "Count(a)"}, {}, "the loop of [rows.]")],
)
def test_a_transformation_option_that_is_not_simulated(export, rules, settings, reason):
    layout = export.document("sku")
    export.transformation("Copy", rules, target=layout, **settings)
    assert reason in export.find("Copy").target.reason


@pytest.mark.parametrize(
    ("entry", "text", "encoding"),
    [
        ("environment.properties", "requires-version=11.63.0.0\nsaved-in-version=11.62.0.9", "latin-1"),
        ("environment.properties", "saved-in-version=11.63.0.1\r\n", "utf-8"),
        ("environment.properties", "saved-in-version=12.1.0.1", "utf-8"),
        ("jitterpak.properties", "created_with_version=90990000000001", "latin-1"),
        ("jitterpak.properties", "created_with_version=110630000000033", "utf-8"),
    ],
)
def test_the_default_encoding_is_that_of_the_version_that_saved_the_export(export, entry, text, encoding):
    export.source("In", file_name="a.csv")
    export.files[entry] = text

    for project in (export.load(), load_project(export.save())):
        assert project.components.find("In").text.default_encoding == encoding
