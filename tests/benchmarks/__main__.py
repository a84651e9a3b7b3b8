"""The whole benchmark: `python -m tests.benchmarks [folder in which the Node peer is installed]`."""

import subprocess
import sys

PARTS = [
    ["suites"],
    ["cases"],
    ["scale"],
    ["growth"],
    ["export_load"],
    ["format_pairs"],
    ["wide_transformations"],
    ["database"],
    ["javascript"],
    ["describing"],
    ["salesforce"],
    ["mutation"],
    ["generating"],
]

for script, *arguments in PARTS + [["script_peer", folder] for folder in sys.argv[1:]]:
    print(f"\n{script}", flush=True)
    subprocess.run([sys.executable, "-m", f"{__package__}.{script}", *arguments], check=True)
