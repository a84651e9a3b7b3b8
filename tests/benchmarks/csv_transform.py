"""Times transformations against hand-written Python doing the same mapping.

Run it with `python tests/benchmarks/csv_transform.py [rows]`. Each time is the least CPU time of
several interleaved runs.
"""

import csv
import io
import json
import sqlite3
import sys
import time
import tracemalloc

from lxml import etree

from pytest_jitterbit import Csv, Harmony
from pytest_jitterbit.model.components import Script
from pytest_jitterbit.model.transformation import Relation, Table, Tables, Transformation

FIELDS = ("id", "first", "last", "email", "city", "state", "zip", "quantity", "price", "note")
SCRIPTS = {
    "id": "{id}",
    "name": '{first} + " " + {last}',
    "email": "ToLower({email})",
    "city": "{city}",
    "state": "ToUpper({state})",
    "zip": "{zip}",
    "quantity": "{quantity}",
    "price": "{price}",
    "size": 'If(Int({quantity}) > 5, "bulk", "single")',
    "note": "{note}",
}


def people(count):
    for n in range(count):
        yield (
            str(n),
            f"First{n}",
            "Last",
            f"User{n}@Example.com",
            "Oslo",
            "no",
            "0150",
            str(n % 9),
            "9.5",
            "a, b",
        )


def mapped(rows):
    for id, first, last, email, city, state, zip, quantity, price, note in rows:
        size = "bulk" if int(quantity) > 5 else "single"
        yield id, f"{first} {last}", email.lower(), city, state.upper(), zip, quantity, price, size, note


def read(data):
    return csv.reader(io.StringIO(data))


def by_hand(rows):
    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerows(mapped(rows))
    return output.getvalue()


def mappings(pattern):
    paths = {name: pattern.format(name) for name in FIELDS}
    return {name: script.format(**paths) for name, script in SCRIPTS.items()}


def transformer(jitterbit, data, source, pattern, target="csv", place="{}"):
    scripts = {place.format(name): script for name, script in mappings(pattern).items()}
    step = jitterbit.project.transformation("T", source=source, target=target, mappings=scripts)
    return lambda: jitterbit.transform(step, data)


def as_csv(count):
    text = io.StringIO()
    csv.writer(text).writerows(people(count))
    return text.getvalue()


def csv_to_csv(jitterbit, count):
    data = as_csv(count)
    return transformer(jitterbit, data, Csv(*FIELDS), "{}"), lambda: by_hand(read(data))


def json_to_csv(jitterbit, count):
    data = json.dumps([dict(zip(FIELDS, row, strict=True)) for row in people(count)])
    ours = transformer(jitterbit, data, "json", "json$item.{}$")
    return ours, lambda: by_hand([row[name] for name in FIELDS] for row in json.loads(data))


def as_xml(rows, names):
    root = etree.Element("people")
    for row in rows:
        person = etree.SubElement(root, "person")
        for name, text in zip(names, row, strict=True):
            etree.SubElement(person, name).text = text
    etree.indent(root, "\t")
    return etree.tostring(root, encoding="unicode")


def xml_to_csv(jitterbit, count):
    data = as_xml(people(count), FIELDS)
    ours = transformer(jitterbit, data, "xml", "people$person.{}$")
    return ours, lambda: by_hand([field.text for field in person] for person in etree.fromstring(data))


def joined_to_csv(jitterbit, count):
    database = sqlite3.connect(":memory:")
    database.executescript(f"CREATE TABLE person ({', '.join(FIELDS)}); CREATE TABLE region (state)")
    database.execute("INSERT INTO region VALUES ('no')")
    database.executemany(f"INSERT INTO person VALUES ({', '.join('?' * len(FIELDS))})", people(count))
    project = jitterbit.project
    relation = Relation("region", "person", (("state", "state"),))
    step = Transformation(
        "T",
        source=Tables((Table("region", "region"), Table("person", "person")), (relation,)),
        target=Csv(*SCRIPTS).structure,
        mappings={name: Script(name, text) for name, text in mappings("region.person.{}").items()},
    )
    written = jitterbit.mock(target := project.ftp("Files").write("out.csv"))
    project.operation("Op", project.database("People").query(""), step, target)
    jitterbit.connect("People", database)
    sql = "SELECT person.* FROM person JOIN region USING (state) ORDER BY person.rowid"

    def ours():
        jitterbit.run("Op")
        return written.call_args.args[0]

    return ours, lambda: by_hand(database.execute(sql))


def csv_to_json(jitterbit, count):
    data = as_csv(count)
    ours = transformer(jitterbit, data, Csv(*FIELDS), "{}", "json", "json$item.{}$")
    return ours, lambda: json.dumps([dict(zip(SCRIPTS, row, strict=True)) for row in mapped(read(data))])


def csv_to_xml(jitterbit, count):
    data = as_csv(count)
    ours = transformer(jitterbit, data, Csv(*FIELDS), "{}", "xml", "people$person.{}$")
    return lambda: ours().partition("\n")[2], lambda: as_xml(mapped(read(data)), SCRIPTS)


def seconds(function):
    start = time.process_time()
    function()
    return time.process_time() - start


def compare(workload, count, repeats=3, memory=False):
    with Harmony() as jitterbit:
        ours, theirs = workload(jitterbit, count)
        assert ours() == theirs()
        mine, plain = map(min, zip(*((seconds(ours), seconds(theirs)) for _ in range(repeats)), strict=True))
        line = f"{workload.__name__:14} {count:>9,} rows {mine:6.2f} s"
        line += f", by hand {plain:6.2f} s: {mine / plain:.1f}x"
        if memory:
            tracemalloc.start()
            ours()
            line += f", peak {tracemalloc.get_traced_memory()[1] / 2**20:.0f} MB"
            tracemalloc.stop()
        print(line, flush=True)


if __name__ == "__main__":
    rows = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000
    compare(csv_to_csv, rows, repeats=5, memory=True)
    for other in (json_to_csv, xml_to_csv, joined_to_csv, csv_to_json, csv_to_xml):
        compare(other, rows)
    compare(csv_to_csv, rows * 10, repeats=1, memory=True)
