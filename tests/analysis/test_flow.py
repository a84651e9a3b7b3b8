"""Who hands what to whom: data, fields and globals."""

import pytest

from pytest_jitterbit import Csv, Invoke, Project
from pytest_jitterbit.analysis.fields import fields_read
from pytest_jitterbit.analysis.flow import giver, takers, uses, writers
from pytest_jitterbit.analysis.graph import Graph
from pytest_jitterbit.analysis.variables import globals_of


@pytest.fixture
def project():
    return Project()


def writers_for(project, name):
    graph = Graph(project)
    read = uses(graph, project.operations[name])[0]
    return [each.operation.name for each in writers(graph, read)]


def test_data_passes_scripts_and_plain_targets_but_not_a_response(project):
    files, post = project.ftp("P"), project.http("Shop", "https://example.com").post()
    steps = (files.read("a"), "1;", Invoke("Main"), files.write("b"), post, files.write("c"), files.read("d"))
    main = project.operation("Main", *steps)

    assert [list(takers(main, at)) for at in (0, 4, 6)] == [[3, 4], [5], []]
    assert [giver(main, at) for at in (0, 3, 4, 5)] == [None, 0, 0, 4]


def test_with_no_source_a_target_gets_the_last_script_s_value(project):
    assert giver(project.operation("Main", "1;", "2;", project.ftp("P").write("b")), 2) == 1


def test_of_those_that_write_one_name_the_last_on_the_way_counts(project):
    files = project.temporary_storage()
    project.operation("Other", "1;", files.write("a"))
    project.operation("First", "1;", files.write("a"), on_success="Second")
    project.operation("Second", "1;", files.write("a"), on_success="Reader")
    project.operation("Reader", files.read("A"), files.write("a"))

    assert writers_for(project, "Reader") == ["Second"]


def test_a_sibling_comes_before_a_stranger(project):
    files = project.temporary_storage()
    for name in ("Other", "Sibling"):
        project.operation(name, f'WriteFile("{files.write("x").tag}", 1, "a.csv")')
    project.operation("Reader", files.read("*.csv"))
    assert writers_for(project, "Reader") == ["Other", "Sibling"]

    project.operation("Main", Invoke("Sibling"), Invoke("Reader"))
    assert writers_for(project, "Reader") == ["Sibling"]


def test_a_listing_says_what_a_name_in_a_variable_may_be(project):
    files = project.local_storage()
    read = files.read("[name]")
    project.operation("Orders", "1;", files.write("order_[unique].csv"))
    loop = f'$name = FileList("{read.tag}", "", "order_*.csv")[0]; RunOperation("Reader")'
    project.operation("Main", "1;", files.write("log.txt"), loop)
    project.operation("Reader", read)

    assert writers_for(project, "Reader") == ["Orders"]


def test_a_local_is_no_field(project):
    mappings = {"a": "total = qty * 2; total + _1", "b": "order$id$"}
    step = project.transformation("Rows", source=Csv("qty", "total"), target="csv", mappings=mappings)

    assert fields_read(step) == (("order$id$",), ("qty",))


def test_who_sets_and_who_reads_each_global(project):
    script = project.script("Start", '$Day = $zone; $count += 1; Set("by_" + $Day, 1)')
    write, keep = project.ftp("P").write("[day]_[date].csv"), project.variable_endpoint("kept").write()
    project.operation("Main", script, write, keep, project.database("D").query("SELECT [Order] FROM t"))

    known = globals_of(Graph(project))

    assert known.setters == {"day": [script], "count": [script], "kept": [keep]}
    assert known.readers == {"zone": [script], "count": [script], "day": [script, write]}
    assert known.quoted == {"order"}
    assert [known.may_set(key) for key in ("by_region", "zone")] == [True, False]
