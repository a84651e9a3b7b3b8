"""A key storage holds reference data that every agent sees and that never expires."""

import pytest

NAME = """
items = JSONParser($found)["items"];
If(Length(items) == 0, RaiseError("Unknown country " + $code));
$country = items[0]["value"];
"""


@pytest.fixture(autouse=True)
def countries(jitterbit, cloud_datastore):
    cloud_datastore.create_key_storage("Countries").insert("NO", "Norway")
    project = jitterbit.project
    query = project.datastore("Countries").query(key="[code]")
    project.operation("Look up", query, project.variable_endpoint("found").write(), NAME)


def test_a_code_is_found_a_year_later(jitterbit, frozen_clock):
    frozen_clock.advance(days=365)

    assert jitterbit.run("Look up", variables={"code": "NO"}).variables["country"] == "Norway"


@pytest.mark.jitterbit_outcome("Look up", "Error", error="Unknown country XX")
def test_an_unknown_code_fails(jitterbit):
    jitterbit.run("Look up", variables={"code": "XX"})
