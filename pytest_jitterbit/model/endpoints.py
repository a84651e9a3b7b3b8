"""The builders that `Project` hands out, one per type of endpoint. Each method adds an activity."""

import codecs
from collections.abc import Mapping
from functools import partialmethod
from itertools import count
from posixpath import join
from typing import Any, TypeVar

from ..errors import check_flags
from .activities import (
    Activity,
    ConnectorActivity,
    DatabaseQuery,
    DatastoreActivity,
    Endpoint,
    FileRead,
    FileWrite,
    HttpRequest,
    Role,
    TextOptions,
    VariableActivity,
)
from .catalog import Catalog

_A = TypeVar("_A", bound=Activity)
_FLAGS = ("append", "delete", "ignore_errors", "skip_empty")


def _known(encoding: str) -> str:
    """A misspelt encoding fails on the line that names it."""
    codecs.lookup(encoding or "utf-8")
    return encoding


class EndpointBuilder:
    def __init__(self, catalog: Catalog, endpoint: Endpoint) -> None:
        self._catalog = catalog
        self._endpoint = endpoint
        self._numbers: dict[str, count[int]] = {}
        self.name = endpoint.name
        self.tag = endpoint.tag

    def _is_taken(self, name: str) -> bool:
        namesakes = self._catalog.under(f"/{self.name}/{name}")
        return any(isinstance(each, Activity) and each.endpoint is self._endpoint for each in namesakes)

    def _add(self, kind: type[_A], verb: str, role: Role, name: str | None, **settings: Any) -> _A:
        if name is not None and self._is_taken(name):
            raise ValueError(f"The endpoint {self.name!r} already has an activity named {name!r}.")
        while name is None or self._is_taken(name):
            number = next(self._numbers.setdefault(verb, count(1)))
            name = verb if number == 1 else f"{verb} {number}"
        check_flags(**{flag: settings[flag] for flag in _FLAGS if flag in settings})
        settings.setdefault("function", f"{self._endpoint.adapter}_{verb.lower()}")
        activity = kind(name, endpoint=self._endpoint, role=role, **settings)
        self._catalog.add(activity)
        return activity


class FileEndpoint(EndpointBuilder):
    """Temporary Storage, Local Storage, an FTP server or a file share."""

    def __init__(self, catalog: Catalog, endpoint: Endpoint, root: str = "") -> None:
        super().__init__(catalog, endpoint)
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
        text = TextOptions(_known(encoding), ignore_first, ignore_last)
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
            text=TextOptions(_known(encoding), write_headers=write_headers, line_end=line_end),
            **self._place(filename, path),
        )

    def _place(self, filename: str, path: str) -> dict[str, str]:
        if not isinstance(filename, str):
            raise TypeError(
                f"A file name is text, and several filters go in one, with commas: not {filename!r}."
            )
        return {"filename": filename, "path": join(self._root, path), "server": self.name}


class VariableEndpoint(EndpointBuilder):
    def __init__(self, catalog: Catalog, endpoint: Endpoint, variable: str) -> None:
        super().__init__(catalog, endpoint)
        self._variable = variable

    def read(self, *, ignore_first: int = 0, name: str | None = None) -> VariableActivity:
        text = TextOptions(ignore_first=ignore_first)
        return self._add(VariableActivity, "Read", "source", name, variable=self._variable, text=text)

    def write(
        self, *, append: bool = False, write_headers: bool = False, name: str | None = None
    ) -> VariableActivity:
        text = TextOptions(write_headers=write_headers)
        return self._add(
            VariableActivity, "Write", "target", name, variable=self._variable, append=append, text=text
        )


class HttpEndpoint(EndpointBuilder):
    def __init__(
        self, catalog: Catalog, endpoint: Endpoint, base_url: str, headers: Mapping[str, str]
    ) -> None:
        super().__init__(catalog, endpoint)
        self._base_url = base_url
        self._headers = dict(headers)

    def request(
        self,
        method: str,
        path: str = "",
        *,
        headers: Mapping[str, str] | None = None,
        params: Mapping[str, str] | None = None,
        content_type: str = "",
        encoding: str = "",
        ignore_errors: bool = False,
        name: str | None = None,
    ) -> HttpRequest:
        """GET and HEAD are sources. Other verbs send the operation's data. The response is the next data."""
        method = method.upper()
        return self._add(
            HttpRequest,
            method,
            "source" if method in ("GET", "HEAD") else "call",
            name,
            method=method,
            base_url=self._base_url,
            url=path,
            content_type=content_type,
            text=TextOptions(_known(encoding)),
            headers={**self._headers, **(headers or {})},
            params=dict(params or {}),
            ignore_errors=ignore_errors,
        )

    get = partialmethod(request, "GET")
    head = partialmethod(request, "HEAD")
    post = partialmethod(request, "POST")
    put = partialmethod(request, "PUT")
    patch = partialmethod(request, "PATCH")
    delete = partialmethod(request, "DELETE")


class DatastoreEndpoint(EndpointBuilder):
    """Each activity works on the storage that it names, or else on the one named like the endpoint."""

    def insert(self, storage: str = "", *, name: str | None = None) -> DatastoreActivity:
        return self._items("Insert", "call", storage, name, {})

    def update(self, storage: str = "", *, name: str | None = None) -> DatastoreActivity:
        return self._items("Update", "call", storage, name, {})

    def delete(self, storage: str = "", *, name: str | None = None) -> DatastoreActivity:
        return self._items("Delete", "call", storage, name, {})

    def query(self, storage: str = "", *, name: str | None = None, **filters: object) -> DatastoreActivity:
        return self._items("Query", "source", storage, name, filters)

    def _items(
        self, verb: str, role: Role, storage: str, name: str | None, filters: Mapping[str, object]
    ) -> DatastoreActivity:
        settings = {"function": f"{verb.lower()}_items", "storage": storage or self.name, "filters": filters}
        return self._add(DatastoreActivity, f"{verb} Items", role, name, **settings)


class DatabaseEndpoint(EndpointBuilder):
    def query(self, sql: str, *, name: str | None = None) -> DatabaseQuery:
        return self._add(DatabaseQuery, "Query", "source", name, sql=sql)


class ConnectorEndpoint(EndpointBuilder):
    """An outside system, whose activities run only through `jitterbit.mock`."""

    def query(self, query: str = "", *, name: str | None = None) -> ConnectorActivity:
        return self._add(ConnectorActivity, "Query", "source", name, query=query, built=True)

    def call(self, name: str) -> ConnectorActivity:
        return self._add(ConnectorActivity, "Call", "call", name, built=True)
