"""Every documented `$jitterbit.*` variable, and what the simulator does about it.

docs/reference/variables.md is generated from this table.
"""

from collections.abc import Collection
from difflib import get_close_matches
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from ..errors import UnsupportedError
from .values import Value, to_bool, to_int, to_string
from .variables import Variables

PREFIX = "jitterbit."
_NEAR_MISS = 0.86


class Effect(StrEnum):
    """What the simulator does about a variable."""

    SIMULATED = "simulated"
    NONE = "no effect offline"
    NOT_SIMULATED = "not simulated"


class SystemVariable(NamedTuple):
    """A `name` that ends in `*` stands for a family. `default` applies while the variable is unset."""

    name: str
    effect: Effect
    note: str
    default: Value = None


def _simulated(name: str, note: str, default: Value = None) -> SystemVariable:
    return SystemVariable(name, Effect.SIMULATED, note, default)


def _inert(name: str, why: str) -> SystemVariable:
    return SystemVariable(name, Effect.NONE, why)


def _refused(name: str, where: str, default: Value = None) -> SystemVariable:
    return SystemVariable(name, Effect.NOT_SIMULATED, where, default)


_NO_HOSTED = "Nothing calls a hosted endpoint, so it reads null and nothing reads it."
_NO_LDAP = "The LDAP functions need a mock, which decides the answer."
_NO_TLS = "No connection is made, so no key or certificate is needed."
_NO_ODBC = "The test's own driver decodes the text."

