"""Times Jitterbit Script here and on the npm package jitterbit-script, and checks that the results agree.

    npm install --prefix PEER jitterbit-script@1.0.14
    python tests/benchmarks/script_peer.py PEER

The two take turns, and each figure is the least CPU time of several rounds.
"""

import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from time import process_time
from types import SimpleNamespace

from pytest_jitterbit.script import compile_script
from pytest_jitterbit.script.running.budget import Budget
from pytest_jitterbit.script.variables import Variables

ROUNDS = 15
LEAST_SPEEDUP = 10
MOST_FIRST_RUN_RATIO = 1
MOST_TRACED_RATIO = 1.5


def two_hundred_lines():
    lines = ["total = 0;", 'text = "";', "rate = 1.5;"]
    for n in range(1, 50):
        lines += [
            f"amount{n} = ({n} * 3 + total) / 4 - rate * {n % 7};",
            f"total = total + If(amount{n} > {n}, {n}, 2);",
            f'label{n} = "item-" + {n} + ":" + ToUpper(Left("warehouse", {n % 9 + 1}));',
            f'text = Right(text + label{n} + ";", 40);',
        ]
    return "\n".join([*lines, 'text + "|" + total'])


# Each has its source and the number of runs in a round. The peer doesn't wait for the body of a While, and so
# miscounts when that takes long. The loops therefore do their work in the condition.
WORKLOADS = {
    "200 lines": (two_hundred_lines(), 200),
    "40,000-pass While": ("i = 0; total = 0; While(total = total + 2 * i; i++; i < 40000, 0); total", 3),
    "dictionary tally": (
        """counts = Dict(); i = 0;
        While(
            key = "k" + Mod(7 * i, 101);
            If(HasKey(counts, key), counts[key] = counts[key] + 1, counts[key] = 1);
            i = i + 1; i < 10000, 0);
        counts["k7"] + Length(counts)""",
        3,
    ),
    "CSV clean-up": (
        """$out = ""; i = 0;
        While(
            fields = Split(" a" + i + " ,north-east," + 3 * i, ",");
            code = ToUpper(Trim(fields[0]));
            $out = $out + code + "|" + Replace(fields[1], "-", " ") + "|" + LPadChar(fields[2], "0", 6) + ";";
            i = i + 1; i < 3000, 0);
        Length($out) + Right($out, 30)""",
        3,
    ),
}


def tagged(source):
    return f"<trans>\n{source}\n</trans>"


def ours(source, repeats, traced=False):
    start = process_time()
    program = compile_script(source, "benchmark", traced=traced)
    for _ in range(repeats):
        result = program.run(SimpleNamespace(variables=Variables(), budget=Budget(10**7)), hits=set())
    return (process_time() - start) / repeats, result


@contextmanager
def peer_process(directory):
    command = ["node", Path(__file__).with_suffix(".mjs"), Path(directory).resolve()]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as node:

        def peer(source, repeats):
            print(json.dumps({"source": source, "repeats": repeats}), file=node.stdin, flush=True)
            reply = json.loads(node.stdout.readline())
            return reply["seconds"], reply["result"]

        yield peer


def repeated_runs(peer, name):
    source, repeats = tagged(WORKLOADS[name][0]), WORKLOADS[name][1]
    rounds = [
        (peer(source, repeats), ours(source, repeats), ours(source, repeats, True)) for _ in range(ROUNDS)
    ]
    (theirs, expected), (plain, result), (traced, traced_result) = map(min, zip(*rounds, strict=True))
    assert result == traced_result == expected, (name, result, expected)
    print(
        f"{name:20} peer {theirs * 1000:8.3f} ms   ours {plain * 1000:8.3f} ms   "
        f"{theirs / plain:5.1f} times as fast   traced {traced / plain:.2f} times as long"
    )
    return theirs / plain >= LEAST_SPEEDUP and traced / plain <= MOST_TRACED_RATIO


def first_runs(directory):
    """Each side parses and runs the script once, in a new process that has done its imports."""
    theirs, mine = [], []
    for _ in range(ROUNDS):
        with peer_process(directory) as peer:
            theirs.append(peer(tagged(two_hundred_lines()), 1)[0])
        mine.append(float(subprocess.check_output([sys.executable, __file__, "--first-run"])))
    ratio = min(mine) / min(theirs)
    print(
        f"{'first run':20} peer {min(theirs) * 1000:8.3f} ms   ours {min(mine) * 1000:8.3f} ms   "
        f"{ratio:5.1f} times as long"
    )
    return ratio <= MOST_FIRST_RUN_RATIO


def main(arguments):
    if arguments == ["--first-run"]:
        return print(ours(tagged(two_hundred_lines()), 1)[0])
    if len(arguments) != 1:
        return __doc__
    with peer_process(arguments[0]) as peer:
        met = [repeated_runs(peer, name) for name in WORKLOADS]
    return None if all([*met, first_runs(arguments[0])]) else "A target was missed."


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
