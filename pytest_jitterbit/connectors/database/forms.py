"""Integration Studio's forms of a database's activities."""

import re

from ...exports.integration_studio.fields import is_blank, words_in
from ...exports.integration_studio.forms import NO_EFFECT, Form
from ...exports.integration_studio.reader import ActivityForm
from ...formats.placeholders import PLACEHOLDER
from ...model.activities import Activity
from .model import DatabaseQuery, DatabaseWrite

# The test supplies the connection.
ENDPOINT = {
    NO_EFFECT: (
        "Driver Type, Driver, Server, Server Name, Host, Host Name, Port, Use Default Port, Database, "
        "Database Name, Login, User, Username, Password, Use Connection String, Connection String, "
        "Additional Connection String Parameters, Transaction Isolation Level, Timeout, Fetch Size"
    )
}
_TABLE = {
    "table": "Select Table, Selected Table, Table, Table Name, Provide the Table Names Reference",
    # These only narrow the list on the screen.
    NO_EFFECT: "View, Search, Refresh",
}
_QUERY = {
    **_TABLE,
    "sql": (
        "SQL, SQL Query, SQL Statement, Manual SQL, Manual SQL Statement, Manual SQL Query, Manual Query, "
        "Enter SQL, Enter SQL Statement, Query, Query String, Select Statement"
    ),
    "mode": "Mode, Query Mode, Query Type",
    "columns": "Select Fields, Selected Fields, Fields, Columns",
    "where": "Where Clause, Where, Conditions",
    "order": "Order By",
}
_WRITE = {**_TABLE, "keys": "Update Key, Select Update Key, Key, Key Column, Key Field"}
_PLAIN_NAME = re.compile(rf'(?:[\w.]|"[^"]+"|{PLACEHOLDER.pattern})+')


def read_query(form: ActivityForm) -> Activity:
    settings = form.read(_QUERY)
    sql = _statement(settings) or f"SELECT {_columns(form, settings)} FROM {_quoted(_table(settings))}"
    for key, keyword in (("where", "WHERE"), ("order", "ORDER BY")):
        clause = re.sub(rf"(?i)^{keyword}\b", "", settings.text(key).strip()).strip()
        if clause and clause not in sql:
            if re.search(rf"(?i)\b(?:{keyword}|ORDER BY|GROUP BY)\b", sql):
                settings.refuse(f"it isn't known how its SQL and its {settings.title(key)} are joined")
            sql += f" {keyword} {clause}"
    return form.activity(DatabaseQuery, "source", sql=sql)


def _statement(settings: Form) -> str:
    """Beside it there may be a switch of the same label. As with Salesforce, it may be inside an object."""
    mode = settings.code("mode")
    if mode and not re.search("manual|sql|object|table", mode):
        settings.refuse(f"it isn't known what its {settings.title('mode')} means")
    found, is_off = [], bool(re.search("object|table", mode))
    for field in settings.fields("sql"):
        answer = field.answer
        if isinstance(answer, dict):
            held = {key: each for key, each in answer.items() if not is_blank(each)}
            is_plain = len(held) <= 1 and all({"sql", "query"} & {*words_in(key)} for key in held)
            answer = next(iter(held.values()), "") if is_plain else answer
        is_off |= answer is False
        if isinstance(answer, str):
            found.append(answer.strip())
        elif not isinstance(answer, bool | None):
            settings.refuse_form(field)
    if len(statements := {*found} - {""}) > 1:
        settings.refuse("it holds several statements")
    return "" if is_off else min(statements, default="")


def _columns(form: ActivityForm, settings: Form) -> str:
    """Those that were picked, or else those of its schema."""
    columns = [name.strip() for each in settings.names("columns") for name in each.split(",")]
    if not columns and (schema := form.own_schema("output", or_copy=True)):
        row = schema()
        while len(row.children) == 1 and row.children[0].children:
            row = row.children[0]
        columns = [each.name for each in row.children if not each.children]
    return ", ".join(name if name == "*" else _quoted(name) for name in columns) or "*"


def _quoted(name: str) -> str:
    return name if _PLAIN_NAME.fullmatch(name) else '"{}"'.format(name.replace('"', '""'))


def read_write(form: ActivityForm) -> Activity:
    actions = [each for each in ("upsert", "insert", "update") if each in form.verbs]
    action = "upsert" if actions[1:] else next(iter(actions), "")
    settings = form.read(_TABLE if action == "insert" else _WRITE)
    if not action:
        settings.refuse("only the activities that query, insert, update and upsert are simulated")
    table = _table(settings)
    named = [name.strip() for each in settings.names("keys") for name in each.split(",")]
    if not named and action != "insert":
        settings.refuse("its update key wasn't found")
    keys = tuple(name.removeprefix(f"{table}.") for name in named)
    return form.activity(DatabaseWrite, "target", action=action, table=table, keys=keys)


def _table(settings: Form) -> str:
    tables = settings.names("table")
    if len(tables) != 1 or "," in tables[0]:
        settings.refuse("joined tables aren't simulated" if tables else "its table wasn't found")
    return next(iter(tables), "")
