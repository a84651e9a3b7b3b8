import re
from pathlib import Path

import pytest

import pytest_jitterbit.plugin.cases
import pytest_jitterbit.plugin.commands.scoring  # noqa: F401  (an inner run unloads what it imports)
from pytest_jitterbit.mutation.inventory import Inventories


@pytest.fixture
def edits_of():
    def listed(project):
        inventory = Inventories(Path.cwd()).of_project(project)
        return [edit for owner in inventory.owners for edits in inventory.edits_of(owner) for edit in edits]

    return listed


@pytest.fixture
def mutate(run_tests):
    """Runs a test module under mutation. The result also has the `section` shown, and the `score`."""

    def run(source, *options, **how):
        result = run_tests(source, "--jitterbit-mutate", *options, **how)
        result.section = re.search(r"= Jitterbit mutation =+\n(.*?)\s*^=", result.stdout.str(), re.S | re.M)[
            1
        ]
        counts = re.search(r"caught (\d+) of (\d+) edits", result.section)
        result.score = counts and tuple(map(int, counts.groups()))
        return result

    return run
