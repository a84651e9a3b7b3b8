"""Finding, caching and overriding an export."""

from pathlib import Path
from zipfile import ZipFile

import pytest

from pytest_jitterbit.errors import ExportError, UnknownNameError, UnsupportedError
from pytest_jitterbit.exports.integration_studio.stored import PROJECT_VARIABLE
from pytest_jitterbit.model.components import Encrypted
from pytest_jitterbit.project import load_project
from tests.support.design_studio import CIPHERTEXT
from tests.support.integration_studio import component, load_components


def test_an_archive_and_its_folders_hold_the_same_project(export, tmp_path):
    export.operation("Load", export.script("Set up", "$a = 1;"))
    folder = export.save("unpacked/Orders")

    for path in (export.pack(), folder, str(folder), tmp_path / "unpacked"):
        project = load_project(path)
        assert project.name == "Orders"
        assert project.operations["Load"].steps == (project.scripts["Set up"],)


def test_the_manifest_chooses_among_environments(export, tmp_path):
    export.save("project/env-1")
    export.script("Only in the second", "1")
    export.save("project/env-2")
    with pytest.raises(ExportError, match="holds several projects. Load one of them: env-1/, env-2/"):
        load_project(tmp_path / "project")

    (tmp_path / "project/manifest.jip").write_bytes(b"project-name=Orders\r\nlast-environment=2\r\n")

    assert list(load_project(tmp_path / "project").scripts) == ["Only in the second"]


@pytest.mark.parametrize("write", ["pack", "save"])
def test_an_export_is_parsed_again_only_when_it_changes(export, write):
    export.script("First", "1")
    path = getattr(export, write)()
    assert load_project(path).scripts["First"] is load_project(path).scripts["First"]

    export.script("Second", "2")
    getattr(export, write)()

    assert list(load_project(path).scripts) == ["First", "Second"]


def test_what_one_caller_changes_reaches_no_other(export):
    export.entity("ProjectVariable", "region", value=CIPHERTEXT)
    export.operation("Load", export.source("Inbox", locator=CIPHERTEXT))
    path = export.pack()
    for overrides in (None, {"Inbox": {"path": "in"}}):
        changed = load_project(path, {"region": "EU"}, overrides)
        changed.script("Probe", "1;")
        changed.variables["added"] = 1

    project = load_project(path)

    assert project.variables == {"region": Encrypted()}
    assert not project.scripts
    assert project.operations["Load"].steps[0].path == Encrypted("path")


def test_variables_are_supplied_in_any_case(export):
    export.entity("ProjectVariable", "ProjectName", value=CIPHERTEXT)
    export.entity("ProjectVariable", "token", value=CIPHERTEXT, hide_value=1)
    export.entity("ProjectVariable", "blank")

    project = export.load(variables={"$projectname": "Orders", "extra": 1})

    assert project.variables == {"ProjectName": "Orders", "token": Encrypted(), "blank": "", "extra": 1}
    assert project.hidden == ("token",)


def test_a_source_and_a_target_of_one_name_are_both_overridden(export):
    source = export.source("Staging", locator=CIPHERTEXT)
    export.operation("Copy", source, export.target("Staging", locator=CIPHERTEXT, folder="daily"))

    project = export.load(overrides={"Staging": {"path": "in", "append": True, "encoding": "latin-1"}})

    read, write = project.operations["Copy"].steps
    assert (read.path, write.path, write.append, read.text.encoding) == ("in", "in", True, "latin-1")
    assert project.components.find(f"s.{source}") is read


def test_an_override_reaches_the_target_of_a_response(export):
    reply = export.target("Reply", locator=CIPHERTEXT)
    export.operation("Send", export.target("Post", "HTTP", http_method="POST", target_target_id=reply))

    project = export.load(overrides={"Reply": {"path": "out"}})

    assert project.operations["Send"].steps[0].response_target.path == "out"


