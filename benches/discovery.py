"""Finding and counting public decks at two sizes of the database, and what that costs a save."""

import asyncio
import itertools
import json
import os
import random
import statistics
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bulk import Postgres, Sqlite
from client import Client
from harness import ROUNDS, Server

SIZES = [int(size) for size in os.environ.get("QUARTERDECK_BENCH_DECKS", "10000 100000").split()]
ROUND_SECONDS = 0.15
SAVES_IN_A_ROUND = 150
AUTHORS = [f"author-{number}" for number in range(1000)]
LEADERS = [f"meta.leader-{number}" for number in range(20)]
UNITS = [f"meta.unit-{number}" for number in range(2000)]
# As in real games, a few cards are in most decks and most cards in few. Each leader has its own favourites.
WEIGHTS = list(itertools.accumulate(1 / (rank + 3) for rank in range(len(UNITS))))
FAVOURITES = {leader: random.Random(leader).sample(UNITS, len(UNITS)) for leader in LEADERS}
RULES = [
    {"kind": "count", "code": "leader", "of": "zone:leader", "min": 1, "max": 1},
    {"kind": "count", "code": "size", "of": "zone:main", "min": 38},
    {"kind": "copies", "code": "copies", "max": 3},
]
FORMAT = {"system": "meta", "name": "Meta", "visibility": "public", "anchors": {"leader": "zone:leader"}}

Database = Sqlite | Postgres
# A path, and a body that makes the request a POST.
Request = tuple[str, Any]


@dataclass
class Deck:
    id: str
    author: str
    saved_at: int
    # The leader first.
    cards: list[str]
    is_legal: bool

    @property
    def name(self) -> str:
        return f"Deck {self.id[:4]}"

    def body(self) -> dict[str, Any]:
        counts = [1] + [2 if self.is_legal else 1] * (len(self.cards) - 1)
        cards = [{"card": card, "count": count} for card, count in zip(self.cards, counts, strict=True)]
        return {"name": self.name, "format": "meta", "visibility": "public", "cards": cards}


def random_decks(size: int, seed: int) -> list[Deck]:
    """Each has 20 entries, and nine in ten are legal."""
    rng = random.Random(seed)
    start = int(time.time() * 1000) - 1000 * size
    decks = []
    for number in range(size):
        leader = rng.choice(LEADERS)
        cards = dict.fromkeys([leader, *rng.choices(UNITS, cum_weights=WEIGHTS, k=7)])
        while len(cards) < 20:
            cards |= dict.fromkeys(rng.choices(FAVOURITES[leader], cum_weights=WEIGHTS, k=20 - len(cards)))
        deck_id = f"{rng.getrandbits(104):026x}"
        decks.append(
            Deck(deck_id, rng.choice(AUTHORS), start + 1000 * number, list(cards), rng.random() < 0.9)
        )
    return decks


async def publish(server: Server) -> str:
    """Gives the designer's token."""
    token = await server.register("designer")
    designer = await server.connect(token)
    zones = {"zones": ["main", "leader"], "types": {"unit": "main", "leader": "leader"}}
    await designer.send("PUT", "/systems/meta", {"name": "Meta", "visibility": "public", **zones})
    slugs = [card.removeprefix("meta.") for card in LEADERS + UNITS]
    await designer.send(
        "PUT", "/systems/meta/sets/core", [{"name": slug, "type": slug.split("-")[0]} for slug in slugs]
    )
    await designer.send("PUT", "/formats/meta", {**FORMAT, "rules": RULES})
    return token


def store_decks(database: Database, decks: Sequence[Deck]) -> None:
    """Writes the rows that saving them would have."""
    database.insert(
        "users",
        "id, password_hash, is_admin, is_suspended, created_at",
        [(name, "-", 0, 0, 0) for name in AUTHORS],
    )
    database.insert(
        "deck_feeds", "owner_id, newest, horizon", [(name, decks[-1].saved_at, 0) for name in AUTHORS]
    )
    database.insert(
        "decks",
        "id, owner_id, system_id, format_id, folded_name, is_public, revision, created_at, updated_at",
        (
            (deck.id, deck.author, "meta", "meta", deck.name.lower(), 1, 1, deck.saved_at, deck.saved_at)
            for deck in decks
        ),
    )
    rest = {"system": "meta", "description": "", "tags": []}
    database.insert(
        "deck_revisions",
        "deck_id, revision, format_id, is_shared, content, created_at",
        (
            (deck.id, 1, "meta", 1, json.dumps(deck.body() | rest, separators=(",", ":")), deck.saved_at)
            for deck in decks
        ),
    )
    database.insert(
        "deck_changes",
        "deck_id, owner_id, stamp, is_deleted",
        ((deck.id, deck.author, deck.saved_at, 0) for deck in decks),
    )
    database.insert(
        "deck_terms",
        "deck_id, term, is_public, updated_at",
        ((deck.id, card, 1, deck.saved_at) for deck in decks for card in deck.cards),
    )
    database.insert(
        "deck_name_suffixes",
        "deck_id, suffix",
        ((deck.id, suffix) for deck in decks for suffix in suffixes(deck.name)),
    )


