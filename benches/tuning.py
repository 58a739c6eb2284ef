"""How much the tuner wins back of what six dead cards cost a starter deck."""

import json
import resource
import subprocess
from pathlib import Path
from typing import Any

from harness import BINARY

STARTER = Path(__file__).parents[1] / "seed-data/naval/decks/ensign-wolf-pack.json"
OPPONENT = STARTER.with_name("ensign-iron-wall.json")
# A Deploy card cannot be played in a deck with no support craft. Commander is the first tier to allow one.
DEAD = {"naval.heavy-frigate": "naval.away-all-craft", "naval.privateer": "naval.dawn-sortie"}
FORMAT = "commander"
SEEDS = (1,)


def run(*arguments: str | Path) -> Any:
    return json.loads(subprocess.check_output([BINARY, *arguments, "--format", FORMAT, "--json"]))


def write(path: Path, cards: Any) -> Path:
    path.write_text(json.dumps({"name": path.stem, "format": FORMAT, "cards": cards}))
    return path


def win_rate(deck: Path) -> float:
    """On a seed that no tuning uses."""
    report = run("simulate", "--deck", deck, "--deck", OPPONENT, "--games", "2000", "--seed", "99")
    return float(report["win_rates"][0]["rate"])


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


async def tuning(folder: Path) -> None:
    cards = json.loads(STARTER.read_text())["cards"]
    damaged = write(
        folder / "damaged.json", [line | {"card": DEAD.get(line["card"], line["card"])} for line in cards]
    )
    whole = win_rate(STARTER)
    broken = win_rate(damaged)
    print(f"The starter deck wins {whole:.1%}, and {broken:.1%} with six dead cards")
    for seed in SEEDS:
        start = cpu_seconds()
        result = run("tune", "--deck", damaged, "--against", OPPONENT, "--swaps", "6", "--seed", str(seed))
        took = cpu_seconds() - start
        tuned = win_rate(write(folder / "tuned.json", result["cards"]))
        regained = (tuned - broken) / (whole - broken)
        print(f"Seed {seed}: {tuned:.1%} after {took:.0f} CPU seconds, which is {regained:.0%} of the loss")
