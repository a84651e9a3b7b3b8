"""Times whole pytest runs: the cost of a test, of start-up, and the memory that a long run keeps."""

import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

CONFTEST = """
import gc, json, sys, time
import pytest

@pytest.hookimpl(wrapper=True)
def pytest_runtestloop(session):
    ready = time.process_time()
    try:
        return (yield)
    finally:
        seconds = time.process_time() - ready
        gc.collect()
        with open("result.json", "w") as file:
            json.dump({"start": ready, "tests": seconds, "blocks": sys.getallocatedblocks()}, file)
"""
EMPTY = "{many}\ndef test_it(n): pass"
BASELINE = """
import freezegun, responses

@pytest.fixture
def offline(fs):
    with freezegun.freeze_time("2025-01-06"), responses.RequestsMock():
        yield

{many}
def test_it(offline, n): pass
"""
CHAIN = """
from pytest_jitterbit import Invoke

{many}
@pytest.mark.jitterbit_affinity("Fetch", "Stage", "Load")
def test_it(jitterbit, {fixture}n):
    project = jitterbit.project
    staging = project.temporary_storage("Staging")
    fetch = '$rows = "id," + $n; WriteCache("last", $n)'
    project.operation("Fetch", fetch, Invoke("Stage"), on_success="Load")
    project.operation("Stage", "ToUpper($rows)", staging.write("rows.csv"))
    rows = staging.read("rows.csv")
    project.operation("Load", {step}f'$got = ReadFile("{{rows.tag}}") + ReadCache("last")')
    assert jitterbit.run("Fetch", {{"n": n}}).variables["got"] == f"ID,{{n}}{{n}}"
"""
SCRIPTS = CHAIN.replace("{fixture}", "").replace("{step}", "")
PYTHON = CHAIN.replace("{fixture}", "frozen_clock, ").replace("{step}", "lambda context: context.log(n), ")
OURS = ("-p", "jitterbit")


def measure(source, count, *options):
    """Only the plugins that are named are loaded, so that the figures don't depend on what is installed."""
    with TemporaryDirectory() as folder:
        many = f'@pytest.mark.parametrize("n", range({count}))'
        Path(folder, "conftest.py").write_text(CONFTEST)
        Path(folder, "test_it.py").write_text("import pytest\n" + source.format(many=many))
        command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *options]
        environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
        return json.loads(Path(folder, "result.json").read_text("utf-8"))


def per_test():
    suites = {
        "baseline's empty test": (BASELINE, "-p", "pyfakefs.pytest_plugin"),
        "empty test, no plugin": (EMPTY,),
        "script chain": (SCRIPTS, *OURS),
        "with a Python step and frozen_clock": (PYTHON, *OURS),
        "script chain, --jitterbit-cov": (SCRIPTS, *OURS, "--jitterbit-cov"),
        "script chain, --jitterbit-report": (SCRIPTS, *OURS, "--jitterbit-report=report.html"),
    }
    rounds = [
        {name: measure(source, 1000, *rest)["tests"] for name, (source, *rest) in suites.items()}
        for _ in range(5)
    ]
    best = {name: min(each[name] for each in rounds) for name in suites}
    for name, seconds in best.items():
        ratio = best["baseline's empty test"] / seconds
        print(f"{name:38} {seconds:5.2f} ms a test, {ratio:4.1f}x the baseline's speed", flush=True)


def start_up():
    pairs = [(measure(EMPTY, 1, *OURS)["start"], measure(EMPTY, 1)["start"]) for _ in range(31)]
    print(f"start-up: {median(ours - plain for ours, plain in pairs) * 1000:.1f} ms more with the plugin")


def memory():
    """pytest itself keeps a report and fixture bookkeeping for each test, so the control has those too."""
    control = """
@pytest.fixture
def project(request): pass
@pytest.fixture
def organization(request, project): yield
{many}
@pytest.mark.filterwarnings("default")
def test_it(organization, n): pass
"""
    ours, plain = (
        (measure(source, 10_000, *OURS)["blocks"] - measure(source, 1000, *OURS)["blocks"]) / 9000
        for source in (SCRIPTS, control)
    )
    print(f"10,000 tests: {ours:.1f} memory blocks kept a test, against {plain:.1f} with empty fixtures")


if __name__ == "__main__":
    per_test()
    start_up()
    memory()
