"""Whether the name of a variable that a test gives is a slip."""

from difflib import get_close_matches
from functools import lru_cache

from ..errors import UnknownNameError
from ..model.project import BaseProject
from ..script import usage_of
from ..script.variables import variable_key
from .settings import variables_in

_NEAR_MISS = 0.8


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
