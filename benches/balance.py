"""Whether the built-in formats are balanced, in bot games. The seeds here were not used to choose cards or decks."""

import itertools
import json
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import BINARY

SEED_DATA = Path(__file__).parents[1] / "seed-data"

# Copies by card id.
Deck = dict[str, int]


def naval_deck(flagship: str, slugs: str) -> Deck:
    """Three copies of each card."""
    return {f"naval.{slug}": 3 for slug in slugs.split()} | {f"naval.{flagship}": 1, "naval.guiding-star": 5}


NAVAL_EXTREMES = {
    "ranks 3 to 5": naval_deck(
        "iron-duchess",
        "coastal-corvette escort-frigate heavy-frigate third-rate casemate-ironclad treasure-galleon first-rate "
        "armored-cruiser turret-ship dreadnought siege-leviathan press-gang sealed-orders",
    ),
    "ranks 1 and 2": naval_deck(
        "black-petrel",
        "picket-boat gun-punt mail-packet fire-ship smugglers-lugger harbor-sloop revenue-cutter gun-brig "
        "corsair-xebec war-galley signal-schooner blockade-runner survey-barque",
    ),
    "ships of each rank": naval_deck(
        "iron-duchess",
        "picket-boat gun-punt harbor-sloop revenue-cutter gun-brig war-galley escort-frigate privateer "
        "river-monitor heavy-frigate third-rate first-rate dreadnought",
    ),
    "forts and Actions": naval_deck(
        "stormcaller",
        "minefield masked-battery martello-tower coastal-battery star-fort mortar-frigate warning-shot chain-shot "
        "sealed-orders broadside rebuild-the-quay night-bombardment mutiny",
    ),
}


