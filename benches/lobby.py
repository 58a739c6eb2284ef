"""Lists of games, at two sizes of the database."""

import os
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path

from bulk import Postgres, Sqlite
from games import TABLE
from harness import Process, Requests, Server, compare

SIZES = (2_000, 200_000)
PAGE = 20
# Each query, and how many games it finds.
QUERIES = {
    "": PAGE,
    "status=finished": PAGE,
    "status=active": 1,
    "open=true": 0,
    "system=naval": PAGE,
    "system=naval&status=active": 1,
    "system=space-fleet": 0,
    "system=space-fleet&status=finished": 0,
}


def copy_game(database: Sqlite | Postgres, game: str, copies: int) -> None:
    """Copies the rows of a game. The copies are older, and are listed as finished."""
    numbers = (
        f"WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {copies})"
    )
    for table, key, columns, values in [
        (
            "games",
            "id",
            "system_id, status, is_public, has_open_seat, version, created_at",
            "system_id, 'finished', is_public, has_open_seat, version, created_at - n",
        ),
        ("game_tables", "game_id", "content", "content"),
        (
            "game_steps",
            "game_id",
            "version, rules_revision, created_at, progress, draws, events",
            "version, rules_revision, created_at - n, progress, draws, '[]'",
        ),
        (
            "game_members",
            "game_id",
            "user_id, is_invited, status, created_at",
            "user_id, is_invited, 'finished', created_at - n",
        ),
    ]:
        database.execute(
            f"INSERT INTO {table} ({key}, {columns}) {numbers} "
            f"SELECT 'copy-' || n, {values} FROM {table}, numbers WHERE {key} = '{game}'"
        )
    database.settle()


async def measure(folder: Path, new_database: Callable[[], Sqlite | Postgres]) -> None:
    work: dict[str, tuple[Process, Requests]] = {}
    with ExitStack() as stack:
        for size in SIZES:
            database = stack.enter_context(closing(new_database()))
            server = stack.enter_context(Server(folder, database=database.url, rate_limit="off"))
            player = await server.connect(await server.register("player"))
            copy_game(database, (await player.call("POST", "/games", TABLE))["id"], size - 1)
            for query, found in QUERIES.items():
                path = f"/api/v1/games?limit={PAGE}&{query}"
                assert len(server.fetch(path)["items"]) == found, query
                work[f"{query} at {size}"] = (server, [(path, "")])
        loads = compare(work, folder)
    for query in QUERIES:
        small, large = (loads[f"{query} at {size}"] for size in SIZES)
        print(f"?{query}: {small}; then {large}; {small.per_second / large.per_second:.2f} times as slow")


async def lobby(folder: Path) -> None:
    print("SQLite")
    await measure(folder, lambda: Sqlite(folder))
    if server := os.environ.get("QUARTERDECK_BENCH_POSTGRES"):
        print("PostgreSQL")
        await measure(folder, lambda: Postgres(server))