_TABLE = (
    _simulated("api.request.body", "Holds the body that `call_api` sent."),
    _simulated("api.request.body.*", "Holds a field of a URL-encoded form."),
    _simulated("api.request.enum.body", "Holds the names of the form's variables."),
    _simulated("api.request.enum.headers", "Holds the names of the headers' variables."),
    _simulated("api.request.enum.mvparameters", "Holds the names of the `mvparameters` variables."),
    _simulated("api.request.enum.parameters", "Holds the names of the parameters' variables."),
    _simulated("api.request.headers.*", "Holds a header of the request."),
    _simulated("api.request.headers.fulluri", "Holds the URL that was called."),
    _simulated("api.request.method", "Holds the request's method."),
    _simulated("api.request.mvparameters.*", "Holds every value of a query parameter."),
    _simulated("api.request.parameters.*", "Holds the first value of a query parameter."),
    _simulated("api.response", "The body of the API's reply."),
    _simulated("api.response.blank_error_response", "An error's empty body stays empty.", False),
    _simulated("api.response.headers.*", "A header of the reply."),
    _simulated("api.response.status_code", "The reply's status, in place of 200 or 500."),
    _simulated("base64.encoded.string.no.wrap", "Base64 comes without line breaks.", False),
    _refused("decode.html.chars", "It stops an XPath function on XML that has an `&`.", False),
    _simulated("hmacsha1.base64encodedkey", "The HMAC-SHA1 plugin's key is in Base64.", False),
    _simulated("hmacsha1.base64encodedmessage", "Its message is in Base64.", False),
    _simulated("hmacsha1.encoding", "The encoding of its key and message.", "ASCII"),
    _simulated("hmacsha1.key", "Its key."),
    _simulated("hmacsha1.message", "The text that it signs."),
    _simulated("hmacsha1.signature", "Holds its result, in hex."),
    _simulated("hmacsha256.encoding", "The encoding of the HMAC-SHA256 plugin's key and message.", "UTF-8"),
    _simulated("hmacsha256.key", "Its key."),
    _simulated("hmacsha256.message", "The text that it signs."),
    _simulated("hmacsha256.signature", "Holds its result, in hex."),
    _refused("md5.hash.use.file.mode.string.only", "It stops a hash of binary data.", False),
    _inert("netsuite.async", "The mock answers a NetSuite call either way."),
    _inert("networking.http.query.*", _NO_HOSTED),
    _inert("networking.http.request.header.*", _NO_HOSTED),
    _inert("networking.http.request.method", _NO_HOSTED),
    _inert("networking.http.response.content_type", _NO_HOSTED),
    _inert("networking.http.response.header.*", _NO_HOSTED),
    _inert("networking.http.response.status_code", _NO_HOSTED),
    _inert("networking.peer.ip", _NO_HOSTED),
    _simulated("operation.chunking.warn_on_error", "A failed chunk is only a warning.", False),
    _simulated("operation.error", "Holds the chain's latest error."),
    _simulated("operation.guid", "Holds the id of the running operation's definition."),
    _simulated("operation.info", "Holds the operation's log messages so far."),
    _simulated("operation.last_error", "Holds the latest error, caught or not."),
    _simulated("operation.log_level", "2 drops messages from the log, and 3 warnings too.", 1),
    _simulated("operation.max_async_chain_length", "Replaces the agent's limit, where the agent allows it."),
    _simulated("operation.name", "Holds the running operation's name."),
    _simulated("operation.previous.error", "Holds the error of the operation whose action this is."),
    _simulated("operation.previous.success", "Holds that operation's log, if it succeeded."),
    _simulated("operation.project_name", "Holds the project's name."),
    _simulated("operation.warning", "Holds the operation's warnings so far."),
    _inert("operation.write_history", "It only keeps a run out of the Management Console."),
    _simulated("script.string.utf8size", "False makes `StringLength` count bytes of UTF-8.", True),
    _inert("scripting.aes.default", "The AES functions need a mock, which decides the answer."),
    _simulated("scripting.db.auto_commit", "False keeps changes back until the operation succeeds.", True),
    _inert("scripting.db.character_encoding", _NO_ODBC),
    _simulated("scripting.db.max_rows", "The most rows that a database function gives.", 10_000),
    _simulated("scripting.db.rows_affected", "Holds the number of rows that a statement changed."),
    _refused("scripting.db.search.rowset", "It stops a database function.", False),
    _simulated("scripting.db.transaction", "The database functions share a transaction.", False),
    _simulated("scripting.hex.enable_null_support", "`HexToString` goes on past a zero byte.", False),
    _simulated("scripting.hex.enable_unicode_support", "The hex functions use UTF-8.", False),
    _inert("scripting.ldap.include_dn_in_results", _NO_LDAP),
    _inert("scripting.ldap.max_search_results", _NO_LDAP),
    _inert("scripting.ldap.return_null_if_no_results", _NO_LDAP),
    _inert("scripting.ldap.scope", _NO_LDAP),
    _inert("scripting.ldap.use_paged_search", _NO_LDAP),
    _simulated("scripting.nesting.max", "How deep `RunScript` and `RunOperation` nest.", 10),
    _simulated("scripting.while.max_iterations", "The passes at which a `While` fails.", 50_000),
    _simulated("sfdc.auto_fieldstonull", "Whether an update or an upsert clears empty fields.", True),
    _inert("sfdc.dbsource.sfheader", "A wizard's success and failure files stop the test."),
    _simulated("sfdc.failure_record_count", "Holds the number of records that Salesforce refused."),
    _simulated("sfdc.query.record_count", "Holds the number of records that a query gave."),
    _simulated("sfdc.success_record_count", "Holds the number of records that Salesforce took."),
    _inert("source.db.character_encoding", _NO_ODBC),
    _simulated("source.db.preserve_char_whitespace", "A database source keeps its padding.", False),
    _simulated("source.db.schema_name_delimiter", "Stands between a schema and its table in SQL.", "."),
    _simulated("source.db.trim", "A database source's text is trimmed.", False),
    _simulated("source.file_limit", "The most files that an FTP or file share source takes."),
    _simulated("source.file_share.file_list_limit", "The most files that a file share lists, unfiltered."),
    _simulated("source.filename", "Holds the name of the file being transformed."),
    _simulated("source.filenames", "Holds the names of the files fetched."),
    _inert("source.ftp.encode_url", "File names reach the simulated server as they are."),
    _simulated("source.ftp.return_code", "Holds the FTP server's last reply code."),
    _simulated("source.ftp.transfer_timeout", "A mock that takes more seconds than this fails.", 14_400),
    _simulated("source.http.max_redirs", "The redirects to follow. A negative number is any.", 0),
    _simulated("source.http.response", "Holds the body of a failed response."),
    _simulated("source.http.response.header.*", "Holds a header of the response."),
    _inert("source.http.ssl_cert_id", _NO_TLS),
    _simulated("source.http.status_code", "Holds the response's status, or -1 without one."),
    _simulated("source.http.transfer_timeout", "A request that takes more seconds than this fails.", 3600),
    _simulated("source.locator", "Holds the path, or the FTP URL, of the file being transformed."),
    _simulated("source.locators", "Holds the same for each file fetched."),
    _simulated("source.preserve_char_whitespace", "A source's strings aren't trimmed.", False),
    _inert("source.sftp.ssh_key_id", _NO_TLS),
    _simulated("source.size", "Holds the source's size in bytes."),
    _simulated("source.sizes", "Holds the size of each file fetched."),
    _simulated("source.text.character_encoding", "The encoding of a source that states none."),
    _simulated("source.text.csv_nullable", "An empty field of delimited text is null.", False),
    _refused("target.append_date_to_success_file", "It stops a copy to a success folder."),
    _simulated("target.chunk_node_name", "The target node whose instances `target.chunk_size` counts."),
    _simulated("target.chunk_size", "The most records in one target file."),
    _simulated("target.chunking_uncombined", "Each chunk makes a target file of its own.", False),
    _inert("target.db.character_encoding", _NO_ODBC),
    _simulated("target.db.commit_chunks", "A database target commits each chunk by itself.", False),
    _simulated("target.db.include_null_in_sql_statement", "A column mapped to null is set to NULL.", False),
    _simulated("target.db.no_data_action", "What no records mean: `OK`, `Warning` or `Error`.", "Warning"),
    _simulated("target.db.pre_target_sql", "SQL that is run and committed before a target's records."),
    _simulated("target.db.schema_name_delimiter", "Stands between a schema and its table in SQL.", "."),
    _simulated("target.db.transaction", "A database target writes all of its records or none.", True),
    _simulated("target.file_count", "Holds the number of files written."),
    _simulated("target.file_share.create_directories", "Whether a file share's missing folders are made."),
    _inert("target.ftp.encode_url", "File names reach the simulated server as they are."),
    _simulated("target.ftp.return_code", "Holds the FTP server's last reply code."),
    _simulated("target.ftp.transfer_timeout", "A mock that takes more seconds than this fails.", 3600),
    _simulated("target.http.form_data", "The data is sent as a form upload.", False),
    _simulated(
        "target.http.form_data.contenttype", "The content type of that upload.", "application/octet-stream"
    ),
    _simulated("target.http.form_data.filename", "The file name of that upload."),
    _simulated("target.http.form_data.name", "The field name of that upload.", "file"),
    _simulated("target.http.max_redirs", "The redirects to follow. A negative number is any.", 0),
    _simulated("target.http.remove_trailing_linebreaks", "Line breaks at the data's end go.", False),
    _simulated("target.http.response", "Holds the body of a failed response."),
    _simulated("target.http.response.header.*", "Holds a header of the response."),
    _inert("target.http.ssl_cert_id", _NO_TLS),
    _simulated("target.http.status_code", "Holds the response's status, or -1 without one."),
    _simulated("target.http.transfer_timeout", "A request that takes more seconds than this fails.", 3600),
    _refused("target.json.array_to_object", "False stops a chunked JSON target, which would be XML.", True),
    _inert("target.sftp.ssh_key_id", _NO_TLS),
    _simulated("target.text.character_encoding", "The encoding of a target that states none."),
    _inert("target.wave.json", "A Wave target needs a mock, which receives only the data."),
    _simulated("target.xml.include_empty_xml", 'A node mapped to `""` is written.', False),
    _simulated("target.xml.include_nil_attribute", "False leaves `xsi:nil` off a null element.", True),
    _simulated("target.xml.include_null_xml", "An element mapped to null is written as nil.", True),
    _simulated("target.xml.nsprefix", "The prefix of the root's namespace.", "NS"),
    _simulated("target.xml.num_for_bool", "Booleans are 1 and 0.", True),
    _simulated("target.xml.prettify", "Elements get line breaks and tabs.", True),
    _inert("text.fixed_width_use_byte_length", "Fixed-width text stops the test."),
    _simulated("text.qualifier_required", "Every field of a text target is qualified.", False),
    _inert("transformation.auto_streaming", "It changes the agent's use of memory, and not the output."),
    _simulated("transformation.chunk_number", "Holds the number of the chunk, from 1."),
    _simulated("transformation.chunking", "Says whether the transformation is chunked."),
    _simulated("transformation.disable_normalization", "Each flat row gets a branch of its own.", False),
    _inert("transformation.jbxmlparser", "It changes the agent's use of memory, and not the output."),
    _simulated("transformation.name", "Holds the running transformation's name."),
    _simulated(
        "transformation.source.check_null_characters",
        "A NUL character in delimited text stops the test.",
        True,
    ),
    _simulated("transformation.source.thread_number", "Another spelling of `transformation.thread_number`."),
    _simulated("transformation.thread_number", "Holds the number of the chunk's thread, from 1."),
    _inert("transformation.timing_on", "It only writes a profile on the agent."),
    _simulated("transformation.total_chunks", "Holds the number of chunks."),
    _simulated("transformation.total_threads", "Holds the number of threads."),
    _simulated("transformation.trim_extra_linebreaks", "Line breaks at a mapping's end go.", True),
    _simulated("web_service.last_fault", "Holds the last SOAP fault."),
    _inert("web_service_call.max_redirs", "A mock answers the call, so nothing redirects it."),
    _simulated("web_service_call.number_of_retries", "How often a failed call is tried again.", 0),
    _simulated("web_service_call.retry_wait_seconds", "The seconds between those tries.", 0),
    _inert("web_service_call.ssl_cert_id", _NO_TLS),
    _simulated("web_service_call.status_code", "Holds the call's status, or -1 without one."),
    _inert("web_service_call.sync_response", "It only skips work on SOAP arrays."),
    _simulated("web_service_call.time_out", "A call that takes more seconds than this fails.", 3600),
    _simulated("webservice.last_fault", "The vendor's other spelling of `web_service.last_fault`."),
)
SYSTEM_VARIABLES = {each.name: each for each in _TABLE}
_FAMILIES = tuple(name.removesuffix("*") for name in SYSTEM_VARIABLES if name.endswith("*"))


