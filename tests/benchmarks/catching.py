"""How many random edits a generated suite catches: `python -m tests.benchmarks.catching EXPORT [SUITE]`.

The edits are those of mutation testing, to components that some operation uses. They leave alone the
lines that log, and the scripts that are as a wizard wrote them.
"""

import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from pytest_jitterbit import load_project
from pytest_jitterbit.analysis.graph import graph_of
from pytest_jitterbit.mutation.inventory import Inventory
from pytest_jitterbit.secrets.stored import invent_credentials

from .mutation import pytest_in

SAMPLE = 50


def _is_of_a_log(edit):
    return edit.is_wording or "writetooperationlog" in edit.before.lower()


def sample_of(export):
    project = invent_credentials(load_project(export))
    used = graph_of(project).used
    inventory = Inventory(project, [each for each in project.components if each in used], export.parent)
    wizards = {each.source for each in project.components.all_scripts() if each.is_boilerplate}
    edits = (edit for owner in inventory.owners for each in inventory.edits_of(owner) for edit in each)
    ids = sorted({edit.id for edit in edits if not (_is_of_a_log(edit) or edit.source in wizards)})
    print(f"{SAMPLE} of {len(ids):,} edits")
    return Random(0).sample(ids, min(SAMPLE, len(ids)))


if __name__ == "__main__":
    export, *suite = (Path(each).resolve() for each in sys.argv[1:])
    with TemporaryDirectory() as folder:
        if not suite:
            pytest_in(folder, "--jitterbit-generate=.", f"--jitterbit-project={export}")
        chosen = [f"--jitterbit-mutate-only={each}" for each in sample_of(export)]
        said = pytest_in(folder, *suite, "--jitterbit-mutate", *chosen)
    print("\n".join(line for line in said.splitlines() if "::" not in line))
