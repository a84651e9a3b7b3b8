"""The files of a case."""

from ...errors import suggestion
from ...formats.patterns import may_be_equal
from ...formats.placeholders import PLACEHOLDER
from ...grammar.offers import Reach
from ...model.activities import Activity
from ...script.registry import Trait, has_trait
from ...services.disk import clean_path
from .model import REMOTE_ADAPTERS, FileActivity, FileRead
from .places import Searches, matcher
from .staging import find_source

_ADAPTERS = {"Temporary Storage": ("tempstorage",), "Local Storage": ("localstorage",)}


def source_problem(name: str, reach: Reach) -> str | None:
    source = find_source(name, reach.project)
    if reach.is_mocked(source):
        return f"{source.name!r} is mocked, so it never reads this."
    if any(each.role == "source" and _place(each) == _place(source) for each in reach.real(Activity)):
        return None
    return f"{reach.nothing} reads from {source.name!r}."


def _place(source: Activity) -> object:
    """Another source may look in the same folder, or read the same variable."""
    if isinstance(source, FileActivity):
        return source.endpoint.adapter, source.server, source.path
    return source.variables


def never_found(source: FileRead, path: str, searches: Searches, reach: Reach) -> str | None:
    """If the source has looked, then it or another that looks in its folder must have looked for this."""
    own = [each for each in searches.values() if each.activity is source]
    inner, _, name = clean_path(path).rpartition("/")
    alike = (each for each in searches.values() if any(each.folder == one.folder for one in own))
    trigger = PLACEHOLDER.sub("*", source.trigger_file)
    if (
        not (own and path)
        or PLACEHOLDER.search(path)
        or any(each.matches(name) and each.folder.endswith(inner) for each in alike)
        or (trigger and matcher(trigger, source.regular_expression, source.ignore_case)(path))
    ):
        return None
    return (
        f"{source.name!r} looked for {' and '.join(repr(each.filter) for each in own[:3])}, so it never "
        f"found {path!r}. To leave a file that it ignores, give its place and path rather than the source."
    )


def folder_problem(place: str, path: str, reach: Reach) -> str | None:
    adapters = _ADAPTERS.get(place, REMOTE_ADAPTERS)
    there = (each for each in reach.real(FileActivity) if each.endpoint.adapter in adapters)
    folders = [clean_path(each.path) if isinstance(each.path, str) else "" for each in there]
    # As in `FileList(source, path)`, a script may name another folder than the source's.
    calls = (call for each in reach.scripts for call in each.calls if call.arguments[1:])
    if any(may_be_equal(f"{each}/*" if each else "*", clean_path(path)) for each in folders) or (
        folders and any(has_trait(call.name, Trait.READS_DATA | Trait.LISTS_FILES) for call in calls)
    ):
        return None
    hint = suggestion(path.rpartition("/")[0], folders)
    return f"{reach.nothing} uses the folder of {path!r} in {place}.{hint}"
