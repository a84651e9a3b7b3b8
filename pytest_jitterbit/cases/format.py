"""Version 1 of the case file. Files are read by this description, and the JSON Schema is made from it.

Users keep these files for years: a key may be added, but none may go or change its meaning.
"""

from typing import NoReturn

from ..connectors.database.given import DATABASE
from ..errors import CaseError
from ..exploration.options import FAULT_KINDS
from ..grammar.literals import (
    CONTENT,
    DATA,
    EXPECTED_CONTENT,
    EXPECTED_DATA,
    EXPECTED_VALUE,
    FLAG,
    JSON_TEXT,
    NUMBER,
    PATH,
    SCALAR,
    TEXT,
    VALUE,
    WHOLE,
    is_content,
    is_scalar,
    nullable,
)
from ..grammar.nodes import Node
from ..grammar.parts import Choice, Either, Leaf, ListOf, MapOf, Named, Record, Rows, Shape, Variants
from ..settings import DEFAULTS
from ..trace.events import Status

VERSION = 1
# The keys of `expect` that stand for markers. They are the author's own, and no update changes them.
CLAIMS = ("truncation", "affinity", "outcome")
ENDPOINTS = (
    "temporary_storage",
    "local_storage",
    "ftp",
    "file_share",
    "variable_endpoint",
    "http",
    "datastore",
    "database",
    "salesforce",
    "api",
    "connector",
)
_NO_REASON = ("", "false", "no", "n", "off", "null", "~", "none", "nil", "never", "nothing", "n/a", "0", "-")
_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")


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


def _reason(node: Node) -> str:
    reason: str = TEXT.read(node)
    if reason.strip(" .").lower() in _NO_REASON:
        raise CaseError(f"This takes a reason, so {node} wouldn't turn it off. Remove the key.", node.line)
    return reason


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


def _one_or_by_name(org: Record) -> Shape:
    """A project with one org needn't name it."""
    return Either(
        lambda node: not isinstance(node.value, dict) or node.keys.keys() <= org.fields.keys(),
        org,
        MapOf(org),
    )


_REASON = Leaf(_reason, {"type": "string"})
_TEXTS = MapOf(TEXT)
_NAMES = ListOf(TEXT)
_PARAMETERS = MapOf(Either(is_scalar, TEXT, _NAMES))
_HEADERS = MapOf(TEXT, identity=str.lower)
_VARIABLES = MapOf(VALUE, identity=_variable_name)
_ROWS = Rows(ListOf(MapOf(DATA)))
_STATUS = Choice("status", [status.value for status in Status])
_METHOD = Choice("method", _METHODS)

