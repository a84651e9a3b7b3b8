"""Tries each operation that uses a database on tables, in place of its generated mock.

    python -m tests.benchmarks.tables_for_mocks EXPORT

The tables hold the mock's rows, changed so that they pass the query's filters and joins.
"""

import sys
from collections import Counter, defaultdict
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from pytest_jitterbit import load_project
from pytest_jitterbit.cases.recording import Recorder
from pytest_jitterbit.connectors.database.memory.connection import Cursor
from pytest_jitterbit.connectors.database.memory.nodes import Call, Constant, Name
from pytest_jitterbit.connectors.database.memory.parser import parse
from pytest_jitterbit.connectors.database.memory.problems import UndecidedError
from pytest_jitterbit.errors import JitterbitError
from pytest_jitterbit.formats.sql import tokenize
from pytest_jitterbit.generation.suite import Generation
from pytest_jitterbit.trace.events import Called
from pytest_jitterbit.trace.trace import Trace
from tests.generation.conftest import data_in


def comparisons(node):
    if isinstance(node, Call) and node.name in ("AND", "OR"):
        for each in node.arguments:
            yield from comparisons(each)
    elif isinstance(node, Call) and isinstance(node.arguments[0], Name):
        yield node.name, *node.arguments


def passing(operator, value):
    """A date is given as a date, however the query writes it."""
    step = {">": 1, "<>": 1, "<": -1}.get(operator, 0)
    if not isinstance(value, str):
        return value + step
    for layout in ("%Y-%m-%d", "%Y-%m-%d %H:%M:%S", "%m/%d/%Y", "%m-%d-%Y"):
        with suppress(ValueError):
            return str(datetime.strptime(value, layout).date() + timedelta(step))
    return value.replace("%", "A") + "Z" * step


def add_rows(tables, sql, answer):
    try:
        select = parse(sql, tokenize(sql)).first
    except UndecidedError:
        return
    names = {source.table[-1].lower(): ".".join(source.table).lower() for source in select.sources}

    def row_of(column, number):
        *table, name = map(str.lower, column.path)
        return tables[names.get(table[-1], table[-1]) if table else next(iter(names.values()))][number], name

    def put(column, number, value, if_absent=False):
        row, name = row_of(column, number)
        name = next((each for each in row if each.lower() == name), column.path[-1])
        row[name] = row.get(name, value) if if_absent else value
        return row[name]

    conditions = (select.where, *(source.on for source in select.sources))
    compared = [each for condition in conditions for each in comparisons(condition)]
    filters = [each for each in compared if isinstance(each[2], Constant)]
    joins = [pair for _, *pair in compared if isinstance(pair[1], Name)]

    def equal_to(column):
        found = [column]
        for each in found:
            linked = (pair for pair in joins if str(each).lower() in str(pair).lower())
            found += {other for pair in linked for other in pair} - set(found)
        return found

    for number, cells in enumerate(answer):
        if select.items[0][0] == Name(("*",)):
            pairs = [(Name((name,)), cell) for name, cell in cells.items()]
        else:
            pairs = zip((node for node, _ in select.items), cells.values(), strict=False)
        for node, cell in pairs:
            if isinstance(node, Name):
                put(node, number, cell, if_absent=True)
        keys = [(column, put(column, number, f"K{number}", if_absent=True)) for _, column in joins]
        for column, value in keys + [(column, passing(test, other.value)) for test, column, other in filters]:
            for each in equal_to(column):
                put(each, number, value)


def run(project, given, case):
    trace = Trace()
    try:
        Recorder(project, given).record(case, trace)
    except JitterbitError as stop:
        return trace, stop
    return trace, None


def counting(found, execute=Cursor.execute):
    """An operation that finds no rows would prove little."""

    def counted(cursor, sql):
        execute(cursor, sql)
        found.append(len(cursor.fetchall()))

    return counted


def queries(trace):
    calls = (each for each in trace.events if isinstance(each, Called))
    return [each for each in calls if str(each.envelope.get("query", "")).strip()[:6].upper() == "SELECT"]


def on_tables(project, shared, case, operation, calls):
    """What came of the operation. The others keep their mocks."""
    given = {**case.get("given", {}), "databases": {}}
    mocks = shared.get("mocks", {}) | given.get("mocks", {})
    names = {call.name for call in calls}
    for label, mock in list(mocks.items()):
        if (name := mock.get("name", label)) not in names or mock.get("operation", operation) != operation:
            continue
        del mocks[label]
        tables = defaultdict(lambda: defaultdict(dict))
        sent = [call.envelope["query"] for call in calls if call.name == name]
        # A transformation joins its own tables, so their rows go in first, as they are.
        for sql in sorted(sent, key=lambda sql: not sql.startswith("SELECT *")):
            answers = (each for each in mock.get("answers", [mock]) if each.get("when", "") in sql)
            add_rows(tables, sql, next(answers)["returns"])
        given["databases"][name] = {"tables": {name: list(rows.values()) for name, rows in tables.items()}}
    with patch.object(Cursor, "execute", counting(found := [])):
        trace, stop = run(
            project, {**shared, "mocks": {}}, {"given": given | {"mocks": mocks}, "run": case["run"]}
        )
    ran = next((each for each in trace.runs if each.name == operation and each in trace.endings), None)
    if ran and given["databases"]:
        return f"runs: {trace.status_of(ran).value}, on {sum(found)} rows"
    lines = str(stop).splitlines()
    return f"stops: {lines[2] if 'a real one' in lines[0] else lines[0]:.200}"


def main(export, suite):
    project, outcomes = load_project(export), {}
    for path in sorted(Path(suite).glob("*.jitterbit.yaml")):
        file = data_in(path.read_text(encoding="utf-8"))
        shared, case = file.get("given", {}), next(iter(file["cases"].values()))
        by_operation = defaultdict(list)
        for call in queries(run(project, shared, {"given": case.get("given"), "run": case["run"]})[0]):
            by_operation[call.run.name].append(call)
        for operation in by_operation.keys() - outcomes.keys():
            outcomes[operation] = on_tables(project, shared, case, operation, by_operation[operation])
    for operation, outcome in sorted(outcomes.items()):
        print(f"{operation}: {outcome}")
    print(f"{len(outcomes)} operations:", dict(Counter(each.partition(":")[0] for each in outcomes.values())))


if __name__ == "__main__":
    export = Path(sys.argv[1]).resolve()
    with TemporaryDirectory() as folder:
        Generation(export, Path(folder), {}).run()
        main(export, folder)
