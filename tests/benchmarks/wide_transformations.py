"""Times the first run of a transformation with thousands of mappings, and a later one in a new simulator.

    python -m tests.benchmarks.wide_transformations [UBL]

UBL is a folder with the `maindoc` and `common` folders of the OASIS UBL 2.1 schemas. Each first run is in a
new process, and includes reading the schemas.
"""

import subprocess
import sys
from collections import deque
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from lxml import etree

from pytest_jitterbit import Harmony, load_project

from ..support.design_studio import DesignStudioExport

MAPPINGS, COLUMNS, ROUNDS = 5800, 2000, 3
# One in so many mappings has a script, and the others copy a field.
MIXES = {"copied": 0, "a fifth scripted": 5, "all scripted": 1}
SCRIPTS = ("Trim({0})", 'If(Length({0}) > 0, {0}, "{1}")', "Left({0}, {1})", 'IfEmpty({0}, "") + "{1}"')


def rules(paths, every):
    return {
        path: SCRIPTS[number % len(SCRIPTS)].format(path, number + 20)
        if every and not number % every
        else path
        for number, path in enumerate(paths)
    }


def wide_csv(folder, every):
    export = DesignStudioExport(folder)
    names = [f"column{number}" for number in range(COLUMNS)]
    layout = export.document(*names)
    export.transformation("Map", rules(names, every), source=layout, target=layout)
    return export.pack(), (",".join(["1"] * COLUMNS) + "\n") * 3


def fields_of(root):
    """Nearest first, each as its path and the elements on the way. Those that repeat are left out."""
    pending = deque([(f"{root.name}$", [root])])
    while pending:
        path, nodes = pending.popleft()
        elements = [each for each in nodes[-1].children if each.name and not (each.attribute or each.virtual)]
        if not (elements or nodes[-1].repeats):
            yield path, nodes
        pending += [(f"{path}{each.name}{'$.'[each.repeats]}", [*nodes, each]) for each in elements]


def invoice(folder, every, schemas):
    export = DesignStudioExport(folder)
    export.files |= {f"files/{file.name}": file.read_bytes() for file in schemas.glob("*/*.xsd")}
    sides = {
        key: value
        for side in ("source", "target")
        for key, value in {
            f"{side}_type_id": 4,
            f"{side}_xml": "UBL-Invoice-2.1.xsd",
            f"{side}dtd_root": "Invoice",
        }.items()
    }
    export.transformation("Empty", {}, **sides)
    root = export.find("Empty").source.root
    fields = dict(islice(fields_of(root), MAPPINGS))
    export.transformation("Map", rules(fields, every), **sides)
    elements = {(root,): etree.Element(etree.QName(root.namespace, root.name))}
    for nodes in fields.values():
        for depth, node in enumerate(nodes[1:], 1):
            if (key := tuple(nodes[: depth + 1])) not in elements:
                elements[key] = etree.SubElement(elements[key[:-1]], etree.QName(node.namespace, node.name))
        elements[tuple(nodes)].text = "1"
    return export.pack(), etree.tostring(elements[root,], encoding="unicode")


def runs(export, data, count=4):
    project = load_project(export)
    for _ in range(count):
        with Harmony(project=project) as jitterbit:
            start = process_time()
            output = jitterbit.transform("Map", data)
            yield process_time() - start
        assert output.count("</") == data.count("</") and output.count(",") == data.count(",")


def report(name, export, data):
    command = [sys.executable, "-m", __spec__.name, "--runs", export]
    rounds = [subprocess.check_output(command, input=data, encoding="utf-8").split() for _ in range(ROUNDS)]
    first = min(float(times[0]) for times in rounds)
    later = min(float(time) for times in rounds for time in times[1:])
    print(f"{name:42} first run {first:5.2f} s, a later one {later:5.3f} s", flush=True)


def main(arguments):
    with TemporaryDirectory() as folder:
        for mix, every in MIXES.items():
            report(f"{COLUMNS:,} columns, {mix}", *wide_csv(Path(folder), every))
            for schemas in map(Path, arguments):
                report(f"{MAPPINGS:,} fields of an invoice, {mix}", *invoice(Path(folder), every, schemas))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--runs"]:
        print(*runs(sys.argv[2], sys.stdin.read()))
    else:
        main(sys.argv[1:])
