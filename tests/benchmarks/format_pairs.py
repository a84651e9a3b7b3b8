"""Times an operation from each format to each other, against hand-written Python that does the same.

Run it with `python -m tests.benchmarks.format_pairs [ROWS]`. Each time is the least CPU time of several
interleaved runs.
"""

import csv
import io
import json
import sqlite3
import sys
import tracemalloc
from contextlib import closing, contextmanager
from itertools import product
from time import process_time

from lxml import etree

from pytest_jitterbit import Csv, Harmony
from pytest_jitterbit.model.components import Script
from pytest_jitterbit.model.transformation import Json, Message, Relation, Table, Tables, Transformation, Xml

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
MARKS = ", ".join("?" * len(FIELDS))


def mapped(rows):
    for id, first, last, email, city, state, zip, quantity, price, note in rows:
        size = "bulk" if int(quantity) > 5 else "single"
        yield id, f"{first} {last}", email.lower(), city, state.upper(), zip, quantity, price, size, note


def people(count):
    return [
        (f"{n}", f"First{n}", "Last", f"User{n}@Example.com", "Oslo", "no", "0150", f"{n % 9}", "9.5", "a, b")
        for n in range(count)
    ]


def as_csv(rows):
    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerows(rows)
    return output.getvalue()


def as_records(rows, names):
    return [dict(zip(names, row, strict=True)) for row in rows]


def as_xml(rows, names):
    root = etree.Element("people")
    for row in rows:
        person = etree.SubElement(root, "person")
        for name, text in zip(names, row, strict=True):
            etree.SubElement(person, name).text = text
    etree.indent(root, "\t")
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + etree.tostring(root, encoding="unicode")


def from_records(records):
    return ([record[name] for name in FIELDS] for record in records)


class Sources:
    """Each method gives an activity, its structure, the path of a field, and what reads the rows by hand."""

    def __init__(self, jitterbit, database, rows):
        self._jitterbit, self._database, self._rows = jitterbit, database, rows

    def _mocked(self, data):
        self._jitterbit.mock(activity := self._jitterbit.project.ftp("In").read("in"), data)
        return activity

    def _query(self):
        self._database.execute(f"CREATE TABLE person ({', '.join(FIELDS)})")
        self._database.executemany(f"INSERT INTO person VALUES ({MARKS})", self._rows)
        self._jitterbit.connect(endpoint := self._jitterbit.project.database("In"), self._database)
        return endpoint.query("")

    def csv(self):
        text = as_csv(self._rows)
        return self._mocked(text), Csv(*FIELDS).structure, "{}", lambda: csv.reader(io.StringIO(text))

    def json(self):
        text = json.dumps(as_records(self._rows, FIELDS))
        return self._mocked(text), Json(), "json$item.{}$", lambda: from_records(json.loads(text))

    def xml(self):
        data = as_xml(self._rows, FIELDS).encode()

        def read():
            return ([field.text for field in person] for person in etree.fromstring(data))

        return self._mocked(data), Xml(), "people$person.{}$", read

    def records(self):
        records = as_records(self._rows, FIELDS)
        return self._mocked(records), Message(), "{}", lambda: from_records(records)

    def table(self):
        tables = Tables((Table("person", "person"),))
        return self._query(), tables, "{}", lambda: self._database.execute("SELECT * FROM person")

    def joined(self):
        self._database.execute("CREATE TABLE region AS SELECT 'no' AS state")
        relation = Relation("region", "person", (("state", "state"),))
        tables = Tables((Table("region", "region"), Table("person", "person")), (relation,))
        sql = "SELECT person.* FROM person JOIN region USING (state) ORDER BY person.rowid"
        return self._query(), tables, "region.person.{}", lambda: self._database.execute(sql)


class Targets:
    """Each method gives an activity, its structure, the path of a field, and what writes the rows by hand."""

    def __init__(self, jitterbit, database):
        self._jitterbit, self._database = jitterbit, database
        self._written = None
        database.execute(f"CREATE TABLE output ({', '.join(SCRIPTS)})")

    def take(self):
        """What has been written since the last time."""
        if self._written:
            (output,) = self._written.call_args.args
            self._written.reset_mock()
            return output
        rows = self._database.execute("SELECT * FROM output").fetchall()
        self._database.execute("DELETE FROM output")
        self._database.commit()
        return rows

    def _mocked(self, structure, path, write):
        self._written = self._jitterbit.mock(activity := self._jitterbit.project.ftp("Out").write("out"))
        return activity, structure, path, lambda rows: self._written(write(rows))

    def csv(self):
        return self._mocked(Csv(*SCRIPTS).structure, "{}", as_csv)

    def json(self):
        return self._mocked(Json(), "json$item.{}$", lambda rows: json.dumps(as_records(rows, SCRIPTS)))

    def xml(self):
        return self._mocked(Xml(), "people$person.{}$", lambda rows: as_xml(rows, SCRIPTS))

    def records(self):
        return self._mocked(Message(), "{}", lambda rows: as_records(rows, SCRIPTS))

    def table(self):
        def write(rows):
            self._database.executemany(f"INSERT INTO output VALUES ({MARKS})", rows)
            self._database.commit()

        self._jitterbit.connect(endpoint := self._jitterbit.project.database("Out"), self._database)
        return endpoint.insert("output"), Message(), "{}", write


SOURCES = ("csv", "json", "xml", "records", "table", "joined")
TARGETS = ("csv", "json", "xml", "records", "table")


@contextmanager
def rivals(source, target, count):
    """Our way and the hand-written one. Each gives the time that it took, and what it wrote."""
    with (
        Harmony() as jitterbit,
        closing(sqlite3.connect(":memory:")) as read_from,
        closing(sqlite3.connect(":memory:")) as written_to,
    ):
        targets = Targets(jitterbit, written_to)
        reader, given, field, read = getattr(Sources(jitterbit, read_from, people(count)), source)()
        writer, wanted, place, write = getattr(targets, target)()
        paths = {name: field.format(name) for name in FIELDS}
        mappings = {place.format(name): Script(name, text.format(**paths)) for name, text in SCRIPTS.items()}
        step = Transformation("Map", source=given, target=wanted, mappings=mappings)
        operation = jitterbit.project.operation("Copy", reader, step, writer)

        def timed(work):
            start = process_time()
            work()
            return process_time() - start, targets.take()

        yield lambda: timed(lambda: jitterbit.run(operation)), lambda: timed(lambda: write(mapped(read())))


def compare(source, target, count, rounds=3):
    with rivals(source, target, count) as (ours, by_hand):
        assert ours()[1] == by_hand()[1] != []
        return map(min, zip(*((ours()[0], by_hand()[0]) for _ in range(rounds)), strict=True))


def peak_megabytes(source, target, count):
    with rivals(source, target, count) as (ours, _):
        tracemalloc.start()
        ours()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak / 2**20


def report(source, target, count):
    ours, by_hand = compare(source, target, count)
    print(
        f"{source:>7} to {target:7} {count:>9,} rows {ours:6.2f} s, by hand {by_hand:6.2f} s: "
        f"{ours / by_hand:.1f}x",
        flush=True,
    )


if __name__ == "__main__":
    rows = int(sys.argv[1]) if len(sys.argv) > 1 else 50_000
    for pair in product(SOURCES, TARGETS):
        report(*pair, rows)
    report("csv", "csv", rows * 10)
    print(f"csv to csv peaks at {peak_megabytes('csv', 'csv', rows):.0f} MB for {rows:,} rows")