@dataclass
class Format:
    system: str
    id: str
    # For each pairing of starter decks.
    games: int
    # For a deck of one extreme, against each starter deck.
    extreme_games: int
    # The same, for a starter deck with a part left out.
    left_out_games: int
    search_games: int
    tuner_games: int
    folder: Path
    # Raise it after changing a card or a deck because of a result, so that the next figures are fresh.
    first_seed: int = 5000

    def starters(self) -> dict[str, Deck]:
        files = sorted((SEED_DATA / self.system / "decks").glob(f"{self.id}-*.json"))
        return {file.stem: counts(json.loads(file.read_text())["cards"]) for file in files}

    def cards(self) -> list[Any]:
        return list(json.loads((SEED_DATA / self.system / "sets/core.json").read_text()))

    def extremes(self) -> dict[str, Deck]:
        if self.system == "naval":
            base = {"naval.island-fortress": 1} if self.id == "captain" else {}
            return {name: deck | base for name, deck in NAVAL_EXTREMES.items()}
        units = [card for card in self.cards() if card["type"] != "tactic"]
        return {unit["name"]: {f"{self.system}.{unit['id']}": 100 // unit["cost"]} for unit in units}

    def run(self, command: str, decks: list[Deck], **flags: str | int) -> Any:
        arguments = [f"--{name}={value}" for name, value in flags.items()]
        for place, deck in enumerate(decks):
            file = self.folder / f"{place}.json"
            cards = [{"card": card, "count": count} for card, count in deck.items()]
            file.write_text(json.dumps({"name": file.stem, "format": self.id, "cards": cards}))
            arguments.append(f"--against={file}" if command == "tune" and place > 0 else f"--deck={file}")
        game = [f"--system={self.system}", f"--format={self.id}"]
        return json.loads(subprocess.check_output([BINARY, command, *game, *arguments, "--json"]))

    def against_starters(self, deck: Deck, games: int) -> float:
        pairings = enumerate(self.starters().values(), start=self.first_seed + 100)
        reports = [self.run("simulate", [deck, other], games=games, seed=seed) for seed, other in pairings]
        return statistics.fmean(report["wins"][0] / games for report in reports)


def counts(cards: list[Any]) -> Deck:
    return {entry["card"]: entry["count"] for entry in cards}


def round_robin(format: Format, bot: str, games: int) -> None:
    starters = format.starters()
    rates: dict[str, list[float]] = {name: [] for name in starters}
    first_player = []
    ports_destroyed = []
    for seed, pair in enumerate(itertools.combinations(starters, 2), start=format.first_seed + 200):
        report = format.run(
            "simulate", [starters[name] for name in pair], bots=f"{bot},{bot}", games=games, seed=seed
        )
        first_player.append(report["first_player_win_rate"]["rate"])
        ports_destroyed.append(report["endings"].get("port_destroyed", 0) / games)
        for name, wins in zip(pair, report["wins"], strict=True):
            rates[name].append(wins / games)
    print(
        f"{format.id}, {bot}, {games} games a pairing: the first player wins {statistics.fmean(first_player):.1%}"
    )
    if format.system == "naval":
        print(f"  a port is destroyed in at least {min(ports_destroyed):.0%} of each pairing's games")
    for name, own in rates.items():
        print(f"  {name}: {statistics.fmean(own):.1%} ({', '.join(f'{rate:.0%}' for rate in own)})")


def extremes(format: Format) -> None:
    for name, deck in format.extremes().items():
        print(f"  extreme, {name}: {format.against_starters(deck, format.extreme_games):.1%}")


def tuned(format: Format) -> None:
    starters = format.starters()
    for seed, (name, deck) in enumerate(starters.items(), start=format.first_seed + 300):
        result = format.run("tune", [deck, *starters.values()], games=format.tuner_games, seed=seed)
        after = result["after"]
        print(f"  tuned {name}: {after['rate']:.1%} of {after['games']} after {len(result['swaps'])} swaps")


def left_out(format: Format) -> None:
    """Each starter deck without its base, and with ships in place of its craft and Deploy cards."""
    types = {f"{format.system}.{card['id']}": card["type"] for card in format.cards()}
    for name, deck in format.starters().items():
        deploys = sum(count for card, count in deck.items() if types[card] == "deploy")
        if not deploys:
            continue
        ships = [card for card in NAVAL_EXTREMES["ships of each rank"] if types[card] == "ship"]
        spare = [card for copy in range(3) for card in ships if deck.get(card, 0) <= copy]
        without_craft = {
            card: count for card, count in deck.items() if types[card] not in ("deploy", "support_craft")
        }
        for card in spare[:deploys]:
            without_craft[card] = without_craft.get(card, 0) + 1
        without_base = {card: count for card, count in deck.items() if types[card] != "base"}
        variants = {"whole": deck, "no craft": without_craft} | (
            {"no base": without_base} if without_base != deck else {}
        )
        rates = {
            label: format.against_starters(cards, format.left_out_games) for label, cards in variants.items()
        }
        print(f"  {name}:", ", ".join(f"{label} {rate:.1%}" for label, rate in rates.items()))


def formats(folder: Path) -> list[Format]:
    return [
        Format(
            "naval",
            "ensign",
            1000,
            extreme_games=30,
            left_out_games=0,
            search_games=8,
            tuner_games=12_000,
            folder=folder,
        ),
        Format(
            "naval",
            "commander",
            800,
            extreme_games=30,
            left_out_games=150,
            search_games=6,
            tuner_games=12_000,
            folder=folder,
            first_seed=6000,
        ),
        Format(
            "naval",
            "captain",
            600,
            extreme_games=20,
            left_out_games=200,
            search_games=4,
            tuner_games=12_000,
            folder=folder,
        ),
        Format(
            "space-fleet",
            "space-fleet",
            400,
            extreme_games=12,
            left_out_games=0,
            search_games=2,
            tuner_games=1200,
            folder=folder,
            first_seed=3000,
        ),
    ]


async def balance(folder: Path) -> None:
    for format in formats(folder):
        round_robin(format, "greedy", format.games)
        extremes(format)
        tuned(format)
        left_out(format)
        round_robin(format, "search", format.search_games)
