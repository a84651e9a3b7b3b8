"""One mask for all the views of the page."""

from collections.abc import Iterable

from ...masking import Secrets
from ..coverage.parts import lines_of
from .literals import SecretLiterals

_LONGEST_LINE = 1000


class Mask:
    """Masks known values and secret literals. A literal of one of the `scripts` is masked wherever it is."""

    def __init__(
        self, values: Iterable[str], hidden_names: Iterable[str], scripts: Iterable[str] = ()
    ) -> None:
        self._literals = SecretLiterals(hidden_names)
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
