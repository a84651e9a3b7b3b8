"""Endpoints and their activities: the steps that move data in and out of an operation.

Text settings may hold `[variable]` placeholders, which are filled in when the activity runs.
"""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal

from .components import Component, Encrypted

# A call takes a request and gives a response.
Role = Literal["source", "target", "call"]


@dataclass(frozen=True, eq=False, repr=False)
class Endpoint(Component):
    """A connection. `adapter` is Studio's word for its type, such as "tempstorage" or "database".

    In Design Studio each source and target is its own connection, and has an endpoint of the same name.
    """

    kind = "endpoint"

    adapter: str

    @property
    def tag(self) -> str:
        return f"<TAG>endpoint:{self.adapter}/{self.name}</TAG>"


@dataclass(frozen=True)
class TextOptions:
    """How an activity's data is laid out as text. An empty `encoding` or `line_end` means the default.

    `default_encoding` applies when neither the activity nor a `character_encoding` variable names one.
    """

    encoding: str = ""
    ignore_first: int = 0
    ignore_last: int = 0
    write_headers: bool = False
    line_end: str = ""
    default_encoding: str = "utf-8"


@dataclass(frozen=True, eq=False, repr=False)
class Activity(Component):
    """`function` is Studio's word for what it does, such as "tempstorage_read"."""

    kind = "activity"

    _: KW_ONLY
    endpoint: Endpoint
    function: str
    role: Role
    text: TextOptions = field(default_factory=TextOptions)
    # Set when an option that we don't simulate is on. It completes "It can't be run because ...".
    unsupported: str = ""

    @property
    def tag(self) -> str:
        path = "/".join((self.endpoint.adapter, self.endpoint.name, self.function, self.full_name))
        return f"<TAG>activity:{path}</TAG>"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FileActivity(Activity):
    """The endpoint's adapter is "tempstorage", "localstorage", "ftp" or "fileshare".

    `server` names the FTP server or file share, for `jitterbit.remote`.
    """

    filename: str
    path: str | Encrypted = ""
    server: str | Encrypted = ""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FileRead(FileActivity):
    """`filename` is a filter: names with `*` and `?`, separated by commas, or a regular expression."""

    delete: bool = False
    rename: str = ""
    ignore_case: bool = False
    regular_expression: bool = False
    trigger_file: str = ""
    success_folder: str | Encrypted = ""
    error_folder: str | Encrypted = ""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FileWrite(FileActivity):
    append: bool = False
    skip_empty: bool = False
    # None leaves it to the kind of storage and its variables.
    create_directories: bool | None = None


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class VariableActivity(Activity):
    variable: str
    append: bool = False


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class HttpRequest(Activity):
    """`url` is added to `base_url`, unless it is a full URL. `response_target` is given the response."""

    method: str
    url: str | Encrypted
    base_url: str = ""
    headers: Mapping[str, str] = field(default_factory=dict)
    # Sent unless `headers` has a Content-Type of its own.
    content_type: str = ""
    params: Mapping[str, str] = field(default_factory=dict)
    ignore_errors: bool = False
    response_target: Component | None = None


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class DatastoreActivity(Activity):
    """`function` is "insert_items", "update_items", "query_items" or "delete_items"."""

    storage: str
    filters: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class DatabaseQuery(Activity):
    """With no `sql`, the transformation that follows says which tables to read, as in Design Studio."""

    sql: str = ""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ConnectorActivity(Activity):
    """Salesforce, NetSuite, SOAP or any other system that only a mock can stand in for."""

    query: str = ""
    # What a Salesforce write works on, and the field by which an upsert finds a record.
    object_name: str = ""
    external_id: str = ""
    # One that a test described stands for a web service, whatever its adapter.
    built: bool = False


@dataclass(frozen=True, eq=False, repr=False)
class PreviousTarget(Component):
    """The source "Use Source from Previous Operation": what the operation before this one wrote."""

    kind = "activity"

    name: str = "Source from previous operation"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Email(Component):
    """A notification. As an operation's step it is a target, and carries the data as an attachment."""

    kind = "email"

    to: str
    subject: str = ""
    body: str = ""
    sender: str = ""
    cc: str = ""
    bcc: str = ""
    reply_to: str = ""
