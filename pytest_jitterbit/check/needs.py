"""The mocks and values that each root operation needs, written as a test to paste."""

import json
import re
from collections.abc import Iterator, Sequence

from ..analysis.references import resolve_action
from ..analysis.variables import templates_of
from ..connectors.files.functions import NEED_REAL_FILES
from ..connectors.files.model import FileRead, FileWrite
from ..connectors.salesforce.functions import ORG_FUNCTIONS
from ..formats.placeholders import PLACEHOLDER
from ..model.activities import Activity, Endpoint
from ..model.components import Component, Encrypted, Operation, Script, Unsupported
from ..model.transformation import Transformation
from ..script import usage_of
from ..script.registry import FUNCTIONS, Support
from ..script.variables import variable_key
from .files import files_used, may_read_from
from .scripts import compile_error
from .survey import Survey, need_of, orgs_called


def starter_tests(survey: Survey, export: str, roots: Sequence[Operation]) -> list[str]:
    """Lines of Python. `export` is the path to load."""
    lines = [
        "# Paste into a test file, fill in the values, and assert on each run.",
        "import pytest",
        "",
        "from pytest_jitterbit import load_project",
    ]
    names: list[str] = []
    for root in roots:
        needs = _Needs(survey, root)
        name = f"test_{_identifier(root)}"
        names.append(name)
        lines += ["", "", *_marker(export, needs)]
        suffix = f"__{len(names)}" if names.count(name) > 1 else ""
        lines.append(f"def {name}{suffix}(jitterbit):")
        lines += [f"    {line}" for line in needs.statements()]
    return lines


def _marker(export: str, needs: "_Needs") -> list[str]:
    arguments = []
    for keyword, entries in (("variables", needs.variables()), ("overrides", needs.overrides())):
        if listed := [f"        {entry}" for entry in entries]:
            arguments += [f"    {keyword}={{", *listed, "    },"]
    start = "@pytest.mark.jitterbit(project=load_project("
    if not arguments:
        return [f"{start}{_literal(export)}))"]
    return [start, f"    {_literal(export)},", *arguments, "))"]


def _identifier(component: Component) -> str:
    return "_".join(re.findall(r"[a-z0-9]+", component.name.lower())) or component.kind


