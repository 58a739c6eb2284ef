"""The bytes that a deck and a move add to a SQLite file."""

import sqlite3
from contextlib import closing
from pathlib import Path

import decks
from games import Game
from harness import Server

DECKS = 2_000
MOVES = 10_000


def used_bytes(database: Path) -> int:
    """The pages in use, those in the write-ahead log included."""
    with closing(sqlite3.connect(f"file:{database}?mode=ro", uri=True)) as connection:
        pages, free, size = (
            connection.execute(f"PRAGMA {name}").fetchone()[0]
            for name in ("page_count", "freelist_count", "page_size")
        )
    return int((pages - free) * size)


async def storage(folder: Path) -> None:
    database = folder / "storage.db"
    with Server(folder, database=f"sqlite://{database}", rate_limit="off") as server:
        before = used_bytes(database)
        await decks.fill(server, DECKS)
        print(f"A deck of 20 entries: {(used_bytes(database) - before) / DECKS:,.0f} bytes")

        client = await server.connect(await server.register("player"))
        before = used_bytes(database)
        moves = 0
        while moves < MOVES:
            game = await Game.start(client, seed=moves)
            while game.is_active():
                await game.move(client)
                moves += 1
        print(
            f"A naval move, with its share of the game: {(used_bytes(database) - before) / moves:,.0f} bytes"
        )
