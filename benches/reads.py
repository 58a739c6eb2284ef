"""Catalogue reads, verdicts and pages of decks, beside /healthz, a bare actix route and Meilisearch."""

import json
from pathlib import Path
from urllib.parse import quote

import cards
import meilisearch
from harness import RELEASE, Process, Requests, Server, compare, report

SIZE = 30_000
STORED_DECKS = 200
SEARCHES = [f"/api/v1/cards?system=large&q={quote(f'{word} type:ship rank<=3')}" for word in cards.SEARCHED]
NAME_WORDS = cards.WORDS[40::47]
# The start of a word, and a word with one wrong letter.
TYPED = [typed for word in NAME_WORDS for typed in (word[:5], f"{word[:4]}z{word[5:]}")]
COMPLETIONS = [f"/api/v1/cards/autocomplete?system=large&limit=10&q={typed}" for typed in TYPED]
DECK_PAGE = "/api/v1/decks?format=commander"


def gets(paths: list[str]) -> Requests:
    return [(path, "") for path in paths]


def check_answers(server: Process, peer: Process) -> None:
    for word, search in zip(cards.SEARCHED, SEARCHES, strict=True):
        ours = server.fetch(search)
        theirs = peer.fetch(meilisearch.search(word))
        assert len(ours["items"]) == len(theirs["hits"]) == 50
        assert ours["total"] == theirs["totalHits"]
    for typed, completion in zip(TYPED, COMPLETIONS, strict=True):
        for found in (server.fetch(completion)["items"], peer.fetch(meilisearch.autocomplete(typed))["hits"]):
            assert len(found) == 10 and typed[:4] in found[0]["name"].lower(), (typed, found)


async def reads(folder: Path) -> None:
    with (
        Server(folder) as server,
        Process([RELEASE / "examples/bare"]) as bare,
        meilisearch.start(folder) as peer,
    ):
        meilisearch.fill(peer, SIZE)
        print(f"Idle: {server.megabytes():.0f} MB")
        client = await server.connect(await server.register("designer"))
        await client.call("PUT", "/systems/large", cards.SYSTEM)
        await client.call("PUT", "/systems/large/sets/core", cards.sheet(SIZE))
        check_answers(server, peer)
        starters = (await client.call("GET", "/decks?starter=true&format=commander"))["items"]
        lists = [{"format": "commander", "cards": deck["cards"]} for deck in starters]
        assert all([(await client.call("POST", "/decks/validate", each))["legal"] for each in lists])
        for number in range(STORED_DECKS):
            await client.send(
                "POST", "/decks", lists[number % len(lists)] | {"name": "Copy", "visibility": "public"}
            )
        page = server.fetch(DECK_PAGE)["items"]
        assert len(page) == 50 and all(deck["verdict"]["legal"] for deck in page)
        slugs = [f"c{number}" for number in range(0, SIZE, 30)]
        work = {
            "Bare actix": (bare, gets(["/healthz"])),
            "/healthz": (server, gets(["/healthz"])),
            "Card by id": (server, gets([f"/api/v1/cards/large.{slug}" for slug in slugs])),
            "Search": (server, gets(SEARCHES)),
            "Autocomplete": (server, gets(COMPLETIONS)),
            "Validate": (server, [("/api/v1/decks/validate", json.dumps(each)) for each in lists]),
            "Page of decks": (server, gets([DECK_PAGE])),
            "Meilisearch's search": (peer, gets([meilisearch.search(word) for word in cards.SEARCHED])),
            "Meilisearch's autocomplete": (peer, gets([meilisearch.autocomplete(typed) for typed in TYPED])),
        }
        loads = compare(work, folder)
    for name, load in loads.items():
        print(f"{name}: {load}; {load.per_second / loads['/healthz'].per_second:.3f} of the rate of /healthz")
    for slow, fast in [
        ("/healthz", "Bare actix"),
        ("Meilisearch's search", "Search"),
        ("Meilisearch's autocomplete", "Autocomplete"),
    ]:
        report(
            f"{slow}, against {fast}", loads[slow].cpu_microseconds, loads[fast].cpu_microseconds, "µs CPU"
        )
