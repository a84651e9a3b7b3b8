"""Tools and actions, which are told by what they refer to and by the plain words in their keys."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ...model.components import Invoke, Reading
from .fields import fields_in, is_blank, words_in
from .fingerprints import as_stored
from .forms import nothing_explains
from .stored import (
    ABOUT_THE_FORM,
    ACTIVITY,
    BOOKKEEPING,
    ENDPOINT,
    OPERATION,
    SCRIPT,
    TRANSFORMATION,
    Stored,
    is_partial,
    other_keys,
)

_ASYNC, _SYNC = {"async", "asynchronous", "asynchronously"}, {"sync", "synchronous", "synchronously", "wait"}
# These may stand beside the word that tells a setting. Any other could change what that means.
_FILLERS = {
    *("run", "runs", "type", "mode", "execute", "execution", "invoke", "invoked", "invocation", "call"),
    *(
        "operation",
        "op",
        "child",
        "target",
        "error",
        "errors",
        "handling",
        "fail",
        "fails",
        "failed",
        "failure",
    ),
    *("is", "should", "if", "on", "when", "for", "a", "an", "the", "completion", "chain", "optional"),
    *("enabled", "value", "options", "option", "settings", "config", "configuration", "properties", "tool"),
}
# The words of a key that only says what kind of thing something is.
_OF_A_KIND = {"type", "kind", "sub", "subtype", "id", "tool", "step", "component", "entity", "action", "code"}
_OF_THE_TOOL = {"invoke", "run", "call", "operation", "op", "tool", "tools", "beta", "step"}
# A setting with one of these may matter even when it is off.
_TELLING = {"run", "mode", "error", "errors", "fail", "fails", "failure", "raise", "cancel", *_ASYNC, *_SYNC}
_SWITCH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False, "": False}


class Setting(NamedTuple):
    """One value, however deeply it is stored. `path` has its keys, or its label, outermost first.

    A choice's `value` is its label. `siblings` are the values of the object that holds it.
    """

    path: tuple[str, ...]
    value: Any
    raw: Any
    # None if the export states no default.
    is_default: bool | None = None
    is_labelled: bool = False
    siblings: tuple[object, ...] = ()

    @property
    def title(self) -> str:
        return self.path[0] if self.is_labelled else ".".join(self.path)

    @property
    def words(self) -> set[str]:
        return set(words_in(self.path[-1]))

    @property
    def is_set(self) -> bool:
        is_off = is_blank(self.value) or self.value == 0
        return not (is_off if self.is_default is None else self.is_default)

    def says(self, word: set[str]) -> bool:
        """Whether its key has such a word, and nothing that qualifies it. A vague key takes its parent's."""
        for key in reversed(self.path):
            if said := set(words_in(key)) - _FILLERS:
                return said <= word
        return False


def settings_in(stored: Stored) -> Iterator[Setting]:
    for key, value in stored.items():
        if key not in BOOKKEEPING and (key == "properties" or key not in ABOUT_THE_FORM):
            yield from _settings(Setting((key,), value, value))


def _settings(setting: Setting) -> Iterator[Setting]:
    value = setting.value
    if isinstance(value, dict):
        for key, each in value.items():
            yield from _settings(
                setting._replace(path=(*setting.path, key), value=each, raw=each, siblings=(*value.values(),))
            )
    elif isinstance(value, list) and _is_form(value):
        for field in fields_in(value):
            if not field.is_furniture and field.name != "entityId":
                is_default = field.is_default if "defaultValue" in field.stored else None
                yield from _settings(
                    Setting((field.title,), field.shown, field.answer, is_default, bool(field.label))
                )
    elif isinstance(value, list):
        for each in value:
            yield from _settings(setting._replace(value=each, raw=each))
    else:
        yield setting


def _is_form(listed: list[object]) -> bool:
    marks = {"value", "defaultValue", "children", "displayName"}
    return any(isinstance(each, dict) and each.keys() & marks for each in listed)


def references(settings: list[Setting], by_id: Mapping[str, Stored]) -> tuple[list[Stored], list[Setting]]:
    """The components that the settings refer to, and the settings that do something else."""
    found = {each.raw: by_id[each.raw] for each in settings if _is_reference(each, by_id)}
    names = {each["name"] for each in found.values()}

    def repeats_one(each: Setting) -> bool:
        is_beside = any(isinstance(other, str) and other in found for other in each.siblings)
        return (
            _is_reference(each, by_id)
            or (each.value in names and (is_beside or "name" in each.words))
            or (is_beside and each.path[-1] in {*BOOKKEEPING, "N", "T", "D", "label", "selectedIndex"})
        )

    return list(found.values()), [each for each in settings if not repeats_one(each)]


def _is_reference(setting: Setting, by_id: Mapping[str, Stored]) -> bool:
    """One to whatever holds the step leads nowhere."""
    is_upward = {"parent", "owner", "workflow"}.intersection(words_in(" ".join(setting.path)))
    return isinstance(setting.raw, str) and setting.raw in by_id and not is_upward


