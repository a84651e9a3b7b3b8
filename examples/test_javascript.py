"""A JavaScript script runs as it is. Its loops may make 50,000 passes in all, too few for a large order."""

import json

import pytest

TOTAL = """<javascript>
var order = JSON.parse($body);
var $units = 0;
for (var i = 0; i < order.lines.length; i++) {
    if (order.lines[i].quantity < 1) throw new Error("Line " + (i + 1) + " has no quantity");
    $units += order.lines[i].quantity;
}
</javascript>"""


@pytest.fixture
def total(jitterbit):
    jitterbit.project.operation("Total", TOTAL, '$summary = $units + " units"')

    def run(quantities):
        body = json.dumps({"lines": [{"quantity": each} for each in quantities]})
        return jitterbit.run("Total", variables={"body": body})

    return run


def test_jitterbit_script_sees_the_new_global(total):
    assert total([2, 5]).variables["summary"] == "7 units"


@pytest.mark.jitterbit_outcome("Total", "Error", error="Line 2 has no quantity")
def test_an_exception_fails_the_operation(total):
    total([2, 0])


@pytest.mark.jitterbit_outcome("Total", "Error", error="maximum of 50000 iterations")
def test_a_large_order_passes_the_loop_limit(total):
    total([1] * 50_001)
