"""Times `--jitterbit-generate`: `python -m tests.benchmarks.generating [EXPORT...]`."""

import sys
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from pytest_jitterbit import load_project
from pytest_jitterbit.generation.suite import generate

from .export_load import build


def measure(path):
    start = process_time()
    with TemporaryDirectory() as folder, redirect_stdout(StringIO()):
        project = load_project(path)
        suite = generate(project, path, Path(folder), {})
    print(
        f"{path.name}, {len(project.operations)} operations: {sum(suite.written.values())} cases in "
        f"{process_time() - start:.1f} s, covering {suite.reach.reachable().percent} of what can be reached"
    )


if __name__ == "__main__":
    with TemporaryDirectory() as exports:
        for export in [build(Path(exports), 106).pack(), *map(Path, sys.argv[1:])]:
            measure(export)
