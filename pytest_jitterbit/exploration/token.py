"""Short tokens that stand for a schedule, in any process and on any machine."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from zlib import crc32

from ..errors import ExplorationError
from ..scheduling.task import Task
from .options import Options
from .recorder import Choice, Recorder

_FORM = re.compile(r"([0-9a-f]{5})([0-9a-f]{2})([0-9a-f]{4})((?:-\d{1,9}\.\d{1,9})*)")


def _digest(value: object, digits: int) -> str:
    return f"{crc32(ascii(value).encode()):08x}"[:digits]


def test_digest(node_id: str) -> str:
    """The folder is left out, since it depends on where pytest was started."""
    file, _, name = node_id.partition("::")
    return _digest((file.rpartition("/")[2], name), 5)


def scenario_digest(name: str) -> str:
    """The test itself is the scenario with no name."""
    return f"{crc32(name.encode()) % 255 + 1:02x}" if name else "00"


def _choices_digest(run: Recorder) -> str:
    """It covers the choices up to the last departure, so that it outlives changes further on."""
    return _digest(
        [(each.key, each.options, each.label, each.taken) for each in run.choices[: run.settled]], 4
    )


@dataclass(frozen=True)
class ReplayToken:
    """`taken` holds the position of each departure among the choices, and the option that it takes."""

    test: str
    scenario: str
    digest: str
    taken: tuple[tuple[int, int], ...]

    def __str__(self) -> str:
        departures = "".join(f"-{at}.{option}" for at, option in self.taken)
        return self.test + self.scenario + self.digest + departures

    @classmethod
    def of(cls, run: Recorder, node_id: str, scenario: str = "") -> "ReplayToken":
        taken = tuple((index, choice.taken) for index, choice in enumerate(run.choices) if choice.taken)
        return cls(test_digest(node_id), scenario_digest(scenario), _choices_digest(run), taken)

    @classmethod
    def parse(cls, text: str) -> "ReplayToken":
        if not (match := _FORM.fullmatch(text.strip())):
            raise ExplorationError(
                f"The replay token {text!r} is malformed. Copy it whole from the failure that printed it."
            )
        taken = tuple((int(at), int(option)) for at, option in re.findall(r"(\d+)\.(\d+)", match[4]))
        return cls(match[1], match[2], match[3], taken)


class Replay(Recorder):
    """Makes the choices that a token records."""

    def __init__(self, options: Options, token: ReplayToken) -> None:
        super().__init__(options)
        self.token = token
        self._taken = dict(token.taken)

    def decide(self, choice: Choice, ready: Sequence[Task]) -> int:
        wanted = self._taken.get(len(self.choices), 0)
        return wanted if wanted < len(choice.options) else 0

    @property
    def is_faithful(self) -> bool:
        return len(self.departures) == len(self._taken) and _choices_digest(self) == self.token.digest

    def check(self) -> None:
        """Call this once the run is over."""
        if not self.is_faithful:
            raise stale(self.token)


def stale(token: ReplayToken) -> ExplorationError:
    return ExplorationError(
        f"The replay token {token} is stale: the test no longer meets the choices that it records. "
        "The test, the project or the settings have changed, so explore again. A test that loops "
        "over a set of strings also changes from one process to the next."
    )
