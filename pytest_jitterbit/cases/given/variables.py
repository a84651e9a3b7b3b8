"""Finds the variables that a case is given in vain."""

from collections.abc import Iterator

from ...analysis.control import tested_globals
from ...analysis.overwriting import overwriter
from ...analysis.variables import Globals, globals_from, globals_in, globals_of
from ...errors import suggestion
from ...grammar.offers import Entry, Reach
from ...grammar.parts import Fields
from ...model.activities import Activity
from ...model.components import Operation, Script
from ...script.variables import variable_key
from .unused import Unused, roots_of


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
    if not any(key in globals_in(graph, each).setters for each in reach.operations):
        return None
    roots = {root: None for case in reach.cases for root in roots_of(case, reach.project)}
    scripts = {root: overwriter(graph, root, key) for root in roots}
    if not (script := next(filter(None, scripts.values()), None)) or _may_differ(reach):
        return None
    if any(globals_from(graph, root).may_read(key) for root in roots if not scripts[root]):
        return None
    return (
        f"{script.name!r} sets the variable {name!r} before anything reads it, so this value is lost. "
        "To show that it is reset, expect its new value."
    )


def _may_differ(reach: Reach) -> bool:
    """A mock or a replacement may take away what sets a variable, and another case may make that fail."""
    givens = [each.get("given", {}) for case in reach.cases for each in (case, *case["run"])]
    carriers = (each for each in reach.parts if isinstance(each, Activity) and each.variables)
    setters = (*carriers, *(each for each in reach.parts if isinstance(each, Script | Operation)))
    has_others = len(reach.cases) > 1 and any(each.keys() - {"variables"} for each in givens)
    return has_others or any(map(reach.is_mocked, setters))


def shadowing_problem(name: str, reach: Reach) -> str | None:
    runs = (each for each in reach.cases[0]["run"] if any(roots_of({"run": [each]}, reach.project)))
    have_own = (variable_key(name) in map(variable_key, each.get("variables", ())) for each in runs)
    if next(have_own, False) and all(have_own):
        return f"Each item of `run` has its own value of {name!r}, so this one is never used."
    return None


def uncarried(reach: Reach) -> Iterator[Unused]:
    """An item's variable isn't handed on to the next operation, as it would be within a chain."""
    project, earlier = reach.project, dict[str, tuple[Entry, set[Operation]]]()
    kept = set(map(variable_key, project.variables))
    for action in reach.cases[0]["run"]:
        roots, given = set(roots_of({"run": [action]}, project)), action.get("variables", Fields())
        for name, line in given.lines.items():
            if variable_key(name) not in kept and not reach.minds("variables", name):
                earlier[variable_key(name)] = Entry(("variables", name), line, is_shared=False), roots
        for key, (entry, own) in list(earlier.items()) if "operation" in action else ():
            for root in (each for each in roots - own if not reach.is_mocked(each)):
                if key in (known := globals_from(reach.graph, root)).readers and not known.may_set(key):
                    del earlier[key]
                    yield Unused(
                        f"{root.name!r} reads ${entry.keys[1]} too, and this is only for its own item. Put "
                        "it under the case's `given`, or give it to that item as well, if only as null.",
                        entry,
                    )


def flag_problem(name: str, word: str, reach: Reach) -> str | None:
    tested = (tested_globals(each.source) for each in reach.parts if isinstance(each, Script))
    key = variable_key(name)
    if (
        reach.minds("variables", name)
        or key in Globals(reach.parts).setters
        or not any(key in each for each in tested)
    ):
        return None
    return f"A script tests ${name}, and the text {word!r} counts as false there. Write `true`."
