"""The variables that settings use, and whether the name of one that a test gives is a slip."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from functools import lru_cache

from ..errors import UnknownNameError
from ..formats.placeholders import PLACEHOLDER
from ..model.activities import Activity, own_settings
from ..model.components import Component
from ..model.project import BaseProject
from ..script import usage_of
from ..script.variables import variable_key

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
    if not (project.variables and (nearest := _nearest(key, tuple(project.variables)))):
        return
    scripts = [*sources, *(script.source for script in project.all_scripts())]
    if any(usage_of(source).may_name(key) for source in scripts):
        return
    if not any(key in variables_in(component) for component in project.components):
        raise UnknownNameError(
            f"There is no project variable named {name!r}. Did you mean {nearest!r}? "
            f"To add a new one, set project.variables[{name!r}]."
        )


@lru_cache(maxsize=1024)
def _nearest(key: str, names: tuple[str, ...]) -> str:
    known = {variable_key(name): name for name in names}
    nearest = [] if key in known else get_close_matches(key, known, n=1, cutoff=_NEAR_MISS)
    return known[nearest[0]] if nearest else ""
