"""The steps that `replace` describes, made by the builders that a Python test would call."""

from inspect import Parameter, signature
from typing import Any

from ...errors import CaseError, suggestion
from ...grammar.keys import Keys
from ...grammar.literals import as_typed
from ...grammar.parts import Entries, Fields, plain
from ...model.components import Invoke
from ...model.decisions import Decision
from ...project import Project
from ..format import ENDPOINTS


def described_step(project: Project, name: str, described: Fields, keys: list[Keys]) -> Any:
    if "invoke" in described:
        return Invoke(
            described["invoke"],
            **{key: flag for key, flag in described.items() if key not in ("invoke", "as_stored")},
        )
    if "decision" in described:
        return Decision(as_typed(described["decision"]))
    if "script" in described:
        return described["script"]
    for each in keys:
        for kind in each.steps.keys() & described.keys():
            return each.step(name, described[kind])
    kind = next(key for key in described if key in ENDPOINTS)
    endpoint = ENDPOINTS[kind](project, described[kind])
    activities = [
        each for each in dir(type(endpoint)) if each[0] != "_" and callable(getattr(endpoint, each))
    ]
    verbs = [key for key in described if key not in (kind, "as_stored")]
    if len(verbs) != 1:
        raise CaseError(f"Beside {kind!r}, give one of {', '.join(activities)}.", described.line)
    [verb] = verbs
    if verb not in activities:
        raise CaseError(
            f"{kind} has no activity {verb!r}.{suggestion(verb, activities)}", described.lines[verb]
        )
    return _call(getattr(endpoint, verb), verb, described[verb])


def _call(builder: Any, verb: str, given: Entries) -> Any:
    parameters = signature(builder).parameters
    takes_any = any(each.kind is Parameter.VAR_KEYWORD for each in parameters.values())
    arguments = {}
    for name, value in given.items():
        if name not in parameters and not takes_any:
            raise CaseError(f"{verb} has no key {name!r}.{suggestion(name, parameters)}", given.lines[name])
        wants_text = name in parameters and "str" in str(parameters[name].annotation)
        arguments[name] = as_typed(value) if wants_text else plain(value)
    for name, parameter in parameters.items():
        is_required = parameter.default is Parameter.empty and parameter.kind is not Parameter.VAR_KEYWORD
        if is_required and name not in arguments:
            raise CaseError(f"{verb} needs the key {name!r}.", given.line)
    return builder(**arguments)
