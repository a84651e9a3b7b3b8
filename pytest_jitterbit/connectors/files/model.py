"""The activities of Temporary Storage, Local Storage, FTP and file shares, and their builder."""

from dataclasses import dataclass
from posixpath import join

from ...errors import check_flags
from ...formats.placeholders import KEYWORDS
from ...model.activities import Activity, TextOptions
from ...model.components import Encrypted
from ...model.endpoints import EndpointBuilder, HasComponents, known_encoding
from ...model.stores import Store

REMOTE_ADAPTERS = ("ftp", "fileshare")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FileActivity(Activity):
    """Works on files. The endpoint's adapter is "tempstorage", "localstorage", "ftp" or "fileshare".

    `server` names the FTP server or file share, for `jitterbit.remote`.
    """

    keywords = KEYWORDS

    filename: str
    path: str | Encrypted = ""
    server: str | Encrypted = ""

    @property
    def is_outside(self) -> bool:
        return self.endpoint.adapter in REMOTE_ADAPTERS

    @property
    def store(self) -> Store:
        folder, server = (None if isinstance(each, Encrypted) else each for each in (self.path, self.server))
        kind, is_expression = self.endpoint.adapter, "filename" in self.bracketed
        server = server if self.is_outside else ""
        return Store(kind, self.filename, folder, server, is_expression, lasts=kind != "tempstorage")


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

    @property
    def bracketed(self) -> tuple[str, ...]:
        return ("filename",) if self.regular_expression else ()


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FileWrite(FileActivity):
    """Writes the operation's data to a file."""

    append: bool = False
    skip_empty: bool = False
    # None leaves it to the kind of storage and its variables.
    create_directories: bool | None = None


class FileEndpoint(EndpointBuilder):
    """Temporary Storage, Local Storage, an FTP server or a file share."""

    def __init__(self, project: HasComponents, name: str, adapter: str, root: str = "") -> None:
        super().__init__(project, name, adapter)
        self._root = root

    def read(
        self,
        filename: str,
        *,
        path: str = "",
        delete: bool = False,
        rename: str = "",
        encoding: str = "",
        ignore_first: int = 0,
        ignore_last: int = 0,
        trigger_file: str = "",
        success_folder: str = "",
        error_folder: str = "",
        name: str | None = None,
    ) -> FileRead:
        """Read every file that matches, then perhaps delete or rename it.

        Nothing is read until `trigger_file` is there. The two folders get copies, in Local Storage.
        """
        if delete and rename:
            raise ValueError("A Read activity can delete its files or rename them, not both.")
        text = TextOptions(known_encoding(encoding), ignore_first, ignore_last)
        return self._add(
            FileRead,
            "Read",
            "source",
            name,
            delete=delete,
            rename=rename,
            text=text,
            trigger_file=trigger_file,
            success_folder=success_folder,
            error_folder=error_folder,
            **self._place(filename, path),
        )

    def write(
        self,
        filename: str,
        *,
        path: str = "",
        append: bool = False,
        skip_empty: bool = False,
        encoding: str = "",
        write_headers: bool = False,
        line_end: str = "",
        create_directories: bool | None = None,
        name: str | None = None,
    ) -> FileWrite:
        """Write the operation's data, over any file of that name unless `append` is set."""
        if create_directories is not None:
            check_flags(create_directories=create_directories)
        return self._add(
            FileWrite,
            "Write",
            "target",
            name,
            append=append,
            skip_empty=skip_empty,
            create_directories=create_directories,
            text=TextOptions(known_encoding(encoding), write_headers=write_headers, line_end=line_end),
            **self._place(filename, path),
        )

    def _place(self, filename: str, path: str) -> dict[str, str]:
        if not isinstance(filename, str):
            raise TypeError(
                f"A file name is text, and several filters go in one, with commas: not {filename!r}."
            )
        return {"filename": filename, "path": join(self._root, path), "server": self.name}
