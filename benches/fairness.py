"""How long other users wait while one user keeps the server busy."""

import asyncio
import itertools
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

import cards
from client import Client
from games import TABLE, Game
from harness import Server, find, p99

SECONDS = 5
# Keeps one user under the rate limit.
PAUSE_SECONDS = 0.004
FANS = 200
PASSWORD = {"password": "correct horse battery"}

Work = Callable[[], Awaitable[object]]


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


async def flood(server: Server, token: str, request: Callable[[Client, int], Awaitable[object]]) -> None:
    """One user sends numbered requests on a hundred connections."""
    numbers = itertools.count()

    async def send() -> None:
        client = await server.connect(token)
        await repeat(lambda: request(client, next(numbers)))

    await asyncio.gather(*(send() for _ in range(100)))


async def fairness(folder: Path) -> None:
    with Server(folder, cores="0,1") as server:
        requests = await ordinary_requests(await server.connect(await server.register("player")))
        token = await server.register("heavy")
        heavy = await server.connect(token)
        await heavy.send("PUT", "/systems/large", cards.SYSTEM)
        sheet = cards.sheet(100_000)
        names = "\n".join(
            f"2 {first} {second}" for first in cards.WORDS[:200] for second in cards.WORDS[:100]
        )
        too_few = {"format": "commander", "cards": []}

        async def delete_account() -> None:
            await heavy.send("DELETE", "/me", PASSWORD)
            await asyncio.sleep(SECONDS)

        def draw(client: Client, number: int) -> Awaitable[object]:
            return client.send("GET", f"/cards/large.c{number}/image.png")

        def read_list(client: Client, _: int) -> Awaitable[object]:
            return client.send("POST", "/decks/import?format=captain", names.encode())

        def repair(client: Client, _: int) -> Awaitable[object]:
            return client.send("POST", "/decks/repair", too_few)

        quiet = await tail_latency(requests, asyncio.sleep(SECONDS))
        report("p99 when quiet", quiet, quiet)
        heavy_work: dict[str, Work] = {
            "An upload of 100,000 cards": lambda: heavy.send("PUT", "/systems/large/sets/core", sheet),
            "Pictures": lambda: flood(server, token, draw),
            "Imports of 20,000 unknown names": lambda: flood(server, token, read_list),
            "Repairs": lambda: flood(server, token, repair),
            "Deleting that account": delete_account,
        }
        for name, work in heavy_work.items():
            report(name, await tail_latency(requests, work()), quiet)
