"""The structures that entities spell out: text formats ("documents"), and tables with their joins."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from ...model.transformation import Field, Message, Relation, Structure, Table, Tables
from ..files import Element
from ..settings import StoredSettings
from ..structures import VALUE_TYPES, delimited, value_type
from .entities import Entities, Entity, long_text

_QUOTED = r'"[^"]*"|\[[^\]]*\]|`[^`]*`'
_TABLE = re.compile(rf"(?:{_QUOTED}|[^,])+")
_NAME_PART = re.compile(rf"({_QUOTED})|([^.]+)")
_DATABASE_FORM = re.compile(r"<(SEQUENCE|SQLIDENTITY|UDF|SQL)>", re.IGNORECASE)
_ASCENDING = {"ASC": True, "ASCENDING": True, "DESC": False, "DESCENDING": False}


def read_document(entity: Entity) -> Structure:
    settings = entity.settings
    settings.choice("format_type_id", {"2": "delimited"})
    if settings.flag("fixedfield", "edifact") or len(entity.element.findall("Structure//Segment")) != 1:
        settings.refuse("only delimited text with one kind of record is simulated")
    # The wizard marks every field as required, even one that it leaves empty on success.
    by_wizard = settings.flag("salesforce_wizard_object")
    fields = []
    for field in entity.element.iterfind("Structure/Segment/Fields/Field"):
        name, type_name = field.get("name", ""), field.get("type") or "String"
        if type_name.lower() not in VALUE_TYPES:
            settings.refuse(f"its field {name} has the unknown type {type_name}")
        if field.get("format") or field.get("fixWidth") == "true":
            settings.refuse(f"the format or width of its field {name} isn't simulated")
        required = field.get("required") in ("1", "true") and not by_wizard
        fields.append(Field(name, value_type(type_name), field.get("default", ""), required))
    delimiter = entity.element.find("Delimiter")
    return delimited(entity.name, settings, "" if delimiter is None else delimiter.get("value", ""), fields)


def read_tables(entity: Entity, stored: Element, entities: Entities) -> Structure:
    settings = entity.settings
    names = [name.strip() for name in _TABLE.findall(long_text(stored, "DbTables").strip())]
    with_schema = settings.flag("includeschemaname")
    tables = {name: _table(name, _node(name, with_schema), stored, settings) for name in names}
    if len({each.node for each in tables.values()}) < len(tables):
        settings.refuse("two of its tables have one name in its paths, which leave out their schemas")
    if not tables:
        settings.refuse("its database source names no table")
    # A project keeps the SELECT of a one-table source after more tables are joined, and keeps the filters
    # of joined tables after the others are removed.
    select = stored.find("SqlScript/Entry[@type='1']")
    if len(names) == 1 and select is not None and (sql := long_text(select, "script").strip()):
        if long_text(select, "where").strip() not in sql:
            settings.refuse("its WHERE clause isn't part of its SELECT")
        tables = {names[0]: replace(tables[names[0]], sql=sql, filters=(), order_by=())}
    structure = Tables(tuple(tables.values()), _relations(stored, tables))
    if source := entities.of_type("Source", stored.get("sourceId", "")):
        connection = source.settings
        quotes = connection.text("db_begin_quote", '"'), connection.text("db_end_quote", '"')
        structure = replace(structure, quotes=quotes)
    return settings.checked(entity.name, structure)


def read_columns(entity: Entity, rules: Mapping[str, str], loops: Mapping[str, str]) -> Structure:
    """No database target's stored form is known. One table's is taken to mirror a source's: bare names."""
    settings = entity.settings
    names = [place for place in rules if not re.fullmatch(r"/+[A-Z_]+/", place)]
    if len(loops) > 1 or not all(re.fullmatch(r"\w+", name) for name in names):
        settings.refuse("its database target isn't one table with plainly named columns")
    if form := next(filter(None, map(_DATABASE_FORM.search, rules.values())), None):
        settings.refuse(f"{form[0]} in a mapping isn't simulated")
    return settings.checked(entity.name, Message(rows=True))


def _node(table: str, with_schema: bool) -> str:
    parts = [re.sub(r"\W", "?", quoted[1:-1] or bare) for quoted, bare in _NAME_PART.findall(table)]
    return ":".join(parts if with_schema else parts[-1:])


def _table(name: str, node: str, stored: Element, settings: StoredSettings) -> Table:
    filters, order_by = [], []
    for entry in stored.iterfind("Filters/Entry"):
        if entry.get("table") != name:
            continue
        column, order = entry.get("column", ""), entry.get("sortOrder") or "NONE"
        if condition := entry.get("condition", "").strip():
            filters.append((column, condition))
        if order in _ASCENDING:
            order_by.append((column, _ASCENDING[order]))
        elif order != "NONE":
            settings.refuse(f"it sorts {column} in the unknown order {order!r}")
    return Table(name, node, filters=tuple(filters), order_by=tuple(order_by))


def _relations(stored: Element, tables: dict[str, Table]) -> tuple[Relation, ...]:
    """The export has an element for each pair of columns."""
    joins: dict[tuple[str, str], list[Element]] = defaultdict(list)
    for pair in stored.iterfind("Relations/Relation"):
        parent, child = pair.get("parentTable", ""), pair.get("childTable", "")
        if parent in tables and child in tables:
            joins[tables[parent].node, tables[child].node].append(pair)
    return tuple(
        Relation(
            parent,
            child,
            tuple((pair.get("parentField", ""), pair.get("childField", "")) for pair in pairs),
            outer=any(pair.get("outerJoin") == "true" for pair in pairs),
            one_to_one=any(pair.get("onetoOne") == "true" for pair in pairs),
        )
        for (parent, child), pairs in joins.items()
    )
