"""The WebAssembly package in Node.js, beside the server: its size, loading a system, and verdicts."""

import json
import random
import subprocess
from pathlib import Path
from typing import Any

import guilds
from harness import Server
from rules import SMALL, listed, publish

PACKAGE = Path(__file__).parents[1] / "crates/wasm"


def measure(address: str, lists: dict[str, Any]) -> None:
    for command in (["ci", "--no-audit", "--no-fund"], ["run", "--silent", "build"]):
        subprocess.run(["npm", "--prefix", PACKAGE, *command], check=True, stdout=subprocess.DEVNULL)
    script = Path(__file__).with_name("offline.mjs")
    # Both cores, since the module is compiled on other threads than the one that is timed.
    subprocess.run(
        ["taskset", "-c", "0,1", "node", script, f"http://{address}"],
        input=json.dumps(lists).encode(),
        check=True,
    )


async def offline(folder: Path) -> None:
    chance = random.Random(1)
    decks = [guilds.legal_deck(guilds.pool(SMALL), chance) for _ in range(20)]
    system = f"guilds-{SMALL}"
    with Server(folder) as server:
        client = await server.connect(await server.register("designer"))
        await publish(client, SMALL, decks)
        lists = {
            system: [listed(system, deck) for deck in decks],
            "naval": (await client.call("GET", "/decks?starter=true&system=naval"))["items"],
        }
        measure(server.address, lists)
