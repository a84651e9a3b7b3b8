"""Temporary storage is one agent's disk, and only a chain is sure to stay on one agent."""

import pytest


def describe(project, on_success=None):
    staging = project.temporary_storage("Staging")
    project.operation("Stage", '"A-1,2"', staging.write("orders.csv"), on_success=on_success)
    project.operation("Load", staging.read("orders.csv"), project.variable_endpoint("orders").write())


@pytest.mark.jitterbit_affinity("Stage", "Load", expected=False)
def test_a_second_chain_misses_the_file(jitterbit):
    describe(jitterbit.project)

    stage = jitterbit.run("Stage")
    load = jitterbit.run("Load")

    assert load.agent is not stage.agent
    assert "orders" not in load.variables


@pytest.mark.jitterbit_affinity("Stage", "Load")
def test_one_chain_keeps_the_file(jitterbit):
    describe(jitterbit.project, on_success="Load")

    assert jitterbit.run("Stage").variables["orders"] == "A-1,2"
