"""The same four outcomes in an Integration Studio export, whose Invoke Operation step can't be read."""

import pytest

from pytest_jitterbit import Invoke, load_project


@pytest.fixture
def jitterbit_project(request):
    return load_project(request.path.parent / "exports" / "Billing.json")


def case(raise_error, cancel_chain, status, **outcome):
    marker = pytest.mark.jitterbit_outcome("Close order", status, **outcome)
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
def test_billing_fails(jitterbit, raise_error, cancel_chain):
    step = Invoke("Bill", raise_error=raise_error, cancel_chain=cancel_chain)
    jitterbit.project.replace("Call billing", step)

    jitterbit.run("Close order", {"customer": ""})
