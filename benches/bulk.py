"""Scratch databases that a benchmark fills directly, since 100,000 requests would take minutes."""

import csv
import io
import sqlite3
import subprocess
import time
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

Rows = Iterable[Sequence[object]]


class Sqlite:
    def __init__(self, folder: Path) -> None:
        self.path = folder / f"{time.monotonic_ns()}.db"
        self.url = f"sqlite://{self.path}"

    def insert(self, table: str, columns: str, rows: Rows) -> None:
        marks = ", ".join("?" for _ in columns.split(","))
        with closing(sqlite3.connect(self.path)) as connection, connection:
            connection.execute("PRAGMA cache_size = -500000")
            connection.executemany(f"INSERT INTO {table} ({columns}) VALUES ({marks})", rows)

    def execute(self, statement: str) -> None:
        with closing(sqlite3.connect(self.path)) as connection, connection:
            connection.execute(statement)

    def settle(self) -> None:
        """The service keeps no statistics in SQLite."""

    def close(self) -> None:
        self.path.unlink(missing_ok=True)


class Postgres:
    """It needs `psql`, and a superuser's URL, since it skips the checks of foreign keys."""

    def __init__(self, server: str) -> None:
        self.server = server
        self.name = f"bench_{time.monotonic_ns()}"
        self.url = urlsplit(server)._replace(path=f"/{self.name}").geturl()
        psql(server, f"CREATE DATABASE {self.name} TEMPLATE template0 ENCODING 'UTF8'")

    def insert(self, table: str, columns: str, rows: Rows) -> None:
        text = io.StringIO()
        csv.writer(text).writerows(rows)
        copy = f"COPY {table} ({columns}) FROM STDIN (FORMAT csv)"
        psql(self.url, "SET session_replication_role = replica", copy, data=text.getvalue())

    def execute(self, statement: str) -> None:
        psql(self.url, statement)

    def settle(self) -> None:
        """Does what autovacuum would have done by now, so that it does not run during a measurement."""
        psql(self.url, "VACUUM ANALYZE", "CHECKPOINT")

    def close(self) -> None:
        psql(self.server, f"DROP DATABASE {self.name} WITH (FORCE)")


def psql(url: str, *statements: str, data: str = "") -> None:
    commands = [f"--command={statement}" for statement in statements]
    subprocess.run(
        ["psql", "--quiet", "--set=ON_ERROR_STOP=1", *commands, url], input=data, text=True, check=True
    )
