"""Version 1 of the case file. Files are read by this description, and the JSON Schema is made from it.

Users keep these files for years: a key may be added, but none may go or change its meaning.
"""

from typing import NoReturn

from ..connectors import CONNECTORS, declared_in
from ..errors import CaseError
from ..exploration.options import FAULT_KINDS
from ..grammar.files import existing
from ..grammar.keys import Keys
from ..grammar.literals import (
    CONTENT,
    DATA,
    EXPECTED_CONTENT,
    EXPECTED_DATA,
    EXPECTED_HEADERS,
    EXPECTED_VALUE,
    FLAG,
    HEADERS,
    JSON_TEXT,
    LABEL,
    METHOD,
    NUMBER,
    PATH,
    PAYLOAD,
    SCALAR,
    TEXT,
    VALUE,
    WHOLE,
    is_scalar,
    nullable,
)
from ..grammar.nodes import Node
from ..grammar.parts import (
    Choice,
    Converted,
    Doubted,
    Either,
    Leaf,
    ListOf,
    MapOf,
    Named,
    Record,
    Shape,
    Variants,
    as_rows,
)
from ..settings import DEFAULTS
from ..trace.events import Status
from .given.cache import CacheKeys

VERSION = 1
LOGGED = "logged"
# The keys of `expect` that stand for markers, or for what the real platform did. No update changes them.
CLAIMS = ("truncation", "affinity", "outcome", LOGGED)
KEYS: tuple[type[Keys], ...] = (*declared_in("cases", Keys), CacheKeys)
ENDPOINTS = {kind: builder for each in CONNECTORS for kind, builder in each.endpoints.items()}
_NO_REASON = ("", "false", "no", "n", "off", "null", "~", "none", "nil", "never", "nothing", "n/a", "0", "-")


def _version(node: Node) -> int:
    version: int = WHOLE.read(node)
    if version > VERSION:
        raise CaseError(
            f"This file is in version {version} of the format, and this pytest-jitterbit reads version "
            f"{VERSION}. Upgrade it: pip install --upgrade pytest-jitterbit",
            node.line,
        )
    if version < 1:
        raise CaseError(f"There is no version {version}. The first is 1.", node.line)
    return version


def _no_reason(node: Node) -> CaseError | None:
    if LABEL.read(node).strip(" .").lower() in _NO_REASON:
        return CaseError(f"This takes a reason, so {node} wouldn't turn it off. Remove the key.", node.line)
    return None


def _true(node: Node) -> bool:
    if not FLAG.read(node):
        raise CaseError("This can only be true. To compare less, remove the key.", node.line)
    return True


def _anchored(node: Node) -> None:
    """They are read wherever an alias stands for them."""
    if not (isinstance(node.value, list) and all(each.anchor for each in node.value)):
        raise CaseError("This is a list of values for cases to share, each with an &anchor.", node.line)


def _some_files(files: dict[str, str]) -> dict[str, str]:
    if not files:
        raise ValueError("This needs a transformation, with the file of what it gave on the platform.")
    return files


def _too_early(node: Node) -> NoReturn:
    raise CaseError(
        "`start` only queues the operation, so nothing of it has happened yet. Move this `expect` to a later "
        "item, or to the case.",
        node.line,
    )


def _is_list(node: Node) -> bool:
    return isinstance(node.value, list)


def _variable_name(name: str) -> str:
    return name.removeprefix("$").lower()


_REASON = Doubted(Leaf(LABEL.read, {"type": "string"}), _no_reason)
_NAMES = ListOf(TEXT)
_PARAMETERS = MapOf(Either(is_scalar, TEXT, _NAMES))
_VARIABLES = MapOf(VALUE, identity=_variable_name)
_STATUS = Choice("status", [status.value for status in Status])

