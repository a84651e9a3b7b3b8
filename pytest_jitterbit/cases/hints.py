"""A stop ends with the Python that gets past it. This says the same for a case file."""

import ast
import re
from inspect import signature
from typing import Any

from ..project import Project
from .text.writing import inline

_PYTHON = re.compile(
    r"(?:org = )?((?:jitterbit\.(?:mock|connect|salesforce|http\.add)|load_project|project\.replace)\(.*\))$"
)
_NEW_OBJECT = re.compile(r"org\.add\(.(\w+)., \[\]\)")
_ADVICE = {
    "jitterbit.mock()": "a mock",
    "jitterbit.salesforce()": "`salesforce` under `given`",
    "call the org's": "write the org's",
    "project.replace()": "`replace`",
    "overrides={": "overrides: {",
    "kind=": "`kind`",
    "operation=": "`operation`",
}
_ADVICE_FOR_PYTHON = re.compile(r" To add a new one, set project\.variables\[.*?\]\.")


def for_case_file(message: str) -> str:
    message = _NEW_OBJECT.sub(r"the org's `fields: {\1: []}`", message)
    lines = [_PYTHON.sub(_translated, line) for line in _ADVICE_FOR_PYTHON.sub("", message).split("\n")]
    return re.sub("|".join(map(re.escape, _ADVICE)), lambda found: _ADVICE[found[0]], "\n".join(lines))


def _translated(found: re.Match[str]) -> str:
    try:
        call = ast.parse(found[1], mode="eval").body
    except SyntaxError:
        return found[0]
    given = _given(call) if isinstance(call, ast.Call) else None
    return f"given: {inline(given)}" if given else found[0]


def _given(call: ast.Call) -> dict[str, Any] | None:
    arguments, options = _arguments(call)
    match ast.unparse(call.func), arguments:
        case "jitterbit.mock", [name, *_]:
            returns = options.pop("return_value", "...")
            return {"mocks": {name: {**options, "returns": returns}}}
        case "jitterbit.connect", [name, _]:
            return {"databases": {name: {"tables": {"table": [{"column": "value"}]}}}}
        case "jitterbit.salesforce", [name]:
            return {"salesforce": {name: {"records": {}}}}
        case "jitterbit.http.add", [method, url]:
            return {"http": [{"method": method, "url": url, **options}]}
        case "load_project", _:
            return options
        case "project.replace", [name, _] if isinstance(step := call.args[1], ast.Call):
            return {"replace": {name: _step(step)}}
    return None


def _step(call: ast.Call) -> dict[str, Any]:
    arguments, options = _arguments(call)
    match call.func:
        case ast.Attribute(value=ast.Call(func=ast.Attribute(attr=kind)) as maker, attr=verb):
            given = _arguments(maker)[0]
            endpoint = getattr(Project(), kind)(*given)
            named = signature(getattr(endpoint, verb)).bind_partial(*arguments).arguments
            if kind == "http":
                named["path"] = given[-1]
            return {kind: endpoint.name, verb: {**named, **options}}
    return {"invoke": arguments[0], **options}


def _arguments(call: ast.Call) -> tuple[list[Any], dict[str, Any]]:
    return [*map(_data, call.args)], {str(each.arg): _data(each.value) for each in call.keywords}


def _data(node: ast.expr | None) -> Any:
    match node:
        case ast.Constant(value=value) if value is not ...:
            return value
        case ast.List(elts=items):
            return [*map(_data, items)]
        case ast.Dict(keys=keys, values=values):
            return {_data(key): _data(value) for key, value in zip(keys, values, strict=True)}
        case ast.Set():
            return {"name": "value"}
    return "..."
