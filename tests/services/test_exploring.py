"""Services must announce what they share, or an exploration would skip outcomes."""

import pytest

from pytest_jitterbit import explore


def outcomes(scenario, **settings):
    seen = set()
    assert explore(lambda jitterbit: seen.add(scenario(jitterbit)), **{"agents": 1, **settings}).exhaustive
    return seen


def race(jitterbit, *steps):
    """Starts a chain for each step, and gives what each left in $seen."""
    runs = [jitterbit.start(jitterbit.project.operation(f"Op {n}", step)) for n, step in enumerate(steps)]
    jitterbit.settle()
    return tuple(run.variables.get("seen") for run in runs)


def test_the_last_cache_call_of_the_minute_goes_to_either_chain():
    def scenario(jitterbit):
        return race(jitterbit, *(f'WriteCache("{name}", 1); $seen = true;' for name in "ab"))

    assert outcomes(scenario, cache_calls_per_minute=1) == {(True, None), (None, True)}


def test_two_reads_race_to_set_the_expiry():
    def scenario(jitterbit):
        jitterbit.cache.write("k", 1)
        race(jitterbit, 'ReadCache("k", 10);', 'ReadCache("k", 30);')
        jitterbit.clock.advance(seconds=20)
        return jitterbit.cache.peek("k")

    assert outcomes(scenario) == {1, None}


@pytest.mark.parametrize(
    ("look", "expected"),
    [
        (lambda context: context.cache.peek("k"), {None, 1}),
        (lambda context: context.agent.files.get("in/a"), {None, b"1"}),
        (lambda context: len(context.agent.files), {0, 1}),
        ('Length(FileList("Read", "in", "*"))', {0, 1}),
        ('Length(FileList("Read", "in", "a"))', {0, 1}),
        ('Length(DirList("Read"))', {0, 1}),
    ],
)
def test_a_look_comes_before_or_after_a_write(look, expected):
    def scenario(jitterbit):
        temp = jitterbit.project.temporary_storage()
        temp.read("*")
        temp.write("a", path="in")
        step = (
            (lambda context: context.variables.update(seen=look(context)))
            if callable(look)
            else f"$seen = {look};"
        )
        return race(jitterbit, 'WriteCache("k", 1); WriteFile("Write", 1);', step)[1]

    assert outcomes(scenario) == expected


def test_a_step_that_plants_a_file_can_be_overtaken():
    def plant(context):
        context.agent.write("a")
        context.agent.write("b")

    def scenario(jitterbit):
        jitterbit.project.temporary_storage().read("*")
        return race(jitterbit, plant, '$seen = Length(FileList("Read"));')[1]

    assert outcomes(scenario) == {0, 1, 2}


def test_a_listing_comes_before_or_after_a_deletion_and_the_failure_says_where():
    def scenario(jitterbit):
        jitterbit.project.temporary_storage().read("*")
        jitterbit.agents.write("a")
        assert race(jitterbit, 'DeleteFile("Read", "a");', '$seen = FileList("Read");')[1] == []

    with pytest.raises(
        AssertionError, match="Op 1 looked in the folder '/' before Op 0 deleted the file 'a'"
    ):
        explore(scenario, agents=1)


def test_a_read_comes_before_or_after_a_rename_onto_its_file():
    def scenario(jitterbit):
        rename = jitterbit.project.ftp("FTP").read("a", rename="b")
        jitterbit.remote("FTP").write("a")
        return race(jitterbit, rename, '$seen = Length(FileList("Read", "", "b"));')[1]

    assert outcomes(scenario) == {0, 1}


@pytest.mark.jitterbit_hazard("script-aborted")
def test_archiving_races_with_the_removal_of_its_target():
    def scenario(jitterbit):
        temp = jitterbit.project.temporary_storage()
        temp.read("a")
        temp.write("old")
        jitterbit.agents.write("a")
        jitterbit.agents.write("old")
        return race(jitterbit, 'ArchiveFile("Read", "Write"); $seen = true;', 'DeleteFile("Read", "old");')[0]

    assert outcomes(scenario) == {True, None}


@pytest.mark.parametrize(
    ("single_out", "runs"),
    [
        (lambda jitterbit: None, 1),
        (lambda jitterbit: jitterbit.agents[0], 2),
        (lambda jitterbit: jitterbit.agents.add(), 3),
    ],
)
def test_agents_are_alike_until_one_is_singled_out(single_out, runs):
    def scenario(jitterbit):
        single_out(jitterbit)
        race(jitterbit, "1;")

    assert explore(scenario).runs == runs


def test_a_script_that_asks_for_its_agents_name_is_tried_on_each():
    assert outcomes(lambda jitterbit: jitterbit.evaluate("GetAgentName()"), agents=2) == {
        "agent-1",
        "agent-2",
    }
