"""Times large single tests at two sizes, each in a process of its own, and the rate of exploration."""

import resource
import subprocess
import sys
from functools import partial
from time import process_time

from pytest_jitterbit import Harmony, Schedule, explore

NO_LOOP_LIMIT = {"jitterbit.scripting.while.max_iterations": 10**6}


def operations_called_in_a_loop(jitterbit, count):
    jitterbit.project.operation("Child", '$total += 1; $ids[Length($ids)] = $total; $text += "row"')
    loop = f'While($total != {count}, RunOperation("Child"))'
    jitterbit.project.operation("Main", loop)
    assert len(jitterbit.run("Main", NO_LOOP_LIMIT).operations) == count + 1


def operations_run_one_by_one(jitterbit, count):
    jitterbit.project.operation("One", "$total = $n + 1")
    assert all(jitterbit.run("One", {"n": n}).variables["total"] == n + 1 for n in range(count))


def operations_called_asynchronously(jitterbit, count):
    jitterbit.project.operation("Child", "Sleep(1)")
    loop = f'While(++$n <= {count}, RunOperation("Child", false))'
    jitterbit.project.operation("Main", "$n = 0", loop)
    assert len(jitterbit.run("Main", NO_LOOP_LIMIT).operations) == count + 1


def datastore_items(jitterbit, count):
    storages = [jitterbit.datastore.create_status_storage(f"S{n}") for n in range(count // 100_000)]
    for storage in storages:
        for n in range(100_000):
            storage.insert(f"key{n}")
        assert all(storage.get(f"key{n}") for n in range(100_000))
    jitterbit.clock.advance(days=90)
    assert not any(map(len, storages))


def temporary_files(jitterbit, count):
    staging = jitterbit.project.temporary_storage()
    loop = f'While(++$n <= {count}, WriteFile("{staging.write("[n].csv").tag}", $n); FlushAllFiles())'
    jitterbit.project.operation("Files", "$n = 0", loop, staging.read("*.csv"))
    run = jitterbit.run("Files", NO_LOOP_LIMIT)
    assert len(run.variables["jitterbit.source.filenames"]) == count
    jitterbit.clock.advance(days=1)
    assert not run.agent.files


def five_minute_schedule(jitterbit, count):
    poll = 'WriteCache("polls", ReadCache("polls") + 1)'
    jitterbit.project.operation("Poll", poll, schedule=Schedule(every_minutes=5))
    jitterbit.enable_schedules()
    jitterbit.clock.advance(minutes=5 * count)
    assert jitterbit.cache.peek("polls") == count


WORKLOADS = {
    operations_called_in_a_loop: 10_000,
    operations_run_one_by_one: 10_000,
    operations_called_asynchronously: 10_000,
    datastore_items: 100_000,
    temporary_files: 10_000,
    five_minute_schedule: 30 * 288,
}


def peak_bytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def run_one(name, count):
    start, before = process_time(), peak_bytes()
    with Harmony(max_script_steps=10**9) as jitterbit:
        globals()[name](jitterbit, count)
    print(process_time() - start, peak_bytes() - before)


def measure(name, count):
    output = subprocess.run([sys.executable, __file__, name, str(count)], check=True, stdout=subprocess.PIPE)
    return map(float, output.stdout.split())


def race(step, jitterbit):
    for name in "ABC":
        jitterbit.project.operation(name, step)
        jitterbit.start(name)
    jitterbit.settle()
    assert jitterbit.cache.peek("n") in (1, 2, 3)


def count_in_python(context):
    context.cache.write("n", (context.cache.read("n") or 0) + 1)


def exploration():
    for label, step in (
        ("scripts", 'WriteCache("n", ReadCache("n") + 1)'),
        ("Python steps", count_in_python),
    ):
        explore(partial(race, step))
        start = process_time()
        runs = sum(explore(partial(race, step), seed=seed).runs for seed in range(20))
        print(f"explore, {label}: {runs / (process_time() - start):,.0f} schedules a second")


def main():
    for workload, count in WORKLOADS.items():
        name = workload.__name__
        (seconds, size), (large_seconds, large_size) = measure(name, count), measure(name, count * 10)
        growth = f"time {large_seconds / seconds / 10:.1f}x, memory {large_size / size / 10:.1f}x"
        print(f"{name:33} {count:7,} in {seconds:.2f} s; an item at ten times the size: {growth}", flush=True)
    exploration()


if __name__ == "__main__":
    run_one(sys.argv[1], int(sys.argv[2])) if sys.argv[1:] else main()
