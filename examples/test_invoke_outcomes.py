"""What the two error options of Invoke Operation do to a caller whose child fails."""

import pytest

from pytest_jitterbit import Invoke


def case(raise_error, cancel_chain, status, **outcome):
    marker = pytest.mark.jitterbit_outcome("Parent", status, **outcome)
    return pytest.param(raise_error, cancel_chain, marks=marker)


@pytest.mark.parametrize(
    ("raise_error", "cancel_chain"),
    [
        case(False, False, "Success with Child Error", finished=True, on_success=True, on_fail=False),
        case(True, False, "Error", finished=False, on_success=False, on_fail=True),
        case(False, True, "Success with Child Error", finished=True, on_success=False, on_fail=False),
        case(True, True, "Error", finished=False, on_success=False, on_fail=False),
    ],
)
def test_the_child_fails(jitterbit, raise_error, cancel_chain):
    project = jitterbit.project
    project.operation("Child", 'RaiseError("No such customer");')
    project.operation("Report", 'WriteToOperationLog("Done");')
    project.operation("Alert", 'WriteToOperationLog("Failed");')
    invoke = Invoke("Child", raise_error=raise_error, cancel_chain=cancel_chain)
    project.operation("Parent", invoke, "$reached = true;", on_success="Report", on_fail="Alert")

    jitterbit.run("Parent")
