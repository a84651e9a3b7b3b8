"""Compare all that a run did with a stored snapshot. `pytest --snapshot-update` writes it."""

import pytest

from pytest_jitterbit import Csv

pytest.importorskip("syrupy")


def test_the_stock_report_is_as_it_was(jitterbit, snapshot):
    project = jitterbit.project
    partner = project.ftp("Partner")
    totals = project.transformation(
        "Totals",
        source=Csv("sku", "boxes"),
        target="csv",
        mappings={"sku": "ToUpper(sku)", "units": "Int(boxes) * 12"},
    )
    project.operation("Report", partner.read("stock.csv", delete=True), totals, partner.write("units.csv"))
    jitterbit.remote("Partner").write("stock.csv", "a-1,2\nb-7,1\n")

    jitterbit.run("Report")

    assert jitterbit.effects == snapshot
