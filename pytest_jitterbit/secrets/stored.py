"""What a project stores that is private, and the copies of it that hold none of that."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from typing import Any, TypeVar
from urllib.parse import quote

from ..formats.placeholders import PLACEHOLDER
from ..model.catalog import Catalog
from ..model.components import Component
from ..model.project import BaseProject
from ..model.texts import Text, owner_of, rewritten, texts_of
from ..script.variables import variable_key
from .classifying import INVENTED, Kind, alias_of, invented, looks_like_a_key, with_aliases
from .finding import Found, in_mapping, in_value, read_code, texts_in
from .masking import MASK, fingerprint, is_telling, replaced

_P = TypeVar("_P", bound=BaseProject)
# Given a credential and its invented value, what is to stand in its place.
Style = Callable[[str, str], str]
_TAG = re.compile(r"<TAG>.*?</TAG>")
_PROBE = "Probe1234"


def invent_credentials(project: _P) -> _P:
    """A copy in which each stored credential is invented, and each address or login is an alias.

    Nothing is masked in what it does, since it has nothing to give away.
    """
    if project._is_invented:
        return project.copy()
    return stored_in(project).copy_of(project, _as_invented)


def redacted(project: _P) -> _P:
    """A copy to be read, with a mask and a fingerprint for each credential."""
    return stored_in(project).copy_of(project, _as_withheld)


def _as_invented(value: str, stand_in: str) -> str:
    """A hidden variable may hold a URL, and a request to it must still be possible."""
    scheme = re.match(r"https?://", value)
    return f"{scheme[0]}{stand_in}.example.com" if scheme else stand_in


def _as_withheld(value: str, stand_in: str) -> str:
    return f"{MASK} {fingerprint(value)}"


def credentials_of(project: BaseProject) -> dict[str, str]:
    """Each with its invented value. Those of the components that a test has added count too."""
    if project._is_invented:
        return {}
    found = stored_in(project).credentials
    if export := project.components.export:
        added = tuple(each for each in project.components if each not in export)
        found = _stored(added, (), _hidden_in(project)).credentials | found
    return found


def stored_in(project: BaseProject) -> "Stored":
    variables = tuple((name, value) for name, value in project.variables.items() if isinstance(value, str))
    return _stored(tuple(project.components.export or project.components), variables, _hidden_in(project))


def _hidden_in(project: BaseProject) -> frozenset[str]:
    return frozenset(map(variable_key, project.hidden))


class Stored:
    """The private values of one project. Each gets its stand-in from the first place that holds it."""

    def __init__(
        self, components: tuple[Component, ...], variables: Iterable[tuple[str, str]], hidden: frozenset[str]
    ) -> None:
        self._hidden = hidden
        private, self._carriers = _scan(components, hidden)
        # Both go by the value as it is stored.
        self.credentials: dict[str, str] = {}
        self._aliases: dict[str, str] = {}
        self._counts = Counter[tuple[str, str]]()
        self._by_owner: defaultdict[str, dict[str, str]] = defaultdict(dict)
        self._made: defaultdict[Style, dict[Component, Any]] = defaultdict(dict)
        self._exports: defaultdict[Style, dict[Catalog, Catalog]] = defaultdict(dict)
        for text in (*(Text("", *each) for each in sorted(variables)), *private):
            for found in self._find(text):
                self._by_owner[text.owner][text.text[found.start : found.end]] = self._note(text, found)
        telling = [*filter(is_telling, self.credentials)]
        telling += (login for login in self._aliases if is_telling(login) and not login.isalpha())
        self._spellings = {each: value for value in telling for each in _spellings(value)}
        self._elsewhere = _any_of(self._spellings)

    def _find(self, text: Text) -> list[Found]:
        found = _find(text, self._hidden)
        if not (found or text.owner) and text.name.lower() in self._carriers and "://" not in text.text:
            return [Found(0, len(text.text), text.name, Kind.DOUBTFUL)] * looks_like_a_key(text.text)
        return found

    def _note(self, text: Text, found: Found) -> str:
        value = text.text[found.start : found.end]
        value = re.sub(r"""\\([\\"'])""", r"\1", value) if text.is_code else value
        if value in self.credentials or value in self._aliases:
            return value
        if found.kind is Kind.PERSON:
            self._aliases[value] = alias_of(value)
        elif found.kind is Kind.DOUBTFUL:
            self.credentials[value] = invented(found.name, value)
        else:
            place = text.owner, f"{text.name} {found.name}".lower()
            self._counts[place] += 1
            self.credentials[value] = invented(found.name, ascii((place, self._counts[place])))
        return value

    def _stand_in(self, value: str, style: Style) -> str:
        return self._aliases.get(value) or style(value, self.credentials[value])

    def _elsewhere_in(self, text: Text) -> Iterator[tuple[int, int, str]]:
        if self._elsewhere.search(text.text):
            for start, end in texts_in(text.text) if text.is_code else [(0, len(text.text))]:
                for found in self._elsewhere.finditer(text.text, start, end):
                    yield *found.span(), self._spellings[found[0]]

    def _changed(self, catalog: Catalog, style: Style, text: Text) -> str:
        spans = []
        for each in self._find(text):
            stand_in = self._stand_in(self._note(text, each), style)
            spans.append((each.start, each.end, f'"{stand_in}"' if each.is_bare else stand_in))
        spans += ((*each[:2], self._stand_in(each[2], style)) for each in self._elsewhere_in(text))
        if spans:
            spans += [(*tag.span(), _without_login(tag[0], catalog)) for tag in _TAG.finditer(text.text)]
        return replaced(text.text, spans)

    def copy_of(self, project: _P, style: Style) -> _P:
        """All the copies of an export share its components."""
        change = partial(self._changed, project.components, style)
        counterpart = partial(rewritten, change=change, made=self._made[style])
        if (export := project.components.export) and export not in self._exports[style]:
            self._exports[style][export] = export.mapped(counterpart)
        other = project.copy()
        other._is_invented = True
        other.components = Catalog(project.components.mapped(counterpart, self._exports[style]))
        other.variables = {
            name: change(Text("", name, value)) if isinstance(value, str) else value
            for name, value in other.variables.items()
        }
        return other

    def neutral(self, text: str, component: Component) -> str:
        """A part of a component's text, the same whether its credentials are stored or invented."""
        text = replaced(text, ((*each[:2], f'"{MASK}"') for each in read_code(text).found if each.is_bare))
        own = self._by_owner.get(owner_of(component), {})
        values = [(*found.span(), own[each]) for each in own for found in re.finditer(re.escape(each), text)]
        values += self._elsewhere_in(Text("", "", text))
        text = replaced(text, ((*each[:2], self._stand_in(each[2], _as_invented)) for each in values))
        return INVENTED.sub(lambda found: MASK if found[0].startswith("invented") else found[0], text)


_stored = lru_cache(maxsize=32)(Stored)


@lru_cache(maxsize=32)
def _scan(components: tuple[Component, ...], hidden: frozenset[str]) -> tuple[list[Text], set[str]]:
    """The texts that hold something private, and the variables that are used as credentials."""
    texts = texts_of(components)
    private = sorted((each for each in texts if _find(each, hidden)), key=lambda each: each[:2])
    return private, {name for each in texts for name in _carriers_in(each, hidden)}


def _find(text: Text, hidden: frozenset[str]) -> list[Found]:
    if text.is_code:
        return in_mapping(text.name, text.text, hidden)
    return in_value(text.name, text.text, is_hidden=not text.owner and text.name.lower() in hidden)


def _carriers_in(text: Text, hidden: frozenset[str]) -> Iterator[str]:
    if text.is_code:
        yield from read_code(text.text, hidden).carriers
        return
    for gap in PLACEHOLDER.finditer(text.text):
        filled = text.text.replace(gap[0], _PROBE)
        if any(filled[each.start : each.end] == _PROBE for each in in_value(text.name, filled)):
            yield gap[1].lower()


def _without_login(tag: str, catalog: Catalog) -> str:
    """A tag must go on naming its component."""
    named = catalog.matches(tag) if with_aliases(tag) != tag else []
    return f"<TAG>{catalog.name_of(named[0])}</TAG>" if len(named) == 1 else with_aliases(tag)


def _spellings(value: str) -> set[str]:
    escaped = value.replace("\\", "\\\\")
    return {
        value,
        escaped.replace('"', '\\"'),
        escaped.replace("'", "\\'"),
        quote(value, "", errors="replace"),
    }


def _any_of(texts: Iterable[str]) -> re.Pattern[str]:
    """One that could be part of another word must stand alone."""
    patterns = [
        re.escape(each) if looks_like_a_key(each) else rf"(?<![^\W_]){re.escape(each)}(?![^\W_])"
        for each in sorted(texts, key=len, reverse=True)
    ]
    return re.compile("|".join(patterns) or "(?!)")
