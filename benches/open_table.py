"""A move at an open table of four seats and 400 cards, beside a naval one."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from client import Client
from games import Game, timed
from harness import ROUNDS, Load, Server, median, p99, report
from storage import used_bytes

SEATS = 4
DECK_SIZE = 100
TABLES = 5
# About an hour of play. Each seat ends with some 15 cards on the table, and more than that in its discard pile.
MOVES = 1000
SYSTEM = {
    "name": "Lanterns",
    "visibility": "public",
    "zones": ["main"],
    "types": {"unit": "main"},
    "table": {"opening_hand": 7, "counters": [{"name": "Life", "start": 40}]},
}


@dataclass
class Table:
    """Each seat has a user, a connection and a deck of 100 different cards."""

    id: str
    seats: list[Client]
    rng: random.Random
    state: Any
    last_posted: float = 0.0

    async def move(self) -> float:
        """Lists the actions as the naval move does, and plays a likely one. Gives the seconds that both took."""
        start = time.perf_counter()
        seat = self.state["seat"]
        if self.rng.random() < 0.1:
            seat = (seat + 1) % SEATS
            self.state = await self.seats[seat].call("GET", f"/games/{self.id}")
        else:
            await self.seats[seat].send("GET", f"/games/{self.id}/actions")
        body = {"version": self.state["version"], "action": likely_action(self.state["view"], seat, self.rng)}
        self.last_posted = time.perf_counter()
        self.state = await self.seats[seat].call("POST", f"/games/{self.id}/actions", body)
        return time.perf_counter() - start


def likely_action(view: Any, seat: int, rng: random.Random) -> Any:
    own = {name: view["places"][place] for name, place in view["players"][seat]["places"].items()}
    deck, hand, table = own["draw_pile"], own["hand"], own["table"]
    spot = {"x": rng.randrange(1000), "y": rng.randrange(1000)}

    def one_of(place: Any) -> list[int]:
        return [rng.choice(place["cards"])["handle"]]

    if deck["cards"]:
        return {"type": "shuffle", "place": deck["id"]}
    weighted: list[tuple[int, Any]] = [
        (8, {"type": "change_seat_counter", "seat": rng.randrange(SEATS), "name": "Life", "amount": -1}),
        (5, {"type": "pass_turn"}),
        (3, {"type": "chat", "message": "Any response to that?"}),
        (1, {"type": "roll", "sides": 20}),
    ]
    if deck["count"]:
        weighted += [(16, {"type": "draw", "count": 1}), (1, {"type": "search", "pile": deck["id"]})]
    if hand["cards"]:
        weighted += [(18, {"type": "move", "cards": one_of(hand), "to": table["id"], "at": [spot]})]
    if table["cards"]:
        everything = [card["handle"] for card in table["cards"]]
        weighted += [
            (25, {"type": "rotate", "cards": one_of(table), "degrees": 90}),
            (4, {"type": "rotate", "cards": everything, "degrees": 0}),
            (8, {"type": "move", "cards": one_of(table), "to": table["id"], "at": [spot]}),
            (5, {"type": "change_card_counter", "cards": one_of(table), "name": "+1/+1", "amount": 1}),
            (table["count"], {"type": "move", "cards": one_of(table), "to": own["discard_pile"]["id"]}),
        ]
    weights, actions = zip(*weighted, strict=True)
    return rng.choices(actions, weights)[0]


class Club:
    """Users with decks, who start tables."""

    def __init__(self, server: Server) -> None:
        self.server = server
        self.tokens: list[str] = []
        self.decks: list[str] = []

    async def publish(self) -> None:
        self.tokens = [await self.server.register(f"seat-{seat}") for seat in range(SEATS)]
        designer = await self.server.connect(self.tokens[0])
        rows = "".join(f"Lantern Bearer {number},unit\n" for number in range(SEATS * DECK_SIZE))
        await designer.send("PUT", "/systems/lanterns", SYSTEM)
        await designer.send("PUT", "/systems/lanterns/sets/core", f"name,type\n{rows}".encode())
        await designer.send(
            "PUT", "/formats/glow", {"system": "lanterns", "name": "Glow", "visibility": "public"}
        )
        for seat, token in enumerate(self.tokens):
            numbers = range(seat * DECK_SIZE, (seat + 1) * DECK_SIZE)
            cards = [{"card": f"lanterns.lantern-bearer-{number}", "count": 1} for number in numbers]
            deck = {"name": "Glow", "format": "glow", "cards": cards}
            self.decks.append((await (await self.server.connect(token)).call("POST", "/decks", deck))["id"])

    async def start(self, seed: int) -> Table:
        seats = [await self.server.connect(token) for token in self.tokens]
        wanted = [{"deck": self.decks[0]}, *[{"open": True}] * (SEATS - 1)]
        game = await seats[0].call("POST", "/games", {"system": "lanterns", "seats": wanted})
        for client, deck in zip(seats[1:], self.decks[1:], strict=True):
            game = await client.call("POST", f"/games/{game['id']}/join", {"deck": deck})
        return Table(game["id"], seats, random.Random(seed), game)


async def open_table(folder: Path) -> None:
    database = folder / "tables.db"

    async def measure(play: Callable[[Client], Awaitable[list[float]]]) -> tuple[Load, float]:
        """The load, and the bytes stored for a move."""
        clients = [await server.connect(club.tokens[0]) for _ in range(TABLES)]
        counts = []

        async def counted(client: Client) -> list[float]:
            waits = await play(client)
            counts.append(len(waits))
            return waits

        before = used_bytes(database)
        load = await timed(server, clients, counted)
        return load, (used_bytes(database) - before) / sum(counts)

    async def play_naval(client: Client) -> list[float]:
        waits: list[float] = []
        while len(waits) < MOVES:
            game = await Game.start(client)
            while game.is_active():
                waits.append(await game.move(client))
        return waits

    async def play_open(_: Client) -> list[float]:
        table = await club.start(next(seeds))
        return [await table.move() for _ in range(MOVES)]

    with Server(folder, database=f"sqlite://{database}", rate_limit="off") as server:
        club = Club(server)
        await club.publish()
        seeds = iter(range(1000))
        rounds = [(await measure(play_open), await measure(play_naval)) for _ in range(ROUNDS)]
        delays = await time_streams([await club.start(next(seeds)) for _ in range(TABLES)], club)
    loads = []
    for name, measured in zip(("An open table", "Naval"), zip(*rounds, strict=True), strict=True):
        loads.append(median([load for load, _ in measured]))
        print(f"{name}: {loads[-1]}, {sum(size for _, size in measured) / ROUNDS:,.0f} bytes stored")
    report("A move, against a naval one", loads[0].cpu_microseconds, loads[1].cpu_microseconds, "µs CPU")
    print(f"From posting a move to each seat's reading it: p99 {p99(delays) * 1e3:.1f} ms")


async def time_streams(tables: list[Table], club: Club) -> list[float]:
    """Every table plays as fast as it can, with a stream open for each seat."""
    delays: list[float] = []

    async def read_frame(stream: Client, table: Table) -> None:
        frame = b""
        while b"id: " not in frame or not frame.endswith(b"\n\n"):
            frame += await stream.chunk()
        delays.append(time.perf_counter() - table.last_posted)

    async def play(table: Table) -> None:
        streams = [await club.server.connect(token) for token in club.tokens]
        for stream in streams:
            await stream.open("GET", f"/api/v1/games/{table.id}/events?after={table.state['version']}")
        for _ in range(MOVES):
            await asyncio.gather(table.move(), *(read_frame(stream, table) for stream in streams))

    await asyncio.gather(*map(play, tables))
    return delays
