"""Durable moves, beside boardgame.io's in memory, and live streams."""

import asyncio
import itertools
import json
import random
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from client import Client
from harness import ROUNDS, SECONDS, Load, Process, Server, median, p99

CONCURRENT_PLAYERS = 20
PEERS = Path(__file__).parent / "peers"
TABLE = {
    "system": "naval",
    "format": "ensign",
    "visibility": "public",
    "seats": [{"deck": "ensign-iron-wall"}, {"deck": "ensign-wolf-pack"}],
}


@dataclass
class Game:
    """A naval game in which one user makes random moves for both seats."""

    state: Any
    rng: random.Random
    last_posted: float = 0.0

    @classmethod
    async def start(cls, client: Client, seed: int | None = None) -> Self:
        table = TABLE if seed is None else TABLE | {"seed": seed}
        return cls(await client.call("POST", "/games", table), random.Random(seed))

    async def move(self, client: Client) -> float:
        """Lists the actions and plays one. Gives the seconds that both took."""
        start = time.perf_counter()
        path = f"/games/{self.state['id']}/actions"
        version = self.state["version"]
        action = self.rng.choice((await client.call("GET", path))["items"])
        self.last_posted = time.perf_counter()
        self.state = await client.call("POST", path, {"version": version, "action": action})
        assert self.state["version"] == version + 1
        return time.perf_counter() - start

    def is_active(self) -> bool:
        return bool(self.state["status"] == "active")


async def players(server: Server) -> list[Client]:
    return [
        await server.connect(await server.register(f"player-{number}"))
        for number in range(CONCURRENT_PLAYERS)
    ]


async def timed(
    server: Server, clients: list[Client], play: Callable[[Client], Awaitable[list[float]]]
) -> Load:
    """Has every client play at once. Each gives the seconds of each of its moves."""
    start = time.perf_counter()
    before = server.cpu_seconds()
    waits = [wait for waits in await asyncio.gather(*map(play, clients)) for wait in waits]
    cpu = (server.cpu_seconds() - before) / len(waits)
    return Load(len(waits) / (time.perf_counter() - start), cpu * 1e6, p99(waits) * 1e3)


async def boardgame_io(peer: Process) -> Load:
    command = ["node", str(PEERS / "duel-players.cjs"), peer.address, str(CONCURRENT_PLAYERS), str(SECONDS)]
    driver = await asyncio.create_subprocess_exec(*command, stdout=asyncio.subprocess.PIPE)
    assert driver.stdout
    await driver.stdout.readline()
    before = peer.cpu_seconds()
    waits = json.loads(await driver.stdout.readline())
    cpu = (peer.cpu_seconds() - before) / len(waits)
    assert await driver.wait() == 0
    return Load(len(waits) / SECONDS, cpu * 1e6, p99(waits))


async def moves(folder: Path) -> None:
    async def play_a_game(client: Client) -> list[float]:
        game = await Game.start(client)
        waits = []
        while game.is_active():
            waits.append(await game.move(client))
        return waits

    with Server(folder) as server, Process(["node", PEERS / "duel-server.cjs"]) as peer:
        clients = await players(server)
        rounds = [
            (await timed(server, clients, play_a_game), await boardgame_io(peer)) for _ in range(ROUNDS)
        ]
    ours, theirs = map(median, zip(*rounds, strict=True))
    print(f"Quarterdeck: {ours}\nboardgame.io: {theirs}")
    print(f"Ours takes {ours.cpu_microseconds / theirs.cpu_microseconds:.2f} of the CPU")


async def late_moves(folder: Path) -> None:
    """Few random games last 300 moves, so each round has all its players repeat one that does."""

    async def play_until(client: Client, seed: int, made: int) -> Game:
        game = await Game.start(client, seed)
        while game.is_active() and game.state["version"] < made:
            await game.move(client)
        return game

    async def time_moves_from(seed: int, made: int) -> Load:
        games = {client: await play_until(client, seed, made) for client in clients}

        async def play(client: Client) -> list[float]:
            return [await games[client].move(client) for _ in range(20)]

        return await timed(server, clients, play)

    with Server(folder, rate_limit="off") as server:
        clients = await players(server)
        seeds = itertools.count()
        rounds: list[list[Load]] = []
        while len(rounds) < ROUNDS:
            tried = {next(seeds): client for client in clients}
            games = await asyncio.gather(*(play_until(client, seed, 320) for seed, client in tried.items()))
            for seed in (seed for seed, game in zip(tried, games, strict=True) if game.is_active()):
                rounds.append([await time_moves_from(seed, made) for made in (10, 300)])
    early, late = map(median, zip(*rounds, strict=True))
    print(f"From move 10: {early}\nFrom move 300: {late}")
    print(f"The later takes {late.cpu_microseconds / early.cpu_microseconds:.2f} of the CPU")


async def streams(folder: Path) -> None:
    """1,000 games with 5 listeners each. 20 of them have a move under way at any time."""
    delays: list[float] = []
    frames: dict[str, asyncio.Queue[bytes]] = {}

    async def listen(listener: Client, game: Game) -> None:
        while frame := await listener.chunk():
            if b"id: " in frame:
                delays.append(time.perf_counter() - game.last_posted)
                frames[game.state["id"]].put_nowait(frame)

    async def wait_for_listeners(game: Game) -> None:
        for _ in range(5):
            assert f"id: {game.state['version']}\n".encode() in await frames[game.state["id"]].get()

    async def play(client: Client, games: list[Game]) -> None:
        for game in games * 10:
            await game.move(client)
            await wait_for_listeners(game)

    with Server(folder, rate_limit="off") as server:
        tables = {client: [await Game.start(client) for _ in range(50)] for client in await players(server)}
        listening = []
        for game in (game for games in tables.values() for game in games):
            frames[game.state["id"]] = asyncio.Queue()
            for _ in range(5):
                listener = await server.connect()
                await listener.open("GET", f"/api/v1/games/{game.state['id']}/events")
                listening.append(asyncio.create_task(listen(listener, game)))
            await wait_for_listeners(game)
        delays.clear()
        await asyncio.gather(*(play(client, games) for client, games in tables.items()))
        print(f"{len(listening):,} streams: {server.megabytes('VmHWM'):.0f} MB at most")
        print(f"From posting a move to a listener's reading it: p99 {p99(delays) * 1e3:.1f} ms")
        for task in listening:
            task.cancel()
