"""Times CSV rows through a transformation into a database: `python -m tests.benchmarks.database`."""

import sqlite3
from datetime import datetime
from time import process_time

from pytest_jitterbit import Csv, Harmony
from pytest_jitterbit.connectors.database.memory.connection import MemoryConnection

FIELDS = ("sku", "name", "quantity", "price", "note")
STOCK = "CREATE TABLE stock (sku TEXT PRIMARY KEY, name TEXT, quantity INTEGER, price REAL, note TEXT)"


def in_sqlite():
    connection = sqlite3.connect(":memory:")
    connection.execute(STOCK)
    return connection


def in_a_case():
    connection = MemoryConnection("Shop", datetime.now)
    connection.run(STOCK)
    return connection


def seconds_for(rows, connection):
    """Each action's time. The upsert finds half of its rows."""
    with Harmony() as jitterbit:
        project = jitterbit.project
        shop, files = project.database("Shop"), project.ftp("Files")
        jitterbit.connect(shop, connection)
        mappings = {field: field for field in FIELDS}
        step = project.transformation("To rows", source=Csv(*FIELDS), target="records", mappings=mappings)
        for target, first, total in (
            (shop.insert("stock"), 0, rows),
            (shop.update("stock", "sku"), 0, rows),
            (shop.upsert("stock", "sku"), rows // 2, rows + rows // 2),
        ):
            text = "".join(f"A-{n},Item {n},{n % 9},1.5,{target.name}\n" for n in range(first, first + rows))
            jitterbit.remote(files).write("stock.csv", text)
            operation = project.operation(target.name, files.read("stock.csv"), step, target)
            start = process_time()
            jitterbit.run(operation)
            yield target.action, process_time() - start
            cursor = connection.cursor()
            cursor.execute(f"SELECT COUNT(*), COUNT(CASE note WHEN '{target.name}' THEN 1 END) FROM stock")
            assert cursor.fetchall() == [(total, rows)]


def main():
    for connect in (in_sqlite, in_a_case):
        for rows in (10_000, 100_000):
            times = ", ".join(f"{action} {seconds:.2f} s" for action, seconds in seconds_for(rows, connect()))
            print(f"{rows:,} rows {connect.__name__.replace('_', ' ')}: {times}")


if __name__ == "__main__":
    main()
