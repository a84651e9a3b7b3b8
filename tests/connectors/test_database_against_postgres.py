"""A case file's database gives PostgreSQL's rows or its refusal, or stops. It never gives another answer."""

from collections import Counter
from contextlib import closing
from datetime import datetime
from decimal import Decimal

from pytest_jitterbit.connectors.database.memory.database import MemoryDatabase
from pytest_jitterbit.connectors.database.memory.problems import RefusalError, UndecidedError
from tests.support.random_sql import COLUMNS, RandomSql

REFUSED = "refused"


def plain(rows, is_ordered):
    """A number counts by its value."""
    rows = [tuple(Decimal(repr(cell)) if isinstance(cell, float) else cell for cell in row) for row in rows]
    return rows if is_ordered else Counter(rows)


def ours(database, sql, is_ordered):
    try:
        answer = database.run(sql)
    except RefusalError:
        database.rollback()
        return REFUSED
    database.commit()
    return plain(answer.rows, is_ordered) if answer.columns else answer.affected


def theirs(connection, sql, is_ordered):
    try:
        cursor = connection.execute(sql)
    except connection.Error:
        return REFUSED
    return plain(cursor.fetchall(), is_ordered) if cursor.description else cursor.rowcount


def compare(connection, seed, count=60):
    """Counts the statements by what came of them. The connection commits each by itself."""
    random, database, outcomes = RandomSql(seed), MemoryDatabase(datetime.now), Counter()
    schema = random.schema()
    connection.execute(f"DROP TABLE IF EXISTS stock, bins; {schema}")
    database.set_up(schema)
    database.finish_setting_up()
    for sql, is_ordered in random.statements(count):
        try:
            answer = ours(database, sql, is_ordered)
        except UndecidedError:
            database.rollback()
            outcomes["stopped"] += 1
            continue
        real = theirs(connection, sql, is_ordered)
        assert answer == real, f"seed {seed}: {sql} gave {answer}, and not {real}"
        outcomes[REFUSED if answer == REFUSED else "answered"] += 1
        for table in () if sql.startswith("SELECT") else COLUMNS:
            whole = f"SELECT * FROM {table}"
            assert ours(database, whole, False) == theirs(connection, whole, False), f"seed {seed}: {sql}"
    return outcomes


def test_the_same_answer_or_a_stop(postgres):
    with closing(postgres(autocommit=True)) as connection:
        connection.execute("CREATE SCHEMA random; SET search_path = random")
        outcomes = sum((compare(connection, seed) for seed in range(25)), Counter())

    # Stopping at everything would pass too.
    assert outcomes["answered"] > 0.6 * outcomes.total() and outcomes[REFUSED] > 50
