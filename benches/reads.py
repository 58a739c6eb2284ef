"""Catalogue reads and verdicts, beside /healthz, a bare actix route and Datasette."""

import csv
import json
import sqlite3
import sys
from pathlib import Path
from typing import Any
from urllib.parse import quote
from urllib.request import ProxyHandler, build_opener

import cards
from harness import RELEASE, Process, Requests, Server, compare

SIZE = 30_000
SEARCHES = [f"/api/v1/cards?system=large&q={quote(f'{word} type:ship rank<=3')}" for word in cards.SEARCHED]
# Without its facets and suggestions, which our search does not work out either.
DATASETTE_SEARCHES = [
    f"/cards/cards.json?_search={word}&type=ship&rank__lte=3&_size=50&_shape=objects&_nofacet=1&_nosuggest=1"
    for word in cards.SEARCHED
]


def datasette(folder: Path) -> Process:
    """Datasette over the same cards, with a full-text index and one for the filters."""
    header, *rows = csv.reader(cards.sheet(SIZE).decode().splitlines())
    columns = ", ".join(f"{name} {cards.SYSTEM['attributes'].get(name, 'text')}" for name in header)
    with sqlite3.connect(folder / "cards.db") as database:
        database.execute(f"CREATE TABLE cards ({columns}, PRIMARY KEY (id))")
        database.executemany(f"INSERT INTO cards VALUES ({', '.join('?' * len(header))})", rows)
        database.executescript(
            """CREATE INDEX cards_by_filters ON cards (type, rank);
            CREATE VIRTUAL TABLE cards_fts USING fts5 (name, text, content="cards");
            INSERT INTO cards_fts (cards_fts) VALUES ('rebuild'); ANALYZE"""
        )
    return Process([sys.executable, "-m", "datasette", "--immutable", folder / "cards.db", "--port", "0"])


def fetch(server: Process, path: str) -> Any:
    return json.load(build_opener(ProxyHandler({})).open(f"http://{server.address}{path}"))


def gets(paths: list[str]) -> Requests:
    return [(path, "") for path in paths]


async def reads(folder: Path) -> None:
    with Server(folder) as server, Process([RELEASE / "examples/bare"]) as bare, datasette(folder) as peer:
        print(f"Idle: {server.megabytes():.0f} MB")
        client = await server.connect(await server.register("designer"))
        await client.call("PUT", "/systems/large", cards.SYSTEM)
        await client.call("PUT", "/systems/large/sets/core", cards.sheet(SIZE))
        for search, their_search in zip(SEARCHES, DATASETTE_SEARCHES, strict=True):
            ours = fetch(server, search)
            theirs = fetch(peer, their_search)
            assert len(ours["items"]) == len(theirs["rows"]) == 50
            assert ours["total"] == theirs["filtered_table_rows_count"]
        decks = (await client.call("GET", "/decks?starter=true&format=commander"))["items"]
        lists = [{"format": "commander", "cards": deck["cards"]} for deck in decks]
        assert all([(await client.call("POST", "/decks/validate", each))["legal"] for each in lists])
        slugs = [f"c{number}" for number in range(0, SIZE, 30)]
        work = {
            "Bare actix": (bare, gets(["/healthz"])),
            "/healthz": (server, gets(["/healthz"])),
            "Card by id": (server, gets([f"/api/v1/cards/large.{slug}" for slug in slugs])),
            "Search": (server, gets(SEARCHES)),
            "Validate": (server, [("/api/v1/decks/validate", json.dumps(each)) for each in lists]),
            "Datasette card": (peer, gets([f"/cards/cards/{slug}.json?_shape=array" for slug in slugs])),
            "Datasette search": (peer, gets(DATASETTE_SEARCHES)),
        }
        loads = compare(work, folder)
    for name, load in loads.items():
        print(f"{name}: {load}; {load.per_second / loads['/healthz'].per_second:.2f} of the rate of /healthz")
    for slow, fast in [("/healthz", "Bare actix"), ("Datasette search", "Search")]:
        print(
            f"{slow} takes {loads[slow].cpu_microseconds / loads[fast].cpu_microseconds:.2f} times the CPU of {fast}"
        )
