"""The edits of a transformation."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import pairwise

from ..formats.paths import parse_path
from ..formats.queries import shorter_queries
from ..model.components import Script
from ..model.transformation import Delimited, Tables, Transformation
from ..script.syntax.source import Source
from .edits import Change, Draft
from .marking import without_comments
from .scripts import script_drafts
from .splices import ANYWHERE

_TAGS = re.compile("</?trans>", re.IGNORECASE)
_ROLES = {"prescripts": "pre-script", "conditions": "condition", "mappings": "mapping"}
# By path. None drops the script.
_Scripts = Mapping[str, Script | None]


def transformation_drafts(transformation: Transformation) -> Iterator[Draft]:
    yield from (*_of_scripts(transformation), *_swaps(transformation), *_selections(transformation))


def _of_scripts(transformation: Transformation) -> Iterator[Draft]:
    for role, word in _ROLES.items():
        scripts: Mapping[str, Script] = getattr(transformation, role)
        for path, script in scripts.items():
            if script.is_boilerplate:
                continue
            if role != "prescripts" and not _is_idle(transformation, role, script):
                yield _whole(transformation, role, path, f"dropped {word}", "", {path: None})
            for draft in script_drafts(script, f"{word} {path}".strip(), is_mapping=True):
                change = partial(_within, transformation, role, path, draft.change)
                yield draft._replace(target=transformation, change=change)


def _selections(transformation: Transformation) -> Iterator[Draft]:
    """In Design Studio, the transformation holds the query of its database source."""
    if not isinstance(source := transformation.source, Tables):
        return
    for table in source.tables:
        edits = [(kind, table.sql, sql, replace(table, sql=sql)) for kind, sql in shorter_queries(table.sql)]
        for dropped in table.filters:
            edited = replace(table, filters=tuple(each for each in table.filters if each is not dropped))
            edits.append(("dropped query filter", " ".join(dropped), "", edited))
        for kind, before, after, edited in edits:
            tables = tuple(edited if each is table else each for each in source.tables)
            change = partial(_with_source, transformation, replace(source, tables=tables))
            yield Draft(
                kind, before, after, transformation, change, transformation.tag, f"table {table.name}"
            )


def _with_source(transformation: Transformation, source: Tables, current: object) -> dict[str, object] | None:
    return {"source": source} if current is transformation else None


def _swaps(transformation: Transformation) -> Iterator[Draft]:
    is_flat = isinstance(transformation.target, Delimited)
    for (path, script), (other, neighbour) in pairwise(transformation.mappings.items()):
        are_siblings = is_flat or parse_path(path)[:-1] == parse_path(other)[:-1]
        is_users = not (script.is_boilerplate or neighbour.is_boilerplate)
        if are_siblings and is_users and _bare(script) != _bare(neighbour):
            swapped = {
                path: replace(script, source=neighbour.source),
                other: replace(neighbour, source=script.source),
            }
            kind = f"swapped with {other if is_flat else parse_path(other)[-1].name}"
            yield _whole(transformation, "mappings", path, kind, _code(neighbour), swapped)


def _code(script: Script) -> str:
    return _TAGS.sub("", script.source).strip()


def _bare(script: Script) -> str:
    return without_comments(_code(script)).strip()


def _is_idle(transformation: Transformation, role: str, script: Script) -> bool:
    """Whether the result is the same without it."""
    code = _bare(script).rstrip(";").lower()
    if role == "conditions":
        return code in ("true", "1")
    return code == "unmap()" or (
        isinstance(transformation.target, Delimited) and code in ('""', "''", "null()")
    )


def _whole(
    transformation: Transformation, role: str, path: str, kind: str, after: str, scripts: _Scripts
) -> Draft:
    """An edit that takes a script away, or gives it another's text. It is shown at its first line of code."""
    script, part = getattr(transformation, role)[path], f"{_ROLES[role]} {path}".strip()
    source = Source(script.source, "").text
    lines = without_comments(_TAGS.sub("", source)).split("\n")
    line = next((at for at, text in enumerate(lines, 1) if text.strip()), 1)
    change = partial(_with_scripts, transformation, role, scripts)
    return Draft(kind, _code(script), after, transformation, change, (script, ANYWHERE), part, source, line)


def _within(
    transformation: Transformation, role: str, path: str, change: Change, current: object
) -> dict[str, object] | None:
    script = getattr(transformation, role)[path]
    return _with_scripts(transformation, role, {path: replace(script, **change(script) or {})}, current)


def _with_scripts(
    transformation: Transformation, role: str, scripts: _Scripts, current: object
) -> dict[str, object] | None:
    if current is not transformation:
        return None
    return {role: {path: each for path, each in {**getattr(transformation, role), **scripts}.items() if each}}
