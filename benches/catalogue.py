"""What edits of the catalogue cost, in CPU and in memory, as it grows."""

import asyncio
from collections.abc import Awaitable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import cards
from client import Client
from harness import Server, cpu_each, report

LARGE = 30_000
# Long enough for the indexes to be built after an upload, and for freed memory to be returned.
SETTLING_SECONDS = 2


def format_of(system: str, banned_attack: int = 30) -> dict[str, Any]:
    rules = [
        {"kind": "count", "code": "deck_size", "of": "zone:main", "min": 40},
        {"kind": "copies", "code": "copy_limit", "max": 3},
        {"kind": "sum", "code": "ranks", "of": "type:ship", "attribute": "rank", "max": 200},
        {"kind": "forbid", "code": "banned", "of": f"type:ship rarity:rare attack={banned_attack}"},
    ]
    return {"system": system, "name": "Standard", "visibility": "public", "rules": rules}


def deck_in(system: str, first_card: int = 0) -> dict[str, Any]:
    entries = [{"card": f"{system}.c{first_card + number}", "count": 2} for number in range(20)]
    return {"format": system, "cards": entries}


async def publish(designer: Client, system: str, size: int) -> None:
    """A system with one set, and a format of the same id."""
    await designer.send("PUT", f"/systems/{system}", cards.SYSTEM)
    await designer.send("PUT", f"/systems/{system}/sets/core", cards.sheet(size))
    await designer.send("PUT", f"/formats/{system}", format_of(system))
    await settle(designer, system, size)


async def settle(client: Client, system: str, size: int) -> None:
    await asyncio.sleep(SETTLING_SECONDS)
    assert (await client.call("GET", f"/cards?system={system}"))["total"] == size


async def many_sets(folder: Path) -> None:
    header, *rows = cards.sheet(LARGE).splitlines()
    seconds = {}
    for set_size in (100, LARGE):
        with Server(folder) as server:
            designer = await server.connect(await server.register("designer"))
            await designer.send("PUT", "/systems/large", cards.SYSTEM)
            await designer.send("PUT", "/formats/large", format_of("large"))
            before = server.cpu_seconds()
            for first in range(0, LARGE, set_size):
                sheet = b"\n".join([header, *rows[first : first + set_size]])
                await designer.send("PUT", f"/systems/large/sets/s{first}", sheet)
            await settle(designer, "large", LARGE)
            seconds[set_size] = server.cpu_seconds() - before
    report("300 sets of 100 cards, against one sheet", seconds[100], seconds[LARGE], "s CPU")


async def format_edits(server: Server, designer: Client) -> None:
    async def cost(system: str) -> float:
        async def edit(number: int) -> None:
            await designer.send("PUT", f"/formats/{system}", format_of(system, number % 30))
            await designer.send("POST", "/decks/validate", deck_in(system))

        return await cpu_each(server, 40, edit)

    report(
        "A format edit and a verdict, at 30,000 cards against 100", await cost("large"), await cost("small")
    )


async def past_verdicts(server: Server, designer: Client) -> None:
    moments = []
    for number in range(10):
        sheet = f"name,type,rank\nPromo,ship,{number}".encode()
        await designer.send("PUT", "/systems/large/sets/promo", sheet)
        await asyncio.sleep(0.01)
        moments.append(datetime.now(UTC).isoformat())
        await asyncio.sleep(0.01)
    await designer.send("DELETE", "/systems/large/sets/promo")
    await settle(designer, "large", LARGE)

    async def cost(dates: int, lists: int) -> float:
        def validate(number: int) -> Awaitable[bytes]:
            deck = deck_in("large", number % lists) | {"as_of": moments[number % dates]}
            return designer.send("POST", "/decks/validate", deck)

        return await cpu_each(server, 200, validate)

    repeated = await cost(dates=1, lists=1)
    report("as_of on alternating dates, against one date", await cost(dates=10, lists=1), repeated)
    report("The same, with a new list each time", await cost(dates=10, lists=1000), repeated)


async def memory(folder: Path) -> None:
    with Server(folder) as server:
        designer = await server.connect(await server.register("designer"))
        idle = server.megabytes()
        await publish(designer, "large", LARGE)
        loaded = server.megabytes()
        for number in range(15):
            await designer.send("PATCH", "/systems/large/sets/core", {"name": f"Core {number}"})
        await settle(designer, "large", LARGE)
        report("Memory after 15 renames of a set, against before", server.megabytes(), loaded, "MB")
        await designer.send("DELETE", "/systems/large")
        await asyncio.sleep(10 * SETTLING_SECONDS)
        print(f"After the system's deletion: {server.megabytes():.0f} MB; before its upload: {idle:.0f} MB")


async def crowded_lists(folder: Path) -> None:
    systems = [f"game-{number}" for number in range(10)]
    database = f"sqlite://{folder}/crowded.db"
    with Server(folder, database=database) as server:
        token = await server.register("designer")
        designer = await server.connect(token)
        for system in systems:
            await publish(designer, system, 10_000)
            for number in range(5):
                deck = deck_in(system, number) | {"name": "Deck", "visibility": "public"}
                await designer.send("POST", "/decks", deck)

    async def costs(budget: int) -> list[float]:
        with Server(folder, database=database, options=["--catalogue-memory", str(budget)]) as server:
            client = await server.connect(token)
            idle = server.megabytes()
            for system in systems * 2:
                await client.send("GET", f"/cards?system={system}")
            await asyncio.sleep(SETTLING_SECONDS)
            print(
                f"With a budget of {budget} MB, searching every system took {server.megabytes() - idle:.0f} MB"
            )
            decks = await cpu_each(server, 50, lambda _: client.send("GET", "/decks"))
            formats = await cpu_each(server, 50, lambda _: client.send("GET", "/formats"))
            return [decks, formats]

    crowded = await costs(64)
    roomy = await costs(1024)
    for path, cost, baseline in zip(["/decks", "/formats"], crowded, roomy, strict=True):
        report(f"GET {path} when the systems do not fit, against when they do", cost, baseline)


async def catalogue(folder: Path) -> None:
    await many_sets(folder)
    with Server(folder) as server:
        designer = await server.connect(await server.register("designer"))
        await publish(designer, "small", 100)
        await publish(designer, "large", LARGE)
        await format_edits(server, designer)
        await past_verdicts(server, designer)
    await memory(folder)
    await crowded_lists(folder)
