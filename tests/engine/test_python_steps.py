"""What a Python step may be, and what it may return."""

from unittest.mock import Mock

import pytest

from pytest_jitterbit import (
    Invoke,
    OperationError,
)


@pytest.mark.parametrize("result", [OperationError("down"), Invoke("B")])
def test_a_step_that_returns_what_it_should_raise_or_run(jitterbit, result):
    with pytest.raises(TypeError, match="which does nothing"):
        jitterbit.run(jitterbit.project.operation("A", lambda context: result))


def test_a_step_that_is_an_asynchronous_generator(jitterbit):
    async def step(context):
        yield

    with pytest.raises(TypeError, match="its body never ran"):
        jitterbit.run(jitterbit.project.operation("A", step))


def test_a_mock_object_is_a_plain_step(jitterbit):
    probe = Mock()
    jitterbit.run(jitterbit.project.operation("A", probe))
    probe.assert_called_once()


def test_a_number_from_a_python_step_feeds_a_target(jitterbit):
    jitterbit.project.operation("A", lambda context: 42, jitterbit.project.variable_endpoint("out").write())
    assert jitterbit.run("A").variables == {"OUT": "42"}
