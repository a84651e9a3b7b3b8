"""Times mutation testing on a suite that is generated for each export given by path.

It compares an edit's cost with that of the tests that it reruns, and with that of a fresh pytest run.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

CONFTEST = """
import json, time
from collections import Counter
import pytest
from pytest_jitterbit.mutation.campaign import Campaign

found = {"runs": {}, "reruns": Counter(), "edits": 0}

def pytest_configure(config):
    try_edit, run, tried = Campaign._try, Campaign.run, set()

    def counted(self, candidate, edit):
        found["reruns"][candidate.name] += 1
        tried.add(edit)
        return try_edit(self, candidate, edit)

    def timed(self):
        start = time.process_time()
        run(self)
        found.update(seconds=time.process_time() - start, edits=len(tried))

    Campaign._try, Campaign.run = counted, timed

@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    start = time.process_time()
    result = yield
    found["runs"].setdefault(item.nodeid, []).append(time.process_time() - start)
    return result

def pytest_unconfigure():
    with open("result.json", "w", encoding="utf-8") as file:
        json.dump(found | {"whole": time.process_time()}, file)
"""


def pytest_in(folder, *options):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "-p", "jitterbit", *options]
    environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = subprocess.run(
        command, cwd=folder, env=environment, check=True, capture_output=True, encoding="utf-8"
    )
    return done.stdout


def timed(folder, *options):
    output = pytest_in(folder, *options)
    return json.loads(Path(folder, "result.json").read_text(encoding="utf-8")) | {"output": output}


def measure(export):
    with TemporaryDirectory() as folder:
        Path(folder, "conftest.py").write_text(CONFTEST, encoding="utf-8")
        pytest_in(folder, "--jitterbit-generate=cases", f"--jitterbit-project={export.absolute()}")
        fresh = timed(folder)["whole"]
        # A test's first run in a process also compiles its scripts, so the quickest of three counts.
        files = sorted(Path(folder).glob("cases/**/*.yaml"))
        plain = timed(folder, "--keep-duplicates", *files * 3)["runs"]
        mutated = timed(folder, "--jitterbit-mutate")
    seconds, edits, reruns = mutated["seconds"], mutated["edits"], mutated["reruns"]
    rerun_tests = sum(min(plain[name]) * count for name, count in reruns.items())
    print(f"{export.name}: {len(plain)} tests, {edits:,} edits tried in {sum(reruns.values()):,} reruns")
    print(f"  an edit takes {seconds / edits * 1000:.1f} ms,")
    print(f"  which is {seconds / rerun_tests:.2f} times the tests that it reruns,")
    print(f"  and {fresh * edits / seconds:.0f} times as fast as a fresh run of {fresh:.2f} s")
    print(" ", next(line for line in mutated["output"].splitlines() if line.startswith("Score")), flush=True)


if __name__ == "__main__":
    for path in sys.argv[1:]:
        measure(Path(path))
