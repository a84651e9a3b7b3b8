"""The agent group and its disks, as a test uses them."""

from pathlib import PurePosixPath

import pytest

from pytest_jitterbit import OperationError

ROOT = "/tmp/jitterbit/TemporaryStorage"


@pytest.fixture
def agent(agent_group):
    return agent_group[0]


def test_the_group_is_a_sequence_that_grows(agent_group):
    agent_group.write("a")
    added, named = agent_group.add(), agent_group.add("spare")

    assert [each.name for each in agent_group] == ["agent-1", "agent-2", "agent-3", "spare"]
    assert (agent_group["spare"], agent_group[2:3], added.files) == (named, [added], {})
    with pytest.raises(ValueError, match="already has an agent named 'spare'"):
        agent_group.add("spare")


def test_a_file_goes_on_one_agent_or_on_all(agent_group):
    agent_group.write("all", "é")
    agent_group[1].write(PurePosixPath("in/one"), b"\xff")

    assert [each.files for each in agent_group] == [
        {"all": "é".encode()},
        {"all": "é".encode(), "in/one": b"\xff"},
    ]


@pytest.mark.parametrize(
    ("path", "temporary", "local"),
    [
        ("a/./b/../c", ["a/c"], []),
        (f"{ROOT}/a", ["a"], []),
        ("/data/a", [], ["/data/a"]),
        ("C:\\a", [], ["/C:/a"]),
    ],
)
def test_an_absolute_path_is_local_storage(agent, path, temporary, local):
    agent.write(path)

    assert (list(agent.files), list(agent.local_files)) == (temporary, local)


def test_files_is_a_live_mapping_of_files_only(agent):
    files = agent.files
    agent.write("in/orders.csv")

    assert (len(files), "in/orders.csv" in files, "out" in files, files.get("in", 0)) == (1, True, False, 0)
    assert files.get("in/orders.csv/deeper") is None
    assert repr(files) == "<files ['in/orders.csv']>"
    with pytest.raises(KeyError, match="Did you mean 'in/orders.csv'"):
        files["in/order.csv"]


def test_the_disk_is_a_pyfakefs_filesystem(jitterbit, agent):
    jitterbit.clock.advance(hours=1)
    agent.write("a", "ours")
    agent.fs.create_file(f"{ROOT}/A", contents="theirs")

    assert agent.files == {"A": b"theirs", "a": b"ours"}
    assert agent.fs.stat(f"{ROOT}/a").st_mtime == jitterbit.clock.now.timestamp()


@pytest.mark.jitterbit(agents=1)
def test_the_filesystem_has_all_that_came_before_its_first_use(jitterbit, agent):
    log = jitterbit.project.temporary_storage().write("log", path="a/b", append=True)
    jitterbit.project.operation("Add", '"x";', log)
    written = jitterbit.clock.now.timestamp()
    agent.write("empty/gone", "old")
    jitterbit.clock.advance(hours=23)
    agent.write("big", size=2**40)
    jitterbit.run("Add")
    jitterbit.run("Add")
    jitterbit.clock.advance(hours=2)

    assert agent.fs.listdir(f"{ROOT}/empty") == []
    assert agent.fs.get_object(f"{ROOT}/a/b/log").contents == "xx"
    assert agent.fs.stat(f"{ROOT}/a/b/log").st_mtime == written + 23 * 3600
    assert agent.fs.stat(f"{ROOT}/big").st_size == 2**40

    jitterbit.run("Add")
    assert agent.fs.get_object(f"{ROOT}/a/b/log").contents == "xxx"
    jitterbit.clock.advance(hours=25)
    assert agent.fs.listdir(f"{ROOT}/a/b") == []


def test_a_file_can_have_only_a_size_and_then_contents(agent_group, agent):
    agent_group.write("big", size=2**40)
    assert len(agent.files["big"]) == agent.fs.stat(f"{ROOT}/big").st_size == 2**40

    agent.write("big", "small")
    assert agent.files["big"] == b"small"


@pytest.mark.parametrize(
    ("path", "data", "error", "message"),
    [
        ("../a", "", OperationError, "'../a' leads out"),
        ("", "", OperationError, "is a folder"),
        ("a", 1, TypeError, "str or bytes"),
    ],
)
def test_a_wrong_file_is_refused(agent, path, data, error, message):
    with pytest.raises(error, match=message):
        agent.write(path, data)


@pytest.mark.jitterbit(now="2025-01-06T01:00:00Z", cleanup_hours=2, frequency_in_hours=4)
def test_with_a_cleanup_frequency_an_old_file_lasts_until_the_next_sweep(jitterbit, agent):
    agent.write("early")
    jitterbit.clock.move_to("2025-01-06T02:30:00Z")
    agent.write("late")

    left = []
    for time in ("03:59", "04:00", "07:59", "08:00"):
        jitterbit.clock.move_to(f"2025-01-06T{time}:00Z")
        left.append(list(agent.files))

    assert left == [["early", "late"], ["late"], ["late"], []]
