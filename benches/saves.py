"""The CPU of saving a deck, beside that of another binary."""

import os
import statistics
from pathlib import Path

import decks
from harness import BINARY, ROUNDS, Server, report

DECKS = 2_000


async def milliseconds_for_a_save(folder: Path, binary: str) -> float:
    with Server(folder, rate_limit="off", binary=binary) as server:
        tokens = await decks.register_writers(server)
        before = server.cpu_seconds()
        await decks.save_decks(server, tokens, DECKS)
        return (server.cpu_seconds() - before) / DECKS * 1e3


async def saves(folder: Path) -> None:
    baseline = os.environ.get("QUARTERDECK_BENCH_BASELINE")
    if not baseline:
        print("Skipped: QUARTERDECK_BENCH_BASELINE names no binary to compare with.")
        return
    rounds = [
        [await milliseconds_for_a_save(folder, binary) for binary in (BINARY, baseline)]
        for _ in range(ROUNDS)
    ]
    cost, earlier = map(statistics.median, zip(*rounds, strict=True))
    report("A save, against the baseline's", cost, earlier)
