"""QuickJS, within our limits. A context has the language alone: it can't reach files or the network."""

import json
import re
from importlib.resources import files
from threading import local
from typing import Any

from ...errors import ScriptError, SimulationError, UnsupportedError
from ..running.limits import REGEX_SECONDS, ScriptTooLargeError
from ..syntax.source import Source

try:
    # The package around this module only adds a pool of threads, which it starts as it is imported.
    from _quickjs import Context
    from _quickjs import JSException as JSException
except ImportError:  # It has no wheel for some machines, and is left out there.
    Context = JSException = None

MAX_MEMORY = 512 * 2**20
_MAX_STACK = 2**20
_PLACE = re.compile(r"<input>:(\d+):(\d+)")
_TRY_PATTERN = "(function (json) { var [p, f, text] = JSON.parse(json); text.replace(RegExp(p, f), '') })"


def new_context() -> Any:
    if Context is None:
        raise UnsupportedError(
            "JavaScript needs quickjs-ng, which has no ready-made build for this machine: mock the script, "
            "or install a C compiler and run `pip install quickjs-ng`."
        )
    context = Context()
    context.set_memory_limit(MAX_MEMORY)
    context.set_max_stack_size(_MAX_STACK)
    return context


# Read now, since a test may go on to fake the file system.
OUR_CODE = {
    name: files(__package__).joinpath(f"{name}.js").read_text(encoding="utf-8")
    for name in ("runtime", "dates", "date_text")
}


def first_mistake(code: str, is_strict: bool, source: Source) -> ScriptError | None:
    """What the engine has against the code, none of which is run. With no engine, that is nothing."""
    if Context is None:
        return None
    opening = '"use strict"; throw 0;' if is_strict else "throw 0;"
    try:
        new_context().eval(f"{opening}\n{literal(code)}")
    except JSException as error:
        message = str(error).partition("\n")[0]
        if message == "0":
            return None
        place = _PLACE.search(str(error))
        line, column = (max(int(place[1]) - 1, 1), int(place[2])) if place else (1, 1)
        location = source.location(min(line, source.text.count("\n") + 1), column)
        if "stack" in message:
            return ScriptTooLargeError("The script is nested too deeply for the simulator.", location)
        return ScriptError(message, location)
    return None


def literal(code: str) -> str:
    """The code, with escapes for the characters that can't be handed to the engine."""
    return re.sub("[\0\ud800-\udfff]", lambda match: f"\\u{ord(match[0]):04x}", code)


class PatternTrial(local):
    """Tries regular expressions in a context of their own: one with a time limit can't call Python.

    No script's code runs there, so each thread needs only one.
    """

    _context: Any = None

    def run(self, pattern: str, flags: str, text: str) -> None:
        if self._context is None:
            self._context = new_context()
            self._try = self._context.eval(_TRY_PATTERN)
        seconds = REGEX_SECONDS * min(1 + len(text) / 1_000_000, 2)
        self._context.set_time_limit(seconds)
        try:
            self._try(json.dumps([pattern, flags, text]))
        except JSException:
            raise SimulationError(
                f"The regular expression /{pattern:.80}/ is past the simulator's limit of {seconds:.0f} "
                "seconds, or of memory. Look for a repeat inside a repeat, such as (a+)+."
            ) from None
