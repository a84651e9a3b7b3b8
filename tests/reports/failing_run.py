"""A run whose cases fail for a few causes, in a project with leftovers and a scheduled job."""

import json

import pytest

from pytest_jitterbit import Csv, Invoke, Project, Schedule

TESTS = """
def test_a_namesake(jitterbit):
    other = Project("Depot")
    other.operation("Convert", "1")
    jitterbit.deploy(other)
    jitterbit.run("Convert", project="Depot")

def test_a_mock(jitterbit):
    jitterbit.mock("Convert")
    jitterbit.run("Convert")
"""


@pytest.fixture
def jitterbit_project():
    project = Project("Shop")
    text, files = project.variable_endpoint("text"), project.temporary_storage("Staging")
    mappings = {"sku": "sku", "units": 'If(boxes == "",\n0,\nInt(boxes) * 12)'}
    rows = project.transformation("Units", source=Csv("sku", "boxes"), target="csv", mappings=mappings)
    project.operation("Convert", text.read(), rows, files.write("out.csv"))
    project.operation("Post", "'an order'", project.http("Web", "https://example.com").post("v2/orders"))
    project.operation("Ask", project.connector("ERP").query("all", name="Stock"))
    project.operation("Tell", "'late'", project.email("Alert", "ops@example.com", "Orders are late"))
    pick = 'If($a, RunOperation("<TAG>operation:Ask</TAG>"), RunOperation("<TAG>operation:Tell</TAG>"));'
    project.operation(
        "Ancient", Invoke("Post", raise_error=True), project.script("Pick", pick), Invoke("Post")
    )
    project.operation("Nightly", Invoke("Convert"), schedule=Schedule(every_minutes=30))
    project.script("Leftover", "$a = 1;")
    return project


def _convert(wrong_row):
    rows = range(1, 101)
    given = "".join(f"A long name for the article number {row},1\n" for row in rows)
    wanted = "".join(
        f"A long name for the article number {row},{13 if row == wrong_row else 12}\n" for row in rows
    )
    run = {"operation": "Convert", "variables": {"text": given}}
    return {"run": run, "expect": {"files": {"Temporary Storage": {"out.csv": wanted}}}}


CASES = json.dumps(
    {
        "cases": {
            "a request": {
                "given": {"http": [{"url": "https://example.com/v2/orders", "method": "POST"}]},
                "run": "Post",
                "expect": {"requests": [{"url": "https://example.com/v1/orders"}]},
            },
            "a call": {
                "given": {"mocks": {"Stock": {"returns": [{"sku": "A"}]}}},
                "run": "Ask",
                "expect": {"calls": [{"action": "search"}]},
            },
            "an e-mail": {"run": "Tell", "expect": {"emails": [{"subject": "All is well"}]}},
            **{f"row {row}": _convert(row) for row in range(60, 80)},
        }
    },
    indent=1,
)
