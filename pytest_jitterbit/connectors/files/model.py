"""The activities of Temporary Storage, Local Storage, FTP and file shares."""

from dataclasses import dataclass

from ...model.activities import Activity
from ...model.components import Encrypted


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FileActivity(Activity):
    """Works on files. The endpoint's adapter is "tempstorage", "localstorage", "ftp" or "fileshare".

    `server` names the FTP server or file share, for `jitterbit.remote`.
    """

    filename: str
    path: str | Encrypted = ""
    server: str | Encrypted = ""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FileRead(FileActivity):
    """Reads the files that match `filename`: a comma list of names with `*` and `?`, or a regex."""

    delete: bool = False
    rename: str = ""
    ignore_case: bool = False
    regular_expression: bool = False
    trigger_file: str = ""
    success_folder: str | Encrypted = ""
    error_folder: str | Encrypted = ""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FileWrite(FileActivity):
    """Writes the operation's data to a file."""

    append: bool = False
    skip_empty: bool = False
    # None leaves it to the kind of storage and its variables.
    create_directories: bool | None = None
