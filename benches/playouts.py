"""Random playouts, beside OpenSpiel's checkers."""

import json
import resource
import statistics
import subprocess
import time
from pathlib import Path

from harness import BINARY, ROUNDS


def simulate(threads: int) -> tuple[float, float]:
    """The seconds that the command took, and its CPU microseconds for each decision."""
    options = ["--system", "naval", "--bots", "random,random", "--games", "10000", "--seed", "1", "--json"]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    start = time.perf_counter()
    report = json.loads(subprocess.check_output([BINARY, "simulate", *options, "--threads", str(threads)]))
    took = time.perf_counter() - start
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return took, cpu / report["decisions"] * 1e6


def checkers() -> float:
    """The CPU microseconds of each decision, with the whole game played in C++."""
    import pyspiel

    game = pyspiel.load_game("checkers")
    cpu = 0.0
    decisions = 0
    players = [pyspiel.make_uniform_random_bot(seat, seat) for seat in (0, 1)]
    for seed in range(2000):
        state = game.new_initial_state()
        start = time.process_time()
        pyspiel.evaluate_bots(state, players, seed)
        cpu += time.process_time() - start
        decisions += len(state.history())
    return cpu / decisions * 1e6


async def playouts(_: Path) -> None:
    rounds = [(checkers(), *simulate(1), simulate(2)[0]) for _ in range(ROUNDS)]
    theirs, one_thread, ours, two_threads = map(statistics.median, zip(*rounds, strict=True))
    print(f"A decision: Ensign {ours:.2f} µs, checkers {theirs:.2f} µs, {theirs / ours:.1f} times as much")
    print(f"Two threads are {one_thread / two_threads:.2f} times as fast as one")
