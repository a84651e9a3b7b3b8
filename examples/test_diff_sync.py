"""A diff's snapshot is on one agent's disk, so a second agent takes old records for new ones."""

import pytest

from pytest_jitterbit import Csv


@pytest.fixture
def sync(jitterbit):
    """Runs the sync on a file, and gives the products that it takes for added."""
    project = jitterbit.project
    project.operation(
        "Sync",
        'InitializeDiff("products"); DiffKeyList("sku"); DiffAdd();',
        project.ftp("Supplier").read("products.csv"),
        project.transformation("New", source=Csv("sku", "price"), target="csv", mappings={"sku": "sku"}),
        project.variable_endpoint("added").write(),
        "DiffComplete();",
    )

    def run(products):
        jitterbit.remote("Supplier").write("products.csv", products)
        return jitterbit.run("Sync").variables["added"].split()

    return run


@pytest.mark.jitterbit(agents=1)
def test_one_agent_adds_each_product_once(sync):
    assert sync("pen,2") == ["pen"]
    assert sync("pen,2\nink,5") == ["ink"]


@pytest.mark.jitterbit_hazard("diff-agent")
def test_a_second_agent_adds_a_product_again(sync):
    assert sync("pen,2") == ["pen"]
    assert sync("pen,2\nink,5") == ["pen", "ink"]
