"""How long other users wait while one user keeps the server busy."""

import asyncio
import functools
import itertools
import os
import statistics
import time
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import cards
from client import Client
from games import TABLE, Game
from harness import Server, find, p99

SECONDS = 5
# Keeps one user under the rate limit.
PAUSE_SECONDS = 0.004
FANS = 200
FAIRNESS_ROUNDS = 3
QUIET = "p99 when quiet"
PASSWORD = {"password": "correct horse battery"}

Work = Callable[[], Awaitable[object]]
# Given the server's address and a token.
HeavyWork = Callable[[str, str], Coroutine[None, None, None]]


async def tail_latency(requests: dict[str, Work], busy: Awaitable[object]) -> dict[str, float]:
    """The p99 of each kind of request in milliseconds. They are sent in turn until `busy` ends."""
    task = asyncio.ensure_future(busy)
    waits: dict[str, list[float]] = {name: [] for name in requests}
    while not task.done():
        for name, request in requests.items():
            start = time.perf_counter()
            await request()
            waits[name].append(time.perf_counter() - start)
            await asyncio.sleep(PAUSE_SECONDS)
    await task
    return {name: p99(samples) * 1e3 for name, samples in waits.items()}


async def repeat(work: Work) -> None:
    end = time.perf_counter() + SECONDS
    while time.perf_counter() < end:
        await work()


def report(what: str, busy: dict[str, float], quiet: dict[str, float]) -> None:
    ratios = (f"{name} {wait:.1f} ms, {wait / quiet[name]:.1f} times" for name, wait in busy.items())
    print(f"{what}: {'; '.join(ratios)}")


async def ordinary_requests(player: Client) -> dict[str, Work]:
    deck = await player.call("POST", "/decks/ensign-iron-wall/fork", {})
    game = await Game.start(player)
    numbers = itertools.count()

    async def move() -> None:
        nonlocal game
        game = game if game.is_active() else await Game.start(player)
        await game.move(player)

    return {
        "search": lambda: player.send("GET", "/cards?system=naval&q=sloop"),
        "save": lambda: player.send("PATCH", f"/decks/{deck['id']}", {"name": f"Deck {next(numbers)}"}),
        "move": move,
    }


def fan_set(attack: int) -> list[dict[str, object]]:
    ship = {"type": "ship", "rank": 1, "movement": 1, "attack": attack, "defense": 4, "arrows": ["n"]}
    return [ship | {"name": f"Kraken {number}"} for number in range(20)]


async def fans(folder: Path) -> None:
    """Rate limits are off, since one address registers all the fans."""
    with Server(folder, cores="0,1", rate_limit="off") as server:
        for number in range(FANS):
            fan = await server.connect(await server.register(f"fan-{number}"))
            await fan.send("PUT", "/systems/naval/sets/reef", fan_set(1))
            reef = {"system": "naval", "name": "Reef", "extends": "ensign", "sets": ["reef"]}
            await fan.send("PUT", "/formats/reef", reef)
        player = await server.connect(await server.register("player"))
        requests = await ordinary_requests(player)
        # The client fails on any refusal, so a 409 would end the run.
        requests = {"save": requests["save"], "new game": lambda: player.send("POST", "/games", TABLE)}
        attacks = itertools.cycle(range(2, 9))

        async def public_tag() -> str:
            head = (await (await server.connect()).open("GET", "/api/v1/systems/naval")).decode()
            return find(r"etag: (\S+)", head)

        async def edit() -> None:
            await fan.send("PUT", "/systems/naval/sets/reef", fan_set(next(attacks)))

        tag = await public_tag()
        quiet = await tail_latency(requests, asyncio.sleep(SECONDS))
        report("p99 while one of 200 fans edits in a loop", await tail_latency(requests, repeat(edit)), quiet)
        assert await public_tag() == tag


async def flood(address: str, token: str, request: Callable[[Client, int], Awaitable[object]]) -> None:
    """One user sends numbered requests on a hundred connections."""
    numbers = itertools.count()

    async def send() -> None:
        client = await Client.connect(address, token)
        await repeat(lambda: request(client, next(numbers)))

    await asyncio.gather(*(send() for _ in range(100)))


async def upload(address: str, token: str) -> None:
    client = await Client.connect(address, token)
    await client.send("PUT", "/systems/large", cards.SYSTEM)
    await client.send("PUT", "/systems/large/sets/core", large_sheet())


async def draw(address: str, token: str) -> None:
    await flood(
        address, token, lambda client, number: client.send("GET", f"/cards/large.c{number}/image.png")
    )


async def read_lists(address: str, token: str) -> None:
    names = (f"2 {first} {second}" for first in cards.WORDS[:200] for second in cards.WORDS[:100])
    text = "\n".join(names).encode()
    await flood(address, token, lambda client, _: client.send("POST", "/decks/import?format=captain", text))


async def repair(address: str, token: str) -> None:
    too_few = {"format": "commander", "cards": []}
    await flood(address, token, lambda client, _: client.send("POST", "/decks/repair", too_few))


async def delete_account(address: str, token: str) -> None:
    await (await Client.connect(address, token)).send("DELETE", "/me", PASSWORD)
    await asyncio.sleep(SECONDS)


@functools.cache
def large_sheet() -> bytes:
    return cards.sheet(100_000)


def run_idly(work: HeavyWork, address: str, token: str) -> None:
    """The heavy user's own client is not the server's cost, so it runs only when a core is free."""
    os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
    asyncio.run(work(address, token))


async def fairness(folder: Path) -> None:
    """A p99 of a few hundred requests rests on a handful of them, so each figure is the median of several rounds."""
    rounds = [await fairness_round(folder) for _ in range(FAIRNESS_ROUNDS)]
    medians = {
        name: {kind: statistics.median(each[name][kind] for each in rounds) for kind in waits}
        for name, waits in rounds[0].items()
    }
    for name, waits in medians.items():
        report(name, waits, medians[QUIET])


async def fairness_round(folder: Path) -> dict[str, dict[str, float]]:
    heavy_work: dict[str, HeavyWork] = {
        "An upload of 100,000 cards": upload,
        "Pictures": draw,
        "Imports of 20,000 unknown names": read_lists,
        "Repairs": repair,
        "Deleting that account": delete_account,
    }
    with Server(folder, cores="0,1") as server, ProcessPoolExecutor(1, get_context("spawn")) as heavy:
        loop = asyncio.get_running_loop()
        await loop.run_in_executor(heavy, large_sheet)
        requests = await ordinary_requests(await server.connect(await server.register("player")))
        token = await server.register("heavy")
        waits = {QUIET: await tail_latency(requests, asyncio.sleep(2 * SECONDS))}
        for name, work in heavy_work.items():
            busy = loop.run_in_executor(heavy, run_idly, work, server.address, token)
            waits[name] = await tail_latency(requests, busy)
    return waits
