"""Turns a scenario into the `given` of a case."""

import json
from collections.abc import Mapping
from typing import Any

from ..connectors import CONNECTORS
from ..model.activities import Activity
from ..model.catalog import Catalog
from ..model.transformation import Delimited
from ..script.registry import FUNCTIONS
from ..transform.documents.given_rows import Layout, layout_for, layouts_of
from .calling import api_call, is_in_request
from .naming import name_of
from .real.data import RealData, Reference
from .real.serving import real_for, served
from .samples.documents import RECORDS, Samples
from .samples.inventing import Flag
from .scenario import Door, Fault, Input, Scenario, Slot

Given = dict[str, Any]

STATUS = "status_code"
_FAILURE = "It failed."
_SECTIONS = ("overrides", "variables", "files", "http", "mocks", "cache")


class Givens:
    """`sections` has each section's entries by name. `contents` is what each door was given.

    `run` is the case's action, which holds the request if the operation is called as an API.
    """

    def __init__(self, scenario: Scenario, samples: Samples, catalog: Catalog) -> None:
        self._scenario = scenario
        self._samples = samples
        self._catalog = catalog
        self.slots: dict[Slot, object] = {}
        self.flags: dict[Slot, Flag] = {}
        self.contents: dict[Door, object] = {}
        self.real: dict[Door, RealData] = {}
        self.sections: dict[str, dict[str, Any]] = {name: {} for name in _SECTIONS}
        self._request: dict[str, Any] = {}
        self.sections["overrides"].update(scenario.overrides)
        for door, given in scenario.inputs.items():
            getattr(self, f"_{door.by}")(given)
        for door in scenario.failing:
            self._put_mock(door, scenario.inputs.get(door), {"fails": _FAILURE})
        for fault in scenario.faults:
            self._put_fault(fault)
        name = name_of(scenario.entry, catalog)
        self.run: object = api_call(name, self._request) if scenario.is_api else name
        if scenario.runs_twice:
            # On one agent, so that the second run meets the files of the first.
            self.run = [{"operation": name, "agent": "agent-1"} for _ in range(2)]
        self.run = list(scenario.actions) or self.run

    def _content(self, given: Input, count: int | None = None) -> Any:
        if real := real_for(given, self._scenario):
            self.contents[given.door], slots = served(real, given, self._scenario)
            self.real[given.door] = real
            self.slots |= slots
            return self.contents[given.door]
        count = given.size or RECORDS if count is None else count
        sample = self._samples.of(given, self._scenario, 0 if given.state == "empty" else count)
        self.contents[given.door] = sample.content
        self.slots |= sample.slots
        self.flags |= sample.flags
        return sample.content

    def _value(self, given: Input) -> object:
        """A document is held as text, and an empty one is null."""
        content = self._content(given)
        return None if given.state == "empty" else _held(given, content)

    def _variable(self, given: Input) -> None:
        variables = self._request if is_in_request(given.door.name) else self.sections["variables"]
        variables[given.door.name] = self._value(given)

    def _cache(self, given: Input) -> None:
        self.sections["cache"].setdefault(given.door.detail, {})[given.door.name] = self._value(given)

    def _file(self, given: Input) -> None:
        files = self.sections["files"].setdefault(given.door.name, {})
        if given.state != "empty":
            content = self._content(given)
            widths = [
                len(each.structure.fields) for each in given.readers if isinstance(each.structure, Delimited)
            ]
            if isinstance(content, Reference):
                files[given.door.detail] = content
            elif widths and max(widths) > widths[0]:
                # A case would take its rows for a slip, since they are too short for another reader.
                files[given.door.detail] = {"text": content, "encoding": "utf-8"}
            else:
                files[given.door.detail] = self._rows(given) or (content if given.shape else as_text(content))

    def _rows(self, given: Input) -> list[dict[str, object]] | None:
        """Delimited text is given by column name, wherever a case file would make the same text of that."""
        source, reader = given.component, next(iter(given.readers), None)
        if not (reader and isinstance(reader.structure, Delimited) and isinstance(source, Activity)):
            return None
        source, layout = self._catalog.current(source), Layout(reader.structure, reader.options)
        layouts = (
            layouts_of(source, self._catalog, CONNECTORS)
            if given.door.name == name_of(source, self._catalog)
            else []
        )
        is_plain = layouts and len(set(layout.names)) == len(layout.names)
        rows = self._samples.of(given, self._scenario, given.size or RECORDS).rows
        return rows if is_plain and layout_for(layout.names, layouts) == layout else None

    def _route(self, given: Input) -> None:
        method, _, url = given.door.name.partition(" ")
        slot = Slot(given.door, (STATUS,))
        status = self.slots[slot] = self._scenario.edits.get(slot, 200)
        if given.state == "failing":
            replies = [{"status": 500, "body": _FAILURE}]
        else:
            contents = [self._content(given), *self._afterwards(given)]
            stated = {} if status == 200 else {"status": status}
            replies = [{**stated, **_body(given, each)} for each in contents]
        self.sections["http"][given.door.name] = [{"method": method, "url": url, **each} for each in replies]

    def _function(self, given: Input) -> None:
        self._put_answers(given, [self._content(given), *self._afterwards(given)])

    def _mock(self, given: Input) -> None:
        counts = given.counts if len(set(given.counts)) > 1 else given.counts[:1] or (given.size or RECORDS,)
        contents = [self._reply(given, count) for count in counts]
        self._put_answers(given, [*contents, *self._afterwards(given)])

    def _reply(self, given: Input, count: int) -> object:
        content, feed = self._content(given, count), given.feed
        if not isinstance(content, list) or not all(isinstance(each, dict) for each in content):
            return _held(given, content)
        refused = len(content) // 2 if given.state == "refused" else None
        merged = (
            {**record, **(feed.refused if number == refused else feed.accepted)}
            for number, record in enumerate(content)
        )
        dropped = {*feed.accepted, *feed.refused}
        return [
            {name: value for name, value in record.items() if value is not None or name not in dropped}
            for record in merged
        ]

    def _query(self, given: Input) -> None:
        """One mock answers all of an operation's statements. The longest opening is tried first."""
        door = given.door
        if door.detail:
            return
        answers = [
            {"when": each.door.detail, "returns": rows}
            for each in sorted(self._scenario.queries(door), key=lambda each: -len(each.door.detail))
            for rows in (self._content(each), *self._afterwards(each))
        ]
        self._put_mock(door, given, {"answers": [*answers, {"returns": []}]} if answers else {"returns": []})

    def _afterwards(self, given: Input) -> list[object]:
        """A loop that asks for page after page ends at one that has nothing."""
        return [self._samples.of(given, self._scenario, 0).content] if given.state == "once" else []

    def _put_answers(self, given: Input, contents: list[object]) -> None:
        answers = [{"returns": each} for each in contents]
        self._put_mock(given.door, given, {"answers": answers} if answers[1:] else answers[0])

    def _put_mock(self, door: Door, given: Input | None, answer: Mapping[str, object]) -> None:
        options = {}
        if door.by == "function":
            options["kind"] = "function"
        elif len(self._catalog.matches(door.name)) > 1 or door.name.lower() in FUNCTIONS:
            options["kind"] = given.component.kind if given and given.component else door.detail or "activity"
        if door.operation:
            options |= {"name": door.name, "operation": door.operation}
        self.sections["mocks"][mock_label(door)] = {**options, **answer}

    def _put_fault(self, fault: Fault) -> None:
        if fault.door.by == "route":
            usual = (routes := self.sections["http"])[fault.door.name][0]
            failure = {"method": usual["method"], "url": usual["url"], "status": 500, "body": _FAILURE}
            routes[fault.door.name] = [usual, failure, usual] if fault.is_midway else [failure]
            return
        mock = self.sections["mocks"][mock_label(fault.door)]
        answers = mock.pop("answers", None) or [{"returns": mock.pop("returns")}]
        when = {"when": fault.when} if fault.when else {}
        usual, failure = {**when, **answers[-1]}, {**when, "fails": _FAILURE}
        others = [each for each in answers if each.get("when", "") != fault.when]
        mock["answers"] = [usual, failure, usual, *others] if fault.is_midway else [failure, *others]

    def beyond(self, shared: "Givens | None" = None) -> Given:
        """What a case must state, if its file already gives `shared`."""
        given: Given = {}
        for section, entries in self.sections.items():
            known = shared.sections[section] if shared else {}
            own = {name: value for name, value in entries.items() if (name, value) not in known.items()}
            if section == "http":
                # The first route that fits answers, so the most exact come first.
                exact_first = sorted(own, key=lambda name: -len(name.replace("*", "")))
                given[section] = [reply for name in exact_first for reply in own[name]]
            else:
                given[section] = {name: value for name, value in own.items() if value != {} or name in known}
        return filled(given)


def filled(data: Mapping[str, Any]) -> dict[str, Any]:
    """A case file leaves out the sections that are empty."""
    return {key: value for key, value in data.items() if value}


def file_given(settings: Mapping[str, object]) -> Given:
    """What a file must state for its cases to run as trials do."""
    return filled({"credentials": "invented", "settings": dict(settings)})


def mock_label(door: Door) -> str:
    return f"{door.name} in {door.operation}" if door.operation else door.name


def as_text(content: object) -> str:
    return content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)


def _held(given: Input, content: object) -> object:
    return as_text(content) if given.shape and not isinstance(content, Reference) else content


def _body(given: Input, content: object) -> dict[str, object]:
    if isinstance(content, Reference):
        return {"body": content}
    if isinstance(content, dict | list):
        return {"json": content}
    return {} if content is None else {"body": as_text(content)}
