"""Records what one release stores, for every later one to open: python record.py BINARY NEW_FOLDER

The folder gets a filled SQLite database, its backup, and `answers.json` with what the API said of them.
"""

import gzip
import json
import random
import sqlite3
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

PASSWORD = "correct horse battery"
TIDEWATER = {
    "name": "Tidewater",
    "visibility": "public",
    "zones": ["main", "relics"],
    "types": {"unit": ["main", "relics"], "relic": "relics"},
    "attributes": {"cost": "integer", "traits": "list", "unique": "boolean"},
}
SHEET = "name,type,cost,traits,unique,text\nÆther Diver,unit,X,scout;diver,yes,Dive.\nTide Bell,relic,2,,no,Ring.\n"
FAN_SHIP = {"name": "Kraken Tug", "type": "ship", "rank": 1, "movement": 1, "attack": 3, "defense": 5}
DECKS = {
    "naval": ["captain-home-fleet", "captain-free-corsairs"],
    "space-fleet": ["space-fleet-crown-armada", "space-fleet-league-raiders"],
}
chance = random.Random(1)


@dataclass
class User:
    url: str
    token: str = ""

    def send(self, method: str, path: str, body: Any = None) -> str:
        data = None if body is None else (body if isinstance(body, str) else json.dumps(body)).encode()
        headers = {"Content-Type": "application/json"}
        headers |= {"Authorization": f"Bearer {self.token}"} if self.token else {}
        request = Request(f"{self.url}/api/v1{path}", data, headers, method=method)
        return str(build_opener(ProxyHandler({})).open(request).read().decode())

    def call(self, method: str, path: str, body: Any = None) -> Any:
        return json.loads(self.send(method, path, body))

    def register(self, name: str) -> "User":
        tokens = self.call("POST", "/auth/register", {"username": name, "password": PASSWORD})
        return User(self.url, tokens["access_token"])


def publish(alice: User, bob: User) -> list[str]:
    """A system with an erratum, a withdrawn card and a deck that holds it, and a fan set."""
    alice.call("PUT", "/systems/tidewater", TIDEWATER)
    alice.call("PUT", "/systems/tidewater/sets/core", SHEET + "Lost Oar,unit,1,,no,\n")
    rules = [{"kind": "count", "code": "deck_size", "of": "zone:main", "min": 4}]
    standard = {"system": "tidewater", "name": "Standard", "visibility": "public", "rules": rules}
    alice.call("PUT", "/formats/tidewater-standard", standard)
    cards = [
        {"card": "tidewater.lost-oar", "count": 4},
        {"card": "tidewater.tide-bell", "count": 1},
        {
            "card": alice.call("GET", "/cards?system=tidewater&q=diver")["items"][0]["id"],
            "count": 2,
            "zone": "relics",
        },
    ]
    alice.call("POST", "/decks", {"name": "Undertow", "format": "tidewater-standard", "cards": cards})
    alice.call("PUT", "/systems/tidewater/sets/core", SHEET.replace("Ring.", "Ring twice."))
    bob.call("PUT", "/systems/naval/sets/reef?visibility=public", [FAN_SHIP | {"arrows": ["n"]}])
    reef = {"system": "naval", "name": "Reef", "visibility": "public", "extends": "ensign", "sets": ["reef"]}
    bob.call("PUT", "/formats/reef", reef)
    cards_read = ["/cards?system=tidewater", "/cards/tidewater.lost-oar", "/cards/naval.bob~kraken-tug"]
    formats = ["/formats/tidewater-standard", "/formats/bob~reef"]
    return ["/systems/tidewater", "/cards/tidewater.tide-bell/revisions", *cards_read, *formats]


