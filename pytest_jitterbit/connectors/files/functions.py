"""File functions."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ...engine.api import SCRIPT_ABORTED, Host
from ...engine.document import Document
from ...engine.encodings import read_text
from ...errors import FileFunctionError, Missing, OperationError, ScriptError, mock_of
from ...script.functions.crypto import encode_base64
from ...script.registry import Trait, builtin, unsupported
from ...script.values import Value, to_string
from ...services.access import Mode
from ...services.contents import require_contents
from . import buffers, hazards
from .model import FileRead, FileWrite
from .places import Search, describe_miss, search
from .reading import delete, find, find_first, load
from .writing import destination, save

TEST_MODE_LIMIT = 50 * 1024


@contextmanager
def _ending_only_the_script(host: Host, function: str) -> Iterator[None]:
    host.could_arise(SCRIPT_ABORTED)
    try:
        yield
    except OperationError as error:
        raise FileFunctionError(f"{function} failed. {error.message}") from None


def _first(host: Host, source: str, filter: str) -> Document:
    activity = host.find(source, "source")
    if isinstance(activity, FileRead) and not host.mock_for(activity):
        host.stop_if_unsupported(activity)
        wanted = search(host, activity, filter=filter)
        if (name := find_first(host, wanted)) is None:
            raise OperationError(describe_miss(wanted))
        document = load(host, wanted, name)
    elif documents := host.read(activity):
        document = documents[0]
    else:
        raise OperationError(f"File not found: the mock of {activity.name!r} returned nothing.")
    if host.test_mode and len(document.data()) > TEST_MODE_LIMIT:
        raise OperationError("In test mode, a file over 50 KB can't be read.")
    return document


def _all(host: Host, source: str) -> list[Document]:
    activity = host.find(source, "source")
    if not isinstance(activity, FileRead) or host.mock_for(activity):
        return host.read(activity)
    host.stop_if_unsupported(activity)
    wanted = search(host, activity)
    if not (names := find(host, wanted)):
        raise OperationError(describe_miss(wanted))
    return [load(host, wanted, name) for name in names]


def _search(host: Host, source: str, function: str, path: str = "", filter: str = "") -> Search:
    activity = host.find(source, "source")
    if host.mock_for(activity):
        raise ScriptError(
            f"{function} can't use the mock of {activity.name!r}. Mock {function} itself:",
            missing=Missing("function", function),
            remedies=[mock_of(function)],
        )
    host.stop_if_unsupported(activity)
    if not isinstance(activity, FileRead):
        raise ScriptError(f"{function} needs an activity that reads files, and {activity.tag} doesn't.")
    return search(host, activity, path, filter)


@builtin(
    "ReadFile",
    Trait.READS_DATA,
    refers_to=("source",),
    assumed="Files are taken in the order of their names, and are never deleted or renamed.",
)
def read_file(host: Host, source: str, filter: str = "") -> str:
    """The text of the first matching file. A failure ends the script but not the operation."""
    with _ending_only_the_script(host, "ReadFile"):
        return read_text(host, _first(host, source, filter))


@builtin("Base64EncodeFile", Trait.READS_DATA, refers_to=("source",))
def base64_encode_file(host: Host, source: str, filter: str = "") -> str:
    """The first matching file, in Base64."""
    return encode_base64(host, require_contents(_first(host, source, filter).data()))


@builtin(
    "RunXSLT",
    Trait.READS_DATA,
    # The platform takes up to 100 arguments.
    refers_to=("source",) * 100,
    assumed="XSLT 1.0 only, which reaches no other file. Every matching document is transformed.",
)
def run_xslt(host: Host, stylesheet: str, document: str, *more: str) -> list[Value]:
    """Applies the stylesheet that one activity reads to the documents that the others read."""
    from ...formats.xml import read_xml
    from ...formats.xslt import BeyondXsltError, compile_stylesheet

    def parsed(file: Document) -> Any:
        is_raw = isinstance(file.content, bytes) and not file.stated_encoding
        content = require_contents(file.data()) if is_raw else read_text(host, file)
        return read_xml(content, file.name or "A document of RunXSLT", keep_comments=True)

    results: list[Value] = []
    try:
        apply = compile_stylesheet(parsed(_first(host, stylesheet, "")))
        for file in (each for source in (document, *more) for each in _all(host, source)):
            with host.budget.searching(file.size, is_sweep=True):
                results.append(apply(parsed(file)))
    except BeyondXsltError as error:
        raise unsupported("RunXSLT", f"can't run this stylesheet as XSLT 1.0 alone, since {error}") from None
    return results


@builtin(
    "WriteFile",
    Trait.WRITES_DATA,
    refers_to=("target",),
    assumed="The activity's append setting decides between appending and overwriting.",
)
def write_file(host: Host, target: str, contents: Value, filename: str = "") -> None:
    """Adds to a buffer, which is written by `FlushFile` or when the step ends without error."""
    with _ending_only_the_script(host, "WriteFile"):
        content = contents if isinstance(contents, bytes) else to_string(contents)
        buffers.add(host, host.find(target, "target"), content, filename)


@builtin("FlushFile", refers_to=("target",))
def flush_file(host: Host, target: str, filename: str = "") -> None:
    """Writes out one buffer."""
    with _ending_only_the_script(host, "FlushFile"):
        buffers.flush_one(host, host.find(target, "target"), filename)


@builtin("FlushAllFiles", refers_to=("target",))
def flush_all_files(host: Host, target: str = "") -> None:
    """Writes out every buffer, or those of one target."""
    with _ending_only_the_script(host, "FlushAllFiles"):
        buffers.flush_all(host, host.find(target, "target") if target else None)


@builtin(
    "ArchiveFile",
    Trait.READS_DATA | Trait.WRITES_DATA,
    refers_to=("source", "target"),
    assumed="Finding the target file there already is a failure, unless the target appends.",
)
def archive_file(host: Host, source: str, target: str, delete_source: bool = False) -> None:
    """Copies the first matching file to a target."""
    with _ending_only_the_script(host, "ArchiveFile"):
        document, activity = _first(host, source, ""), host.find(target, "target")
        if isinstance(activity, FileWrite) and not host.mock_for(activity):
            host.stop_if_unsupported(activity)
            copy = destination(host, activity, source=document)
            copy.disk.announce(copy.path, Mode.READ, "looked for")
            if not activity.append and copy.disk.size(copy.path) is not None:
                raise OperationError(f"{copy.path!r} exists already, and isn't overwritten.")
            save(host, copy, [document])
        else:
            host.write(activity, [document])
        if delete_source and document.locator:
            delete(host, _search(host, source, "ArchiveFile"), [document.name])


@builtin(
    "FileList",
    Trait.LISTS_FILES,
    refers_to=("source",),
    assumed="Names are sorted. An empty path keeps the activity's own.",
)
def file_list(host: Host, source: str, path: str = "", filter: str = "") -> list[Value]:
    """The names of the matching files."""
    return [*find(host, _search(host, source, "FileList", path, filter))]


@builtin(
    "DirList", Trait.LISTS_FILES, refers_to=("source",), assumed="With no filter, every folder is listed."
)
def dir_list(host: Host, source: str, path: str = "", filter: str = "") -> list[Value]:
    """The names of the matching folders."""
    wanted = _search(host, source, "DirList", path, filter or "*")
    wanted.disk.announce_listing(wanted.folder)
    return [name for name in wanted.disk.names(wanted.folder, folders=True) if wanted.matches(name)]


@builtin("DeleteFile", refers_to=("source",))
def delete_file(host: Host, source: str, filter: str = "") -> int:
    """Deletes one file, and gives 1, or 0 if there is none. Several matches is an error."""
    wanted = _search(host, source, "DeleteFile", filter=filter)
    wanted.announce()
    if len(names := wanted.names()) > 1:
        raise OperationError(f"DeleteFile found {len(names)} files for {wanted.filter!r}. Use DeleteFiles.")
    hazards.check_delete(host, wanted, names)
    delete(host, wanted, names)
    return len(names)


@builtin("DeleteFiles", refers_to=("source",))
def delete_files(host: Host, source: str, filter: str = "") -> int:
    """Deletes every matching file, and gives their number. A missing folder is an error."""
    wanted = _search(host, source, "DeleteFiles", filter=filter)
    wanted.announce()
    hazards.check_delete(host, wanted, names := wanted.names())
    if not wanted.disk.has_folder(wanted.folder):
        place = wanted.disk.place
        raise OperationError(f"DeleteFiles failed: there is no folder {wanted.folder!r} on {place}.")
    delete(host, wanted, names)
    return len(names)
