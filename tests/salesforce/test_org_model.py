"""Random writes and queries give the same answers from an org as from SQLite."""

import sqlite3
from contextlib import closing
from random import Random

import pytest

TEXTS = ["a", "A", "ab", "aB", "b", "ba", "a_b", "O'Neil"]
NUMBERS = [-1, 0, 1, 2.5, 9, 10]
TIMES = ["2025-01-06T09:00:00Z", "2025-01-06T09:00:01Z", "2025-02-01T00:00:00Z"]
# Each SOQL field, with its SQL column and its values.
FIELDS = {
    "Text__c": ("c.text", TEXTS),
    "Number__c": ("c.number", NUMBERS),
    "Time__c": ("c.time", TIMES),
    "Account.Text__c": ("a.text", TEXTS),
    "Account.Number__c": ("a.number", NUMBERS),
}
TABLES = """
    CREATE TABLE account (key PRIMARY KEY, text COLLATE upper_case, number, time, parent, born);
    CREATE TABLE contact (key PRIMARY KEY, text COLLATE upper_case, number, time, parent, born);
"""


def literals(value):
    """A value in SOQL, and in SQL."""
    if value in TEXTS:
        return "'" + value.replace("'", "\\'") + "'", "'" + value.replace("'", "''") + "'"
    return value, f"'{value}'" if value in TIMES else value


def comparison(random):
    field = random.choice(list(FIELDS))
    column, values = FIELDS[field]
    soql, sql = literals(random.choice(values))
    operator = random.choice(["=", "=", "=", "!=", "<", "<=", ">", ">=", "IN", "NOT IN", "null", "LIKE"])
    if operator == "null":
        return f"{field} = null", f"{column} IS NULL"
    if operator == "LIKE":
        field, column = "Text__c", "c.text"
        soql = sql = (
            "'" + "".join(random.choices(["a", "B", "%", "%", "_", "\\_"], k=random.randint(1, 4))) + "'"
        )
        sql += " ESCAPE '\\'"
    elif "IN" in operator:
        other_soql, other_sql = literals(random.choice(values))
        soql, sql = f"({soql}, {other_soql})", f"({sql}, {other_sql})"
    # In SOQL, a null differs from every value.
    return (
        f"{field} {operator} {soql}",
        f"coalesce({column} {operator} {sql}, {operator in ('!=', 'NOT IN')})",
    )


def condition(random, depth):
    word = random.choice(["AND", "OR", "NOT", None, None]) if depth else None
    if word is None:
        return comparison(random)
    if word == "NOT":
        return tuple(f"(NOT ({each}))" for each in condition(random, depth - 1))
    parts = [condition(random, depth - 1) for _ in range(random.randint(2, 3))]
    return tuple("(" + f" {word} ".join(side) + ")" for side in zip(*parts, strict=True))


def query(random):
    soql, sql = condition(random, 3)
    if random.random() < 0.2:
        number = random.choice(NUMBERS)
        soql += f" AND AccountId IN (SELECT Id FROM Account WHERE Number__c >= {number})"
        sql += f" AND c.parent IN (SELECT key FROM account WHERE number >= {number})"
    order = [
        (field, random.choice(["ASC", "DESC"]), random.choice(["NULLS FIRST", "NULLS LAST"]))
        for field in random.sample(list(FIELDS), random.randint(0, 2))
    ]
    page = random.choice(["", f"LIMIT {random.randint(0, 6)} OFFSET {random.randint(0, 3)}"])
    soql_order = "ORDER BY " + ", ".join(map(" ".join, order)) if order else ""
    sql_order = "".join(f"{FIELDS[field][0]} {direction} {nulls}, " for field, direction, nulls in order)
    return (
        f"SELECT Key__c FROM Contact WHERE {soql} {soql_order} {page}",
        f"SELECT c.key FROM contact c LEFT JOIN account a ON a.key = c.parent WHERE {sql} "
        f"ORDER BY {sql_order} c.born {page}",
    )


def write(random, api, database, turn):
    object = random.choice(["Account", "Contact", "Contact", "Contact"])
    key = random.randrange(6 if object == "Account" else 25)
    if random.random() < 0.08:
        api.delete(
            object, [each["Id"] for each in api.query(f"SELECT Id FROM {object} WHERE Key__c = {key}")[0]]
        )
        database.execute(f"DELETE FROM {object} WHERE key = ?", [key])
        if object == "Account":
            database.execute("DELETE FROM contact WHERE parent = ?", [key])
        return
    text, number, time = (random.choice([*values, None]) for values in (TEXTS, NUMBERS, TIMES))
    record = {"Key__c": key, "Text__c": text, "Number__c": number, "Time__c": time}
    parent = None
    if object == "Contact":
        parent = random.choice([None, *(row[0] for row in database.execute("SELECT key FROM account"))])
        record |= {"AccountId": None, "Account": {"Key__c": parent}}
    assert api.upsert(object, "Key__c", [record])[0].success
    database.execute(
        f"INSERT INTO {object} VALUES (:key, :text, :number, :time, :parent, :turn) ON CONFLICT (key) "
        "DO UPDATE SET text = :text, number = :number, time = :time, parent = :parent",
        {"key": key, "text": text, "number": number, "time": time, "parent": parent, "turn": turn},
    )


@pytest.mark.parametrize("seed", range(8))
def test_queries_agree_with_sqlite(api, org, seed):
    random = Random(seed)
    with_records = 0
    with closing(sqlite3.connect(":memory:")) as database:
        database.create_collation(
            "upper_case", lambda a, b: (a.upper() > b.upper()) - (a.upper() < b.upper())
        )
        database.executescript(TABLES)
        for turn in range(250):
            write(random, api, database, turn)
            soql, sql = query(random)
            expected = [key for (key,) in database.execute(sql)]
            assert [record["Key__c"] for record in org.query(soql)] == expected, soql
            with_records += bool(expected)
    assert with_records > 100
