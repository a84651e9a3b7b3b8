"""Sets up what a case is given, with the calls that a Python test would make."""

from collections import Counter
from collections.abc import Mapping
from contextlib import ExitStack
from copy import copy
from functools import partial

from ...analysis.variables import refuse_near_miss
from ...errors import CaseError
from ...grammar.keys import Layers, give_each
from ...grammar.literals import as_typed
from ...grammar.offers import Entry, Offer
from ...grammar.parts import Fields, at_line, plain
from ...harmony import Harmony, organization_of
from ...model.activities import own_settings
from ...model.components import Component, Encrypted
from ...project import Project
from ...script import usage_of
from ...script.variables import is_internal, variable_key
from ..format import KEYS
from .answers import Answers, answer_of, refuse_bare_answers
from .cache import cache_problem, is_read_again
from .replacing import described_step
from .requests import REQUEST, json_problem, request_problem
from .unused import mock_problem, step_problem
from .variables import (
    flag_problem,
    overwriting_problem,
    project_variable_problem,
    shadowing_problem,
    variable_problem,
)

_NOTHING = Fields()
# Where a file keeps its overrides once they are in its project.
_APPLIED = "applied overrides"


class SetUp:
    """What one run of a case has been given. `cleanup` closes what it opens."""

    def __init__(self, jitterbit: Harmony, cleanup: ExitStack) -> None:
        self._jitterbit = jitterbit
        self._project = jitterbit.project
        self._org = organization_of(jitterbit)
        self.offers: list[Offer] = []
        self.keys = [each(self._org, self.offers, cleanup) for each in KEYS]

    def apply(self, own: Fields, shared: Fields = _NOTHING, items: range | None = None) -> None:
        def under(key: str) -> Layers:
            givens = (given for given in (shared, own) if key in given)
            return [(each[key], Entry((key,), each.lines[key], each is shared, items)) for each in givens]

        # In this order, since each may depend on those before it.
        for given in (shared, own):
            _override(self._project, given)
            for name, line in (given.get("overrides") or given.get(_APPLIED, _NOTHING)).lines.items():
                self._offer_step(name, Entry(("overrides", name), line, given is shared, items))
        give_each(under("variables"), self._variable, variable_key)
        self._refuse_misspelt_globals(under("replace"))
        give_each(under("replace"), self._replace)
        for keys in self.keys:
            keys.set_up(under(keys.given[0]) if keys.given else [])
        give_each(under("mocks"), self._mock)
        for cache, entry in under("cache"):
            self._cache(cache, entry)

    def offer_variable(self, name: str, value: object, entry: Entry) -> None:
        key, project = variable_key(name), self._org.deployments[0].original
        if key.startswith(REQUEST):
            group, _, field = key.removeprefix(REQUEST).partition(".")
            self.offers.append(Offer(entry, partial(request_problem, group, field, ())))
        if key.startswith("jitterbit.") or is_internal(key):
            return
        if isinstance(value, str) and value.lower() in ("yes", "on"):
            self.offers.append(Offer(entry, partial(flag_problem, name, value)))
        stored = [each for known, each in project.variables.items() if variable_key(known) == key]
        if not stored:
            problem = variable_problem
        elif as_typed(stored) == as_typed([value]):
            return
        else:
            # A file may list those of an environment, and a credential has to be given if it might be read.
            is_private = isinstance(stored[0], Encrypted) or key in map(variable_key, project.hidden)
            problem = overwriting_problem if entry.is_shared or is_private else project_variable_problem
        self.offers.append(Offer(entry, partial(problem, name)))

    def offer_request(self, action: Fields) -> None:
        parameters = {**action.get("params", {}), **action.get("form", {})}
        for key, group in (("params", "parameters"), ("form", "parameters"), ("headers", "headers")):
            sent = parameters if group == "parameters" else action.get(key, ())
            for name, line in action.get(key, _NOTHING).lines.items():
                problem = partial(request_problem, group, name, sent)
                self.offers.append(Offer(Entry((key, name), line, False), problem))
        if "json" in action:
            problem = partial(json_problem, action["json"], parameters)
            self.offers.append(Offer(Entry(("json",), action.lines["json"], False), problem))

    def _offer_step(self, name: str, entry: Entry) -> None:
        catalog = self._project.components
        holders = {place.operation.full_name} if (place := catalog.place(name)) else set()
        if entry.keys[0] == "replace":
            holders.update(
                at.operation.full_name for each in catalog.matches(name) for at in catalog.places(each)
            )
        self.offers.append(Offer(entry, partial(step_problem, name, holders)))

    def _variable(self, name: str, value: object, entry: Entry) -> None:
        self.offer_variable(name, value, entry)
        if not (entry.is_shared or entry.items):
            self.offers.append(Offer(entry, partial(shadowing_problem, name)))
        if name in self._project.variables:
            self._project.variables[name] = plain(value)
        else:
            self._project.supply({name: plain(value)})

    def _refuse_misspelt_globals(self, replacements: Layers) -> None:
        """In the scripts and conditions of replacements, which may also set globals for one another."""
        steps = (step for layer, _ in replacements for step in layer.values())
        sources = [
            (step.line, str(text))
            for step in steps
            for text in (*step.get("decision", ()), step.get("script", ""))
        ]
        written = {key for _, source in sources for key in usage_of(source).written_globals}
        for line, source in sources:
            with at_line(line):
                for key in usage_of(source).read_globals.keys() - written:
                    refuse_near_miss(self._project, key)

    def _replace(self, name: str, described: Fields, entry: Entry) -> None:
        self._offer_step(name, entry)
        step = described_step(self._project, name, described, self.keys)
        self._project.replace(name, step, as_stored=described.get("as_stored", ""))

    def _mock(self, label: str, mock: Fields, entry: Entry) -> None:
        name = mock.get("name", label)
        options = {key: plain(mock[key]) for key in ("duration", "sets", "kind", "operation") if key in mock}
        if "answers" in mock:
            options["side_effect"] = Answers(name, mock["answers"])
        else:
            refuse_bare_answers(mock)
            answer = answer_of(mock)
            options["side_effect" if isinstance(answer, Exception) else "return_value"] = answer
        made = self._jitterbit.mock(name, **options)
        # Asking whether it was `called` is refused if a later one took its place, as a case's may its file's.
        calls = partial(getattr, made, "mock_calls" if entry.is_shared else "called")
        self.offers.append(Offer(entry, partial(mock_problem, name, mock), calls))
        answers, turns = made.side_effect, Counter[str | None]()
        for number, each in enumerate(mock.get("answers", ())):
            when, place = each.get("when"), entry.inner("answers", number, line=each.line)
            if when is not None:
                problem = partial(answers.slip if entry.is_shared else answers.problem, when)
                self.offers.append(Offer(place, problem, rests_on_run=True))
            if not entry.is_shared:
                self.offers.append(Offer(place, partial(answers.unreached, when, turns[when])))
            turns[when] += 1

    def _cache(self, cache: Fields, entry: Entry) -> None:
        options = {"expires_in": cache["expires_in"]} if "expires_in" in cache else {}
        if options and len(cache) == 1:
            raise CaseError("`expires_in` applies to the entries beside it, and there are none.", cache.line)
        store, environment = self._org.cache, self._org.settings.environment
        for scope, owner in (("project", self._project.name), ("env", None)):
            for name, line in cache.get(scope, _NOTHING).lines.items():
                with at_line(line):
                    self._jitterbit.cache.write(name, plain(cache[scope][name]), scope=scope, **options)
                key = environment, owner, name
                problem = partial(cache_problem, key, store)
                # What was read before it was given doesn't count.
                was_read = partial(is_read_again, key, store, store.read[key])
                self.offers.append(Offer(entry.inner(scope, name, line=line), problem, was_read, True))


def apply_once(project: Project, shared: Fields) -> Fields:
    """Apply a file's overrides, which may take longer than a case. Gives what is left for each case."""
    _override(project, shared)
    rest = copy(shared)
    rest[_APPLIED] = rest.pop("overrides", _NOTHING)
    return rest


def _override(project: Project, given: Fields) -> None:
    for name, settings in (overrides := given.get("overrides", _NOTHING)).items():
        with at_line(overrides.lines[name]):
            if not settings:
                raise ValueError(f"The override of {name!r} has no settings.")
            place = project.components.place(name)
            texts = {
                setting
                for each in ([place.step] if place else project.components.matches(name))
                if isinstance(each, Component)
                for setting, stored in own_settings(each).items()
                if isinstance(stored, str | Encrypted | Mapping)
            }
            typed = {key: as_typed(each) if key in texts else plain(each) for key, each in settings.items()}
            project.supply(overrides={name: typed})
