"""How the time and memory of uploads grow with their size."""

import asyncio
import random
import time
from pathlib import Path

import cards
from harness import Server


async def publishing(folder: Path) -> None:
    for size in (3_000, 30_000, 100_000):
        with Server(folder, cores="0,1") as server:
            idle = server.megabytes()
            sheet = cards.sheet(size)
            designer = await server.connect(await server.register("designer"))
            reader = await server.connect()
            await designer.call("PUT", "/systems/large", cards.SYSTEM)
            start = time.perf_counter()
            slowest = 0.0
            upload = asyncio.create_task(designer.send("PUT", "/systems/large/sets/core", sheet))
            while not upload.done():
                asked = time.perf_counter()
                await reader.send("GET", "/cards?system=naval&q=sloop")
                slowest = max(slowest, time.perf_counter() - asked)
                await asyncio.sleep(0.005)
            assert (await reader.call("GET", "/cards?system=large"))["total"] == size
            took = time.perf_counter() - start
            memory = (
                f"{server.megabytes() - idle:.0f} MB more, {server.megabytes('VmHWM') - idle:.0f} at most"
            )
            print(f"{size:,} cards: {took:.2f} s, {memory}; slowest read {slowest * 1e3:.0f} ms")


async def imports(folder: Path) -> None:
    """The slowest list is one in which no name matches."""
    rng = random.Random(1)
    with Server(folder) as server:
        client = await server.connect()
        for size in (200, 2_000, 20_000):
            lines = "\n".join(f"2 {' '.join(rng.sample(cards.WORDS, 2))}" for _ in range(size)).encode()
            before = server.cpu_seconds()
            answers = [await client.call("POST", "/decks/import?format=captain", lines) for _ in range(5)]
            assert all(answer["problems"] and not answer["cards"] for answer in answers)
            print(f"{size:,} unknown names: {(server.cpu_seconds() - before) / 5 * 1e3:.1f} ms CPU")
