"""Times loading a generated export, and loading and checking real ones, which are given by path."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time
from zipfile import ZipFile

from lxml import etree

from pytest_jitterbit.project import load_project
from tests.support.design_studio import CIPHERTEXT, DesignStudioExport

FIELDS = [f"field{number}" for number in range(10)]
REPEATS = 5


def build(folder, operations):
    """Each operation has a script, a source, a text format, a transformation and a target of its own."""
    export = DesignStudioExport(folder)
    for number in range(operations):
        place = {"locator": CIPHERTEXT, "file_name": f"{number}.csv", "folder": f"group {number // 10}"}
        rows = export.document(*FIELDS)
        rules = {"[]": "[]"} | {field: f"Trim({field})" for field in FIELDS}
        export.operation(
            f"Operation {number}",
            export.script(f"Script {number}", '$count += 1;\nWriteToOperationLog("Started");\n' * 20),
            export.source(f"Source {number}", **place),
            export.transformation(f"Transformation {number}", rules, source=rows, target=rows),
            export.target(f"Target {number}", **place),
        )
    return export


def milliseconds(path, read=load_project):
    start = process_time()
    read(path)
    return (process_time() - start) * 1000


def only_parse(path):
    """The least that any reader must do."""
    if path.suffix == ".json":
        return json.loads(path.read_bytes())
    if path.is_dir():
        return [etree.fromstring(file.read_bytes()) for file in path.glob("**/Data/*/*.xml")]
    with ZipFile(path) as archive:
        names = [name for name in archive.namelist() if "Data/" in name and name.endswith(".xml")]
        return [etree.fromstring(archive.read(name)) for name in names]


def seconds_to_check(path, folder):
    """A whole run of pytest, with no other plugin."""
    command = [sys.executable, "-m", "pytest", "-p", "jitterbit", f"--jitterbit-check={path}"]
    environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    before = os.times()
    result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=False)
    assert result.returncode in (0, 1), result.stderr
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def real(path):
    with TemporaryDirectory() as folder:
        check = min(seconds_to_check(path, folder) for _ in range(REPEATS))
        copy = shutil.copytree if path.is_dir() else shutil.copy
        # A new copy makes each load a first one.
        copies = [Path(copy(path, Path(folder, f"{number}{path.suffix}"))) for number in range(REPEATS)]
        times = [(milliseconds(each), milliseconds(each, only_parse)) for each in copies]
    load, parse = map(median, zip(*times, strict=True))
    print(f"{path.name}: loads in {load:.0f} ms, {load / parse:.1f}x parsing alone; checked in {check:.2f} s")


def generated():
    for operations in (84, 840):
        with TemporaryDirectory() as folder:
            export = build(Path(folder), operations)
            for form, write in ((".jpk", export.pack), ("folder", export.save)):
                # Writing the files again makes the next load a first one.
                times = [
                    (milliseconds(path), milliseconds(path)) for path in (write() for _ in range(REPEATS))
                ]
                first, later = map(median, zip(*times, strict=True))
                print(
                    f"{operations} operations, {form}: first load {first:.0f} ms, later ones {later:.2f} ms"
                )


if __name__ == "__main__":
    generated()
    for given in sys.argv[1:]:
        real(Path(given).absolute())
