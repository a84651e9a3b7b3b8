"""Times CSV rows through a transformation into SQLite. Run it with `python -m tests.benchmarks.database`."""

import sqlite3
from contextlib import closing
from time import process_time

from pytest_jitterbit import Csv, Harmony

FIELDS = ("sku", "name", "quantity", "price", "note")


def seconds_for(rows):
    """Each action's time. The upsert finds half of its rows."""
    with Harmony() as jitterbit, closing(sqlite3.connect(":memory:")) as connection:
        project = jitterbit.project
        shop, files = project.database("Shop"), project.ftp("Files")
        connection.execute("CREATE TABLE stock (sku PRIMARY KEY, name, quantity INTEGER, price REAL, note)")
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
            counts = connection.execute("SELECT COUNT(*), SUM(note = ?) FROM stock", [target.name])
            assert counts.fetchone() == (total, rows)


def main():
    for rows in (10_000, 100_000):
        print(
            f"{rows:,} rows:", ", ".join(f"{action} {seconds:.2f} s" for action, seconds in seconds_for(rows))
        )


if __name__ == "__main__":
    main()