def build(alice: User, bob: User) -> list[str]:
    """A deck with three revisions, and a fork of it."""
    deck = "/decks/" + alice.call("POST", "/decks/commander-storm-front/fork", {"name": "Draft"})["id"]
    alice.call("PATCH", deck, {"name": 'Störm "2" ⚓', "tags": ["aggro"], "description": "One.\nTwo."})
    alice.call("PATCH", deck, {"visibility": "public", "cards": alice.call("GET", deck)["cards"][1:]})
    fork = "/decks/" + bob.call("POST", f"{deck}/fork", {"visibility": "unlisted"})["id"]
    revisions = [f"{deck}/revisions/{revision}" for revision in (1, 2, 3)]
    return ["/decks?mine=true", "/decks?tag=aggro", fork, *revisions]


def play(users: list[User], system: str, moves: int) -> str:
    """Alice and Bob make random moves, until the game ends or they have made this many."""
    own, joined = ({"deck": deck} for deck in DECKS[system]) if system in DECKS else ({}, {})
    table = {"system": system, "seats": [own, {"invite": "bob"}], "visibility": "public"}
    table |= {"format": "captain"} if system == "naval" else {}
    path = "/games/" + users[0].call("POST", "/games", table)["id"]
    game = users[1].call("POST", f"{path}/join", joined)
    while game["status"] == "active" and game["version"] < moves:
        mover = users[game["to_act"][0]]
        listed = mover.call("GET", f"{path}/actions")
        move = {"version": listed["version"], "action": chance.choice(listed["items"])}
        game = mover.call("POST", f"{path}/actions", move)
    return str(path)


def fill(url: str) -> dict[str, Any]:
    users = alice, bob = [User(url).register(name) for name in ("alice", "bob")]
    reads = ["/me", *publish(alice, bob), *build(alice, bob)]
    systems = ["naval", "air-land-sea", "clear-the-decks", "space-fleet"]
    running = [play(users, system, 25) for system in systems]
    finished = [play(users, system, 10_000) for system in systems]
    waiting = {"system": "naval", "seats": [{"deck": "ensign-iron-wall"}, {"open": True}]}
    reads += ["/games/" + alice.call("POST", "/games", waiting)["id"], *running, *finished]
    reads += [f"{game}/log?limit=20" for game in running] + [f"{game}/replay?limit=5" for game in finished]
    plan = {"system": "naval", "games": 10, "seed": 1, "seats": [{"bot": "greedy"}, {"bot": "random"}]}
    reads.append("/simulations/" + alice.call("POST", "/simulations", plan)["id"])
    while alice.call("GET", reads[-1])["status"] != "finished":
        pass
    decks = alice.call("GET", "/decks?mine=true")["items"] + [
        alice.call("GET", "/decks/" + DECKS["space-fleet"][0])
    ]
    exports = [
        {
            "format": deck["format"],
            "cards": deck["cards"],
            "file": alice.send("GET", f"/decks/{deck['id']}/export?as={kind}"),
        }
        for deck in decks
        for kind in ("code", "text", "json", "csv", "cockatrice")
    ]
    return {
        "personal_token": alice.call("POST", "/tokens", {"name": "Kept", "scopes": ["decks:read"]})["token"],
        "running": running,
        "finished": finished,
        "exports": exports,
        "reads": {path: alice.call("GET", path) for path in reads},
    }


def record(binary: str, scratch: Path) -> dict[str, bytes]:
    database = ["--database-url", f"sqlite://{scratch}/live.db"]
    with subprocess.Popen([binary, "--bind", "127.0.0.1:0", *database], stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            answers = fill(server.stdout.readline().decode().split()[-1])
        finally:
            server.terminate()
    subprocess.check_call([binary, "backup", scratch / "backup", *database])
    sqlite3.connect(scratch / "live.db").execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return {
        "answers.json": json.dumps(answers, ensure_ascii=False).encode(),
        "backup": (scratch / "backup").read_bytes(),
        "sqlite.db.gz": gzip.compress((scratch / "live.db").read_bytes()),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        files = record(sys.argv[1], Path(scratch))
    # This fails if the folder exists, since a recording is never made again.
    Path(sys.argv[2]).mkdir()
    for name, content in files.items():
        Path(sys.argv[2], name).write_bytes(content)
