"""Compares a case file's database with PostgreSQL: `python -m tests.benchmarks.sql_agreement [SEEDS]`."""

import sys
from collections import Counter
from contextlib import closing

import pytest

from tests.connectors.test_database_against_postgres import compare
from tests.support.postgres import postgres_server


def main(seeds=1000):
    outcomes = Counter()
    with postgres_server() as connect, closing(connect(autocommit=True)) as connection:
        for seed in range(seeds):
            try:
                outcomes += compare(connection, seed)
            except AssertionError as difference:
                outcomes["another answer"] += 1
                print(difference)
    print(
        f"{outcomes.total():,} statements:", ", ".join(f"{n:,} {what}" for what, n in outcomes.most_common())
    )


if __name__ == "__main__":
    try:
        main(*map(int, sys.argv[1:]))
    except pytest.skip.Exception as reason:
        print(f"Skipped. {reason}")
