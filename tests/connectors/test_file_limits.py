"""The variables that limit a file source or make a target's folders, and appending."""

import pytest

from pytest_jitterbit import UnsupportedError

FILE_LIMIT = "jitterbit.source.file_limit"
LIST_LIMIT = "jitterbit.source.file_share.file_list_limit"


@pytest.mark.parametrize(
    ("kind", "variables", "left"),
    [
        ("ftp", {FILE_LIMIT: 2}, ["a.txt", "d.csv"]),
        ("file_share", {FILE_LIMIT: "1"}, ["a.txt", "c.csv", "d.csv"]),
        ("ftp", {FILE_LIMIT: 0}, ["a.txt"]),
        ("file_share", {LIST_LIMIT: 2}, ["a.txt", "c.csv", "d.csv"]),
        ("ftp", {LIST_LIMIT: 2}, ["a.txt"]),
    ],
)
def test_a_source_takes_only_the_files_within_its_limits(org, project, run_steps, kind, variables, left):
    source = getattr(project, kind)("Partner").read("*.csv", delete=True)
    for name in ("a.txt", "b.csv", "c.csv", "d.csv"):
        org.remote("Partner").write(name, name)

    run_steps(source, variables=variables)

    assert list(org.remote("Partner").files) == left


def test_temporary_storage_has_no_file_limit(org, temp, read_with):
    for name in "ab":
        org.agents.write(name, name)

    assert list(read_with(temp.read("*"), variables={FILE_LIMIT: 1})) == ["a", "b"]


@pytest.mark.parametrize(
    ("setting", "variable", "made"),
    [
        (None, None, True),
        (None, False, False),
        (False, None, False),
        (False, True, True),
        (True, False, True),
    ],
)
def test_a_missing_folder_is_made_unless_that_is_off(org, project, run_steps, setting, variable, made):
    target = project.file_share("Share").write("a", path="new", create_directories=setting)

    run = run_steps('"x"', target, variables={"jitterbit.target.file_share.create_directories": variable})

    assert ("new/a" in org.remote("Share").files) == made
    assert ("There is no folder 'new' on Share" in (run.error or "")) != made


def test_a_folder_that_exists_need_not_be_made(org, project, run_steps):
    target = project.file_share("Share").write("old/a", create_directories=False)
    org.remote("Share").write("old/b")

    run_steps('"x"', target)

    assert org.remote("Share").files["old/a"] == b"x"


def test_appended_data_is_there_however_the_file_is_used(org, project, run_steps):
    append, remote = project.ftp("Partner").write("log", append=True), org.remote("Partner")
    for text in "abc":
        run_steps(f'"{text}"', append)
    file = remote.fs.get_object("/log")

    assert file.size == 3
    file.size = 2
    run_steps('"d"', append)
    assert file.contents == "abd"
    run_steps('"e"', append)
    remote.write("log", "new")
    assert remote.files["log"] == b"new"


def test_a_file_made_through_the_filesystem_can_be_appended_to(org, project, run_steps):
    append = project.ftp("Partner").write("log", append=True)
    org.remote("Partner").fs.create_file("/log", contents="a")

    run_steps('"b"', append)

    assert org.remote("Partner").files["log"] == b"ab"


def test_an_append_measures_what_a_script_put_in_the_variable(org, project, run_steps):
    append = project.variable_endpoint("log").write(append=True)
    project.operation("Child", '"é"', append, '$log = RPadChar("", "é", 3583); "éé"', append, "$kept = $log")

    run_steps('RunOperation("<TAG>operation:Child</TAG>", false)')

    [hazard] = org.hazards
    assert "from 7,170 to 7,168 bytes" in hazard.message


def test_runs_stop_keeping_a_variable_that_grows_vast(org, project, monkeypatch):
    monkeypatch.setattr("pytest_jitterbit.engine.snapshots._MOST_KEPT_BYTES", 3000)
    project.operation("Add", 'RPadChar("", "x", 2000)', project.variable_endpoint("log").write(append=True))
    project.operation("Loop", 'i = 0; While(i++ < 3, RunOperation("<TAG>operation:Add</TAG>"))')

    run = org.run("Loop")

    _, first, _, last = run
    assert (len(first.variables["log"]), len(run.variables["log"])) == (2000, 6000)
    with pytest.raises(UnsupportedError, match="is large"):
        last.variables["log"]
