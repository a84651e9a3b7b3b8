"""Two chains on one agent that stage their data under one file name can read each other's."""

import pytest

from pytest_jitterbit import explore


def serve_two_requests(jitterbit, filename):
    project = jitterbit.project
    staging, reply = project.temporary_storage("Staging"), project.variable_endpoint("reply")
    project.operation("Receive", "$request = GUID(); $customer", staging.write(filename), on_success="Reply")
    project.operation("Reply", staging.read(filename), reply.write())
    runs = [jitterbit.start("Receive", variables={"customer": name}) for name in ("north", "south")]
    jitterbit.settle()
    assert [run.variables["reply"] for run in runs] == ["north", "south"]


@pytest.mark.jitterbit_hazard("overwrite")
@pytest.mark.jitterbit_hazard("agent-affinity")
def test_a_fixed_name_mixes_up_the_customers():
    with pytest.raises(AssertionError, match="wrote the file 'request.txt' before Reply .* read it"):
        explore(lambda jitterbit: serve_two_requests(jitterbit, "request.txt"))


@pytest.mark.jitterbit_explore
def test_a_name_per_chain_keeps_them_apart(jitterbit):
    serve_two_requests(jitterbit, "request_[request].txt")
