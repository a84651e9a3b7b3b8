"""One run of a script, in a context of its own: the Python half of `runtime.js`."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property, partial
from time import thread_time
from typing import Any

from ...errors import OperationError, ScriptError, SimulationError, UnsupportedError
from ..compiling.locations import caller_at, locate
from ..host import ScriptHost
from ..running.budget import MATCH_STEPS
from ..running.limits import ScriptTooLargeError, check_array_length, max_array_length
from ..syntax.source import Source
from ..values import Value, share, to_string
from ..variables import variable_key
from . import es5, functions
from .crossing import from_json, to_json
from .engine import MAX_MEMORY, OUR_CODE, JSException, PatternTrial, new_context
from .instrument import Instrumented
from .syntax import words_of

# A loop pass or a call is one step of the budget, and making a context takes as long as many.
START_STEPS = 1000
# One call of a built-in can do any amount of work, so time has a limit too, which grows with the budget.
LEAST_SECONDS = 10.0
STEPS_A_SECOND = 1_500_000

_TRIAL = PatternTrial()
_GLOBAL = re.compile(r"\$[\w$]+")
_ARGUMENT = re.compile(r"\b_([1-9][0-9]{0,3})\b")
_EPOCH = datetime(1970, 1, 1)
_MILLISECOND = timedelta(milliseconds=1)
_FIRST_MS, _LAST_MS = ((datetime(year, 6, 1) - _EPOCH) // _MILLISECOND for year in (1, 9999))


@dataclass(frozen=True)
class Prepared:
    """What the runs of a script share. `declared` are the globals that it has in a `var`.

    `words` are its names and strings. Strings count because of `this["$name"]`.
    """

    source: Source
    script: Instrumented
    words: str
    declared: frozenset[str]
    stand_ins: frozenset[str]
    mocked: frozenset[str]

    @cached_property
    def globals(self) -> list[str]:
        return _GLOBAL.findall(self.words)

    @cached_property
    def arguments(self) -> set[int]:
        return set(map(int, _ARGUMENT.findall(self.words)))

    def run(
        self,
        host: ScriptHost,
        args: Sequence[Value] = (),
        sources: Sequence[Callable[[], Value]] = (),
        hits: set[int] | None = None,
    ) -> Value:
        return _Session(self, host, args).run(hits)


class _Session:
    """Each method named `_on_x` answers the runtime's `ask("x", ...)`."""

    def __init__(self, prepared: Prepared, host: ScriptHost, arguments: Sequence[Value]) -> None:
        self._prepared = prepared
        self._host = host
        self._arguments = arguments
        self._deadline = thread_time() + self._seconds_allowed
        self._place = prepared.script.places[0]
        self._result: Value = None
        # The names that aren't globals yet, and each value as the script last had it.
        self._unbound = dict.fromkeys(prepared.globals)
        self._known: dict[str, Value] = {}
        # The platform's failures, which the script may catch, and the one that it didn't.
        self._failures: list[OperationError] = []
        self._uncaught: OperationError | None = None
        # What no script may catch.
        self._stop: BaseException | None = None

    def run(self, hits: set[int] | None) -> Value:
        context = new_context()
        context.add_callable("python", self._answer)
        context.eval(OUR_CODE["runtime"] + es5.removal())
        try:
            limit = context.eval("__jitterbit.run")(self._prepared.script.code)
        except JSException as error:  # There was no memory left to say so.
            limit = str(error)
        context.set_memory_limit(-1)
        if hits is not None:
            hits.update(map(int, context.eval("__jitterbit.reached()").split()))
        if self._stop is not None:
            raise self._stop
        if limit:
            self._place = self._prepared.script.places[context.eval("__jitterbit.at")]
            raise self._located(_past_limit(limit))
        if self._uncaught:
            raise self._uncaught
        return self._result

    def _answer(self, place: int, request: str) -> str:
        """The reply, which is empty if the script must stop. An exception can't pass through the engine."""
        try:
            self._place = self._prepared.script.places[place]
            return self._here(partial(self._reply, request))
        except BaseException as error:
            self._stop = error
            return ""

    def _reply(self, request: str) -> str:
        name, *arguments = from_json(request, self._host.zone)
        try:
            return to_json([getattr(self, f"_on_{name}")(*arguments)])
        except OperationError as error:
            if name != "call":
                raise
            self._failures.append(self._located(error))
            return to_json([error.message, len(self._failures) - 1])

    def _here(self, function: Callable[[], str]) -> str:
        try:
            return caller_at(self._prepared.source, *self._place)(function)
        except Exception as error:
            locate(error)
            raise

    def _located(self, error: Any) -> Any:
        error.location = error.location or self._prepared.source.location(*self._place)
        return error

    # The start and the end

    def _on_start(self) -> Value:
        self._host.budget.spend(START_STEPS)
        existing = self._newly_existing()
        fresh = sorted(self._prepared.declared.difference(existing))
        for name in fresh:
            del self._unbound[name]
        given = {f"_{number}": None for number in self._prepared.arguments} | {
            f"_{number}": value for number, value in enumerate(self._arguments, 1)
        }
        passes = self._host.javascript_max_iterations
        return [passes, max_array_length.get(), existing, fresh, sorted(self._prepared.stand_ins), given]

    def _on_result(self, json: str) -> None:
        [self._result] = from_json(json, self._host.zone)

    def _on_uncaught(self, failure: int | None, message: str) -> None:
        self._uncaught = self._located(
            OperationError(message) if failure is None else self._failures[failure]
        )

    # Globals

    def _newly_existing(self) -> list[str]:
        variables = self._host.variables
        keys = {name: variable_key(name) for name in self._unbound}
        names = [name for name, key in keys.items() if key in variables or key in variables.unavailable]
        for name in names:
            del self._unbound[name]
        return names

    def _on_read(self, key: str) -> Value:
        self._known[key] = value = share(self._host.variables[key])
        return value

    def _on_text(self, name: str) -> Value:
        value = self._host.variables[variable_key(name)]
        return None if value is None else to_string(value)

    def _on_write(self, key: str, json: str) -> None:
        [self._known[key]] = [self._host.variables[key]] = from_json(json, self._host.zone)

    def _on_changes(self) -> Value:
        """The keys of the globals that something else has changed, and the names of those that now exist."""
        changed = [key for key, value in self._known.items() if self._host.variables.get(key) is not value]
        for key in changed:
            del self._known[key]
        return [changed, self._newly_existing()]

    def _on_uncrossable(self, name: str, reason: str) -> None:
        raise UnsupportedError(
            f"{name} can't leave JavaScript ({reason}), and what the platform does then isn't known. "
            "Keep such a value in a variable without a $."
        )

    # The platform

    def _on_call(self, name: str, arguments: list[Value]) -> Value:
        left = self._deadline - thread_time()
        try:
            return functions.call(self._host, name, arguments, self._prepared.mocked)
        finally:
            # Other chains may have run meanwhile.
            self._deadline = thread_time() + left

    def _on_caught(self, failure: int) -> None:
        self._host.caught(self._failures[failure])

    def _on_random(self) -> float:
        return self._host.random.random()

    def _on_code(self, name: str) -> str:
        return OUR_CODE[name]

    def _on_now(self) -> int:
        return self._host.now().ms

    def _on_offset(self, ms: int, is_local: bool) -> int:
        moment, zone = _EPOCH + min(max(ms, _FIRST_MS), _LAST_MS) * _MILLISECOND, self._host.zone
        local = moment.replace(tzinfo=zone) if is_local else moment.replace(tzinfo=UTC).astimezone(zone)
        return (local.utcoffset() or timedelta()) // _MILLISECOND

    # Limits

    @property
    def _seconds_allowed(self) -> float:
        return max(LEAST_SECONDS, self._host.budget.limit / STEPS_A_SECOND)

    def _on_spend(self, steps: int) -> None:
        self._host.budget.spend(steps)
        if thread_time() > self._deadline:
            raise SimulationError(
                f"This script has worked for {self._seconds_allowed:.0f} seconds, and seems never to end. "
                "If it does end, raise the setting max_script_steps."
            )

    def _on_passes(self) -> None:
        raise OperationError(
            f"The loops of this script passed the maximum of {self._host.javascript_max_iterations} "
            "iterations in all. To allow more, set JavaScriptMaxIterations in jitterbit.conf."
        )

    def _on_length(self, length: int) -> None:
        check_array_length(int(length))

    def _on_pattern(self, pattern: str, flags: str, text: str) -> None:
        # The engine's `split` uses the flag y, to try each position in turn.
        flags = "".join(sorted(set(flags.replace("y", "g"))))
        if construct := es5.newer_in_pattern(pattern, flags):
            raise ScriptError(es5.refusal(construct))
        _TRIAL.run(pattern, flags, text)
        self._on_spend(MATCH_STEPS)

    def _on_prepare(self, code: str) -> Value:
        """The code for `eval`, with our guards in it, or else the text of its `SyntaxError`."""
        source = Source(code, "eval")
        try:
            tree = es5.read(source.text, source)
        except ScriptTooLargeError as error:
            raise SimulationError(error.message) from None
        except ScriptError as error:
            return [None, error.message.removeprefix("SyntaxError: ")]
        self._unbound.update(dict.fromkeys(_GLOBAL.findall(words_of(tree))))
        return [Instrumented(tree, located=False).code, None]


def _past_limit(reason: str) -> SimulationError:
    if "stack" in reason:
        return SimulationError(
            "The calls or the data of this script are nested too deeply for the simulator. "
            "Look for runaway recursion."
        )
    return SimulationError(
        f"The script is past the simulator's limit of {MAX_MEMORY // 2**20} MB of memory ({reason.strip()})."
    )
