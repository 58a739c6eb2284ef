"""Records what one release stores, for every later one to open: python record.py BINARY NEW_FOLDER

The folder gets a filled SQLite database, its backup, and `answers.json` with what the API said of them.
"""

import base64
import gzip
import json
import random
import re
import sqlite3
import struct
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Callable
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
LANTERNS = {
    "name": "Lanterns",
    "visibility": "public",
    "zones": ["main", "leader"],
    "types": {"unit": "main", "leader": "leader", "token": "main"},
    "attributes": {"cost": "integer", "house": "text", "artist": "text", "notes": "text"},
    "fields": {"artist": {"per_printing": True}, "notes": {"private": True}, "house": {"label": "Guild"}},
    "symbols": {"[oil]": {"label": "oil", "text": "O", "colour": "#d9442e"}},
    "frame": {"attribute": "house", "colours": {"dawn": "#d9644a"}},
    "table": {"opening_hand": 2, "counters": [{"name": "Life", "start": 20}], "phases": ["Day", "Night"]},
}
LANTERNS_SHEET = """id,name,type,number,cost,house,artist,notes,text,back_name,rulings,deck_rules
keeper,Keeper,leader,1,9,dawn,Jo,,,,,"[{""kind"": ""copies"", ""code"": ""pairs"", ""max"": 4}]"
moth,Moth,unit,2,1,dawn,Jo,Too weak?,**Burn** 1[oil].,Ash Moth,2027-03-01: It can block.,
wick,Wick,unit,3,2,dusk,Al,,,,,
spark,Spark,token,4,,,,,,,,
"""
LANTERNS_RULES = [
    {"kind": "count", "code": "leader", "of": "zone:leader", "min": 1, "max": 1},
    {"kind": "forbid", "code": "house", "of": "-house:$leader"},
    {"kind": "allow", "code": "house", "of": "cost<=2", "max": [1, {"of": "zone:main", "every": 3}]},
    {"kind": "sum", "code": "points", "points": {"wick": 2}, "max": 8, "when": {"of": "type:unit", "min": 1}},
]
DECKS = {
    "naval": ["captain-home-fleet", "captain-free-corsairs"],
    "space-fleet": ["space-fleet-crown-armada", "space-fleet-league-raiders"],
}
chance = random.Random(1)

# Runs `quarterdeck admin`.
Admin = Callable[..., object]


@dataclass
class User:
    url: str
    token: str = ""

    def send(self, method: str, path: str, body: Any = None) -> bytes:
        """Text and bytes are sent as they are, and any other body as JSON."""
        text = body if body is None or isinstance(body, str | bytes) else json.dumps(body)
        data = text.encode() if isinstance(text, str) else text
        headers = {"Content-Type": "application/json"}
        headers |= {"Authorization": f"Bearer {self.token}"} if self.token else {}
        request = Request(f"{self.url}/api/v1{path}", data, headers, method=method)
        return bytes(build_opener(ProxyHandler({})).open(request).read())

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


def png(width: int, height: int) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    rows = b"".join(bytes([0, *range(width)]) for _ in range(height))
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", header)
        + chunk(b"IDAT", zlib.compress(rows))
        + chunk(b"IEND", b"")
    )


def design(alice: User) -> list[str]:
    """A system with a reprint, a renamed card, a spoiler, art, members and rules that depend on the deck."""
    system = "/systems/lanterns"
    alice.call("PUT", system, LANTERNS)
    alice.call("PUT", f"{system}/sets/core?released_on=2026-01-01", LANTERNS_SHEET.replace("Wick", "Taper"))
    alice.call("PUT", f"{system}/sets/core", LANTERNS_SHEET.replace("Too weak?", "Too strong?"))
    alice.call("PUT", f"{system}/sets/core", LANTERNS_SHEET)
    later = (
        "id,name,type,number,cost,house,artist\nwick,Wick,unit,1,2,dusk,Mo\nflare,Flare,unit,2,3,dusk,Mo\n"
    )
    alice.call("PUT", f"{system}/sets/gale?released_on=2200-01-01", later)
    alice.send("PUT", "/cards/lanterns.moth/art?fit=window", png(60, 40))
    alice.send("PUT", "/cards/lanterns.moth/art?face=back&fit=card", png(63, 88))
    alice.send("PUT", f"{system}/members/bob", {"role": "maintainer"})
    alice.send("PUT", f"{system}/members/carol", {"role": "reader"})
    alice.send("PUT", f"{system}/owner", {"username": "bob"})
    standard = {"system": "lanterns", "name": "Standard", "visibility": "public", "released_only": True}
    standard |= {"anchors": {"leader": "zone:leader"}, "rules": LANTERNS_RULES}
    alice.call("PUT", "/formats/lanterns.standard", standard)
    parts = [system, f"{system}/sets", f"{system}/members", "/me/memberships", "/formats/lanterns.standard"]
    return [*parts, "/cards?system=lanterns", "/cards/lanterns.wick/revisions"]


