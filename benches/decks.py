"""Reads of stored decks, at two sizes of the database."""

import asyncio
import os
import random
import time
from contextlib import ExitStack, closing
from pathlib import Path

from bulk import Postgres
from harness import Process, Requests, Server, compare, cpu_each, report

SIZES = (1_000, 100_000)
WRITERS = 20


async def register_writers(server: Server) -> list[str]:
    return [await server.register(f"builder-{number}") for number in range(WRITERS)]


async def card_pool(server: Server) -> list[str]:
    client = await server.connect()
    return [card["id"] for card in (await client.call("GET", "/cards?limit=500"))["items"]]


async def save_decks(server: Server, tokens: list[str], size: int) -> list[str]:
    """Saves decks of 20 entries, half of them public, and gives the ids of those."""
    rng = random.Random(1)
    pool = await card_pool(server)
    public: list[str] = []

    async def save(token: str) -> None:
        builder = await server.connect(token)
        for number in range(size // WRITERS):
            cards = [{"card": card, "count": 2} for card in rng.sample(pool, 20)]
            visibility = ["public", "private"][number % 2]
            deck = {"name": f"Deck {number}", "format": "captain", "cards": cards, "visibility": visibility}
            saved = await builder.call("POST", "/decks", deck)
            public.extend([saved["id"]] if visibility == "public" else [])

    await asyncio.gather(*map(save, tokens))
    return public


async def fill(server: Server, size: int) -> dict[str, Requests]:
    """Saves decks, and gives the requests that read them."""
    pool = await card_pool(server)
    tokens = await register_writers(server)
    start = time.perf_counter()
    public = await save_decks(server, tokens, size)
    print(f"Saved {size:,} decks, {size / (time.perf_counter() - start):,.0f} a second")
    client = await server.connect()
    holding = (await client.call("GET", f"/decks?card={pool[0]}"))["items"]
    assert len(holding) == 50 and all({"card": pool[0], "count": 2} in deck["cards"] for deck in holding)
    paths = {
        "List": ["", "?format=captain"],
        "Search by card": [f"?card={card}" for card in pool],
        "List by system and format": ["?system=naval&format=captain"],
        "Search without a card": [f"?without={card}" for card in pool],
        "Read": [f"/{deck}" for deck in random.Random(1).choices(public, k=5000)],
    }
    return {name: [(f"/api/v1/decks{path}", "") for path in each] for name, each in paths.items()}


async def lookup_costs(server: Server) -> dict[str, float]:
    """Milliseconds of CPU for each request that has to find a few decks among all."""
    player = await server.connect(await server.register("player"))
    table = {
        "system": "naval",
        "format": "ensign",
        "seats": [{"deck": "ensign-iron-wall"}, {"bot": "random"}],
    }

    async def get(query: str) -> float:
        return await cpu_each(server, 100, lambda _: player.send("GET", f"/decks?limit=20&{query}"))

    return {
        "Starting a bot game": await cpu_each(server, 40, lambda _: player.send("POST", "/games", table)),
        "starter=true": await get("starter=true"),
        "author=, who has decks": await get("author=builder-7"),
        "author=, who has none": await get("author=player"),
        "q with no match": await get("q=zebra"),
    }


async def measure(folder: Path, databases: list[str]) -> None:
    work: dict[str, tuple[Process, Requests]] = {}
    lookups = []
    with ExitStack() as servers:
        for size, database in zip(SIZES, databases, strict=True):
            server = servers.enter_context(Server(folder, database=database, rate_limit="off"))
            reads = await fill(server, size)
            lookups.append(await lookup_costs(server))
            work |= {f"{name} at {size:,}": (server, requests) for name, requests in reads.items()}
        loads = compare(work, folder)
    for name in reads:
        small, large = (loads[f"{name} at {size:,}"] for size in SIZES)
        print(f"{name}: {small}; then {large}; {small.per_second / large.per_second:.2f} times as slow")
    for name, baseline in lookups[0].items():
        report(name, lookups[1][name], baseline)


async def decks(folder: Path) -> None:
    print("SQLite")
    await measure(folder, ["", ""])
    if server := os.environ.get("QUARTERDECK_BENCH_POSTGRES"):
        print("PostgreSQL")
        with closing(Postgres(server)) as small, closing(Postgres(server)) as large:
            await measure(folder, [small.url, large.url])
