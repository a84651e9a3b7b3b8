"""A Variable endpoint carries only 7 KB in an asynchronous operation, and nothing reports the loss."""

import pytest

from pytest_jitterbit import Invoke, Status


def archive(jitterbit, asynchronous):
    project = jitterbit.project
    payload, staging = project.variable_endpoint("payload"), project.temporary_storage("Staging")
    project.operation("Archive", payload.read(), staging.write("orders.csv"))
    project.operation(
        "Receive", '$payload = RPadChar("", "x", 8000);', Invoke("Archive", asynchronous=asynchronous)
    )
    return jitterbit.run("Receive")["Archive"]


@pytest.mark.jitterbit_truncation("payload", kept=7168)
def test_an_asynchronous_child_gets_7_kb(jitterbit):
    child = archive(jitterbit, asynchronous=True)

    assert child.status == Status.SUCCESS
    assert len(child.agent.files["orders.csv"]) == 7168


@pytest.mark.jitterbit_truncation("payload", expected=False)
def test_a_synchronous_child_gets_everything(jitterbit):
    child = archive(jitterbit, asynchronous=False)

    assert len(child.agent.files["orders.csv"]) == 8000
