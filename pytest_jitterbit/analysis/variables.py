"""The variables that settings use, and whether the name of one that a test gives is a slip."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from functools import lru_cache

from ..errors import UnknownNameError
from ..formats.placeholders import PLACEHOLDER
from ..model.activities import Activity, own_settings
from ..model.components import Component, Operation, PythonScript
from ..model.project import BaseProject
from ..safeguards.assertions import slip_of
from ..script import usage_of
from ..script.variables import is_internal, variable_key

_NEAR_MISS = 0.8


def templates_of(component: Component) -> Iterator[tuple[str, str]]:
    """The names and texts of the settings that may hold placeholders."""
    for name, value in own_settings(component).items():
        for text in value.values() if isinstance(value, Mapping) else [value]:
            if isinstance(text, str):
                yield name, text


def variables_in(component: Component) -> Iterator[str]:
    """The keys of the globals that its placeholders name, or that it reads or sets."""
    names = [match[1] for _, text in templates_of(component) for match in PLACEHOLDER.finditer(text)]
    return map(variable_key, [*names, *(component.variables if isinstance(component, Activity) else ())])


def refuse_near_miss(project: BaseProject, name: str, *sources: str) -> None:
    """A slip would leave the real variable as it was, and the test none the wiser.

    `sources` are scripts that will run without being part of the project.
    """
    key = variable_key(name)
    if key.startswith("jitterbit.") or is_internal(key) or key in map(variable_key, project.variables):
        return
    if any(_names(source, key) for source in sources):
        return
    accepted = _accepted(tuple(project.components), tuple(project.variables), sources)
    if key not in accepted:
        _search_for_slip(project, name, sources)
        accepted.add(key)


@lru_cache(maxsize=64)
def _accepted(*project: object) -> set[str]:
    """The names that have passed for a project with these parts. Tests share it, as the search is slow."""
    return set()


def _search_for_slip(project: BaseProject, name: str, sources: tuple[str, ...]) -> None:
    key = variable_key(name)
    scripts = [*sources, *(script.source for script in project.components.all_scripts())]
    if any(_names(source, key) for source in scripts):
        return
    in_settings = {each for component in project.components for each in variables_in(component)}
    if key in in_settings:
        return
    if nearest := _nearest(key, tuple(project.variables)):
        raise UnknownNameError(
            f"There is no project variable named {name!r}. Did you mean {nearest!r}? "
            "A new one can be added to the project's `variables`, in Python."
        )
    used = in_settings.union(*(usage_of(source).globals for source in scripts))
    if (nearest := slip_of(key, sorted(used))) and not _has_python(project):
        raise UnknownNameError(f"Nothing in the project uses ${name}. Did you mean {nearest!r}?")


def _names(source: str, key: str) -> bool:
    """The search of the text spares most scripts a parse. One that can't be parsed may name anything."""
    return key in source.lower() and ((usage := usage_of(source)).tree is None or usage.may_name(key))


def _has_python(project: BaseProject) -> bool:
    """A Python step may read any variable."""
    steps = (step for each in project.components if isinstance(each, Operation) for step in each.steps)
    return any(isinstance(each, PythonScript) for each in (*project.components, *steps))


def _nearest(key: str, names: tuple[str, ...]) -> str:
    known = {variable_key(name): name for name in names}
    nearest = get_close_matches(key, known, n=1, cutoff=_NEAR_MISS)
    return known[nearest[0]] if nearest else ""
