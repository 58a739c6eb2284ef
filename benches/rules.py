"""Verdicts, candidates and repairs under intricate deck rules, at two sizes of the pool."""

import json
import os
import random
import statistics
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from urllib.parse import quote

import guilds
from client import Client
from harness import Process, Requests, Server, compare

SMALL, LARGE = 2_000, 30_000
QUERIES = [f"type:{kind} cost<=6" for kinds in guilds.TYPES.values() for kind in kinds]
REPAIRS = 100


def listed(system: str, deck: guilds.Deck) -> dict[str, Any]:
    cards = [{"card": f"{system}.{card}", "count": count} for card, count in deck.items()]
    return {"format": system, "cards": cards}


def posts(route: str, bodies: list[dict[str, Any]]) -> Requests:
    return [(f"/api/v1/decks/{route}", json.dumps(body)) for body in bodies]


async def verdicts(client: Client, lists: list[dict[str, Any]]) -> Requests:
    assert all([(await client.call("POST", "/decks/validate", each))["legal"] for each in lists])
    return posts("validate", lists)


async def naval_verdicts(client: Client) -> Requests:
    decks = (await client.call("GET", "/decks?starter=true&format=commander"))["items"]
    return await verdicts(client, [{"format": "commander", "cards": deck["cards"]} for deck in decks])


async def publish(client: Client, size: int, decks: list[guilds.Deck]) -> dict[str, Requests]:
    """Publishes a pool, and gives the requests to measure in it."""
    system = f"guilds-{size}"
    await client.call("PUT", f"/systems/{system}", guilds.SYSTEM)
    await client.call("PUT", f"/systems/{system}/sets/core", guilds.pool(size))
    definition = {"system": system, "name": "Standard", "visibility": "public", "rules": guilds.RULES}
    await client.call("PUT", f"/formats/{system}", definition | {"anchors": {"leader": "zone:leader"}})
    lists = [listed(system, deck) for deck in decks]
    # Only those that fill a page, as every search does.
    asked = [each | {"q": query} for each in lists for query in QUERIES]
    full = [each for each in asked if (await client.call("POST", "/decks/candidates", each))["total"] >= 50]
    assert full
    return {
        "Verdict": await verdicts(client, lists),
        "Candidates": posts("candidates", full),
        "Search": [(f"/api/v1/cards?system={system}&q={quote(query)}", "") for query in QUERIES],
    }


async def repairs(server: Server, size: int, decks: list[guilds.Deck]) -> None:
    client = await server.connect()
    cards = guilds.pool(SMALL)
    chance = random.Random(2)
    milliseconds: list[float] = []
    proven = 0
    while len(milliseconds) < REPAIRS:
        illegal = listed(f"guilds-{size}", guilds.spoilt(chance.choice(decks), cards, chance))
        if not (await client.call("POST", "/decks/validate", illegal))["legal"]:
            before = server.cpu_seconds()
            repair = await client.call("POST", "/decks/repair", illegal)
            milliseconds.append((server.cpu_seconds() - before) * 1e3)
            assert repair["verdict"]["legal"], illegal
            proven += repair["minimal"]
    cost = f"median {statistics.median(milliseconds):.1f} ms CPU, longest {max(milliseconds):.0f} ms"
    print(f"Repair at {size:,}: {cost}; {proven} of {REPAIRS} proven shortest")


async def rules(folder: Path) -> None:
    chance = random.Random(1)
    cards = guilds.pool(SMALL)
    decks = [guilds.legal_deck(cards, chance) for _ in range(20)]
    with ExitStack() as servers:
        server = servers.enter_context(Server(folder))
        client = await server.connect(await server.register("designer"))
        work: dict[str, tuple[Process, Requests]] = {
            "/healthz": (server, [("/healthz", "")]),
            "Naval verdict": (server, await naval_verdicts(client)),
        }
        for size in (SMALL, LARGE):
            requests = await publish(client, size, decks)
            work |= {f"{name} at {size:,}": (server, sent) for name, sent in requests.items()}
        if binary := os.environ.get("QUARTERDECK_BENCH_BASELINE"):
            baseline = servers.enter_context(Server(folder, binary=binary))
            work["Baseline's naval verdict"] = (baseline, await naval_verdicts(await baseline.connect()))
        loads = compare(work, folder)
        for name, load in loads.items():
            rate = load.per_second / loads["/healthz"].per_second
            print(f"{name}: {load}; {rate:.2f} of the rate of /healthz")
        pairs = [(f"Candidates at {size:,}", f"Search at {size:,}") for size in (SMALL, LARGE)]
        pairs.append((f"Verdict at {LARGE:,}", f"Verdict at {SMALL:,}"))
        pairs.extend([("Naval verdict", "Baseline's naval verdict")] if binary else [])
        for one, other in pairs:
            ratio = loads[one].cpu_microseconds / loads[other].cpu_microseconds
            print(f"{one} takes {ratio:.2f} times the CPU of {other}")
        for size in (SMALL, LARGE):
            await repairs(server, size, decks)
