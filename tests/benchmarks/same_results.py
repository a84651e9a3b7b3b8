"""Says whether the commands print and write what they did at another commit, and how long each takes.

`python -m tests.benchmarks.same_results REVISION EXPORT...`
"""

import io
import os
import re
import subprocess
import sys
import tarfile
from argparse import ArgumentParser
from pathlib import Path
from shutil import rmtree
from tempfile import TemporaryDirectory

CHECKOUT = Path(__file__).parents[2]
COMMANDS = {
    "describe": ["--jitterbit-describe={export}"],
    "check": ["--jitterbit-check={export}", "-v"],
    "fields": ["--jitterbit-fields={export}"],
    "generate": ["--jitterbit-project={export}", "--jitterbit-generate=tests"],
    "audit": ["--jitterbit-audit={export}"],
    "compare": ["--jitterbit-project={export}", "--jitterbit-compare={previous}"],
}
# The time that it took, and the lines of progress that come with time.
TIMING = re.compile(rb" in [\d.]+ ?s\b.*|^[A-Z]\w+ing: \d+ of \d+\n", re.MULTILINE)


def unpack(revision, folder):
    command = ["git", "archive", revision, "pytest_jitterbit"]
    archive = subprocess.run(command, cwd=CHECKOUT, capture_output=True, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")


def run(package, arguments, folder):
    """The CPU seconds that it took. What it prints is saved beside what it writes."""
    rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    (folder / "pytest.ini").touch()
    before = os.times()
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *arguments],
        cwd=folder,
        env={**os.environ, "PYTHONPATH": str(package), "COLUMNS": "110"},
        capture_output=True,
    )
    after = os.times()
    printed = TIMING.sub(b"", done.stdout + done.stderr).replace(bytes(folder), b".")
    (folder / "printed.txt").write_bytes(printed + b"Exit code %d\n" % done.returncode)
    return after.children_user + after.children_system - before.children_user - before.children_system


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def compare(revision, exports, commands, rounds, scratch):
    packages = {"old": scratch / "package", "new": CHECKOUT}
    unpack(revision, packages["old"])
    for previous, export in zip([None, *exports], exports, strict=False):
        for name in commands:
            if name == "compare" and not previous:
                continue
            arguments = [each.format(export=export, previous=previous) for each in COMMANDS[name]]
            folders = {side: scratch / side / export.name / name for side in packages}
            times = [
                [run(packages[side], arguments, folders[side]) for side in packages] for _ in range(rounds)
            ]
            before, now = map(min, zip(*times, strict=True))
            old, new = map(contents, folders.values())
            differing = [path for path in old | new if old.get(path) != new.get(path)]
            verdict = f"{len(differing)} of {len(old | new)} files differ" if differing else "the same"
            print(f"{export.name}, {name}: {verdict}; {before:.2f} s before, {now:.2f} s now", flush=True)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("revision")
    parser.add_argument("exports", nargs="+", metavar="EXPORT", type=lambda text: Path(text).resolve())
    parser.add_argument(
        "--only",
        action="append",
        choices=COMMANDS,
        help="by default, all but compare, which takes the exports as revisions",
    )
    parser.add_argument("--rounds", type=int, default=1, help="the best time of these counts")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave both results there, to read")
    given = parser.parse_args()
    commands = given.only or [name for name in COMMANDS if name != "compare"]
    with TemporaryDirectory() as scratch:
        compare(
            given.revision, given.exports, commands, given.rounds, (given.keep or Path(scratch)).resolve()
        )
