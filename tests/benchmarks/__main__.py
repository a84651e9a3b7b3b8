"""The whole benchmark. Each part also runs alone, as `python -m tests.benchmarks.PART`."""

import shlex
import subprocess
import sys
from argparse import ArgumentParser


def parts(exports=(), revisions=(), peer=None, ubl=None, against=None):
    """By part, the arguments of each of its runs. Text in their place says what a run lacks."""
    together = [exports or "an EXPORT"]
    one_by_one = [[each] for each in exports] or together
    in_order = [revisions if revisions[1:] else "two --revisions"]
    return {
        "suites": [[]],
        "cases": [exports],
        "scale": [[]],
        "growth": [[]],
        "script_peer": [[peer] if peer else "--peer"],
        "javascript": [[]],
        "format_pairs": [[]],
        "wide_transformations": [[ubl] if ubl else []],
        "database": [[]],
        "sql_agreement": [[]],
        "tables_for_mocks": one_by_one,
        "salesforce": [[]],
        "export_load": [exports],
        "blind": [exports],
        "describing": [exports],
        "graph": [[]],
        "field_map": together,
        "generating": [exports],
        "catching": one_by_one,
        "history": in_order,
        "auditing": [[], *together],
        "compare_growth": [[]],
        "comparing": [["--edits=100", *exports] if exports else "an EXPORT", *in_order],
        "mutation": together,
        "same_results": [[against, *exports] if against and exports else "--against and an EXPORT"],
    }


def main(arguments=None):
    parser = ArgumentParser("python -m tests.benchmarks", description=__doc__)
    add = parser.add_argument
    add("exports", nargs="*", metavar="EXPORT", help="a real project")
    add("--revisions", nargs="+", default=[], metavar="FILE", help="exports of one project, the oldest first")
    add("--peer", help="the folder in which the Node peer is installed")
    add("--ubl", help="the folder with the UBL 2.1 schemas")
    add("--against", metavar="COMMIT", help="an earlier commit, whose results and times to compare with")
    add("--only", action="append", choices=parts(), metavar="PART", help="run this part: %(choices)s")
    add("--list", action="store_true", help="print the commands, and run none")
    given, failed = parser.parse_args(arguments), []
    for part, runs in parts(given.exports, given.revisions, given.peer, given.ubl, given.against).items():
        for run in runs if part in (given.only or [part]) else ():
            if isinstance(run, str):
                print(f"\nSkipped a run of {part}, which needs {run}.", flush=True)
                continue
            command = ["-m", f"{__package__}.{part}", *run]
            print(f"\npython {shlex.join(command)}", flush=True)
            if not given.list and subprocess.run([sys.executable, *command]).returncode:
                failed.append(part)
    return f"These parts failed: {', '.join(failed)}." if failed else None


if __name__ == "__main__":
    sys.exit(main())
