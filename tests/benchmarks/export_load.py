"""Times `load_project` on a generated export. Run it with `python -m tests.benchmarks.export_load`."""

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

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


def milliseconds(path):
    start = perf_counter()
    load_project(path)
    return (perf_counter() - start) * 1000


def main():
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
    main()
