"""Give an operation its input through a Variable endpoint, and read what it made from another."""

from pytest_jitterbit import Csv, Status


def test_rows_are_mapped(jitterbit):
    project = jitterbit.project
    totals = project.transformation(
        "Totals",
        source=Csv("sku", "boxes", types={"boxes": "integer"}),
        target="csv",
        mappings={"sku": "ToUpper(sku)", "units": "boxes * 12"},
    )
    rows, result = project.variable_endpoint("rows"), project.variable_endpoint("result")
    project.operation("Count units", rows.read(), totals, result.write())

    run = jitterbit.run("Count units", variables={"rows": "a1,2\nb2,5\n"})

    assert run.status == Status.SUCCESS
    assert run.variables["result"] == "A1,24\nB2,60\n"
