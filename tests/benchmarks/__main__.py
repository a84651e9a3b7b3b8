"""The whole benchmark. Each part also runs alone, as `python -m tests.benchmarks.<part>`."""

import subprocess
import sys
from argparse import ArgumentParser

parser = ArgumentParser("python -m tests.benchmarks", description=__doc__)
parser.add_argument("exports", nargs="*", help="real exports to load, check, describe, generate and mutate")
parser.add_argument("--peer", help="the folder in which the Node peer is installed")
parser.add_argument("--ubl", help="the folder with the UBL 2.1 schemas")
given = parser.parse_args()

PARTS = {
    "suites": [],
    "cases": given.exports,
    "scale": [],
    "growth": [],
    **({"script_peer": [given.peer]} if given.peer else {}),
    "javascript": [],
    "format_pairs": [],
    "wide_transformations": [given.ubl] if given.ubl else [],
    "database": [],
    "salesforce": [],
    "export_load": given.exports,
    "blind": given.exports,
    "describing": given.exports,
    "generating": given.exports,
    **({"catching": given.exports[:1]} if given.exports else {}),
    "auditing": given.exports,
    "mutation": given.exports,
}

for part, arguments in PARTS.items():
    print(f"\n{part}", flush=True)
    subprocess.run([sys.executable, "-m", f"{__package__}.{part}", *arguments], check=True)
