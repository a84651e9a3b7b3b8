"""What a test is handed shows its documented names, and none of the simulator's."""

import inspect
import re
from pathlib import Path

import pytest

from pytest_jitterbit import Harmony
from pytest_jitterbit.settings import DEFAULTS

PAGES = Path(__file__).parent.parent.glob("docs/**/*.md")
CODE = re.findall(r"`+([^`]+)`+", "".join(page.read_text(encoding="utf-8") for page in PAGES))
DOCUMENTED = set(re.findall(r"\w+", " ".join(CODE)))

STORAGE = """add_field delete delete_field delete_many description edit environment fields get id insert
    insert_many name query update update_many"""


def public_names(subject):
    return {name for name in dir(subject) if not name.startswith("_")}


def remote(jitterbit):
    return jitterbit.remote(jitterbit.project.ftp("Partner"))


def countries(jitterbit):
    return jitterbit.datastore.create_key_storage("Countries", fields={"Prefix": int})


@pytest.mark.parametrize(
    ("get", "names"),
    [
        (lambda jitterbit: jitterbit.clock, "advance move_to now"),
        (lambda jitterbit: jitterbit.cache, "peek read write"),
        (lambda jitterbit: jitterbit.agents, "add count index write"),
        (lambda jitterbit: jitterbit.agents[0], "files fs local_files name start stop write"),
        (remote, "files fs name write"),
        (
            lambda jitterbit: jitterbit.datastore,
            "create_key_storage create_status_storage delete_storage environment",
        ),
        (countries, STORAGE),
        (
            lambda jitterbit: jitterbit.datastore.create_status_storage("Orders"),
            f"{STORAGE} abort retries retry_minutes",
        ),
        (
            lambda jitterbit: countries(jitterbit).insert("US"),
            "Prefix alternative_key as_dict created_on fields id key updated_on value",
        ),
    ],
)
def test_only_the_documented_names_show(jitterbit, get, names):
    assert public_names(get(jitterbit)) == set(names.split())


def test_every_name_of_the_main_objects_is_in_the_manual(jitterbit):
    contexts = []
    jitterbit.project.operation("Load", contexts.append)
    run = jitterbit.run("Load")

    for subject in (jitterbit, jitterbit.runner, jitterbit.project, run, run["Load"], *contexts):
        assert public_names(subject) - DOCUMENTED == set(), subject


def test_harmony_shows_its_settings_as_parameters():
    parameters = inspect.signature(Harmony).parameters

    assert {name: each.default for name, each in parameters.items()} == DEFAULTS
