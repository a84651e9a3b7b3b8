"""Finds the step that each file in a folder is the data of."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ...analysis.flow import Use, giver, is_source, is_target, readers, taker, uses, writers
from ...errors import JitterbitError
from ...formats.brief import first_few
from ...formats.grouping import by_key
from ...formats.patterns import wildcards
from ...formats.placeholders import PLACEHOLDER
from ...grammar.files import AS_ROWS
from ...model.activities import Activity
from ...model.components import Component
from ...model.transformation import Tables, Transformation
from ...script.registry import Trait, has_trait
from ..naming import name_of
from ..samples.shapes import Reader
from ..supplying import Supplier, feed_of
from .data import Outlet, Pair, Reading, RealData, path_from
from .reading import AS_WIDE, reading_of

# A browser numbers a download whose name is taken.
_COPY = r" ?\(\d+\)"
_LOGGED = re.compile(rf"(?P<step>.+)_(?P<side>input|output)(?P<copy>{_COPY})?(\.\w+)*", re.IGNORECASE)
_LITTER = re.compile(r"\..*|~\$.*|thumbs\.db|desktop\.ini|__MACOSX", re.IGNORECASE)
_LARGEST = 5_000_000
_MOST_NAMED, _MOST_COPIES = 4, 3


@dataclass
class RealFiles:
    """What a folder's files are for. `uses` and `unused` say that of each, in words."""

    folder: Path | None = None
    data: list[RealData] = field(default_factory=list)
    pairs: list[Pair] = field(default_factory=list)
    uses: dict[str, str] = field(default_factory=dict)
    unused: dict[str, str] = field(default_factory=dict)

    def without_pairs(self) -> "RealFiles":
        """For a command that writes no case to hold a transformation to its logged output."""
        data = list(dict.fromkeys([*self.data, *(each.input for each in self.pairs)]))
        outputs = {path_from(self.folder or Path(), each.output) for each in self.pairs}
        idle = dict.fromkeys(
            sorted(outputs - {each.name for each in data}), "only generating checks an output."
        )
        uses = {name: use for name, use in self.uses.items() if name not in idle}
        return RealFiles(self.folder, data, [], uses, self.unused | idle)

    def lines(self) -> Iterator[str]:
        if not self.folder:
            return
        folder = path_from(Path(), self.folder)
        if self.uses:
            yield f"The files in {folder} hold real data, and so does what is shown or expected of them."
            yield from (f"  {name}: {use}" for name, use in self.uses.items())
        if self.unused:
            yield f"These files in {folder} aren't used:"
            yield from (f"  {name}: {reason}" for name, reason in self.unused.items())
        if not (self.uses or self.unused):
            yield f"{folder} holds no file, so all the data is invented."


def real_files(folder: Path | None, supplier: Supplier) -> RealFiles:
    if folder is None:
        return RealFiles()
    if not folder.is_dir():
        raise JitterbitError(f"There is no folder of samples at {folder}.")
    fitter = _Fitter(folder, supplier)
    for path in sorted(folder.rglob("*"), key=lambda each: (len(each.parts), len(each.name), each)):
        if path.is_file() and not any(map(_LITTER.fullmatch, path.relative_to(folder).parts)):
            fitter.add(path)
    return fitter.finish()


class _Unfit(Exception):
    """Why a file isn't used."""


