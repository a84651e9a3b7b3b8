"""The manual's tables name every option, setting and argument, with the default that the code has."""

import ast
import inspect
import re
from contextlib import suppress

import pytest

from pytest_jitterbit import Chunking, Csv, Harmony, Invoke, Project, Schedule, load_project
from pytest_jitterbit.settings import DEFAULTS
from pytest_jitterbit.trace.hazards import HAZARD_KINDS
from tests.support.manual import path_of, table

PROJECT = Project()


def names_in(cell):
    return re.findall(r"`\*?([\w-]+)", cell)


def agrees(cell, default):
    """A default in words must be one that is empty in the code."""
    if default is inspect.Parameter.empty:
        return cell == "required"
    if not (shown := re.match("`(.+?)`", cell)):
        return cell != "required" and not default
    with suppress(ValueError, SyntaxError):
        return ast.literal_eval(re.sub(r"(?<=\d),", "", shown[1])) == default
    return shown[1].lower() == str(default).lower()


def check(rows, defaults):
    shown = {name: row[2] for row in rows for name in names_in(row[0])}

    assert shown.keys() == defaults.keys()
    assert {name: cell for name, cell in shown.items() if not agrees(cell, defaults[name])} == {}


@pytest.mark.parametrize(
    ("page", "heading", "function", "told_elsewhere"),
    [
        ("testing", "Argument of `load_project`", load_project, ""),
        ("testing", "Argument of `run` and `start`", Harmony.run, "self"),
        ("testing", "Argument of `run` and `start`", Harmony.start, "self"),
        ("mocks", "Argument", Harmony.mock, "self"),
        ("apis", "Argument", Harmony.call_api, "self"),
        ("building", "Argument of `Project`", Project, ""),
        ("building", "Argument of `project.operation`", PROJECT.operation, ""),
        ("building", "Argument of `project.email`", PROJECT.email, ""),
        ("building", "Argument of `Invoke`", Invoke, "tool_name reading"),
        ("building", "Argument of `Schedule`", Schedule, ""),
        ("building", "Argument of `read`", PROJECT.ftp("Partner").read, "name"),
        ("building", "Argument of `write`", PROJECT.ftp("Partner").write, "name"),
        ("building", "Argument", PROJECT.http("Shop").post, "name"),
        ("transformations", "Argument", PROJECT.transformation, ""),
        ("transformations", "Argument of `Csv`", Csv, ""),
        ("transformations", "Argument of `Chunking`", Chunking, ""),
    ],
)
def test_arguments(page, heading, function, told_elsewhere):
    parameters = inspect.signature(function).parameters

    check(
        table(path_of(page), heading),
        {name: each.default for name, each in parameters.items() if name not in told_elsewhere.split()},
    )


def test_settings():
    check(table("docs/reference/options.md", "Setting"), DEFAULTS)


def test_options(pytestconfig):
    options = {f"--{name}".replace("_", "-") for name in vars(pytestconfig.option)}
    shown = {name for row in table("docs/reference/options.md", "Option") for name in names_in(row[0])}

    assert {name for name in options ^ shown if name.startswith("--jitterbit")} == set()


def test_hazards():
    assert {row[0].strip("`") for row in table("docs/platform/hazards.md", "Kind")} == set(HAZARD_KINDS)
