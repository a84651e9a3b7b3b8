"""Markers state what must stay true of a project, so the change that breaks it fails the build."""

import pytest

from pytest_jitterbit import Invoke, Project


@pytest.fixture(scope="module")
def jitterbit_project():
    project = Project("Orders")  # or load_project("Orders.jpk")
    payload, staging = project.variable_endpoint("payload"), project.temporary_storage("Staging")
    project.operation("Receive", Invoke("Stage", raise_error=True), on_success="Load")
    project.operation("Stage", payload.read(), staging.write("orders_[batch].csv"))
    project.operation("Load", staging.read("orders_[batch].csv", delete=True), payload.write())
    return project


@pytest.mark.jitterbit(agents=3)
@pytest.mark.jitterbit_truncation("payload", expected=False)
@pytest.mark.jitterbit_affinity("Stage", "Load")
@pytest.mark.jitterbit_outcome("Load", "Success", finished=True)
def test_a_large_batch_arrives_whole(jitterbit):
    jitterbit.run("Receive", variables={"batch": 17, "payload": "A-1,2\n" * 5000})