def suffixes(name: str) -> set[str]:
    return {name.lower()[start : start + 8] for start, letter in enumerate(name) if letter != " "}


def store_likes(database: Database, decks: Sequence[Deck]) -> None:
    rng = random.Random(2)
    likes = [
        (deck.id, user, 0)
        for deck in decks[::10]
        for user in rng.sample(AUTHORS, min(int(rng.paretovariate(1)), 500))
    ]
    database.insert("deck_likes", "deck_id, user_id, created_at", likes)
    database.execute(
        "UPDATE decks SET likes = (SELECT count(*) FROM deck_likes WHERE deck_id = decks.id) "
        "WHERE id IN (SELECT deck_id FROM deck_likes)"
    )


def recount(decks: Sequence[Deck], card: str, banned: str = "") -> dict[str, Any]:
    lists = {
        (deck.author, frozenset(deck.cards)) for deck in decks if deck.is_legal and banned not in deck.cards
    }
    others = Counter(other for _, cards in lists if card in cards for other in cards)
    holding = others.pop(card)
    first = sorted(others.items(), key=lambda other: (-other[1], other[0]))[:50]
    return {
        "decks": holding,
        "of": len(lists),
        "played_with": [{"card": card, "decks": n} for card, n in first],
    }


async def seconds_until(client: Client, card: str, expected: dict[str, Any]) -> float:
    start = time.perf_counter()
    while await client.call("GET", f"/cards/{card}/usage?format=meta") != expected:
        assert time.perf_counter() - start < 60, "usage did not reach the recount"
        await asyncio.sleep(0.05)
    return time.perf_counter() - start


async def reads(client: Client, decks: Sequence[Deck]) -> dict[str, list[Request]]:
    """Each page is checked to be full, so that both sizes do the same work."""
    common = UNITS[:6]
    deep = await client.call("GET", f"/decks?sort=likes&limit={min(500, len(decks) // 2)}")
    pages = {
        "Most liked": ["sort=likes"],
        "Most liked, after 500": [f"sort=likes&cursor={deep['next_cursor']}"],
        "Newest": ["sort=created"],
        "Legal, of any system": ["legal=true&sort=likes"],
        "Legal, of a format": [
            f"format=meta&legal=true&sort={sort}" for sort in ("updated", "created", "likes")
        ],
        "With two cards, without a third": [
            f"card={first},{second}&without={third}&sort=likes"
            for first, second, third in itertools.permutations(common[:3])
        ],
        "By leader": [f"leader={leader}&legal=true&sort=likes" for leader in LEADERS],
    }
    for query in itertools.chain(*pages.values()):
        assert len((await client.call("GET", f"/decks?{query}"))["items"]) == 50, query
    drafts = [deck.body() for deck in random_decks(200, 3)]
    played = [card for deck in random_decks(10, 4) for card in deck.cards]
    return {name: [(f"/decks?{query}", None) for query in queries] for name, queries in pages.items()} | {
        "With ten cards, finding none": [
            (f"/decks?card={','.join(UNITS[first : first + 10])}", None) for first in range(20)
        ],
        "A card's usage": [(f"/cards/{card}/usage?format=meta", None) for card in played],
        "A format's usage": [("/formats/meta/usage", None)],
        "Suggestions": [("/decks/suggestions", draft | {"cards": draft["cards"][:12]}) for draft in drafts],
        "Similar decks": [(f"/decks/{deck.id}/similar", None) for deck in decks[:200]],
    }


