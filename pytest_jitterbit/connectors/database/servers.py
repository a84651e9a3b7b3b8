"""A real server that a case file names. All that the case does there is one transaction, never committed."""

import os
from collections.abc import Sequence
from contextlib import closing, suppress
from importlib import import_module
from typing import Any, NamedTuple

from ...errors import UnsupportedError
from ...formats.sql import split, tokenize


class Product(NamedTuple):
    """A savepoint stands in for the last commit. No statement may start with one of `committing`."""

    driver: str
    begin: Sequence[str]
    commit: Sequence[str]
    rollback: str
    committing: Sequence[str] = ()
    takes_batches: bool = True


_SAVE, _RESTORE = "SAVEPOINT jitterbit", "ROLLBACK TO SAVEPOINT jitterbit"
_SAVE_ON_SQL_SERVER = "IF @@TRANCOUNT = 0 BEGIN TRANSACTION; SAVE TRANSACTION jitterbit"
# A commit also checks the constraints that were deferred.
_CHECK = "SAVEPOINT checking", "SET CONSTRAINTS ALL IMMEDIATE", "ROLLBACK TO SAVEPOINT checking"
PRODUCTS = {
    "postgresql": Product(
        "psycopg", [_SAVE], [*_CHECK, f"RELEASE {_SAVE}", _SAVE], _RESTORE, ("END", "ABORT", "PREPARE")
    ),
    "sqlserver": Product(
        "pyodbc", [_SAVE_ON_SQL_SERVER], [_SAVE_ON_SQL_SERVER], "ROLLBACK TRANSACTION jitterbit"
    ),
    "oracle": Product(
        "oracledb",
        [_SAVE],
        [_SAVE],
        _RESTORE,
        ("CREATE", "ALTER", "DROP", "TRUNCATE", "RENAME", "COMMENT", "GRANT", "REVOKE", "ANALYZE", "PURGE"),
        takes_batches=False,
    ),
}


class ServerConnection:
    """A DB-API connection whose commits last only until it is closed."""

    def __init__(self, kind: str, variable: str) -> None:
        self._product = product = PRODUCTS[kind]
        if not variable.isidentifier():
            raise ValueError("`variable` names an environment variable. It isn't the connection string.")
        if not (address := os.environ.get(variable)):
            raise ValueError(
                f"Set the environment variable {variable} to a connection string for {product.driver}."
            )
        try:
            driver = import_module(product.driver)
        except ImportError as error:
            raise ValueError(f"The server needs its driver: pip install {product.driver} ({error})") from None
        self.Error: type[Exception] = driver.Error
        try:
            self._connection = driver.connect(address)
        except self.Error as error:
            # The driver's message may quote the password.
            raise ValueError(
                f"{product.driver} can't connect with the string in {variable} ({type(error).__name__}). "
                "Check the string, and that the server is running."
            ) from None
        self._run(*product.begin)

    def cursor(self) -> Any:
        return self._connection.cursor()

    def commit(self) -> None:
        self._run(*self._product.commit)

    def rollback(self) -> None:
        self._run(self._product.rollback)

    def close(self) -> None:
        with closing(self._connection), suppress(self.Error):
            self._connection.rollback()

    def check(self, sql: str) -> None:
        for statement in split(tokenize(sql), ";"):
            words = [token.key for token in statement if token.key in ("COMMIT", "ROLLBACK")]
            if words or statement[0].key in self._product.committing:
                raise UnsupportedError(
                    f"{[*words, statement[0].key][0]} would end the transaction that keeps a case's changes "
                    "off its server. Mock the database, or use jitterbit.connect() in a Python test."
                )

    def set_up(self, sql: str) -> None:
        self.check(sql)
        statements = [sql[each[0].start : each[-1].end] for each in split(tokenize(sql), ";")]
        self._run(*([sql] if self._product.takes_batches else statements))

    def _run(self, *statements: str) -> None:
        with closing(self.cursor()) as cursor:
            for statement in statements:
                cursor.execute(statement)
