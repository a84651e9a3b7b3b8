"""A throwaway PostgreSQL server. It listens only on a socket in its own temporary folder."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest


@contextmanager
def postgres_server():
    """Gives a function that connects to it."""
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not initdb or os.name != "posix":
        pytest.skip(
            "PostgreSQL's server isn't installed, or there are no Unix sockets: apt install postgresql"
        )
    psycopg = pytest.importorskip(
        "psycopg", reason="PostgreSQL's driver isn't installed: pip install psycopg"
    )
    # The server refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [Path(initdb).resolve().with_name(program), "-D", "data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, timeout=120)

        run("initdb", "--username=test", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        run("pg_ctl", "start", "--wait", "--log=log", "-o", f"-F -h '' -k '{folder}'")
        try:
            yield partial(psycopg.connect, host=folder, user="test", dbname="postgres")
        finally:
            run("pg_ctl", "stop", "--mode=immediate")