async def costs(work: Mapping[Server, Callable[[], Awaitable[int]]]) -> list[tuple[float, float]]:
    """For each server, the milliseconds of its CPU and of waiting for one request. A round says how many it made."""
    rounds: dict[Server, list[tuple[float, float]]] = {server: [] for server in work}
    for _ in range(ROUNDS):
        for server, run in work.items():
            cpu = server.cpu_seconds()
            start = time.perf_counter()
            count = await run()
            rounds[server].append(
                ((server.cpu_seconds() - cpu) / count, (time.perf_counter() - start) / count)
            )
    return [
        (1e3 * statistics.median(cpu for cpu, _ in each), 1e3 * statistics.median(wait for _, wait in each))
        for each in rounds.values()
    ]


def show(name: str, measured: tuple[float, float], baseline: tuple[float, float]) -> None:
    parts = [
        f"{cost:.3f} against {base:.3f} ms {what}, {cost / base:.2f} times"
        for what, cost, base in zip(("CPU", "in all"), measured, baseline, strict=True)
    ]
    print(f"{name}: {'; '.join(parts)}")


async def reader(server: Server, requests: Sequence[Request]) -> Callable[[], Awaitable[int]]:
    client = await server.connect()
    rotation = itertools.cycle(requests)

    async def send(path: str, body: Any) -> None:
        await client.send("POST" if body else "GET", path, body)

    async def run() -> int:
        end = time.perf_counter() + ROUND_SECONDS
        count = 0
        while time.perf_counter() < end:
            await send(*next(rotation))
            count += 1
        return count

    for request in requests:
        await send(*request)
    return run


async def saver(server: Server, token: str) -> Callable[[], Awaitable[int]]:
    client = await server.connect(token)
    drafts = iter(random_decks(ROUNDS * SAVES_IN_A_ROUND, 5))

    async def run() -> int:
        for deck in itertools.islice(drafts, SAVES_IN_A_ROUND):
            await client.send("POST", "/decks", deck.body())
        # So the cost includes counting the new decks.
        await client.send("GET", f"/cards/{UNITS[0]}/usage?format=meta")
        return SAVES_IN_A_ROUND

    return run


async def measure(folder: Path, new_database: Callable[[], Database], decks: Sequence[Deck]) -> None:
    with ExitStack() as stack:

        def start(database: Database) -> Server:
            return Server(folder, database=database.url, rate_limit="off")

        servers = {}
        for size in SIZES:
            began = time.perf_counter()
            database = stack.enter_context(closing(new_database()))
            with start(database) as server:
                token = await publish(server)
            store_decks(database, decks[:size])
            store_likes(database, decks[:size])
            database.settle()
            print(f"Stored {size:,} decks in {time.perf_counter() - began:.0f} s")

            expected = recount(decks[:size], UNITS[0])
            server = stack.enter_context(start(database))
            client = await server.connect(token)
            await client.send("GET", f"/cards/{UNITS[0]}")
            before = server.megabytes()
            seconds = await seconds_until(client, UNITS[0], expected)
            print(
                f"After a start, usage is right in {seconds:.2f} s and takes {server.megabytes() - before:.0f} MB"
            )
            ban = {"kind": "forbid", "code": "banned", "of": f"id:{UNITS[1]}"}
            after_ban = recount(decks[:size], UNITS[0], banned=UNITS[1])
            for change, rules, usage in (
                ("a ban", [*RULES, ban], after_ban),
                ("lifting it at once", RULES, expected),
            ):
                await client.send("PUT", "/formats/meta", {**FORMAT, "rules": rules})
                print(f"After {change}, in {await seconds_until(client, UNITS[0], usage):.2f} s")
            servers[server] = token

        print(f"At {SIZES[-1]:,} decks against {SIZES[0]:,}")
        sized = zip(servers, SIZES, strict=True)
        requests = {server: await reads(await server.connect(), decks[:size]) for server, size in sized}
        for name in requests[server]:
            small, large = await costs(
                {server: await reader(server, requests[server][name]) for server in servers}
            )
            show(name, large, small)
        savers = {server: await saver(server, token) for server, token in servers.items()}
        small, large = await costs(savers)
        show("A save", large, small)


async def discovery(folder: Path) -> None:
    decks = random_decks(SIZES[-1], 1)
    print("SQLite")
    await measure(folder, lambda: Sqlite(folder), decks)
    if server := os.environ.get("QUARTERDECK_BENCH_POSTGRES"):
        print("PostgreSQL")
        await measure(folder, lambda: Postgres(server), decks)
