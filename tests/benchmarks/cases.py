"""Times a case against the same test in Python, with and without starting pytest and collecting.

Exports that are given by path are also timed.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from pytest_jitterbit import load_project
from pytest_jitterbit.cases.text.writing import format_cases

from .suites import CONFTEST, OURS

COUNT = 500
ORDERS = Path(__file__).parents[2] / "examples/exports/orders"
URL = "https://warehouse.example.com/orders"
GIVEN = {"variables": {"region": "EU"}, "overrides": {"Inbox": {"server": "ftp"}, "Warehouse": {"url": URL}}}
PROJECT = """
import json, pytest
from pytest_jitterbit import load_project

@pytest.fixture(scope="session")
def jitterbit_project():
    return load_project({!r}, **{!r})
"""
PYTHON = """
def test_{n}(jitterbit):
    jitterbit.remote("ftp").write("in/a.csv", "sku,quantity\\na-{n},2\\n")
    jitterbit.http.post("{url}")
    assert jitterbit.run("Send orders").status == "Success"
    [call] = jitterbit.http.calls
    assert json.loads(call.request.body) == {{"region": "EU", "lines": [{{"sku": "A-{n}", "quantity": 2}}]}}
    assert not jitterbit.remote("ftp").files
"""


def case(n):
    return {
        "given": {
            "files": {"Inbox": {"a.csv": f"sku,quantity\na-{n},2\n"}},
            "http": [{"method": "POST", "url": URL}],
        },
        "run": "Send orders",
        "expect": {
            "status": "Success",
            "requests": [{"body": {"region": "EU", "lines": [{"sku": f"A-{n}", "quantity": 2}]}}],
            "files": {"ftp": {"in/a.csv": None}},
        },
    }


def measure(name, text):
    """The best of five. Python's first run compiles its tests, and the later ones find them cached."""
    environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *OURS]
    results = []
    with TemporaryDirectory() as folder:
        shutil.copytree(ORDERS, Path(folder, "orders"))
        Path(folder, "conftest.py").write_text(CONFTEST, encoding="utf-8")
        Path(folder, name).write_text(text, encoding="utf-8")
        for _ in range(5):
            subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
            results.append(json.loads(Path(folder, "result.json").read_text(encoding="utf-8")))
    return min(each["start"] for each in results), min(each["tests"] for each in results)


def compare(python, data):
    figures = {
        "Python": measure("test_it.py", python),
        "cases": measure("test_it.jitterbit.yaml", format_cases(data)),
    }
    for name, (start, tests) in figures.items():
        print(f"{name:7} {tests / COUNT * 1000:.2f} ms a test, after {start:.2f} s to collect {COUNT}")
    python, cases = figures.values()
    print(f"a case costs {cases[1] / python[1]:.2f}x to run, and {sum(cases) / sum(python):.2f}x in all")


def orders():
    tests = "".join(PYTHON.format(n=n, url=URL) for n in range(COUNT))
    cases = {n: case(n) for n in range(COUNT)}
    compare(PROJECT.format("orders", GIVEN) + tests, {"project": "orders", "given": GIVEN, "cases": cases})


def shared_set_up(export):
    """The worst for a case: it runs next to nothing, and its file sets up much of a large project."""
    project = load_project(export)
    names = [project.components.name_of(each) for each in project.components if each.kind == "activity"]
    given = {
        "variables": dict.fromkeys(project.variables, "a"),
        "overrides": {name: {"encoding": "utf-8"} for name in names[:10]},
    }
    tests = "".join(f"def test_{n}(jitterbit): assert jitterbit.evaluate('1+1') == 2\n" for n in range(COUNT))
    cases = {n: {"run": {"script": "1+1"}, "expect": {"result": 2}} for n in range(COUNT)}
    compare(PROJECT.format(export, given) + tests, {"project": export, "given": given, "cases": cases})


if __name__ == "__main__":
    orders()
    for path in sys.argv[1:]:
        shared_set_up(os.path.abspath(path))
