"""Times `--jitterbit-generate`: `python -m tests.benchmarks.generating [EXPORT...]`."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from pytest_jitterbit.generation.suite import Generation

from .export_load import build


def measure(path):
    start = process_time()
    with TemporaryDirectory() as folder:
        generation = Generation(path, Path(folder), {})
        suite, project = generation.run(), generation.project
    cases = sum(len(each.tidings.added) for each in suite.outcomes)
    print(
        f"{path.name}, {len(project.operations)} operations: {cases} cases in "
        f"{process_time() - start:.1f} s, covering {suite.reach.reachable().percent} of what can be reached"
    )


if __name__ == "__main__":
    with TemporaryDirectory() as exports:
        for export in [build(Path(exports), 106).pack(), *map(Path, sys.argv[1:])]:
            measure(export)
