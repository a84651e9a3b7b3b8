"""Times `--jitterbit-compare` as invented exports grow: `python -m tests.benchmarks.compare_growth`."""

from pathlib import Path
from tempfile import TemporaryDirectory

from .auditing import invented, pytest_in

# A job has four operations, and an edited job has one edit.
EDITS = {
    "two edits": lambda jobs: {0, jobs - 1},
    "an edit in every tenth operation": lambda jobs: {job for job in range(jobs) if job % 5 in (0, 2)},
}


def seconds_for(jobs, under_one_root, edited):
    """Without the start of pytest, which would hide how the rest grows."""
    with TemporaryDirectory() as before, TemporaryDirectory() as after:
        old = invented(Path(before), jobs, under_one_root)
        new = invented(Path(after), jobs, under_one_root, edited)
        _, start_up = pytest_in(after)
        page, seconds = pytest_in(after, f"--jitterbit-project={new}", f"--jitterbit-compare={old}")
    assert f"\n{len(edited)} changes behave differently." in page, page
    return seconds - start_up


if __name__ == "__main__":
    for shape, under_one_root in (("small roots", False), ("one root", True)):
        for name, edited in EDITS.items():
            small, large = (seconds_for(jobs, under_one_root, edited(jobs)) for jobs in (25, 250))
            figures = f"100 operations {small:.1f} s, 1,000 {large:.1f} s, {large / small:.1f} times"
            print(f"{shape}, {name}: {figures}", flush=True)