def lanterns_deck(user: User) -> str:
    cards = [
        {"card": "lanterns.keeper", "count": 1},
        {"card": "lanterns.moth", "count": 4, "category": "Fuel"},
        {"card": "lanterns.wick", "count": 2, "printing": "core"},
    ]
    deck = {"name": "Vigil", "format": "lanterns.standard", "visibility": "public", "cards": cards}
    notes = {"description": "Lead with [[Moth]].", "meta": {"editor": {"pinned": [1, 2]}}}
    return str(user.call("POST", "/decks", deck | notes)["id"])


def share(alice: User, bob: User, deck: str, admin: Admin) -> list[str]:
    """Likes, comments, reports, a take-down, a collection, and a deleted deck in the feed of changes."""
    path = f"/decks/{deck}"
    for user in (alice, bob):
        user.send("PUT", f"{path}/like")
    comment = bob.call("POST", f"{path}/comments", {"text": "Why *two* Wicks?"})
    alice.send("PATCH", f"{path}/comments", {"closed": True})
    alice.send("POST", "/reports", {"kind": "comment", "subject": comment["id"], "reason": "Too curious"})
    alice.send("PUT", "/me/collections/lanterns", {"sets": ["core"], "cards": {"lanterns.wick": 1}})
    cursor = alice.call("GET", "/decks/changes")["cursor"]
    deleted, hidden = (alice.call("POST", f"{path}/fork", {"visibility": "public"})["id"] for _ in range(2))
    alice.send("DELETE", f"/decks/{deleted}")
    admin("take-down", "deck", hidden)
    admin("promote", "alice")
    parts = [path, f"{path}/like", f"{path}/comments", f"/decks/{hidden}", "/decks?system=lanterns"]
    return [*parts, "/reports", "/me/collections/lanterns", f"/decks/changes?since={cursor}"]


def withdraw(alice: User, bob: User) -> list[str]:
    """Alice's decks outlast a take-down, a hidden system and one that she left. Another is deleted."""
    bob.call(
        "PUT", "/systems/naval/sets/flotsam?visibility=public", [FAN_SHIP | {"name": "Raft", "arrows": ["n"]}]
    )
    bob.send("PUT", "/cards/naval.bob~raft/art", png(30, 20))
    lists = [{"format": "ensign", "cards": [{"card": "naval.bob~raft", "count": 1}]}]
    for system, visibility in [("hidden", "public"), ("left", "private"), ("deleted", "private")]:
        bob.call("PUT", f"/systems/{system}", TIDEWATER | {"visibility": visibility})
        bob.call("PUT", f"/systems/{system}/sets/core", SHEET)
        bob.call("PUT", f"/formats/{system}.open", {"system": system, "name": "Open", "visibility": "public"})
    bob.send("PUT", "/systems/left/members/alice", {"role": "reader"})
    for system in ("hidden", "left"):
        lists.append({"format": f"{system}.open", "cards": [{"card": f"{system}.tide-bell", "count": 1}]})
    decks = [f"/decks/{alice.call('POST', '/decks', each | {'name': 'Kept'})['id']}" for each in lists]
    report = alice.call(
        "POST", "/reports", {"kind": "card", "subject": "naval.bob~raft", "reason": "It leaks"}
    )
    alice.send("PATCH", f"/reports/{report['id']}", {"status": "taken_down"})
    bob.send("PATCH", "/systems/hidden", {"visibility": "private", "archived": True})
    bob.send("DELETE", "/systems/left/members/alice")
    bob.send("DELETE", "/systems/deleted")
    return [*decks, *(f"{deck}/catalogue" for deck in decks[1:])]


