"""Describing a project in Python, and the slips that would otherwise leave a test green."""

import pytest

from pytest_jitterbit import (
    Harmony,
    Invoke,
    Project,
    UnknownNameError,
)


@pytest.mark.parametrize(
    "step",
    [
        lambda project: project.temporary_storage().write,
        lambda project: project.http("API").get,
        lambda project: project.previous_target,
        lambda project: Invoke,
    ],
)
def test_a_step_with_its_parentheses_left_off(jitterbit, step):
    with pytest.raises(TypeError, match="Call it, with parentheses"):
        jitterbit.project.operation("A", step(jitterbit.project))


def test_a_name_with_a_dash_is_no_script(jitterbit):
    with pytest.raises(ValueError, match="is a name or a path"):
        jitterbit.project.operation("A", "Orders - Load")
    assert jitterbit.evaluate(jitterbit.project.script("Minus", "_1 - 3")) == -3


def test_hidden_takes_one_name_and_refuses_a_near_miss():
    assert Project(variables={"password": "x"}, hidden="password").hidden == ("password",)
    with pytest.raises(UnknownNameError, match="Did you mean 'password'"):
        Project(variables={"password": "x"}, hidden=["pasword"])


def test_an_endpoint_asked_for_again_is_the_same_and_additions_stay_in_the_test():
    shared = Project(variables={"regions": ["EU"]})
    shared.temporary_storage("T").read("a")
    for _ in range(2):
        with Harmony(project=shared) as jitterbit:
            assert jitterbit.project.temporary_storage("T").read("b").name == "Read 2"
            jitterbit.project.variables["regions"].append("US")
            assert jitterbit.evaluate("$regions") == ["EU", "US"]


def test_a_hint_never_offers_a_connection_that_is_named_after_a_login(jitterbit):
    jitterbit.project.ftp("someone@example.com")
    jitterbit.project.ftp("Partner")

    with pytest.raises(UnknownNameError, match=r"named 'someone@example.org'\. The choices are 'Partner'\."):
        jitterbit.remote("someone@example.org")