@lru_cache(maxsize=1024)
def misspelling(key: str) -> str:
    """What to tell the user about a global that is nearly a system variable, and else ""."""
    name = key.removeprefix(PREFIX)
    if not key.startswith("jit") or (
        name != key and (name in SYSTEM_VARIABLES or name.startswith(_FAMILIES))
    ):
        return ""
    if name == key:
        first, _, name = key.partition(".")
        if not get_close_matches(first, [PREFIX[:-1]], cutoff=0.75):
            return ""
    nearest = get_close_matches(name, SYSTEM_VARIABLES, n=1, cutoff=_NEAR_MISS)
    return f"There is no Jitterbit variable ${key}. Did you mean ${PREFIX}{nearest[0]}?" if nearest else ""


def how_to_ignore(key: str) -> str:
    return f'To take it for an ordinary global:\n  @pytest.mark.jitterbit(ignored_variables="{key}")'


class SystemVariables:
    """A chain's `$jitterbit.*` variables, named without that prefix, with the vendor's defaults."""

    __slots__ = ("_ignored", "_variables")

    def __init__(self, variables: Variables, ignored: Collection[str] = ()) -> None:
        self._variables = variables
        self._ignored = ignored

    def __getitem__(self, name: str) -> Value:
        default, value = SYSTEM_VARIABLES[name].default, self._variables[PREFIX + name]
        return default if value is None or value == "" else value

    def __setitem__(self, name: str, value: Value) -> None:
        assert name in SYSTEM_VARIABLES or name.startswith(_FAMILIES), name
        self._variables[PREFIX + name] = value

    def unset(self, name: str) -> None:
        """One variable, or a whole family."""
        family = PREFIX + name.removesuffix("*")
        for key in [key for key in self._variables if key.startswith(family)] if "*" in name else [family]:
            self._variables.pop(key, None)

    def flag(self, name: str) -> bool:
        return to_bool(self[name])

    def number(self, name: str) -> int:
        return to_int(self[name])

    def limit(self, name: str) -> int | None:
        """A number that sets no limit unless it is positive."""
        return max(self.number(name), 0) or None

    def text(self, name: str) -> str:
        return to_string(self[name])

    def refuse(self, name: str) -> None:
        """Call this where a variable that isn't simulated would matter. It stops the test if it is set."""
        default = SYSTEM_VARIABLES[name].default
        value = self.flag(name) if isinstance(default, bool) else self[name]
        if value != default and PREFIX + name not in self._ignored:
            raise UnsupportedError(
                f"${PREFIX}{name} is set, and would matter here, but it isn't simulated. "
                + how_to_ignore(PREFIX + name)
            )
