import pytest


def test_files_go_where_the_source_looks_on_every_agent(org, temp, read_with):
    source = temp.read("sub/*.csv", path="in", name="Inbox")

    org.stage("Inbox", {"a.csv": "é"})

    assert [read_with(source, agent=agent) for agent in (0, 1)] == [{"a.csv": "é".encode()}] * 2


def test_a_temporary_file_is_cleaned_up(org, temp):
    temp.read("*.csv", name="Inbox")
    org.stage("Inbox", "a")
    assert list(org.agents[0].files) == ["data.csv"]

    org.clock.advance(hours=24)

    assert list(org.agents[0].files) == []


def test_files_wait_for_the_variables_of_the_run(org, project, read_with):
    source = project.ftp("Partner").read("[id]_[date].csv", path="[folder]", name="Inbox")

    org.stage("Inbox", "a")

    assert read_with(source, variables={"id": 7, "folder": "in"}) == {"7_2025-Jan-06.csv": b"a"}
    assert list(org.remote("Partner").files) == ["in/7_2025-Jan-06.csv"]


def test_a_file_that_waited_does_not_replace_what_the_run_wrote(org, temp, run_steps):
    source = temp.read("[id].csv", name="Inbox")
    org.stage("Inbox", "given")

    run = run_steps('$id = 7; "written"', temp.write("7.csv"), source)

    assert run.operations[0].steps[-1].output == "written"


def test_a_name_must_suit_the_filter_the_trigger_or_a_script(org, project):
    local = project.local_storage()
    source = local.read("*.csv", trigger_file="go", name="Inbox")
    org.stage("Inbox", {"a.csv": "a", "go": ""})

    with pytest.raises(ValueError, match="would never take 'b.txt'"):
        org.stage("Inbox", {"b.txt": "b"})
    script = project.script("Read", f'ReadFile("{source.tag}", "b.txt")')
    org.stage("Inbox", {"b.txt": "b"})

    assert org.evaluate(script) == "b"