def test_activities_of_one_name_are_overridden_by_folder(export):
    for folder in ("raw", "clean"):
        export.source("Counts", locator=CIPHERTEXT, folder=folder)
    with pytest.raises(UnknownNameError, match="'Counts' is ambiguous"):
        export.load(overrides={"Counts": {"path": "in"}})

    find = export.load(overrides={"<TAG>Sources/raw/Counts</TAG>": {"path": "in"}}).components.find

    assert (find("raw/Counts").path, find("clean/Counts").path) == ("in", Encrypted("path"))


@pytest.mark.parametrize(
    ("overrides", "error", "message"),
    [
        ({"Inbx": {"path": "in"}}, UnknownNameError, "no activity named 'Inbx'. Did you mean 'Inbox'"),
        (
            {"Inbox": {"pth": "in"}},
            UnknownNameError,
            "no setting of 'Inbox' named 'pth'. Did you mean 'path'",
        ),
        ({"Inbox": {"path": 3}}, TypeError, "The path of 'Inbox' must be a str, not int"),
        ({"Inbox": "in"}, TypeError, "must be a dict of settings"),
        ({"Load": {"on_fail": "Load", "path": "in"}}, UnknownNameError, "no setting of 'Load' named 'path'"),
    ],
)
def test_a_wrong_override_fails_at_once(export, overrides, error, message):
    export.operation("Load", export.source("Inbox"))
    with pytest.raises(error, match=message):
        export.load(overrides=overrides)


def test_a_near_miss_of_a_variable_s_name_is_refused(export):
    export.entity("ProjectVariable", "email_enabled")
    export.script("Send", "$email_enabled2")

    with pytest.raises(UnknownNameError, match="'email_enabeld'. Did you mean 'email_enabled'"):
        export.load(variables={"email_enabeld": True})
    assert export.load(variables={"email_enabled2": 1}).variables["email_enabled2"] == 1


def test_a_folder_s_index_stands_for_the_folder(export):
    assert load_project(export.save() / "project.xml").name == "Orders"


def test_a_text_option_for_the_other_side_is_refused(export):
    export.operation("Copy", export.source("In"), export.target("Out"))

    for name, setting in (("In", {"write_headers": True}), ("Out", {"ignore_first": 1})):
        with pytest.raises(UnknownNameError, match=f"no setting of '{name}'"):
            export.load(overrides={name: setting})


def test_variables_of_one_name_have_a_value_only_if_they_agree(tmp_path):
    stored = [("region", "EU"), ("Region", "US"), ("size", "5"), ("size", "5")]
    variables = [
        component(PROJECT_VARIABLE, name, defaultValue=value) | {"id": f"v{number}"}
        for number, (name, value) in enumerate(stored)
    ]

    assert load_components(tmp_path, *variables).variables == {"region": Encrypted(), "size": "5"}


@pytest.mark.parametrize("key", ["chunk_size", "target_chunk_size", "max_number_of_threads"])
def test_a_negative_chunk_setting_stops_only_its_operation(export, deploy, key):
    export.operation("Load", export.target("Out"), **{"chunk_size": 5, key: -1})

    with pytest.raises(UnsupportedError, match=f"Load, options.*{key} isn't a whole number"):
        deploy().run("Load")


def zipped(path, members):
    with ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


def test_a_zipped_export_loads(export, tmp_path):
    export.script("Greet", '"hello"')
    packed = export.pack().read_bytes()
    studio = Path(__file__).parents[2].joinpath("examples/exports/Contacts.json").read_bytes()

    on_a_mac = zipped(tmp_path / "a.zip", {"Sent/Orders.JPK": packed, "__MACOSX/Sent/._Orders.JPK": b"x"})
    assert list(load_project(on_a_mac).scripts) == ["Greet"]
    assert load_project(zipped(tmp_path / "b.zip", {"Contacts.json": studio})).operations


def test_a_zip_of_several_exports_lists_them(tmp_path):
    with pytest.raises(ExportError, match="several exports. Unzip it, and load one: a.jpk, b.json"):
        load_project(zipped(tmp_path / "both.zip", {"a.jpk": b"", "b.json": b""}))