class _Fitter:
    def __init__(self, folder: Path, supplier: Supplier) -> None:
        self._folder, self._supplier, self._graph = folder, supplier, supplier.graph
        self._catalog = supplier.project.components
        self._found = RealFiles(folder)
        self._readings: dict[object, Reading] = {}
        # What each step made in each run that was logged.
        self._logged: dict[tuple[str, Outlet], Path] = {}

    def add(self, path: Path) -> None:
        self._readings.clear()
        try:
            if path.stat().st_size > _LARGEST:
                raise _Unfit(f"a sample may have {_LARGEST // 10**6} MB at most. Keep some of its records.")
            if (logged := _LOGGED.fullmatch(path.name)) and (sides := self._sides(path, logged)):
                self._add_logged(path, sides, (path.parent / (logged["copy"] or "").strip()))
            else:
                self._use(path, self._outlets_for(path))
        except _Unfit as reason:
            self._found.unused[self._name(path)] = str(reason)
        except OSError as error:
            raise JitterbitError(f"{path} can't be read: {error.strerror}.") from None

    def _name(self, path: Path) -> str:
        return path.relative_to(self._folder).as_posix()

    # Any file

    @cached_property
    def _inlets(self) -> dict[Outlet, Use]:
        """The sources, the calls that have a reply, and what scripts read."""
        found = {}
        for use in (each for operation in self._graph.operations for each in uses(self._graph, operation)):
            if not isinstance(activity := use.activity, Activity):
                continue
            if use.reference:
                gives = is_source(activity) and has_trait(use.reference.function, Trait.READS_DATA)
            else:
                gives = use.position is not None and (is_source(activity) or activity.responds)
            if gives:
                found[Outlet(use.operation, activity, use.position)] = use
        return found

    def _is_outside(self, outlet: Outlet) -> bool:
        """Whether its data is not the project's own."""
        return not writers(self._graph, self._inlets[outlet])

    def _outlets_for(self, path: Path) -> list[Outlet]:
        """By its name or its folder's, then by a source's filter, and last by what it holds."""
        names = {*self._folders(path), _key(path.name), _key(re.sub(f"{_COPY}$", "", path.stem))}
        named = [each for each in self._inlets if self._names(each.component) & names]
        in_operation = [each for each in named or self._inlets if _key(each.operation.name) in names]
        if (
            candidates := in_operation
            or named
            or [each for each in self._inlets if self._filters(each, path)]
        ):
            return self._one_of(self._best(path, candidates) or candidates)
        if (logged := _LOGGED.fullmatch(path.name)) and logged["side"].lower() == "output":
            raise _Unfit(f"no step is named {logged['step']!r}.")
        if not (candidates := self._best(path, list(self._inlets))):
            advice = (
                reading_of(path, None, True).problem or "Name it after one, or put it in a folder so named."
            )
            raise _Unfit(f"it fits no source. {advice}")
        return self._one_of(candidates)

    def _names(self, step: Component) -> set[str]:
        """A file keeps the name that its step had when it was downloaded."""
        known = self._supplier.first_names
        first = known.get(self._catalog.address(step), "") if known else ""
        return {_key(step.name), _key(first.rpartition("/")[2] or step.name)}

    def _folders(self, path: Path) -> set[str]:
        return {_key(each) for each in path.relative_to(self._folder).parts[:-1]}

    def _filters(self, outlet: Outlet, path: Path) -> bool:
        """One such as `*.csv` says too little."""
        if not (store := self._inlets[outlet].store):
            return False
        if store.is_expression:
            try:
                return bool(
                    re.fullmatch(store.name, path.name) and not re.fullmatch(store.name, f"_{path.suffix}")
                )
            except re.error:
                return False
        pattern = wildcards(PLACEHOLDER.sub("*", store.name), re.IGNORECASE)
        return bool(pattern.fullmatch(path.name) and not pattern.fullmatch(f"_{path.suffix}"))

    def _best(self, path: Path, outlets: Sequence[Outlet]) -> list[Outlet]:
        """Those whose fields it has most of. Where several tie, those that get their data from outside."""
        likeness = {each: self._reading(path, each).likeness for each in outlets}
        most = max([AS_WIDE, *likeness.values()])
        best = [each for each in outlets if likeness[each] >= most]
        return [each for each in best if each in self._inlets and self._is_outside(each)] or best

    def _one_of(self, outlets: list[Outlet]) -> list[Outlet]:
        """One source may serve several operations, if they all read it alike."""
        if len({each.component for each in outlets}) > 1:
            raise _Unfit(
                f"it fits {self._listed(outlets)}. Name it after the one that it is for, or put it in a "
                "folder with that name."
            )
        if len(outlets) > 1 and feed_of(outlets[0].component).by == "query":
            raise _Unfit(f"it fits {self._listed(outlets)}. Name it after the operation that it is for.")
        return outlets

    def _reader(self, outlet: Outlet, copies: int = _MOST_COPIES) -> Reader | None:
        """Data may be copied from place to place before anything looks inside it."""
        operation, _, position = outlet
        if position is None or (following := taker(operation, position)) is None:
            return None
        if (reader := self._supplier.reader_at(operation, following)) or not copies:
            return reader
        writes = (each for each in uses(self._graph, operation) if each.position == following)
        later = (Outlet(*read[:3]) for each in writes for read in readers(self._graph).get(each, ()))
        return next(filter(None, (self._reader(each, copies - 1) for each in later)), None)

    def _reading(self, path: Path, outlet: Outlet) -> Reading:
        component = outlet.component
        key = self._reader(outlet), isinstance(component, Activity) and feed_of(component).by == "query"
        if key not in self._readings:
            self._readings[key] = reading_of(path, *key)
        return self._readings[key]

    def _use(self, path: Path, outlets: list[Outlet], log: str | None = None) -> list[RealData]:
        if all(each.position is None and not self._is_outside(each) for each in outlets):
            raise _Unfit(f"it fits {self._listed(outlets)}, but the project writes that file itself.")
        data = [self._data(path, each, log) for each in outlets]
        reading = self._reading(path, outlets[0])
        if reading.problem and AS_ROWS in reading.form:
            raise _Unfit(f"it is for {self._listed(outlets)}, but holds no rows. {reading.problem}")
        structure = (reader := self._reader(outlets[0])) and reader.structure
        if isinstance(structure, Tables) and not structure.tables[1:] and reading.lacking:
            raise _Unfit(f"it is for {self._listed(outlets)}, but has no column {_some(reading.lacking)}.")
        note = f", though it lacks {_some(reading.lacking)}" if reading.lacking else ""
        if reading.problem:
            note = f", in a run of its own, since it can't be read as its data. {reading.problem}"
        self._found.uses[self._name(path)] = f"from {self._listed(outlets)}{note}"
        self._found.data += data
        return data

    def _data(self, path: Path, outlet: Outlet, log: str | None) -> RealData:
        reading = self._reading(path, outlet)
        feed = feed_of(outlet.component) if isinstance(outlet.component, Activity) else None
        return RealData(
            self._name(path),
            outlet,
            reading,
            is_sound=not reading.problem and path.stat().st_size > 0,
            is_wrapped=bool(feed and feed.is_wrapped and (log is not None or reading.likeness >= AS_WIDE)),
            log=log,
            variable=feed.address if feed and feed.by == "variable" else "",
        )

    def _listed(self, outlets: Iterable[Outlet]) -> str:
        names = [
            f"{_step_name(first)!r} in "
            + (f"{len(others) + 1} operations" if others else repr(first.operation.name))
            for first, *others in by_key((each.component, each) for each in outlets).values()
        ]
        return _some(names, " and ")

    # A debug log's files

    def _sides(self, path: Path, logged: re.Match[str]) -> dict[Component, list[Outlet]]:
        """For each step of that name, the steps whose data this is. One's input is another's output."""
        found: dict[Component, list[Outlet]] = {}
        steps = [
            (operation, position, step)
            for operation in self._graph.operations
            for position, step in enumerate(operation.steps)
            if isinstance(step, Activity | Transformation) and _key(logged["step"]) in self._names(step)
        ]
        folders = self._folders(path)
        steps = [each for each in steps if _key(each[0].name) in folders] or steps
        steps = [each for each in steps if each[2].kind in folders] or steps
        for operation, position, step in steps:
            if logged["side"].lower() == "output":
                at = (
                    None if isinstance(step, Activity) and is_target(step) and not step.responds else position
                )
            else:
                has_none = is_source(step) or (isinstance(step, Transformation) and step.source is None)
                at = None if has_none else giver(operation, position)
            if at is not None:
                found.setdefault(step, []).append(Outlet(operation, operation.steps[at], at))
        if steps and not found:
            raise _Unfit(
                f"{steps[0][2].name!r} has no {logged['side'].lower()} that another step makes or takes."
            )
        return found

    def _add_logged(self, path: Path, sides: dict[Component, list[Outlet]], run: Path) -> None:
        fitting = self._best(path, [each for outlets in sides.values() for each in outlets])
        likely = {step: each for step, each in sides.items() if set(each).intersection(fitting)} or sides
        if len(likely) > 1:
            steps = [f"the {step.kind} in {each[0].operation.name!r}" for step, each in likely.items()]
            raise _Unfit(
                f"it fits {_some(steps, ' and ')}. Put it in a folder that is named after its operation, or "
                "else `transformation` or `activity`."
            )
        # Those folders tell steps apart, and not runs.
        words = {"transformation", "activity", *(_key(each.name) for each in self._graph.operations)}
        log = "/".join(each for each in run.relative_to(self._folder).parts if _key(each) not in words)
        [outlets] = likely.values()
        for outlet in outlets:
            if (twin := self._logged.setdefault((log, outlet), path)) != path:
                if twin.read_bytes() != path.read_bytes():
                    # The transformation's own file says best what it was given, or gave.
                    if not isinstance(next(iter(likely)), Transformation):
                        raise _Unfit(f"{self._name(twin)} is the same step's data, and differs.")
                    self._logged[log, outlet] = path
                    self._found.unused[self._name(twin)] = (
                        f"{self._name(path)} is the same step's data, and differs."
                    )
                else:
                    self._found.uses[self._name(path)] = f"the same as {self._name(twin)}"

    def finish(self) -> RealFiles:
        found, logged = self._found, self._logged
        for (log, outlet), path in logged.items():
            operation, step, position = outlet
            assert position is not None
            self._readings.clear()
            try:
                if not isinstance(step, Transformation):
                    self._use(path, [outlet], log)
                    continue
                at = giver(operation, position) if step.source else None
                before = None if at is None else Outlet(operation, operation.steps[at], at)
                if not (before and (given := logged.get((log, before)))):
                    raise _Unfit(f"it is what {step.name!r} gave, and no file has what that was given.")
                self._readings.clear()
                name = name_of(step, self._catalog)
                found.pairs.append(Pair(self._data(given, before, log), name, position, path))
                found.uses[self._name(path)] = f"what {step.name!r} must give for {self._name(given)}"
                found.uses.setdefault(self._name(given), f"what {step.name!r} is given")
            except _Unfit as reason:
                found.unused[self._name(path)] = str(reason)
        found.unused = {name: each for name, each in sorted(found.unused.items()) if name not in found.uses}
        found.uses = dict(sorted(found.uses.items()))
        return found


def _step_name(outlet: Outlet) -> str:
    return getattr(outlet.component, "name", "") or f"step {(outlet.position or 0) + 1}"


def _key(name: str) -> str:
    """It isn't known what a download makes of the characters that a file's name can't have."""
    return "".join(filter(str.isalnum, name.casefold()))


def _some(names: Sequence[str], between: str = ", ") -> str:
    return first_few(list(dict.fromkeys(names)), _MOST_NAMED, between)
