"""What a running operation says: its log, and its hazards."""

from ..errors import OperationError
from ..formats.sizes import cut_text
from ..script import current_location
from ..script.values import to_int, to_string
from ..script.variables import Variables
from ..trace.events import Hazard
from ..trace.results import OperationRun, Status

LOG_LIMIT = 50 * 1024
PREFIX = "jitterbit.operation."


class Logbook:
    """The half of a host that records messages, warnings and hazards."""

    def __init__(self, run: OperationRun, variables: Variables) -> None:
        self.run = run
        self.org = run.chain.org
        self.variables = variables
        self.child_failed = self._warned = self._informed = False
        self._reported: set[Hazard] = set()

    @property
    def success(self) -> Status:
        """The kind of success that what has happened so far amounts to."""
        if self.child_failed:
            return Status.SUCCESS_WITH_CHILD_ERROR
        if self._warned:
            return Status.SUCCESS_WITH_WARNING
        return Status.SUCCESS_WITH_INFO if self._informed else Status.SUCCESS

    def log(self, message: str) -> None:
        self._informed = True
        if to_int(self.variables[PREFIX + "log_level"] or 1) < 2:
            self._record(message, "info")

    def warn(self, message: str) -> None:
        self._warned = True
        if to_int(self.variables[PREFIX + "log_level"] or 1) < 3:
            self._record(message, "warning")

    def _record(self, message: str, level: str = "") -> None:
        self.org.trace.exercised.add("log-truncation")
        kept = cut_text(message, LOG_LIMIT)
        if len(kept) < len(message):
            self.hazard(
                "log-truncation", "A log message was cut at 50 KB. Write long text to a file instead."
            )
        self.run.messages.append(kept)
        self.check_exposure(kept, "the operation log")
        if level:
            # Taking the text out lets Python grow it in place.
            text = to_string(self.variables.pop(PREFIX + level, ""))
            text += f"\n{kept}" if text else kept
            self.variables[PREFIX + level] = text

    def learn_secrets(self) -> None:
        self.org.secrets.learn(self.variables)

    def check_exposure(self, text: str, place: str) -> None:
        self.learn_secrets()
        if self.org.secrets.can_be_exposed:
            self.org.trace.exercised.add("secret-exposed")
            for name in sorted(set(self.org.secrets.exposed_in(text))):
                self.hazard(
                    "secret-exposed",
                    f"The value of the hidden variable ${name} went into {place}, where the platform "
                    "shows it as it is. Leave it out of the text.",
                )

    def hazard(self, kind: str, message: str, subject: str = "") -> None:
        self.learn_secrets()
        if location := current_location():
            message += f" ({location.script}, line {location.line})"
        hazard = Hazard(kind, self.run.name, self.org.secrets.hide_values(message), self.run, subject)
        # A loop would otherwise repeat it thousands of times.
        if hazard not in self._reported:
            self._reported.add(hazard)
            self.org.trace.events.append(hazard)

    def script_aborted(self, error: OperationError) -> None:
        where = f" at {error.location.script}, line {error.location.line}" if error.location else ""
        self.warn(error.message)
        self.hazard(
            "script-aborted",
            f"A script stopped{where}, and its operation went on with only a warning: {error.message} "
            "To fail the operation, wrap the call in Eval(..., RaiseError(GetLastError())).",
        )
