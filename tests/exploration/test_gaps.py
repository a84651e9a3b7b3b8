"""A search is called exhaustive only if it left nothing out."""

import pytest

from pytest_jitterbit import Chunking, Csv, ExplorationError, explore


def counting_in_chunks(threads):
    def scenario(jitterbit):
        project, count = jitterbit.project, 'WriteCache("n", ReadCache("n") + 1); id'
        step = project.transformation("Count", source=Csv("id"), target="csv", mappings={"id": count})
        project.operation("Load", '"1\\n2\\n"', step, chunking=Chunking(size=1, threads=threads))
        jitterbit.run("Load")
        assert jitterbit.cache.peek("n") == 2

    return scenario


def test_chunks_on_threads_are_a_gap():
    assert explore(counting_in_chunks(1)).exhaustive
    assert "not exhaustive: the order of chunks on different threads" in str(explore(counting_in_chunks(2)))


def reading_an_entry(seconds):
    def scenario(jitterbit):
        jitterbit.project.operation("Use", '$rate = ReadCache("rate", -1)')
        jitterbit.project.operation("Main", f'WriteCache("rate", 2, {seconds}); RunOperation("Use", false)')
        assert jitterbit.run("Main")["Use"].variables["rate"] == 2

    return scenario


def test_an_entry_can_expire_though_nothing_sleeps():
    with pytest.raises(AssertionError) as caught:
        explore(reading_an_entry(5))

    assert "'Use' started 60 s late" in caught.value.__notes__[0]
    assert explore(reading_an_entry(60)).exhaustive
    assert explore(reading_an_entry(5), max_delay=4).exhaustive


def test_a_scenario_that_returns_false_has_failed():
    def scenario(jitterbit):
        return jitterbit.run(jitterbit.project.operation("Load", 'ReadCache("a")')).status.succeeded

    assert explore(scenario).exhaustive
    with pytest.raises(AssertionError, match="scenario returned False"):
        explore(scenario, faults=["cache"])


def test_a_search_for_faults_that_met_none_is_not_exhaustive():
    report = explore(reading_an_entry(600), faults=["http"])

    assert not report.exhaustive
    assert str(report).endswith("no http fault could occur")


def test_max_faults_needs_faults():
    with pytest.raises(ExplorationError, match="no effect without faults"):
        explore(reading_an_entry(600), max_faults=2)


def two_children(claim, first_waits="false"):
    def scenario(jitterbit):
        for name in "AB":
            jitterbit.project.operation(name, "1")
        jitterbit.project.operation("Main", f'RunOperation("A", {first_waits}); RunOperation("B", false)')
        assert claim(jitterbit.run("Main"))

    return scenario


@pytest.mark.parametrize(
    "claim",
    [
        lambda run: run.names == ["Main", "A", "B"],
        lambda run: run.names.index("A") < run.names.index("B"),
        lambda run: run.operations[-1].name == "B",
    ],
)
def test_the_order_of_children_is_varied_for_a_test_that_relies_on_it(claim):
    with pytest.raises(AssertionError, match="It fails when"):
        explore(two_children(claim))
    assert explore(two_children(claim, "true")).exhaustive


def test_that_order_costs_other_tests_nothing():
    assert explore(two_children(lambda run: sorted(run.names) == ["A", "B", "Main"]), agents=1).runs == 1