_SETTINGS = Record(
    {
        name: {bool: FLAG, int: WHOLE, float: NUMBER, str: TEXT}[type(default)]
        for name, default in DEFAULTS.items()
        if name != "project"
    }
)
_ROUTE = Record(
    {
        "method": _METHOD,
        "url": TEXT,
        "status": WHOLE,
        "headers": _HEADERS,
        "body": CONTENT,
        "json": JSON_TEXT,
        "fails": TEXT,
    },
    required=["url"],
    exclusive=["body", "json", "fails"],
)
_ANSWER: dict[str, Shape] = {
    "returns": Rows(VALUE),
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
_REJECTION = Record({"object": TEXT, "where": TEXT, "error": TEXT}, required=["object", "error"])
_ORG = Record(
    {"records": MapOf(_ROWS), "reject": ListOf(_REJECTION), "fields": MapOf(_NAMES), "run_as": TEXT}
)
_STORAGE = Record(
    {
        "type": Choice("type of storage", ["key", "status"]),
        "fields": _TEXTS,
        "retries": WHOLE,
        "retry_minutes": WHOLE,
        "items": Rows(ListOf(MapOf(nullable(TEXT)))),
    },
    short="items",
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
        "email": Record(
            {"email": Record(dict.fromkeys(("to", "cc", "sender", "subject", "body"), TEXT))},
            required=["email"],
        ),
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
        ("files", "Files, by their source or place.", MapOf(Either(is_content, CONTENT, MapOf(CONTENT)))),
        ("http", "The replies to HTTP requests.", ListOf(_ROUTE)),
        ("mocks", "Stand-ins for steps, operations and functions.", MapOf(_MOCK)),
        (
            "salesforce",
            "The records of a Salesforce org, and those that it refuses.",
            _one_or_by_name(_ORG),
        ),
        (
            "databases",
            "Databases, by their endpoint, source or target.",
            MapOf(DATABASE),
        ),
        (
            "cache",
            "Entries of the cloud cache, by scope.",
            Record({"project": MapOf(VALUE), "env": MapOf(VALUE), "expires_in": NUMBER}),
        ),
        ("datastore", "Cloud Datastore storages, with their items.", MapOf(_STORAGE)),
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
_EXPECTED_HEADERS = MapOf(TEXT, may_be_incomplete=True)
_EXPECTED_FILES = MapOf(EXPECTED_CONTENT, may_be_incomplete=True)
_EXPECTED_ROWS = ListOf(MapOf(EXPECTED_DATA, may_be_incomplete=True))
_EXPECTED_TABLES = MapOf(_EXPECTED_ROWS)
_AFFINITY = Record({"operations": _NAMES, "expected": FLAG}, short="operations")
_EMAIL = Record(
    {
        **dict.fromkeys(("to", "cc", "bcc", "sender", "reply_to", "subject", "body"), TEXT),
        "attachments": _EXPECTED_FILES,
    }
)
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
            "reply": Record({"status": WHOLE, "headers": _EXPECTED_HEADERS, "body": EXPECTED_CONTENT}),
            "result": Either(is_scalar, SCALAR, EXPECTED_CONTENT),
            "operations": ListOf(_OPERATION),
            "files": MapOf(_EXPECTED_FILES, may_be_incomplete=True),
            "requests": ListOf(
                Record(
                    {"method": _METHOD, "url": TEXT, "headers": _EXPECTED_HEADERS, "body": EXPECTED_CONTENT}
                )
            ),
            "emails": ListOf(_EMAIL),
            "calls": ListOf(
                Record({"name": TEXT, "body": EXPECTED_CONTENT}, short="name", others=EXPECTED_DATA)
            ),
            "cache": ListOf(
                Record({"key": TEXT, "scope": TEXT, "value": EXPECTED_VALUE, "expires": TEXT}, short="key")
            ),
            "datastore": MapOf(_EXPECTED_ROWS, may_be_incomplete=True),
            "variables": MapOf(EXPECTED_VALUE, may_be_incomplete=True, identity=_variable_name),
            "hazards": ListOf(Record(dict.fromkeys(("kind", "operation", "message"), TEXT), short="kind")),
            "steps": MapOf(ListOf(EXPECTED_CONTENT)),
            "databases": MapOf(_EXPECTED_TABLES),
            "salesforce": _one_or_by_name(Record({"records": _EXPECTED_TABLES})),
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
        _action("operation", TEXT, variables=_VARIABLES, agent=TEXT),
        _action("start", TEXT, Leaf(_too_early, {"not": {}}), variables=_VARIABLES, agent=TEXT),
        _action(
            "api",
            TEXT,
            method=_METHOD,
            json=JSON_TEXT,
            body=CONTENT,
            form=_PARAMETERS,
            params=_PARAMETERS,
            headers=_HEADERS,
            timeout_seconds=NUMBER,
            variables=_VARIABLES,
            agent=TEXT,
        ),
        _action("script", VALUE, variables=_VARIABLES, agent=TEXT),
        _action("transformation", TEXT, input=VALUE, variables=_VARIABLES),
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
        "cases": MapOf(_CASE),
    },
    required=["cases"],
)
