"""Finds the variables that a case is given in vain."""

from ...analysis.control import tested_globals
from ...analysis.overwriting import overwriter
from ...analysis.variables import Globals, globals_in, globals_of
from ...errors import suggestion
from ...grammar.offers import Reach
from ...model.activities import Activity
from ...model.components import Operation, Script
from ...script.variables import variable_key
from .unused import roots_of


def variable_problem(name: str, reach: Reach) -> str | None:
    key = variable_key(name)
    running = (each for each in reach.operations if not reach.is_mocked(each))
    if any(globals_in(reach.graph, each).may_read(key) for each in running):
        return overwriting_problem(name, reach)
    if (known := Globals(reach.parts)).may_read(key):
        return None
    return f"{reach.nothing} reads the variable {name!r}.{suggestion(key, known.readers)}"


def project_variable_problem(name: str, reach: Reach) -> str | None:
    """One that nothing reads here may stand in a login, or in another setting that has no effect offline."""
    problem, key = variable_problem(name, reach), variable_key(name)
    if problem and any(isinstance(each, Activity) and each.is_outside for each in reach.parts):
        return problem if globals_of(reach.graph).may_read(key) else None
    return problem


def overwriting_problem(name: str, reach: Reach) -> str | None:
    key, graph = variable_key(name), reach.graph
    if reach.has_gone_wrong or reach.minds("variables", name):
        return None
    roots = {root: None for case in reach.cases for root in roots_of(case, reach.project)}
    scripts = {root: overwriter(graph, root, key) for root in roots}
    if not (script := next(filter(None, scripts.values()), None)) or _may_differ(reach):
        return None
    others = graph.family(*(root for root in roots if not scripts[root]))
    if any(globals_in(graph, each).may_read(key) for each in others):
        return None
    return (
        f"{script.name!r} sets the variable {name!r} before anything reads it, so this value is lost. "
        "To show just that, expect the variable."
    )


def _may_differ(reach: Reach) -> bool:
    """A mock or a replacement may take away what sets a variable, and another case may make that fail."""
    givens = [each.get("given", {}) for case in reach.cases for each in (case, *case["run"])]
    inside = (each for each in reach.parts if not (isinstance(each, Activity) and each.is_outside))
    is_mocked = any(
        reach.is_mocked(each) for each in inside if isinstance(each, Script | Operation | Activity)
    )
    return is_mocked or (len(reach.cases) > 1 and any(each.keys() - {"variables"} for each in givens))


def shadowing_problem(name: str, reach: Reach) -> str | None:
    runs = [each for each in reach.cases[0]["run"] if any(roots_of({"run": [each]}, reach.project))]
    if runs and all(variable_key(name) in map(variable_key, each.get("variables", ())) for each in runs):
        return f"Each item of `run` has its own value of {name!r}, so this one is never used."
    return None


def carrying_problem(name: str, number: int, reach: Reach) -> str | None:
    """An item's variable isn't handed on to the next operation, as it would be within a chain."""
    key, actions = variable_key(name), reach.cases[0]["run"]
    if key in map(variable_key, reach.project.variables) or reach.minds("variables", name):
        return None
    own = set(roots_of({"run": [actions[number]]}, reach.project))
    for action in actions[number + 1 :]:
        for root in set(roots_of({"run": [action]}, reach.project)) - own:
            known = Globals(reach.graph.parts_of(reach.graph.family(root)))
            is_given = key in map(variable_key, action.get("variables", ()))
            if key in known.readers and "operation" in action and not (is_given or known.may_set(key)):
                return (
                    f"{root.name!r} reads ${name} too, and this is only for its own item. Put it under the "
                    "case's `given`, or give it to that item as well, if only as null."
                )
    return None


def flag_problem(name: str, word: str, reach: Reach) -> str | None:
    scripts = (each for each in reach.parts if isinstance(each, Script))
    if reach.minds("variables", name) or not any(
        variable_key(name) in tested_globals(each.source) for each in scripts
    ):
        return None
    return f"A script tests ${name}, and the text {word!r} counts as false there. Write `true`."