def play_at_open_table(users: list[User], decks: list[str], *, is_finished: bool) -> str:
    table = {"system": "lanterns", "seats": [{"deck": decks[0]}, {"invite": "bob"}], "visibility": "public"}
    path = "/games/" + users[0].call("POST", "/games", table)["id"]
    game = users[1].call("POST", f"{path}/join", {"deck": decks[1]})
    actions = [
        {"type": "draw", "count": 1},
        {"type": "create_token", "name": "Spark"},
        {"type": "change_seat_counter", "seat": 1, "name": "Life", "amount": -3},
        {"type": "roll", "sides": 6},
        {"type": "chat", "message": "Your turn ⚓"},
        {"type": "resign" if is_finished else "pass_turn"},
    ]
    for action in actions:
        game = users[0].call("POST", f"{path}/actions", {"version": game["version"], "action": action})
    return str(path)


def run_to_end(user: User, path: str, plan: Any) -> str:
    job = f"{path}/{user.call('POST', path, plan)['id']}"
    while user.call("GET", job)["status"] != "finished":
        pass
    return job


def export(user: User, deck: Any, kind: str) -> Any:
    """A file, with the entries that importing it gives. Not every kind holds categories and printings."""
    file = user.send("GET", f"/decks/{deck['id']}/export?as={kind}").decode()
    cards = user.call("POST", f"/decks/import?format={deck['format']}", file)["cards"]
    assert sum(entry["count"] for entry in cards) == sum(entry["count"] for entry in deck["cards"]), file
    return {"format": deck["format"], "cards": cards, "file": file}


def private_picture_link(user: User) -> str:
    user.call("PUT", "/systems/naval/sets/drafts", [FAN_SHIP | {"name": "Draft Tug", "arrows": ["n"]}])
    listed = {"format": "ensign", "cards": [{"card": "naval.alice~draft-tug", "count": 1}]}
    file = user.send("POST", "/decks/export?as=tts", listed).decode()
    return str(re.findall(r'(/api/v1/cards/[^"]*key=[^"]*)"', file)[0])


def fill(url: str, admin: Admin) -> dict[str, Any]:
    users = alice, bob = [User(url).register(name) for name in ("alice", "bob")]
    User(url).register("carol")
    reads = ["/me", *publish(alice, bob), *build(alice, bob), *design(alice)]
    lanterns = [lanterns_deck(user) for user in users]
    reads += share(alice, bob, lanterns[0], admin)
    reads += withdraw(alice, bob)
    systems = ["naval", "air-land-sea", "clear-the-decks", "space-fleet"]
    running = [play(users, system, 25) for system in systems]
    finished = [play(users, system, 10_000) for system in systems]
    running.append(play_at_open_table(users, lanterns, is_finished=False))
    finished.append(play_at_open_table(users, lanterns, is_finished=True))
    reads += [f"{game}/cards" for game in running] + [f"/decks/{lanterns[0]}/record"]
    waiting = {"system": "naval", "seats": [{"deck": "ensign-iron-wall"}, {"open": True}]}
    reads += ["/games/" + alice.call("POST", "/games", waiting)["id"], *running, *finished]
    reads += [f"{game}/log?limit=20" for game in running] + [f"{game}/replay?limit=5" for game in finished]
    plan = {"system": "naval", "games": 10, "seed": 1, "seats": [{"bot": "greedy"}, {"bot": "random"}]}
    reads.append(run_to_end(alice, "/simulations", plan))
    seats = [{"bot": "greedy", "deck": deck} for deck in ("ensign-iron-wall", "ensign-wolf-pack")]
    reads.append(run_to_end(alice, "/simulations", plan | {"seats": seats, "games": 2, "impact": True}))
    reads.append(run_to_end(alice, "/tunings", {"deck": "ensign-iron-wall", "games": 64, "seed": 1}))
    decks = [deck for deck in alice.call("GET", "/decks?mine=true")["items"] if deck["name"] != "Kept"]
    decks.append(alice.call("GET", "/decks/" + DECKS["space-fleet"][0]))
    kinds = ("code", "text", "json", "csv", "cockatrice", "arena", "mtgo", "forge", "octgn")
    exports = [export(alice, deck, kind) for deck in decks for kind in kinds]
    pictures = ["/cards/lanterns.moth/art", "/cards/lanterns.moth/art?face=back"]
    return {
        "pictures": {path: base64.b64encode(alice.send("GET", path)).decode() for path in pictures},
        "picture_links": [private_picture_link(alice)],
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
            url = server.stdout.readline().decode().split()[-1]
            answers = fill(url, lambda *words: subprocess.check_call([binary, "admin", *words, *database]))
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
