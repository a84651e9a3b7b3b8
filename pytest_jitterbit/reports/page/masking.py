"""One mask for all the views of the page."""

import re
from collections.abc import Callable, Iterable

from ...secrets.masking import SECRET_NAME, Secrets
from ..coverage.parts import lines_of
from ..literals import SecretLiterals, hide_inside

_LONGEST_LINE = 1000
# How far past a cut a secret that starts before it is looked for.
_MARGIN = 4000


class Mask:
    """Masks known values and secret literals. A literal of one of the `scripts` is masked wherever it is."""

    def __init__(
        self, values: Iterable[str], hidden_names: Iterable[str], scripts: Iterable[str] = ()
    ) -> None:
        self._hidden = sorted(hidden_names)
        self._literals = SecretLiterals(self._hidden)
        # Most data has none of these, and the patterns that it is then spared take most of a timeline's time.
        self._clue = re.compile("|".join([SECRET_NAME, *map(re.escape, self._hidden), "=|@|bearer|basic"]))
        self._secrets = Secrets(values)
        for script in scripts:
            for value in self._literals.values(script):
                self._secrets.add_credential(value)

    def __call__(self, code: str) -> str:
        return self.text(self._literals.hide(code))

    def lines(self, source: str) -> list[str]:
        """A script, line by line, as a listing shows it."""
        texts = lines_of(self("\n".join(lines_of(source))).rstrip())
        return [text if len(text) <= _LONGEST_LINE else text[:_LONGEST_LINE] + "…" for text in texts]

    def text(self, text: str) -> str:
        return self._secrets.hide(text)

    def name(self, name: str) -> str:
        """Only whole secrets, or "test_password_expires" would be masked for "password1"."""
        return self._secrets.hide_values(name)

    def data(self, text: str) -> str:
        """Also what stands under a secret's name in JSON, XML or a URL."""
        return self(hide_inside(text, SECRET_NAME)) if self._clue.search(text.lower()) else self.text(text)

    def is_secret(self, variable: str) -> bool:
        return variable in self._hidden or re.search(f"(?:{SECRET_NAME})$", variable) is not None


def shortened(text: str, most: int, hide: Callable[[str], str]) -> str:
    """Masked before it is cut, or the start of a secret could be left."""
    masked = hide(text[: most + _MARGIN])
    is_cut = max(len(masked), len(text) - _MARGIN) > most
    return f"{masked[:most]}… {len(text):,} characters in all" if is_cut else masked
