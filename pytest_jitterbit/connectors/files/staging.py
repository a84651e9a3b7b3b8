"""Puts a test's files where a source looks."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from ...analysis.references import references_in
from ...engine.api import Host
from ...engine.document import encode
from ...engine.organization import Organization
from ...engine.placeholders import fill, fill_but_keywords, fill_path
from ...formats.patterns import name_for
from ...formats.placeholders import PLACEHOLDER
from ...model.activities import Activity
from ...model.project import BaseProject
from ...script.variables import Variables, variable_key
from ...services.disk import Stamp, clean_path
from ...services.files import Remote
from .model import FileRead
from .places import Awaited, Remotes, find_server, matcher, split_filter

# By name. The file that is named "" is to be called after the source's filter.
Staged = dict[str, bytes]


def find_source(name: str, project: BaseProject) -> Activity:
    place = project.components.place(name)
    source = place.step if place else project.components.find(name, "source")
    if not (isinstance(source, Activity) and source.role == "source"):
        raise TypeError(f"{name!r} is no source.")
    if not (isinstance(source, FileRead) or source.variables):
        raise TypeError(f"{name!r} reads neither files nor a variable. Give it a mock, or what it asks for.")
    return source


def remote_named(name: str, projects: Sequence[BaseProject], org: Organization) -> Remote:
    server = find_server(name, [each for project in projects for each in project.components])
    return (
        org.scope.get(Remotes)
        .at(server, org.starting_variables(projects[0], {}), org.clock, org.scheduler)
        .public
    )


def stage(source: Activity, files: object, project: BaseProject, org: Organization) -> None:
    """Variables may change as a chain runs, so files whose place has any wait until the source looks."""
    if not isinstance(source, FileRead):
        if not isinstance(files, str | bytes):
            raise TypeError(
                f"{source.name!r} reads a variable, so give it the text itself, with no file name."
            )
        name = fill(source.variables[0], org.starting_variables(project, {}))
        spelt = (each for each in project.variables if variable_key(each) == variable_key(name))
        project.variables[next(spelt, name)] = files
        return
    staged = _checked(source, files, project)
    texts = (source.server, source.path, source.filename, *staged)
    if any(isinstance(text, str) and PLACEHOLDER.search(text) for text in texts):
        org.scope.get(Awaited).setdefault(source, []).append(partial(_put_in_run, source, staged, org))
    else:
        _put(source, staged, org, org.starting_variables(project, {}), str)


def _checked(source: FileRead, files: object, project: BaseProject) -> Staged:
    """Text is saved in the encoding that the source states, or else as UTF-8."""
    if not isinstance(files, Mapping):
        if source.regular_expression:
            raise ValueError(f"The filter of {source.name!r} is a regular expression, so name the file.")
        files = {"": files}
    staged = {}
    for name, data in files.items():
        if not isinstance(data, str | bytes):
            raise TypeError(f"A file holds text or bytes, not a {type(data).__name__}.")
        if name and not (_may_fit(source, name) or is_read_with_other_filters(source, project)):
            raise ValueError(
                f"{source.name!r} reads {source.filename!r}, so it would never take {name!r}. To leave a "
                "file that it ignores, give the file's place and path rather than the source."
            )
        encoding = source.text.encoding or "utf-8"
        staged[name] = encode(data, encoding, f"The file {name!r}") if isinstance(data, str) else data
    return staged


def _put_in_run(source: FileRead, staged: Staged, org: Organization, host: Host) -> None:
    def filled(text: str) -> str:
        """The source itself will report any variable that isn't set."""
        return fill_path(host, fill_but_keywords(text, host.variables))

    _put(source, staged, org, host.variables, filled, keeps_written=True)


def _put(
    source: FileRead,
    staged: Staged,
    org: Organization,
    variables: Variables,
    filled: Callable[[str], str],
    keeps_written: bool = False,
) -> None:
    inner, filter = split_filter(source, filled(source.filename))
    folder = filled(source.path) if isinstance(source.path, str) else ""
    agents, adapter = org.agents.members, source.endpoint.adapter
    disks = [agent.temporary if adapter == "tempstorage" else agent.local for agent in agents]
    if source.is_outside:
        disks = [org.scope.get(Remotes).at(source.server, variables, org.clock, org.scheduler)]
    for name, data in staged.items():
        path = clean_path(folder, inner, filled(name) if name else name_for(filter))
        for disk, agent in zip(disks, agents, strict=False):
            if not (keeps_written and (old := disk.stamp(path)) and old.writer):
                disk.put(path, data, stamp := Stamp())
                if disk is agent.temporary:
                    agent.schedule_cleanup(path, stamp)


def _may_fit(source: FileRead, name: str) -> bool:
    anything = ".*" if source.regular_expression else "*"
    filters = [PLACEHOLDER.sub(anything, each) for each in (source.filename, source.trigger_file) if each]
    return bool(PLACEHOLDER.search(name)) or any(
        matcher(split_filter(source, each)[1], source.regular_expression, source.ignore_case)(name)
        for each in filters
    )


def is_read_with_other_filters(source: FileRead, project: BaseProject) -> bool:
    """As by `ReadFile(source, "other.txt")`."""
    scripts = project.components.all_scripts()
    references = (each for script in scripts for each in references_in(project, script))
    return any(
        each.target is source and not (each.call and len(each.call.arguments) == 1) for each in references
    )
