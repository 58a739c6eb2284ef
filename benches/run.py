"""Measures a release build: python benches/run.py [reads] [publishing] [moves] [playouts]

It needs Linux, two idle cores and wrk; `playouts` also needs `pip install open_spiel`.
"""

import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote

import cards
from harness import BINARY, Client, Server

SECONDS = 3


def publish(server: Server, size: int) -> Client:
    designer = Client(server.address, server.register("designer"))
    designer.call("PUT", "/systems/large", cards.SYSTEM)
    assert len(designer.call("PUT", "/systems/large/sets/core", cards.sheet(size))["added"]) == size
    return designer


def reads(folder: Path) -> None:
    with Server(folder, cores="0") as server:
        client = publish(server, 30_000)
        searches = [f"/cards?system=large&q={quote(f'{word} type:ship rank<=3')}" for word in cards.SEARCHED]
        for search in searches:
            found = client.call("GET", search)["items"]
            assert len(found) == 50 and all(card["attributes"]["rank"] <= 3 for card in found)
        decks = client.call("GET", "/decks?starter=true&format=commander")["items"]
        lists = [{"format": "commander", "cards": deck["cards"]} for deck in decks]
        assert all(client.call("POST", "/decks/validate", each)["legal"] for each in lists)
        work = {
            "/healthz": [("/healthz", "")],
            "One card by id": [(f"/api/v1/cards/large.c{number}", "") for number in range(0, 30_000, 30)],
            "Search of 30,000 cards": [(f"/api/v1{search}", "") for search in searches],
            "Validating a Commander deck": [("/api/v1/decks/validate", json.dumps(each)) for each in lists],
        }
        loads = {name: server.load(requests, SECONDS) for name, requests in work.items()}
    for name, load in loads.items():
        share = load.per_second / loads["/healthz"].per_second
        cost = f"{load.cpu_microseconds:.1f} µs CPU, p99 {load.p99}"
        print(f"{name}: {load.per_second:,.0f}/s, {share:.2f} of /healthz, {cost}")


def publishing(folder: Path) -> None:
    for size in (3_000, 30_000, 100_000):
        with Server(folder, cores="0,1") as server, ThreadPoolExecutor() as pool:
            idle, sheet = server.megabytes(), cards.sheet(size)
            designer, reader = Client(server.address, server.register("designer")), Client(server.address)
            designer.call("PUT", "/systems/large", cards.SYSTEM)
            start, slowest = time.perf_counter(), 0.0
            upload = pool.submit(designer.call, "PUT", "/systems/large/sets/core", sheet)
            while not upload.done():
                asked = time.perf_counter()
                reader.call("GET", "/cards?system=naval&q=sloop")
                slowest = max(slowest, time.perf_counter() - asked)
                time.sleep(0.005)
            took = time.perf_counter() - start
            assert len(upload.result()["added"]) == size
            memory = (
                f"{idle:.0f} MB idle, {server.megabytes():.0f} after, {server.megabytes('VmHWM'):.0f} at most"
            )
            print(f"Publishing {size:,} cards: {took:.2f} s, {memory}; slowest read {slowest * 1e3:.0f} ms")


def moves(folder: Path) -> None:
    def play(seed: int) -> int:
        player, chance = Client(server.address, token), random.Random(seed)
        seats = [{"deck": "ensign-iron-wall"}, {"deck": "ensign-wolf-pack"}]
        game = player.call("POST", "/games", {"system": "naval", "format": "ensign", "seats": seats})
        while game["status"] == "active":
            path, seat = f"/games/{game['id']}/actions", game["to_act"][0]
            action = chance.choice(player.call("GET", f"{path}?seat={seat}")["items"])
            game = player.call("POST", path, {"version": game["version"], "seat": seat, "action": action})
        return int(game["version"])

    with Server(folder, cores="0") as server, ThreadPoolExecutor(20) as pool:
        token = server.register("player")
        before = server.cpu_seconds()
        made = sum(pool.map(play, range(20)))
        cpu = (server.cpu_seconds() - before) / made
        print(f"A durable naval move, with listing its actions: {cpu * 1e6:.0f} µs CPU over {made:,} moves")


def simulate(threads: int) -> tuple[float, float]:
    """The seconds that the run took, and the CPU microseconds of each decision."""
    options = ["--system", "naval", "--bots", "random,random", "--games", "10000", "--seed", "1", "--json"]
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    report = json.loads(subprocess.check_output([BINARY, "simulate", *options, "--threads", str(threads)]))
    took, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return took, (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime) / report[
        "decisions"
    ] * 1e6


def playouts(_: Path) -> None:
    import pyspiel

    checkers, cpu, decisions = pyspiel.load_game("checkers"), 0.0, 0
    players = [pyspiel.make_uniform_random_bot(seat, seat) for seat in (0, 1)]
    for seed in range(3000):
        state, start = checkers.new_initial_state(), time.process_time()
        pyspiel.evaluate_bots(state, players, seed)
        cpu, decisions = cpu + time.process_time() - start, decisions + len(state.history())
    theirs, (alone, ours), (together, _cpu) = cpu / decisions * 1e6, simulate(1), simulate(2)
    print(
        f"A random Ensign decision: {ours:.2f} µs; OpenSpiel's checkers {theirs:.2f} µs, {theirs / ours:.1f} times"
    )
    print(f"Two threads: {alone / together:.2f} times as fast as one")


if __name__ == "__main__":
    benchmarks = {benchmark.__name__: benchmark for benchmark in (reads, publishing, moves, playouts)}
    for chosen in sys.argv[1:] or benchmarks:
        with tempfile.TemporaryDirectory() as scratch:
            benchmarks[chosen](Path(scratch))
