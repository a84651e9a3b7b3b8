"""The rule column-order."""

import pytest

from pytest_jitterbit import Csv, Project
from pytest_jitterbit.connectors.salesforce.model import BulkLoad, BulkQuery
from pytest_jitterbit.model.activities import Endpoint
from tests.support.check import findings_in

WRITTEN = ("Id", "Name", "Key")


def writer(project, name, target, columns=WRITTEN, **actions):
    mappings = dict.fromkeys(columns, "1")
    project.operation(
        name, project.transformation(f"{name} rows", target="csv", mappings=mappings), target, **actions
    )


def reader(project, source, columns=("Id", "KEY", "Name"), used="Name"):
    step = project.transformation("Reread", source=Csv(*columns), target="csv", mappings={"a": used})
    project.operation("Second", source, project.script("Note", "1;"), step)


def shifts(project):
    return [each for each in findings_in(project) if each[5:].startswith("column-order")]


PLACES = {
    "file": lambda project: (project.ftp("P").write("a.csv"), project.ftp("P").read("*.csv")),
    "variable": lambda project: (
        project.variable_endpoint("v").write(),
        project.variable_endpoint("V").read(),
    ),
    "previous": lambda project: (project.ftp("P").write("a.csv"), project.previous_target()),
    "listed": lambda project: (project.ftp("P").write("a_[unique].csv"), project.ftp("P").read("[name]")),
}


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize(
    ("columns", "is_found"),
    [
        (("Id", "KEY", "Name"), True),
        (("Id", "Added", "Name", "Key"), True),
        (WRITTEN, False),
        (("Id", "Name"), False),
        (("Code", "Name", "Key", "Added"), False),
        (("Key", "Name", "Id"), False),
    ],
)
def test_a_column_that_is_used_must_be_where_it_was_written(place, columns, is_found):
    project = Project()
    target, source = PLACES[place](project)
    writer(project, "First", target, on_success="Second")
    reader(project, source, columns)

    assert len(shifts(project)) == is_found


def test_the_message_names_both_places():
    project = Project()
    writer(project, "First", project.ftp("P").write("a.csv", name="Stage"))
    reader(project, project.ftp("P").read("a.csv"), used="Name + KEY")

    assert shifts(project) == [
        "FAIL column-order: operation 'Second': Its transformation 'Reread' reads 'KEY' from column 2, but "
        "'First' writes it in column 3 of its target 'Stage'. "
        "In all, 2 columns that it uses are out of place."
    ]


@pytest.mark.parametrize(
    "source",
    [
        lambda project: project.ftp("P").read("b.csv"),
        lambda project: project.ftp("Q").read("a.csv"),
        lambda project: project.local_storage().read("a.csv"),
        lambda project: project.ftp("P").read("[name]"),
        lambda project: project.previous_target(),
    ],
)
def test_data_from_elsewhere_may_have_any_order(source):
    project = Project()
    writer(project, "First", project.ftp("P").write("a.csv"))
    reader(project, source(project))

    assert shifts(project) == []


@pytest.mark.parametrize(("caller", "found"), [("", 0), ("Agrees", 0), ("Differs", 1)])
def test_of_several_writers_the_caller_counts_or_else_any_that_agrees(caller, found):
    project = Project()
    for name, columns in (("Agrees", ("Id", "Key", "Name")), ("Differs", WRITTEN)):
        actions = {"on_success": "Second"} if name == caller else {}
        writer(project, name, project.ftp("P").write("a.csv"), columns, **actions)
    reader(project, project.ftp("P").read("a.csv"))

    assert len(shifts(project)) == found


def test_one_shared_name_proves_nothing():
    project = Project()
    writer(project, "First", project.ftp("P").write("a.csv"), on_success="Second")
    reader(project, project.ftp("P").read("a.csv"), ("Name", "Street", "City"))

    assert [each[:4] for each in shifts(project)] == ["warn"]


def test_columns_are_followed_through_a_copy():
    project = Project()
    writer(project, "First", project.ftp("P").write("a.csv"))
    project.operation("Copy", project.ftp("P").read("a.csv"), project.local_storage().write("b.csv"))
    reader(project, project.local_storage().read("b.csv"))

    assert [each[:4] for each in shifts(project)] == ["FAIL"]


@pytest.mark.parametrize(
    ("loaded", "verdict", "ending"),
    [
        ({0: "Old_Id__c", 1: "Name", 3: "City"}, None, ""),
        ({1: "Name", 2: "City"}, "warn", "writes it in column 4 of its target 'Write'."),
        ({1: "Name", 3: "Street", 4: "City"}, "FAIL", "It needs 5 columns, and gets 4."),
    ],
)
def test_a_bulk_load_reads_an_extract_by_position(loaded, verdict, ending):
    project, org = Project(), {"endpoint": Endpoint("CRM", "salesforce"), "object_name": "Account"}
    soql = "SELECT Id, Name, Street, City FROM Account"
    query = BulkQuery("Get", function="query", role="source", query=soql, **org)
    load = BulkLoad("Put", function="insert", role="call", columns=tuple(loaded.items()), **org)
    project.operation("Extract", query, project.ftp("P").write("a.csv"))
    project.operation("Load", project.ftp("P").read("a.csv"), load)

    assert [(each[:4], each.endswith(ending)) for each in shifts(project)] == (
        [(verdict, True)] if verdict else []
    )