def _literal(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


class _Needs:
    """What a test of one root operation must supply."""

    def __init__(self, survey: Survey, root: Operation) -> None:
        self._survey = survey
        self._root = root
        self._operations = survey.family(root)
        self._parts = survey.parts_of(self._operations)
        self._files = [each for operation in self._operations for each in files_used(survey, operation)]
        self._scripts = [part for part in self._parts if isinstance(part, Script)]

    def variables(self) -> Iterator[str]:
        """Each gets its name as its value, which keeps files apart and holds nothing that was stored."""
        texts = [text for part in self._parts for _, text in templates_of(part)]
        usages = [usage_of(script.source) for script in self._scripts]
        texts += [text.value for usage in usages for text in usage.strings]
        names = [key for usage in usages for key in usage.globals]
        names += [*texts, *(match[1] for text in texts for match in PLACEHOLDER.finditer(text))]
        keys = set(map(variable_key, names))
        for name, value in sorted(self._survey.project.variables.items()):
            is_setting = variable_key(name).startswith("jitterbit.")
            if isinstance(value, Encrypted) and (is_setting or variable_key(name) in keys):
                yield f"{_literal(name)}: {_literal('' if is_setting else name)},"

    def overrides(self) -> Iterator[str]:
        for operation in self._operations:
            if actions := self._stated_actions(operation):
                yield f"{self._name(operation)}: {_literal(actions)},  # Add the actions that can't be read."
        for target in self._clashing_targets():
            hidden = [each for each in (target.path, target.server) if isinstance(each, Encrypted)]
            if places := {each.setting: _identifier(target) for each in hidden}:
                name = self._name(target, "target")
                yield f"{name}: {_literal(places)},  # Its sources must say the same."

    def _stated_actions(self, operation: Operation) -> dict[str, list[str]]:
        stated = {}
        for condition, actions in (("on_success", operation.on_success), ("on_fail", operation.on_fail)):
            targets = [resolve_action(self._survey.project, action) for action in actions]
            known = [each.tag for each in targets if each and not isinstance(each, Unsupported)]
            if operation.unknown_actions or len(known) < len(actions):
                stated[condition] = known
        return stated

    def _clashing_targets(self) -> list[FileWrite]:
        """A run stops if two targets write one file name and the export encrypts where."""
        places: dict[tuple[str, str], set[str]] = {}
        for each in self._files:
            if isinstance(each, FileWrite):
                places.setdefault((each.endpoint.adapter, each.filename), set()).add(each.id)
        clashing = {each for ids in places.values() if len(ids) > 1 for each in ids}
        return [part for part in self._parts if isinstance(part, FileWrite) and part.id in clashing]

    def _inputs(self) -> list[FileRead]:
        """The sources whose files come from outside these operations."""
        targets = [each for each in self._files if isinstance(each, FileWrite)]
        return [
            source
            for source in self._parts
            if isinstance(source, FileRead)
            and not any(
                each.endpoint.adapter == source.endpoint.adapter and may_read_from(source, each)
                for each in targets
            )
        ]

    def statements(self) -> Iterator[str]:
        mocked = [part for part in self._parts if self._needs_mock(part)]
        for org in dict.fromkeys(each for part in self._parts for each in orgs_called(self._survey, part)):
            yield f"jitterbit.salesforce({_literal(org)})  # Add the records that the org starts with."
        for part in mocked:
            gives_records = (need := need_of(part)) and need.records
            answer = _literal([] if gives_records else "")
            note = "" if isinstance(part, Activity | Endpoint) else "  # It can't be run as it is."
            yield f"jitterbit.mock({self._name(part)}, return_value={answer}){note}"
        for function in self._functions(mocked):
            yield f'jitterbit.mock({_literal(function)}, kind="function", return_value="")'
        for source in self._inputs():
            if source not in mocked:
                name = self._name(source, "source")
                yield f"# Put the files for {name} in place ({source.endpoint.adapter})."
        yield f"jitterbit.run({self._name(self._root, 'operation')})"

    def _needs_mock(self, part: Component) -> bool:
        if isinstance(part, Script):
            return self._survey.owners.get(part) is part and self._cannot_run(part)
        scripts = part.scripts if isinstance(part, Transformation) else ()
        need = need_of(part)
        return (need is not None and need.what != "org") or any(map(self._cannot_run, scripts))

    def _cannot_run(self, script: Script) -> bool:
        unknown = usage_of(script.source).functions.difference(FUNCTIONS)
        if compile_error(script, unknown):
            return True
        references = self._survey.references[script]
        return any(each.call and not each.target and each.kind != "email" for each in references)

    def _functions(self, mocked: list[Component]) -> list[str]:
        calls = []
        for script in self._scripts:
            resolved = {id(each.call) for each in self._survey.references[script] if each.target}
            for call in usage_of(script.source).calls:
                function = FUNCTIONS.get(call.name.lower())
                has_unknown_org = call.name.lower() in ORG_FUNCTIONS and id(call) not in resolved
                if function is None or function.support is not Support.RUNS or has_unknown_org:
                    calls.append(call)
            for each in self._survey.references[script]:
                is_left_out = each.kind == "email" and not each.target
                if each.call and (
                    is_left_out or (each.function in NEED_REAL_FILES and each.target in mocked)
                ):
                    calls.append(each.call)
        return list({call.name.lower(): call.name for call in calls}.values())

    def _name(self, component: Component, kind: str = "") -> str:
        """The shortest reference that stands for nothing else, as Python."""
        matches = self._survey.project.components.matches
        choices = (component.name, component.full_name, component.tag)
        # An override for a target also goes to the source of that name, and refuses two.
        unique = (
            each
            for each in choices
            if matches(each, kind) == [component]
            and len(matches(each, "source")) < 2
            and each.lower() not in FUNCTIONS
        )
        return _literal(next(unique, component.id))
