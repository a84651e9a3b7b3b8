"""Time and memory of each workload at ten times the size: `python -m tests.benchmarks.growth [word ...]`."""

import gc
import sys
import tracemalloc
from contextlib import ExitStack, closing
from time import process_time
from unittest.mock import patch

from pytest_jitterbit import Csv, Harmony, Invoke
from pytest_jitterbit.engine.snapshots import KeptData, Snapshots

from .workloads import WORKLOADS

TARGET = 15


def seconds_of(work):
    gc.collect()
    start = process_time()
    work()
    return process_time() - start


def peak_bytes_of(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def measured(measure, prepare, size):
    with closing(Harmony(cache_calls_per_minute=10**9)) as jitterbit:
        return measure(prepare(jitterbit, size))


def report(name, prepare, size):
    measured(seconds_of, prepare, 3)
    small, large = (min(measured(seconds_of, prepare, each) for _ in range(2)) for each in (size, size * 10))
    low, high = (measured(peak_bytes_of, prepare, each) for each in (size, size * 10))
    # Below these floors, only the ticks of the clock and the steps in which tables grow would be seen.
    time, memory = large / max(small, 0.004), high / max(low, 10**6)
    verdict = "" if max(time, memory) <= TARGET else "over the target"
    print(
        f"{name:46}{size * 10:8,}{large:7.2f} s{high / 1e6:6.0f} MB{time:7.1f}x{memory:7.1f}x  {verdict}",
        flush=True,
    )


def chains(jitterbit, count):
    project = jitterbit.project
    staging = project.temporary_storage()
    project.operation("Fetch", '$rows = "id," + $n', Invoke("Stage"), on_success="Load")
    project.operation("Stage", "ToUpper($rows)", staging.write("rows.csv"))
    project.operation("Load", f'$got = ReadFile("{staging.read("rows.csv").tag}")')
    return lambda: [jitterbit.run("Fetch", {"n": n}) for n in range(count)]


def rows(jitterbit, count):
    project, layout = jitterbit.project, Csv("sku", "name")
    files, mappings = project.ftp("Files"), {"sku": "sku", "name": "ToUpper(name)"}
    step = project.transformation("Rows", source=layout, target=layout, mappings=mappings)
    project.operation("Load", files.read("in.csv"), step, files.write("out.csv"))
    jitterbit.remote(files).write("in.csv", "A-1,Item\n" * count)
    return lambda: jitterbit.run("Load")


def cost_of_step_data(prepare, size):
    def seconds(keeping):
        with ExitStack() as patches:
            if not keeping:
                patches.enter_context(patch.object(Snapshots, "take", lambda self, variables, run: variables))
                for method in ("documents", "value"):
                    patches.enter_context(patch.object(KeptData, method, lambda self, data: None))
            return measured(seconds_of, prepare, size)

    kept, dropped = zip(*((seconds(True), seconds(False)) for _ in range(9)), strict=True)
    return min(kept) / min(dropped)


def main(words):
    print(f"{'At ten times the size':46}{'items':>8}{'time':>9}{'peak':>9}{'time':>8}{'memory':>8}")
    for name, (prepare, size) in WORKLOADS.items():
        if not words or any(word in name for word in words):
            report(name, prepare, size)
    for name, prepare, size in (("a chain's runs", chains, 300), ("10,000 rows", rows, 10_000)):
        print(f"Keeping step data makes {name} take {cost_of_step_data(prepare, size):.2f}x")


if __name__ == "__main__":
    main(sys.argv[1:])
