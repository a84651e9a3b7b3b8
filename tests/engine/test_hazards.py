"""Each hazard where it arises, and next to that where it doesn't. Those of size are with the variables."""

import pytest

from pytest_jitterbit import (
    Harmony,
    Invoke,
    Schedule,
    UnknownNameError,
)

one_agent = pytest.mark.jitterbit(agents=1)


@pytest.mark.parametrize(("agent", "outcome"), [(1, "didn't find it"), (0, "found it only by chance")])
@pytest.mark.parametrize("filter", ["a.csv", "*.csv"])
@pytest.mark.parametrize("storage", ["temporary_storage", "local_storage"])
def test_affinity_whether_or_not_the_file_is_found(org, project, run_steps, storage, filter, agent, outcome):
    endpoint = getattr(project, storage)()
    run_steps('"x"', endpoint.write("a.csv"))

    run = run_steps(endpoint.read(filter), agent=agent)

    (hazard,) = org.hazards
    assert run.hazards == run["Op 2"].hazards == [hazard]
    assert (hazard.kind, hazard.operation) == ("agent-affinity", "Op 2")
    for words in (
        "'Op 1' wrote 'a.csv' on agent-1",
        f"on agent-{agent + 1} and {outcome}",
        "cloud cache",
        "agents=1",
    ):
        assert words in hazard.message


@pytest.mark.parametrize("function", ["ReadFile", "FileList"])
def test_affinity_through_a_function_names_the_line(org, temp, run_steps, function):
    run_steps('"x"', temp.write("a"))

    run_steps(f'1;\n{function}("{temp.read("a").tag}");', agent=0)

    assert [hazard.message.endswith("(Op 2, step 1, line 2)") for hazard in org.hazards] == [True]


@pytest.mark.parametrize(("asynchronous", "expected"), [(True, ["agent-affinity"]), (False, [])])
def test_affinity_of_a_child(project, temp, run_steps, kinds, asynchronous, expected):
    project.operation("Child", temp.read("a"))

    run_steps('"x"', temp.write("a"), Invoke("Child", asynchronous=asynchronous))

    assert kinds() == expected


@one_agent
def test_no_affinity_in_a_group_of_one_until_it_grows(org, temp, run_steps, kinds):
    run_steps('"x"', temp.write("a"))
    run_steps(temp.read("a"))
    assert kinds() == []

    org.agents.add()
    run_steps(temp.read("a"))
    assert kinds() == ["agent-affinity"]


@pytest.mark.parametrize(
    ("append", "delete", "expected"), [(False, False, False), (True, True, False), (True, False, True)]
)
def test_a_chain_that_reads_its_own_file_depends_only_on_rows_left_by_others(
    temp, run_steps, kinds, append, delete, expected
):
    for _ in range(3):
        run_steps('"x"', temp.write("a", append=append), temp.read("a", delete=delete))

    assert ("agent-affinity" in kinds()) == expected


def test_a_file_that_the_chain_renamed_is_its_own(org, project, temp, kinds):
    project.operation("Use", temp.read("b"))
    project.operation("Rename", '"x"', temp.write("a"), temp.read("a", rename="b"), on_success="Use")

    assert [org.run("Rename")["Use"].status for _ in range(2)] == ["Success"] * 2
    assert kinds() == []


def test_no_affinity_for_files_that_the_test_put_on_every_agent(org, temp, run_steps, kinds):
    org.agents.write("a.csv")
    org.agents.write("b.csv")
    read = temp.read("*.csv")

    run_steps(read, f'ReadFile("{read.tag}");')

    assert kinds() == []


def test_affinity_for_a_test_file_on_the_other_agent(org, temp, run_steps):
    org.agents[1].write("a")

    run_steps(temp.read("a"))

    assert "The test wrote 'a' on agent-2" in org.hazards[0].message


def test_affinity_when_another_chain_has_replaced_the_tests_file(org, temp, run_steps):
    org.agents.write("a", "old")
    run_steps('"new"', temp.write("a"))

    (hazard,) = run_steps(temp.read("a")).hazards

    assert "found a different copy" in hazard.message


def test_a_file_that_nobody_wrote_is_no_hazard(temp, run_steps, kinds):
    run_steps('"x"', temp.write("other"))
    run_steps(temp.read("a"))

    assert kinds() == []


@pytest.mark.parametrize(
    ("cloud", "hours", "reason"),
    [(False, 24, "24 hours after its last write"), (True, 0, "when that chain ended")],
)
def test_expired_file(harmony, cloud, hours, reason):
    project = (org := harmony(cloud=cloud, agents=1)).project
    temp = project.temporary_storage()
    org.run(project.operation("Stage", '"x"', temp.write("a")))
    org.clock.advance(hours=hours)

    (hazard,) = org.run(project.operation("Load", temp.read("a"))).hazards

    assert hazard.kind == "expired-file"
    assert "'Stage' wrote 'a'" in hazard.message
    assert reason in hazard.message


@one_agent
def test_no_expired_file_if_it_was_deleted_or_others_match(org, temp, run_steps, kinds):
    run_steps('"x"', temp.write("old.csv"), temp.write("used"), temp.read("used", delete=True))
    org.clock.advance(days=2)

    run_steps('"x"', temp.write("new.csv"), temp.read("*.csv"), temp.read("used"))

    assert kinds() == []


@pytest.mark.parametrize(
    ("flush", "filter", "expected"),
    [("1", "a", ["unflushed-read"]), ("FlushAllFiles()", "a", []), ("1", "b", [])],
)
def test_unflushed_read(org, temp, run_steps, kinds, flush, filter, expected):
    org.agents.write("a", "stale")
    org.agents.write("b")

    run_steps(f'WriteFile("{temp.write("a").tag}", 1); {flush}; ReadFile("{temp.read(filter).tag}");')

    assert kinds() == expected


