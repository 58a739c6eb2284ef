"""Moves and deck saves on PostgreSQL, with one node and with two. Everything shares both cores."""

import asyncio
import itertools
import os
import random
import statistics
import time
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, closing
from pathlib import Path

from bulk import Postgres
from client import Client
from games import CONCURRENT_PLAYERS, Game
from harness import ROUNDS, SECONDS, Server, p99

# A user's connection to each node. Requests take them in turn, as through a round-robin proxy.
Connections = list[Client]
# It works until a time of `time.perf_counter`, and gives the seconds of each write.
Writer = Callable[[Connections, float], Awaitable[list[float]]]


async def make_moves(connections: Connections, end: float) -> list[float]:
    clients = itertools.cycle(connections)
    waits = []
    while time.perf_counter() < end:
        game = await Game.start(next(clients))
        while game.is_active() and time.perf_counter() < end:
            waits.append(await game.move(next(clients)))
    return waits


async def save_decks(connections: Connections, end: float) -> list[float]:
    clients = itertools.cycle(connections)
    pool = [card["id"] for card in (await next(clients).call("GET", "/cards?limit=500"))["items"]]
    waits = []
    while (start := time.perf_counter()) < end:
        cards = [{"card": card, "count": 2} for card in random.sample(pool, 20)]
        await next(clients).send("POST", "/decks", {"name": "Deck", "format": "captain", "cards": cards})
        waits.append(time.perf_counter() - start)
    return waits


def machine_cpu_seconds() -> float:
    user, nice, system, _, _, irq, soft_irq = map(int, Path("/proc/stat").read_text().split()[1:8])
    return (user + nice + system + irq + soft_irq) / os.sysconf("SC_CLK_TCK")


async def measure(nodes: list[Server], users: list[Connections], write: Writer) -> dict[str, float]:
    """PostgreSQL's CPU is the machine's, less that of the nodes and of this script."""

    def clocks() -> list[float]:
        of_nodes = sum(node.cpu_seconds() for node in nodes)
        return [time.perf_counter(), of_nodes, machine_cpu_seconds() - of_nodes - time.process_time()]

    before = clocks()
    by_user = await asyncio.gather(*(write(user, before[0] + SECONDS) for user in users))
    seconds, node_cpu, database_cpu = (end - start for start, end in zip(before, clocks(), strict=True))
    waits = [wait for waits in by_user for wait in waits]
    return {
        "a second": len(waits) / seconds,
        "µs CPU on the nodes": node_cpu / len(waits) * 1e6,
        "µs CPU in PostgreSQL": database_cpu / len(waits) * 1e6,
        "ms at p99": p99(waits) * 1e3,
    }


async def nodes(folder: Path) -> None:
    for count in (1, 2):
        with closing(Postgres(os.environ["QUARTERDECK_BENCH_POSTGRES"])) as database, ExitStack() as running:
            servers = [
                running.enter_context(Server(folder, cores="0,1", database=database.url, rate_limit="off"))
                for _ in range(count)
            ]
            tokens = [await servers[0].register(f"player-{number}") for number in range(CONCURRENT_PLAYERS)]
            users = [[await server.connect(token) for server in servers] for token in tokens]
            for name, write in [("Moves", make_moves), ("Saves", save_decks)]:
                rounds = [await measure(servers, users, write) for _ in range(ROUNDS)]
                figures = (
                    f"{statistics.median(each[unit] for each in rounds):,.0f} {unit}" for unit in rounds[0]
                )
                print(f"{name} on {count} node(s):", ", ".join(figures))
