"""The ids that links lead to."""

from collections import Counter
from hashlib import sha256

from ...secrets.showing import Mask


class Anchors:
    """An id stays the same from run to run. It is made of masked names, so it tells no secret."""

    def __init__(self, mask: Mask) -> None:
        self._mask = mask
        self._ids: dict[tuple[str, ...], str] = {}
        self._uses: Counter[str] = Counter()

    def __call__(self, kind: str, *names: str) -> str:
        if (kind, *names) not in self._ids:
            digest = sha256(ascii([self._mask.text(name) for name in names]).encode()).hexdigest()
            stem = f"{kind}-{digest[:8]}"
            self._uses[stem] += 1
            self._ids[kind, *names] = stem if self._uses[stem] == 1 else f"{stem}-{self._uses[stem]}"
        return self._ids[kind, *names]
