"""Times the description of exports: `python -m tests.benchmarks.describing [EXPORT...]`."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from pytest_jitterbit import load_project
from pytest_jitterbit.reports.description import describe_export

from .export_load import build


def measure(path):
    start = process_time()
    operations = len(load_project(path).operations)
    loaded = process_time()
    lines = describe_export(path).count("\n")
    print(
        f"{path.name}, {operations} operations: loaded in {loaded - start:.2f} s, "
        f"and {lines:,} lines written in {process_time() - loaded:.2f} s"
    )


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        for export in [build(Path(folder), 106).pack(), *map(Path, sys.argv[1:])]:
            measure(export)