_SETTINGS = Record(
    {
        name: {bool: FLAG, int: WHOLE, float: NUMBER, str: TEXT}[type(default)]
        for name, default in DEFAULTS.items()
        if name != "project"
    }
)
_ANSWER: dict[str, Shape] = {
    "returns": as_rows(PAYLOAD),
    "fails": Either(is_scalar, TEXT, Record({"status": WHOLE, "body": CONTENT}, required=["status"])),
    "soap_fault": Record({"code": TEXT, "reason": TEXT}, short="code", required=["code"]),
}
_MOCK = Record(
    {
        **_ANSWER,
        "answers": ListOf(
            Record({"when": TEXT, **_ANSWER}, short="returns", exclusive=list(_ANSWER)), may_be_empty=False
        ),
        "duration": NUMBER,
        "sets": _VARIABLES,
        "name": TEXT,
        "kind": TEXT,
        "operation": TEXT,
    },
    short="returns",
    exclusive=[*_ANSWER, "answers"],
)
_AS_STORED = {"as_stored": TEXT}
_REPLACEMENT = Variants(
    {
        "invoke": Record(
            {"invoke": TEXT, "asynchronous": FLAG, "raise_error": FLAG, "cancel_chain": FLAG, **_AS_STORED},
            required=["invoke"],
        ),
        "decision": Record({"decision": MapOf(DATA), **_AS_STORED}, required=["decision"]),
        "script": Record({"script": VALUE, **_AS_STORED}, required=["script"]),
        **{
            kind: Record({kind: shape, **_AS_STORED}, required=[kind])
            for each in KEYS
            for kind, shape in each.steps.items()
        },
        # The other key names the activity, and has its arguments.
        **{
            kind: Record({kind: TEXT, **_AS_STORED}, required=[kind], others=MapOf(DATA))
            for kind in ENDPOINTS
        },
    },
)
_SET_UP: dict[str, Shape] = {
    name: Named(f"given-{name}", description, shape)
    for name, description, shape in (
        ("variables", "Project variables, and other globals that every run starts with.", _VARIABLES),
        ("overrides", "Settings of activities, in place of the export's.", MapOf(MapOf(DATA))),
        ("replace", "Steps to put in place of the export's.", MapOf(_REPLACEMENT)),
        ("mocks", "Stand-ins for steps, operations and functions.", MapOf(_MOCK)),
        (
            "cache",
            "Entries of the cloud cache, by scope.",
            Record({"project": MapOf(VALUE), "env": MapOf(VALUE), "expires_in": NUMBER}),
        ),
        *(each.given for each in KEYS if each.given),
    )
}
_GIVEN = Named("given", "What is there before anything runs.", Record({"settings": _SETTINGS, **_SET_UP}))
_CREDENTIALS = Named(
    "credentials",
    "Run on a copy of the project whose credentials are invented, and whose addresses are aliases.",
    Choice("source of credentials", ["invented"]),
)
_SHARED = Named(
    "shared",
    "What is there before each case runs.",
    Record({"credentials": _CREDENTIALS, "settings": _SETTINGS, **_SET_UP}),
)

