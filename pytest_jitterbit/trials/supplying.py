"""Gives a scenario what it needs to run: first what the connectors name, and then what each run asks for."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from ..analysis.flow import layout_read, taker
from ..analysis.graph import graph_of
from ..analysis.references import reached, resolve_action
from ..analysis.variables import Globals
from ..connectors import CONNECTORS, connector_of
from ..engine.api import Feed
from ..errors import CaseError, JitterbitError, SimulationError
from ..model.activities import Activity, own_settings
from ..model.components import Component, Encrypted, Operation, Script, Unsupported
from ..model.transformation import Field, Tables, Transformation
from ..project import Project
from ..script import usage_of
from ..script.registry import FUNCTIONS
from ..script.syntax import nodes
from ..script.variables import is_internal, variable_key
from ..trace.events import Called, FoundNothing, StepFinished
from ..trace.results import StepRun
from ..transform.documents.given_rows import options_at
from ..transform.hazards import MERGED_RECORDS
from .calling import is_in_request, serves_an_api, takes_a_sample
from .givens import as_text
from .naming import identity, name_of
from .samples.inventing import ROOT_FOLDER, URL, guess_kind
from .samples.queries import is_bounded, is_filled_from, is_query, opening, table_for
from .samples.shapes import Reader, reader_of
from .scenario import Door, Input, Scenario, Slot, door_at
from .steering.kinds import wanted_kinds
from .steering.parsing import readers_in_scripts
from .steering.solving import ways_out
from .trial import Trial

# A name or a statement that differs on every run would otherwise be supplied without end.
_MOST_FILES, _MOST_QUERIES, _MOST_COUNTS, _MOST_CACHE_ENTRIES = 3, 12, 12, 12
_NO_FEED = Feed()
_FOLDER = guess_kind("folder", None)


def feed_of(component: Component) -> Feed:
    return connector_of(component).feed(component)


class Supplier:
    """Adds to the scenarios of one project. It runs nothing itself."""

    def __init__(self, project: Project, first_names: Mapping[str, str] | None = None) -> None:
        """`first_names` has what renamed components were once called, by address. Their samples stay."""
        self.project = project
        self.graph = graph = graph_of(project)
        self.first_names = first_names or {}
        self._catalog = graph.project.components
        self._variables = {variable_key(name): name for name in self.project.variables}
        settings = (value for each in graph.components for value in own_settings(each).values())
        self._hides_folders = any(isinstance(value, Encrypted) for value in settings)
        unread = ((each, self._known_actions(each)) for each in graph.operations)
        self.stated_actions = {self._name(each): actions for each, actions in unread if actions}
        self._readers: dict[Component, Reader] = {}

    # Before the first run

    def prepare(self, scenario: Scenario) -> Scenario:
        family = self.graph.family(scenario.entry)
        scenario = self._with_variables(scenario, parts := self.graph.parts_of(family))
        for script in (each for each in parts if isinstance(each, Script)):
            for key, name in {each.name.lower(): each.name for each in usage_of(script.source).calls}.items():
                if key not in FUNCTIONS:
                    stand_in = Input(Door("function", name), reason=f"{name} isn't a known function.")
                    scenario = scenario.with_inputs(stand_in)
        for operation in family:
            if self.stated_actions and (name := self._name(operation)) in self.stated_actions:
                scenario = scenario.with_settings(name, self.stated_actions[name])
            for part in self.graph.parts(operation):
                scenario = self._with_feed(scenario, operation, part)
        return scenario

    def _name(self, component: Component) -> str:
        return name_of(component, self._catalog)

    def _as_first_named(self, component: Component) -> Component:
        if not (first := self.first_names and self.first_names.get(self._catalog.address(component))):
            return component
        folder, _, name = first.rpartition("/")
        return replace(component, folder=folder, name=name) if isinstance(component, Activity) else component

    def _input(self, door: Door, component: Component, feed: Feed = _NO_FEED, reason: str = "") -> Input:
        return Input(door, component, feed, reason=reason, seed=self._as_first_named(component).name)

    def _known_actions(self, operation: Operation) -> dict[str, object]:
        """A run refuses an action that can't be read, until the test says which there are."""
        stated: dict[str, object] = {}
        for condition, actions in (("on_success", operation.on_success), ("on_fail", operation.on_fail)):
            targets = [resolve_action(self.project, action) for action in actions]
            known = [self._name(each) for each in targets if each and not isinstance(each, Unsupported)]
            if operation.unknown_actions or len(known) < len(actions):
                stated[condition] = known
        return stated

    def _with_variables(self, scenario: Scenario, parts: list[Component]) -> Scenario:
        """Those whose stored value can't be used, and those that are read but that nothing here sets."""
        known = Globals(parts)
        read, written = known.spellings, known.setters.keys()
        scenario = replace(scenario, is_api=scenario.is_api or serves_an_api([*read]))
        for key, name in self._variables.items():
            value = self.project.variables[name]
            is_setting = key.startswith("jitterbit.")
            if isinstance(value, Encrypted) and is_setting:
                scenario = scenario.with_edits({Slot(Door("variable", name)): ""})
            elif (key in read or key in known.quoted) and (
                isinstance(value, Encrypted) or (value == "" and key not in written and not is_setting)
            ):
                scenario = self._with_variable(scenario, name)
        for key in sorted(read.keys() - written - self._variables.keys()):
            is_ours = not key.startswith("jitterbit.") or takes_a_sample(key)
            if is_ours and not (key.startswith(known.prefixes) or is_internal(key)):
                scenario = self._with_variable(scenario, read[key], is_unset=not is_in_request(key))
        return scenario

    def _with_variable(self, scenario: Scenario, name: str, is_unset: bool = False) -> Scenario:
        if scenario.variable(name):
            return scenario
        door = Door("variable", name)
        if self._hides_folders and guess_kind(name, None) == _FOLDER:
            # An encrypted folder is taken to be the root, and may well be this one.
            scenario = replace(scenario, kinds={**scenario.kinds, Slot(door): ROOT_FOLDER})
        return scenario.with_inputs(Input(door, is_unset=is_unset))

    def _with_feed(self, scenario: Scenario, operation: Operation, part: Component) -> Scenario:
        feed = feed_of(self._as_first_named(part))
        if not (feed.by or feed.settings):
            return scenario
        name = self._name(part)
        scenario = scenario.with_settings(name, feed.settings)
        if feed.base and (base := scenario.variable(feed.base)):
            scenario = replace(scenario, kinds={Slot(base): URL, **scenario.kinds})
        door: Door | None = Door("mock", name) if feed.by else None
        if feed.by == "variable":
            door = scenario.variable(feed.address)
        elif feed.by == "query":
            return scenario.with_inputs(
                self._input(Door("query", name, "", self._name(operation)), part, feed)
            )
        elif feed.by == "route":
            route = Door("route", feed.address)
            # Two activities can't be told apart at one address, so the second gets a mock.
            other = scenario.inputs.get(route)
            door = route if other is None or other.is_for(part) else door
        if door is None:
            return scenario
        given = scenario.inputs.get(door) or self._input(door, part, feed)
        return scenario.with_inputs(self._with_reader(given, operation, part))

    def _with_reader(self, given: Input, operation: Operation, source: Component) -> Input:
        if given.door.by == "route" and given.feed.is_wrapped:
            return given
        for position, step in enumerate(operation.steps):
            if isinstance(step, Component) and identity(step) == identity(source):
                following = taker(operation, position)
                if following is not None and (reader := self.reader_at(operation, following)):
                    given = given.read_by(reader)
        return given

    def reader_at(self, operation: Operation, position: int) -> Reader | None:
        """How a step reads what it is given, if it does more than pass it on."""
        step = operation.steps[position]
        if isinstance(step, Transformation):
            if step.source is None or isinstance(step.source, Unsupported):
                return None
            if step not in self._readers:
                self._readers[step] = reader_of(step)
            reader = self._readers[step]
        elif layout := layout_read(operation, position):
            columns = (
                each if each.name else Field(f"Unused{at}") for at, each in enumerate(layout.fields, 1)
            )
            reader = Reader(replace(layout, fields=tuple(columns)))
        else:
            return None
        return reader._replace(options=options_at(operation, position, CONNECTORS))

    # After a run

    def improve(self, trial: Trial, parent: Trial | None) -> Scenario | None:
        """The scenario with more of what the run lacked, or None if there is nothing left to give.

        A variation has a `parent`. What it finds missing may be the very thing that it is trying.
        """
        scenario = trial.scenario
        if kinds := wanted_kinds(trial):
            scenario = replace(scenario, kinds={**scenario.kinds, **kinds})
        for learn in (self._new_readers, self._queries, self._counts, self._cache_entries):
            scenario = scenario.with_inputs(*learn(trial, scenario))
        if not parent:
            scenario = scenario.with_inputs(*self._single_rows(trial, scenario))
        if scenario != trial.scenario:
            return scenario
        if trial.stop:
            return self._after_stop(trial, trial.stop, parent)
        # One at a time, since a later file may be missing only because an earlier one was.
        return next((scenario.with_inputs(file) for file in self._files(trial, parent)), None)

    def _new_readers(self, trial: Trial, scenario: Scenario) -> Iterator[Input]:
        """Data may be copied from place to place before anything looks inside it."""
        doors = {as_text(content).strip(): door for door, content in trial.givens.contents.items() if content}
        found = list(readers_in_scripts(trial, doors))
        for event in trial.trace.of(StepFinished):
            reader = self.reader_at(event.run.operation, event.position)
            if reader and (door := doors.get((StepRun(trial.trace, event).input or "").strip())):
                found.append((door, reader))
        inputs = dict(scenario.inputs)
        for door, reader in found:
            inputs[door] = inputs[door].read_by(reader)
        return (inputs[door] for door, _ in found)

    def _calls(self, trial: Trial, given: Input) -> list[Called]:
        name, operation = given.component and given.component.name, given.door.operation
        calls = (each for each in trial.trace.of(Called) if each.name == name)
        return [each for each in calls if not operation or self._name(each.run.operation) == operation]

    def _queries(self, trial: Trial, scenario: Scenario) -> Iterator[Input]:
        for door, database in scenario.inputs.items():
            if door.by != "query" or door.detail or not database.component:
                continue
            known = ["", *(each.door.detail for each in scenario.queries(door))]
            for call in self._calls(trial, database):
                sql = str(call.envelope.get("query", ""))
                if is_query(sql) and (start := opening(sql)) not in known and len(known) <= _MOST_QUERIES:
                    known.append(start)
                    given = replace(database, door=door._replace(detail=start))
                    readers = self._with_reader(given, call.run.operation, database.component).readers
                    own = str(own_settings(database.component).get("sql", ""))
                    yield replace(given, readers=tuple(each for each in readers if _asks(each, own, sql)))

    def _counts(self, trial: Trial, scenario: Scenario) -> Iterator[Input]:
        """A system answers each record that it is sent."""
        for given in scenario.inputs.values():
            if given.door.by == "mock" and given.feed.refused:
                sent = [each.envelope.get("records") for each in self._calls(trial, given)]
                if counts := tuple(len(each) for each in sent[:_MOST_COUNTS] if isinstance(each, list)):
                    counts = counts if len(set(counts)) > 1 else counts[:1]
                    yield given if counts == given.counts else replace(given, counts=counts)

    def _single_rows(self, trial: Trial, scenario: Scenario) -> Iterator[Input]:
        """A transformation that takes one row is given one, unless a query is sure to give it more."""
        rows = (each.subject for each in trial.trace.hazards if each.kind == MERGED_RECORDS)
        for door in dict.fromkeys(
            slot.door for row in rows for slots in trial.origins.within(row) for slot in slots
        ):
            if door not in trial.givens.real and (given := scenario.inputs.get(door)):
                asked = [str(each.envelope.get("query", "")) for each in self._calls(trial, given)]
                if not (given.size or any(sql and not is_bounded(sql) for sql in asked)):
                    yield replace(given, size=1)

    def _cache_entries(self, trial: Trial, scenario: Scenario) -> Iterator[Input]:
        for seen in trial.scripts:
            for call, values in seen.values.items():
                if isinstance(call, nodes.Call) and call.name.lower() == "readcache" and values[0] is None:
                    key, _, scope, *_ = *(seen.at(each, 0) for each in call.arguments), None, None
                    door = Door("cache", str(key), "env" if scope == "env" else "project")
                    entries = [each for each in scenario.inputs if each.by == "cache"]
                    if door not in entries and len(entries) < _MOST_CACHE_ENTRIES:
                        yield Input(door)

    def _files(self, trial: Trial, parent: Trial | None) -> Iterator[Input]:
        scenario = trial.scenario
        for miss in trial.trace.of(FoundNothing):
            operation = miss.run.operation
            is_new_branch = (
                parent and scenario.edits != parent.scenario.edits and miss.source not in operation.steps
            )
            if parent and identity(operation) in parent.operations and not is_new_branch:
                continue
            door = Door("file", miss.place or self._name(miss.source), miss.path)
            own = [
                each
                for each in scenario.inputs.values()
                if each.door.by == "file" and each.is_for(miss.source)
            ]
            if door not in scenario.inputs and len(own) < _MOST_FILES:
                yield self._with_reader(self._input(door, miss.source), operation, miss.source)

    def _after_stop(self, trial: Trial, stop: Exception, parent: Trial | None) -> Scenario | None:
        scenario, at = trial.scenario, trial.stopped_at
        if isinstance(stop, SimulationError) and (looping := list(self._asked_again_and_again(trial))):
            return scenario.with_inputs(*looping)
        if isinstance(stop, SimulationError) and (edits := next(ways_out(trial), None)):
            return scenario.with_edits(edits)
        match stop.missing if isinstance(stop, JitterbitError) else None:
            case ("variable", name, _) if not scenario.variable(name):
                return self._with_variable(scenario, self._variables.get(variable_key(name), name))
            case ("function", name, _) if (door := Door("function", name)) not in scenario.inputs:
                return scenario.with_inputs(Input(door, reason=first_sentence(stop)))
            case ("folder", setting, Component() as target):
                return scenario.with_settings(self._name(target), {setting: ""})
        # A step that ran before is stopped by the variation's data, which is then of no use.
        if at is None or (parent and (identity(at.run.operation), at.position) in parent.completed):
            return None
        door = door_at(at.run.operation, at.position, self._catalog)
        if door in scenario.inputs or not isinstance(at.step, Component) or isinstance(stop, CaseError):
            return None
        stand_in = self._input(door, at.step, reason=first_sentence(stop))
        return scenario.with_inputs(self._with_reader(stand_in, at.run.operation, at.step))

    def _asked_again_and_again(self, trial: Trial) -> Iterator[Input]:
        names = [each.name for each in trial.trace.of(Called)]
        names += [each.step.name for each in trial.trace.of(StepFinished) if isinstance(each.step, Activity)]
        # A script's HTTP requests leave no event.
        if at := trial.stopped_at:
            steps = at.run.operation.steps
            used = [each for each in reached(self.project, steps) if each not in steps]
            names += [each.name for each in used if feed_of(each).by == "route"] * (_MOST_COUNTS + 1)
        for door, given in trial.scenario.inputs.items():
            name = given.component.name if given.component else door.name
            is_asked = door.by in ("mock", "function", "route") or (door.by == "query" and door.detail)
            if is_asked and not (given.state or given.counts) and names.count(name) > _MOST_COUNTS:
                yield replace(given, state="once")


def first_sentence(error: Exception) -> str:
    """The rest of our messages is about Python."""
    text = error.message if isinstance(error, JitterbitError) else f"{type(error).__name__}: {error}"
    return text.partition("\n")[0].partition(". ")[0].rstrip(".:") + "."


def _asks(reader: Reader, own_sql: str, sql: str) -> bool:
    """Whether a statement is the source's own, rather than one that a script sends to its database."""
    if own_sql:
        return is_filled_from(sql, own_sql)
    return isinstance(reader.structure, Tables) and table_for(sql, reader.structure) is not None