@pytest.mark.parametrize(
    ("agents", "append", "pause", "expected"),
    [
        (1, False, "Sleep(5);", ["overwrite"]),
        (1, False, "1;", []),
        (1, True, "Sleep(5);", []),
        (2, False, "Sleep(5);", []),
    ],
)
def test_overwrite_of_an_unfinished_chains_file(harmony, agents, append, pause, expected):
    project = (org := harmony(agents=agents)).project
    write = project.temporary_storage().write("a", append=append)
    project.operation("Write", '"x"', write, write, pause)

    org.start("Write")
    org.run("Write")

    assert [hazard.kind for hazard in org.hazards] == expected


@pytest.mark.parametrize(("seconds", "read", "count"), [(0, False, 1), (1, False, 0), (0, True, 0)])
def test_overwrite_of_an_unread_file_named_by_time(harmony, seconds, read, count):
    project = (org := harmony(agents=1, operation_seconds=seconds)).project
    temp = project.temporary_storage()
    project.operation("Write", '"x"', temp.write("[time]"), temp.read("*") if read else "1;")

    org.run("Write")
    org.run("Write")

    assert [(each.kind, "operation_seconds" in each.message) for each in org.hazards] == [
        ("overwrite", True)
    ] * count


@pytest.mark.parametrize(
    ("name", "path", "file", "count"),
    [
        ("a[x]", "", "a", 1),
        ("a", "[x]", "a", 1),
        ("a[file]", "", "a", 1),
        ("a[x{}]", "", "a", 0),
        ("a[n]", "", "a0", 0),
    ],
)
def test_unset_placeholder(temp, run_steps, kinds, name, path, file, count):
    run = run_steps('"x"', temp.write(name, path=path), variables={"n": 0})

    assert (list(run.agent.files), kinds()) == ([file], ["unset-placeholder"] * count)


@pytest.mark.parametrize(("size", "expected"), [(51_200, []), (51_201, ["log-truncation"])])
def test_log_truncation(run_steps, kinds, size, expected):
    run = run_steps("WriteToOperationLog($text);", variables={"text": "x" * size})

    assert (len(run.log[0]), kinds()) == (51_200, expected)


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ('WriteCache("k", 1, 2592001);', "to last 2,592,001 seconds, and was capped at 30 days"),
        ('ReadCache("k", 2592001);', "capped at 30 days"),
        ('ReadCache("k");', "from 9,000 to 1,800 seconds"),
        ('ReadCache("k"); ReadCache("k", -1); WriteCache("other", 1);', "from 9,000 to 1,800 seconds"),
        ('WriteCache("k", 1, 2592000);', None),
        ('ReadCache("k", -1); ReadCache("k", 60); ReadCache("k"); ReadCache("k");', None),
        ('ReadCache("k"); WriteCache("k", 2, 9000);', None),
        ('ReadCache("k"); ReadCache("k", 9000);', None),
    ],
)
def test_cache_expiry(org, run_steps, script, expected):
    org.cache.write("k", 1, 9000)

    hazards = run_steps(script).hazards

    assert [(each.kind, expected in each.message) for each in hazards] == [("cache-expiry", True)] * bool(
        expected
    )


def test_cache_expiry_names_the_operation_that_read(org, project, run_steps):
    org.cache.write("k", 1, 9000)

    run = run_steps("1;", on_success=project.operation("Reader", 'ReadCache("k");'))

    assert [hazard.operation for hazard in run.hazards] == ["Reader"]


def test_a_loop_reports_its_hazard_once(run_steps, kinds):
    run_steps('i = 0; While(i < 5, WriteCache("k", 1, 9999999); i++);')

    assert kinds() == ["cache-expiry"]


@pytest.mark.jitterbit_hazard("cache-expiry")
def test_hazards_are_found_by_kind():
    with Harmony() as jitterbit:
        run = jitterbit.run(jitterbit.project.operation("A", 'WriteCache("k", 1, 9999999)'))
    assert "cache-expiry" in run.hazards and "truncation" not in run["A"].hazards
    with pytest.raises(UnknownNameError, match="Did you mean 'truncation'"):
        assert "truncated" not in run.hazards


@pytest.mark.jitterbit_outcome("Child", "Error")
@pytest.mark.parametrize("link", ["asynchronous", "on_success", "schedule"])
def test_a_failure_that_nothing_sees_is_a_hazard(jitterbit, link):
    project = jitterbit.project
    project.operation("Child", 'RaiseError("No stock")', schedule=Schedule(every_minutes=30))
    project.operation("asynchronous", Invoke("Child", asynchronous=True))
    project.operation("on_success", "$a = 1", on_success="Child")

    if link == "schedule":
        jitterbit.enable_schedules()
        jitterbit.clock.advance(minutes=31)
    else:
        jitterbit.run(link)

    assert {(each.kind, each.operation) for each in jitterbit.hazards} == {("unseen-failure", "Child")}
    assert "No stock" in jitterbit.hazards[0].message


@pytest.mark.jitterbit_hazard("unseen-failure", expected=False)
def test_a_failure_that_the_test_a_caller_or_an_action_sees_is_none(jitterbit):
    project = jitterbit.project
    project.operation("Child", 'RaiseError("No stock")')
    project.operation("Handled", 'RaiseError("No stock")', on_fail=project.email("Alert", "a@example.com"))
    project.operation("Parent", Invoke("Child"), Invoke("Handled", asynchronous=True))

    assert jitterbit.run("Child").status == "Error"
    assert jitterbit.run("Parent").status == "Success with Child Error"
