"""A made-up game with rules as intricate as a published one's: leaders, sides, influence and discounts."""

import random
from typing import Any

from cards import WORDS

FACTIONS = {"city": ["dock", "spire", "mint", "forge"], "wild": ["fen", "crag", "grove"]}
TYPES = {"city": ["wall", "office", "decree"], "wild": ["beast", "tool", "raid"]}
INTEGERS = ["cost", "score", "influence", "influence_limit", "min_deck", "limit"]
SYSTEM: dict[str, Any] = {
    "name": "Guilds",
    "visibility": "public",
    "zones": ["main", "leader"],
    "types": {"leader": "leader"} | dict.fromkeys(["goal", *TYPES["city"], *TYPES["wild"]], "main"),
    "attributes": {"side": "text", "faction": "text", "traits": "list"} | dict.fromkeys(INTEGERS, "integer"),
}

Card = dict[str, Any]
# Copies, by card id.
Deck = dict[str, int]


def discount(of: str, when: Any, **more: str) -> dict[str, Any]:
    return {"of": f"{of} -faction:$leader", "attribute": "influence", "times": -1, "when": when, **more}


def goal_score(base: int) -> list[Any]:
    return [base, {"of": "zone:main", "every": 5, "times": 2}]


RULES: list[dict[str, Any]] = [
    {"kind": "count", "code": "leader", "of": "zone:leader", "min": 1, "max": 1},
    {"kind": "forbid", "code": "demo", "of": 'zone:leader (text:"demo only" or text:"draft only")'},
    {"kind": "forbid", "code": "side", "of": "-side:$leader"},
    {
        "kind": "count",
        "code": "deck_size",
        "of": "zone:main",
        "min": {"of": "zone:leader", "attribute": "min_deck"},
    },
    {"kind": "copies", "code": "copy_limit", "max": 3, "max_from": "limit"},
    {"kind": "copies", "code": "singleton", "when": "id:c0 or id:c15", "max": 1},
    {"kind": "forbid", "code": "feud", "when": "id:c30", "of": "faction:spire"},
    {
        "kind": "forbid",
        "code": "goals",
        "when": "side:city",
        "of": "type:goal -faction:$leader -faction:free",
    },
    {"kind": "allow", "code": "goals", "when": "id:c0 or id:c45", "of": "type:goal"},
    {
        "kind": "count",
        "code": "goals",
        "when": "id:c0",
        "of": "type:goal -faction:free",
        "per": "faction",
        "distinct": "name",
        "max": 2,
    },
    {
        "kind": "sum",
        "code": "score",
        "when": "zone:leader side:city",
        "attribute": "score",
        "min": goal_score(2),
        "max": goal_score(3),
    },
    {
        "kind": "sum",
        "code": "influence",
        "when": "influence_limit>=0",
        "of": "zone:main -faction:$leader",
        "attribute": "influence",
        "max": {"of": "zone:leader", "attribute": "influence_limit"},
        "plus": [
            discount("type:beast", "id:c60", distinct="name"),
            discount("id:c1", {"of": "type:wall", "max": 15}),
            discount("id:c2", {"of": "type:office", "min": 7}),
            discount("id:c3", {"of": "zone:main", "min": 50}),
            discount("id:c4", {"of": "id:c5", "min": 3}),
            *(
                discount(f"traits:ally faction:{each}", {"of": f"faction:{each} -traits:ally", "min": 6})
                for each in FACTIONS["city"]
            ),
        ],
    },
]


def pool(size: int) -> list[Card]:
    """A larger pool starts with the cards of a smaller one."""
    chance = random.Random(1)
    cards = []
    for number in range(size):
        side = chance.choice(list(FACTIONS))
        card: Card = {
            "id": f"c{number}",
            "name": f"{chance.choice(WORDS).title()} {number}",
            "text": " ".join(chance.choices(WORDS, k=20)),
            "side": side,
            "faction": chance.choice(FACTIONS[side]),
        }
        if number % 15 == 0:
            card |= {
                "type": "leader",
                "min_deck": chance.choice([40, 45]),
                "influence_limit": chance.choice([12, 15, 17]),
            }
        elif side == "city" and chance.random() < 0.2:
            card |= {"type": "goal", "score": chance.randint(1, 3)}
            card |= {"faction": "free"} if chance.random() < 0.25 else {}
        else:
            card |= {
                "type": chance.choice(TYPES[side]),
                "cost": chance.randint(0, 8),
                "influence": chance.randint(1, 5),
                "traits": "ally" if chance.random() < 0.02 else None,
                "limit": 1 if chance.random() < 0.02 else None,
            }
        cards.append(card)
    return cards


def legal_deck(cards: list[Card], chance: random.Random) -> Deck:
    """About 23 entries, which spend nearly all of the leader's influence."""
    # The first leaders have rules of their own.
    leader = chance.choice([card for card in cards[75:] if card["type"] == "leader"])
    usable = [card for card in cards if card["side"] == leader["side"] and not card.get("limit")]
    chance.shuffle(usable)
    own = [card for card in usable if card["faction"] == leader["faction"]]
    deck: Deck = {}
    if leader["side"] == "city":
        score = 2 + leader["min_deck"] // 5 * 2
        goals = [card for card in own if card.get("score") == 2]
        deck |= {card["id"]: 1 for card in goals[: score // 2]}
        deck |= {card["id"]: 2 for card in goals[: score // 2 - len(deck)]}
    left = leader["influence_limit"]
    for card in usable:
        if card["faction"] != leader["faction"] and 2 * card.get("influence", 99) <= left:
            deck[card["id"]] = 2
            left -= 2 * card["influence"]
    for card in own:
        if "cost" in card and (missing := leader["min_deck"] - sum(deck.values())):
            deck[card["id"]] = min(missing, chance.randint(2, 3))
    return deck | {leader["id"]: 1}


def spoilt(deck: Deck, cards: list[Card], chance: random.Random) -> Deck:
    """The deck with one to three careless edits."""
    deck = dict(deck)
    for _ in range(chance.randint(1, 3)):
        held = chance.choice(list(deck))
        match chance.randrange(3):
            case 0:
                del deck[held]
            case 1:
                deck[held] += 2
            case _:
                deck[chance.choice(cards)["id"]] = chance.randint(1, 3)
    return deck
