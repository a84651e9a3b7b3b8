"""Measures the comparison: `python -m tests.benchmarks.comparing [--edits=100] [--seed=1] EXPORT...`.

With `--edits`, it compares each export with that many of the mutation engine's edits to its used components,
and lists those that weren't reported as differing. Without, the exports are revisions of one project, and
each step is timed against loading and checking both exports, each in a process of its own.
"""

import argparse
import random
import resource
import subprocess
import sys
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import pairwise, zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from pytest_jitterbit import load_project
from pytest_jitterbit.analysis.graph import graph_of
from pytest_jitterbit.compare.comparison import Comparison
from pytest_jitterbit.compare.verdicts import Kind, verdicts
from pytest_jitterbit.mutation.inventory import Inventories
from pytest_jitterbit.services.garbage import collecting_garbage_seldom

TIMED = """
import sys, time
from pathlib import Path
from pytest_jitterbit import load_project
from pytest_jitterbit.analysis.graph import graph_of
from pytest_jitterbit.check import check
start = time.process_time()
for each in sys.argv[1:]:
    check(graph_of(load_project(each)), 2)
print(time.process_time() - start)
"""


def sampled_edits(project, count, seed):
    graph, inventory = graph_of(project), Inventories(Path.cwd()).of_project(project)
    listed = [
        pair for owner in inventory.owners for edits in inventory.edits_of(owner) for pair in edits.items()
    ]
    used = defaultdict(list)
    for edit, draft in listed:
        if draft.target in graph.used and not edit.is_wording:
            used[edit.component].append((edit, draft))
    # Components take turns, since one wide mapping or long table can hold most of a project's edits.
    chance = random.Random(seed)
    shuffled = [chance.sample(each, len(each)) for each in chance.sample([*used.values()], len(used))]
    return [each for turn in zip_longest(*shuffled) for each in turn if each][:count]


def verdict_on(project, draft):
    edited = project.copy()
    edited.components.substitute(draft.target, replace(draft.target, **draft.change(draft.target)))
    search = Comparison(project, edited, {})
    return next(iter(verdicts(search, search.results())), None)


def judge_edits(export, count, seed):
    project, kinds, handed_over = load_project(export), Counter(), 0
    for edit, draft in sampled_edits(project, count, seed):
        start, verdict = process_time(), verdict_on(project, draft)
        kinds[kind := verdict.kind if verdict else None] += 1
        handed_over += bool(verdict and verdict.example and not verdict.example.is_direct)
        if kind is not Kind.DIFFERS:
            print(f"{kind and kind.value}, {process_time() - start:.0f} s: {edit.component}, {edit.part}")
            print(f"  - {edit.before.strip()[:150]!r}\n  + {edit.after.strip()[:150]!r}")
            inside = {key for each in verdict.evidence for key in each.inside} if verdict else ()
            print(f"  {verdict.note or sorted(inside)}" if verdict else "", flush=True)
    print(f"{Path(export).name}: {kinds[Kind.DIFFERS]} of {kinds.total()} differ.")
    print(f"{handed_over} of those differ only in a global or a temporary file.", flush=True)


def cpu_of(*command):
    """The seconds that it took, and what it printed."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with TemporaryDirectory() as folder:
        done = subprocess.run([sys.executable, *command], cwd=folder, capture_output=True, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, done.stdout


def time_step(old, new):
    start_up, _ = cpu_of("-m", "pytest")
    checking = float(cpu_of("-c", TIMED, old, new)[1])
    whole, page = cpu_of("-m", "pytest", f"--jitterbit-project={new}", f"--jitterbit-compare={old}")
    comparing = whole - start_up
    figures = f"{comparing:.1f} s against {checking:.1f} s, {comparing / checking:.1f} times"
    print(f"{Path(new).name}: {figures}, {len(page.splitlines())} lines. {page.splitlines()[-1]}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exports", nargs="+", type=lambda name: str(Path(name).absolute()))
    parser.add_argument("--edits", type=int)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if options.edits:
        with collecting_garbage_seldom():
            for export in options.exports:
                judge_edits(export, options.edits, options.seed)
    else:
        for old, new in pairwise(options.exports):
            time_step(old, new)


if __name__ == "__main__":
    main()