_OPERATION = Record({"name": TEXT, "status": _STATUS, "error": nullable(TEXT), "log": _NAMES}, short="name")
_AFFINITY = Record({"operations": _NAMES, "expected": FLAG}, short="operations")
_OUTCOME = Record(
    {
        "operation": TEXT,
        "status": _STATUS,
        "error": TEXT,
        **dict.fromkeys(("finished", "on_success", "on_fail", "on_soap_fault"), FLAG),
    },
    required=["operation"],
)
EXPECT = Named(
    "expect",
    "What must have happened. A key that is left out isn't compared.",
    Record(
        {
            "status": Either(_is_list, ListOf(_STATUS), nullable(_STATUS)),
            "reply": Record({"status": WHOLE, "headers": EXPECTED_HEADERS, "body": EXPECTED_CONTENT}),
            "result": Either(is_scalar, SCALAR, EXPECTED_CONTENT),
            "operations": ListOf(_OPERATION),
            **{key: shape for each in KEYS for key, shape in each.expect.items()},
            "calls": ListOf(
                Record({"name": TEXT, "body": EXPECTED_CONTENT}, short="name", others=EXPECTED_DATA)
            ),
            "variables": MapOf(EXPECTED_VALUE, may_be_incomplete=True, identity=_variable_name),
            "hazards": ListOf(Record(dict.fromkeys(("kind", "operation", "message"), TEXT), short="kind")),
            "schedules": MapOf(TEXT, may_be_incomplete=True),
            "nothing_else": Leaf(_true, {"const": True}),
            "steps": MapOf(ListOf(EXPECTED_CONTENT)),
            LOGGED: Converted(MapOf(Converted(PATH, lambda path: str(existing(path)))), _some_files),
            "truncation": ListOf(
                Record({"variable": TEXT, "kept": WHOLE, "expected": FLAG}, short="variable"),
                may_be_empty=False,
            ),
            "affinity": Either(
                lambda node: _is_list(node) and not all(map(is_scalar, node.value)),
                ListOf(_AFFINITY),
                _AFFINITY,
            ),
            "outcome": ListOf(_OUTCOME, may_be_empty=False),
        }
    ),
)


def _action(name: str, shape: Shape, expect: Shape = EXPECT, **options: Shape) -> tuple[str, Record]:
    fields = {name: shape, **options, "expect": expect}
    return name, Record(fields, required=[name], short=name, exclusive=["json", "body", "form"])


_ACTIONS = dict(
    [
        _action("operation", LABEL, variables=_VARIABLES, agent=TEXT),
        _action("start", LABEL, Leaf(_too_early, {"not": {}}), variables=_VARIABLES, agent=TEXT),
        _action(
            "api",
            TEXT,
            method=METHOD,
            json=JSON_TEXT,
            body=CONTENT,
            form=_PARAMETERS,
            params=_PARAMETERS,
            headers=HEADERS,
            timeout_seconds=NUMBER,
            variables=_VARIABLES,
            agent=TEXT,
        ),
        _action("script", VALUE, variables=_VARIABLES, agent=TEXT),
        _action("transformation", TEXT, input=PAYLOAD, variables=_VARIABLES),
        _action("advance", Record(dict.fromkeys(("days", "hours", "minutes", "seconds"), NUMBER))),
        _action("move_to", TEXT),
        _action("enable_schedules", _NAMES),
        _action("disable_schedules", _NAMES),
        _action("stop_agent", TEXT),
        _action("start_agent", TEXT),
        _action("given", Record(_SET_UP)),
    ]
)
_ACTION = Named(
    "action", "An operation's name, or another thing to do.", Variants(_ACTIONS, _ACTIONS["operation"])
)
_EXPLORE = Named(
    "explore",
    "Also run under other placements, orders and faults.",
    Either(
        is_scalar,
        FLAG,
        Record(
            {
                "faults": ListOf(Choice("fault", FAULT_KINDS)),
                **dict.fromkeys(("max_runs", "max_faults", "seed"), WHOLE),
                "max_delay": NUMBER,
            }
        ),
    ),
)
_CASE = Record(
    {
        "given": _GIVEN,
        "run": ListOf(_ACTION, may_be_empty=False),
        "expect": EXPECT,
        "skip": _REASON,
        "xfail": _REASON,
        "explore": _EXPLORE,
        "marks": _NAMES,
    },
    required=["run"],
)
VERSION_NUMBER = Leaf(_version, {"const": VERSION})
FILE = Record(
    {
        "version": VERSION_NUMBER,
        "project": PATH,
        "given": _SHARED,
        "explore": _EXPLORE,
        "marks": _NAMES,
        "shared": Leaf(_anchored, {"type": "array"}),
        "cases": MapOf(_CASE),
    },
    required=["cases"],
)
