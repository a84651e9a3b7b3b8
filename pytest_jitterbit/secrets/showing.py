"""One mask for the views that show scripts and data: the page, and the edits of mutation testing."""

from collections.abc import Callable, Iterable

from ..script.syntax.source import Source
from ..script.variables import variable_key
from .classifying import Kind
from .finding import Found, in_text, in_value, read_code
from .masking import MASK, Secrets, is_telling, replaced

_LONGEST_LINE = 1000
# How far past a cut a secret that starts before it is looked for.
_MARGIN = 4000


class Mask:
    """Masks known values, and what gives itself away. A literal of the `scripts` is masked wherever it is."""

    def __init__(
        self, values: Iterable[str], hidden_names: Iterable[str], scripts: Iterable[str] = ()
    ) -> None:
        self._hidden = frozenset(map(variable_key, hidden_names))
        self._secrets = Secrets(values)
        for script in scripts:
            found = (each for each in read_code(script, self._hidden).found if each.kind is not Kind.PERSON)
            self._secrets.update(filter(is_telling, (script[each.start : each.end] for each in found)))

    def __call__(self, code: str) -> str:
        """Code, or prose that quotes some."""
        return self._without(code, [*read_code(code, self._hidden).found, *in_text(code)])

    def lines(self, source: str) -> list[str]:
        """A script, line by line, as a listing shows it."""
        code = Source(source, "").text.rstrip()
        texts = self._without(code, read_code(code, self._hidden).found).split("\n")
        return [text if len(text) <= _LONGEST_LINE else text[:_LONGEST_LINE] + "…" for text in texts]

    def text(self, text: str) -> str:
        return self._secrets.hide(text)

    def name(self, name: str) -> str:
        """Only whole secrets, or "test_password_expires" would be masked for "password1"."""
        return self._secrets.hide_values(name)

    def data(self, text: str, variable: str = "") -> str:
        """Also what stands under a credential's name in JSON, XML or a URL, or in that variable."""
        return self._without(text, in_value(variable, text, variable in self._hidden))

    def _without(self, text: str, found: Iterable[Found]) -> str:
        spans = ((each.start, each.end, MASK) for each in found if each.kind is not Kind.PERSON)
        return self.text(replaced(text, spans))


def shortened(text: str, most: int, hide: Callable[[str], str]) -> str:
    """Masked before it is cut, or the start of a secret could be left."""
    masked = hide(text[: most + _MARGIN])
    is_cut = max(len(masked), len(text) - _MARGIN) > most
    return f"{masked[:most]}… {len(text):,} characters in all" if is_cut else masked
