"""A private agent deletes a temporary file 24 hours after its last write."""

import pytest

pytestmark = pytest.mark.jitterbit(agents=1)


@pytest.fixture(autouse=True)
def staged(jitterbit):
    project = jitterbit.project
    staging = project.temporary_storage("Staging")
    project.operation("Stage", '"A-1,2"', staging.write("orders.csv"))
    project.operation("Load", staging.read("orders.csv"), project.variable_endpoint("orders").write())
    jitterbit.run("Stage")


@pytest.mark.jitterbit_hazard("expired-file", expected=False)
def test_the_file_lasts_overnight(jitterbit, frozen_clock):
    frozen_clock.advance(hours=23, minutes=59)

    assert jitterbit.run("Load").variables["orders"] == "A-1,2"


@pytest.mark.jitterbit_hazard("expired-file")
def test_the_file_is_gone_after_a_day(jitterbit, frozen_clock):
    frozen_clock.advance(hours=24)

    assert "orders" not in jitterbit.run("Load").variables
