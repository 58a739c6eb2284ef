"""A made-up system of any size, the same on every run."""

import itertools
import random
from typing import Any

SYSTEM: dict[str, Any] = {
    "name": "Large",
    "visibility": "public",
    "zones": ["main"],
    "types": dict.fromkeys(["ship", "action", "fortification", "flagship"], "main"),
    "attributes": {"rank": "integer", "attack": "integer", "defense": "integer", "rarity": "text"},
}
SYLLABLES = ["bar", "cor", "dun", "fal", "gim", "hol", "jex", "kur", "lom", "nav"]
WORDS = ["".join(parts) for parts in itertools.product(SYLLABLES, repeat=3)]
# Word frequencies fall off as in real text, and these are common enough to fill a page.
SEARCHED = WORDS[10:30]


def sheet(size: int) -> bytes:
    rng = random.Random(1)
    weights = list(itertools.accumulate(1 / (rank + 3) for rank in range(len(WORDS))))
    rows = ["id,name,type,rank,attack,defense,rarity,text"]
    for number in range(size):
        name = " ".join(rng.sample(WORDS[40:], 2)).title()
        kind = rng.choices(list(SYSTEM["types"]), [50, 30, 15, 5])[0]
        numbers = f"{rng.randint(1, 5)},{rng.randint(0, 30)},{rng.randint(1, 30)}"
        text = " ".join(rng.choices(WORDS, cum_weights=weights, k=rng.randint(8, 30)))
        rows.append(f"c{number},{name},{kind},{numbers},{rng.choice(['common', 'rare'])},{text}")
    return "\n".join(rows).encode()
