"""Takes each export's suite to the next export: `python -m tests.benchmarks.history EXPORT...`.

It prints a row for each step. With --keep, the suites and all that pytest printed stay in that folder.
"""

import json
import re
import shutil
import subprocess
import sys
from argparse import ArgumentParser
from difflib import unified_diff
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from pytest_jitterbit.cases.text.reading import read_cases

HEAD = """\
| Step | Cases | Red | Causes | Not of an edit | Lines printed | Green again | Own case | Lines removed |
|---|--:|--:|--:|--:|--:|---|---|--:|"""
OWN = "\n  # A person wrote this.\n  my own case:\n    run: {}\n"
NAMES_AN_EDIT = re.compile(r"has changed$|has gone$|is now called")


class Step:
    """A team's folder, in which each export takes the place of the last."""

    def __init__(self, folder):
        self.folder = folder
        self.cases = folder / "cases"

    def take(self, export):
        self.export = f"export{export.suffix}"
        shutil.copy(export, self.folder / self.export)

    def pytest(self, log, *options):
        command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *options]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, encoding="utf-8")
        (self.folder / f"{log}.txt").write_text(done.stdout, "utf-8")
        return done

    def generate(self, log):
        return self.pytest(log, f"--jitterbit-project={self.export}", "--jitterbit-generate=cases")

    def lines(self):
        return {path.name: path.read_text("utf-8").splitlines() for path in self.cases.glob("*.yaml")}

    def add_own_case(self, path, export):
        """pytest writes its expectation, as the manual advises."""
        text = path.read_text("utf-8")
        action = next(iter(read_cases(text, self.cases)["cases"].values()))["run"][0]
        own = OWN.format(json.dumps({key: action[key] for key in ("operation", "api") if key in action}))
        path.write_text(text + own, "utf-8")
        self.pytest("own", f"{path}::my own case", f"--jitterbit-project={export}", "--jitterbit-update")
        return own


def count(output, *outcomes):
    return sum(map(int, re.findall(rf"(\d+) (?:{'|'.join(outcomes)})", output.splitlines()[-1])))


def removed_share(before, after):
    diffs = (list(unified_diff(old, after.get(name, []), n=0))[2:] for name, old in before.items())
    return sum(line.startswith("-") for diff in diffs for line in diff) / sum(map(len, before.values()))


def row(old, new, folder):
    step = Step(folder)
    step.take(old)
    step.generate("1-generated")
    step.take(new)
    said = step.pytest("2-run", "cases").stdout
    causes = re.findall(r"(?m)^\d+\. (.*) \(\d+ cases?\)$", said)
    red = re.search(r"cases/\S+\.yaml", said)
    path = folder / red[0] if red else max(step.cases.glob("*.yaml"), key=lambda each: each.stat().st_size)
    own = step.add_own_case(path, old)
    before = step.lines()
    shutil.copytree(step.cases, folder / "before")
    ends = step.generate("3-merged"), step.pytest("4-updated", "cases", "--jitterbit-update")
    is_green = not any(each.returncode for each in (*ends, step.pytest("5-run", "cases")))
    return [
        f"{old.stem} to {new.stem}",
        count(said, "passed", "failed", "error"),
        count(said, "failed", "error"),
        len(causes),
        sum(not NAMES_AN_EDIT.search(each) for each in causes),
        len(said.splitlines()),
        "yes" if is_green else "no",
        "kept" if own in path.read_text("utf-8") else "lost",
        f"{removed_share(before, step.lines()):.1%}",
    ]


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("exports", nargs="+", type=lambda given: Path(given).resolve())
    parser.add_argument("--keep", type=lambda given: Path(given).resolve())
    given = parser.parse_args()
    print(HEAD)
    with TemporaryDirectory() as scratch:
        for old, new in pairwise(given.exports):
            (folder := (given.keep or Path(scratch)) / old.stem).mkdir(parents=True)
            print("|", " | ".join(map(str, row(old, new, folder))), "|", flush=True)
