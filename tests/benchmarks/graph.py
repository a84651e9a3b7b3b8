"""Times the graph, the check and the field map as projects grow: `python -m tests.benchmarks.graph`."""

from time import process_time

from pytest_jitterbit import Csv, Project
from pytest_jitterbit.analysis.graph import Graph
from pytest_jitterbit.check import check
from pytest_jitterbit.reports.fields import field_rows

COLUMNS = [f"column_{number}" for number in range(20)]


def build(size, shape):
    """Each pair of operations hands a file and a global over, and all share one handler of failures."""
    project = Project()
    files, shop = project.temporary_storage(), project.ftp("Shop")
    project.operation("Alert", "WriteToOperationLog(GetLastError())")
    for number in range(size // 2):
        mappings = {**{name: name for name in COLUMNS}, COLUMNS[0]: f"$last_{number} = {COLUMNS[0]}"}
        get, put = (
            project.transformation(f"{verb} {number}", source=Csv(*COLUMNS), target="csv", mappings=mappings)
            for verb in ("Stage", "Map")
        )
        source, target = shop.read(f"in_{number}.csv"), shop.write(f"out_{number}.csv")
        is_linked = shape == "one chain" and number + 1 < size // 2
        after_get, after_put = (None if shape == "one root" else f"Put {number}"), f"Get {number + 1}"
        project.operation(f"Get {number}", source, get, files.write(f"{number}.csv"), on_success=after_get)
        steps = files.read(f"{number}.csv"), put, target
        project.operation(
            f"Put {number}", *steps, on_fail="Alert", on_success=after_put if is_linked else None
        )
    if shape == "one root":
        calls = (
            f'RunOperation("{verb} {number}");' for number in range(size // 2) for verb in ("Get", "Put")
        )
        project.operation("Main", project.script("Main", "".join(calls)))
    return project


def seconds(work, *arguments):
    start = process_time()
    work(*arguments)
    return f"{process_time() - start:.2f} s"


if __name__ == "__main__":
    for shape in ("pairs", "one root", "one chain"):
        for size in (100, 1000, 2000):
            project = build(size, shape)
            print(
                f"{shape}, {size:,} operations: roots {seconds(Graph(project).roots)}, "
                f"check {seconds(check, Graph(project), 2)}, field map {seconds(field_rows, project)}"
            )