def is_a_kind(setting: Setting, words: set[str]) -> bool:
    """Whether it only says what its component is: by a code, or in some of the `words`."""
    if isinstance(setting.value, str) and not setting.value.isdecimal():
        return bool(said := set(words_in(setting.value))) and said <= words
    is_a_code = bool(setting.words) and setting.words <= _OF_A_KIND
    return is_a_code and len(setting.path) == 1 and not isinstance(setting.value, bool)


def _is_tool(stored: Stored) -> bool:
    """Whether a step's component may be a tool, whatever type code it is stored under."""
    code = stored.get("type")
    if code == ACTIVITY:
        return _may_be_invoke(stored)
    is_script = code == SCRIPT and stored.get("scriptBody")
    return not (is_script or code in (TRANSFORMATION, ENDPOINT) or is_partial(stored))


def read_invoke(step: Stored, tool: Stored, by_id: Mapping[str, Stored]) -> Invoke | str:
    """Invoke Operation, or else why it can't be run as that. That is "" if it is no tool that runs one.

    Its settings may be in the operation's `step`, in the component that the step names, or in both.
    """
    if not _is_tool(tool):
        return ""
    if tool.get("type") == OPERATION:
        step, tool = {**step, "operation": tool["id"]}, {}
    targets, others = references([*settings_in(step), *settings_in(tool)], by_id)
    if not targets:
        targets, others = _by_name(others, tool, by_id)
    if not any(each["type"] == OPERATION for each in targets):
        return ""
    if len(targets) > 1:
        return "it refers to several components, so it isn't Invoke Operation"
    if not _may_be_invoke(tool):
        return "it refers to an operation, but its adapter isn't Invoke Operation's"
    options: dict[str, bool] = {}
    read: list[Setting] = []
    unread: list[Setting] = []
    for each in others:
        option = _option(each)
        is_read = option is not None and options.setdefault(*option) == option[1]
        (read if is_read else unread).append(each)
    if unexplained := [each.title for each in unread if _matters(each, "asynchronous" in options)]:
        return nothing_explains(list(dict.fromkeys(unexplained)))
    # The screen disables the two error options for an asynchronous run.
    options = {"asynchronous": True} if options.get("asynchronous") else options
    by = "label" if any(each.is_labelled for each in read) else "structure"
    stored = as_stored(by_id, *([step] if other_keys(step) else []), tool)
    reading = Reading(by, tuple(each.title for each in read), as_stored=stored)
    name = tool.get("name") or step.get("name") or ""
    return Invoke(_reference_to(targets[0], by_id), **options, tool_name=name, reading=reading)


def _may_be_invoke(tool: Stored) -> bool:
    """Of one that is stored as an activity, the connector must say so."""
    said = words_in(f"{tool.get('adapterId', '')} {tool.get('functionName', '')}")
    is_plain = {word for word in said if not word.isdecimal()} <= {*_OF_THE_TOOL, "jitterbit", "connector"}
    return is_plain or {"invoke", "operation"} <= {*said}


def _by_name(
    settings: list[Setting], tool: Stored, by_id: Mapping[str, Stored]
) -> tuple[list[Stored], list[Setting]]:
    """Like `references`, for an operation's name or tag under a key that says so."""
    operations = [each for each in by_id.values() if each["type"] == OPERATION]
    for setting in settings if _may_be_invoke(tool) else ():
        if "operation" in words_in(" ".join(setting.path)) and isinstance(setting.value, str):
            name = setting.value.removeprefix("<TAG>operation:").removesuffix("</TAG>")
            if named := [each for each in operations if each["name"] == name]:
                return named, [each for each in settings if each is not setting]
    return [], settings


def _reference_to(operation: Stored, by_id: Mapping[str, Stored]) -> str:
    names = [each["name"] for each in by_id.values() if each["type"] == OPERATION]
    return str(operation["name"] if names.count(operation["name"]) == 1 else operation["id"])


def _option(setting: Setting) -> tuple[str, bool] | None:
    """The argument of `Invoke` that it gives, as a switch or as a choice among words."""
    switch = _SWITCH.get("" if setting.value is None else str(setting.value).lower())
    if switch is None:
        is_vague = setting.words <= _FILLERS
        setting, switch = setting._replace(path=(str(setting.value),)), True
        if not (is_vague or setting.says(_SYNC | _ASYNC)):
            return None
    elif setting.value in (None, ""):
        return None
    if setting.says(_ASYNC) or setting.says(_SYNC):
        return "asynchronous", switch == setting.says(_ASYNC)
    if setting.says({"raise", "throw"}):
        return "raise_error", switch
    return ("cancel_chain", switch) if setting.says({"cancel"}) else None


def _matters(setting: Setting, has_run_type: bool) -> bool:
    """Whether a setting that wasn't read stops the run."""
    if setting.value in (None, "") or is_a_kind(setting, _OF_THE_TOOL):
        return False
    if setting.words in ({"name"}, {"description"}) and setting.is_labelled:
        return False
    if setting.words & {"error", "failure", "fail"} and (
        setting.is_default or str(setting.value).lower() == "none"
    ):
        return False
    if setting.words & _TELLING and (setting.is_default is None or setting.words <= _FILLERS):
        return True
    # With no run type in sight, a switch that is off may be it.
    return setting.is_set or (setting.is_default is None and not has_run_type)
