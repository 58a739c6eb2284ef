"""Searches, validates, saves a deck and starts a game, through a client generated from the OpenAPI document.

openapi-python-client generate --path openapi/openapi.json --meta none \
    --output-path examples/python/quarterdeck_client
"""

import os
import secrets
from typing import TypeVar

from quarterdeck_client import AuthenticatedClient, Client, models
from quarterdeck_client.api.accounts import register
from quarterdeck_client.api.catalogue import search_cards
from quarterdeck_client.api.decks import create_deck
from quarterdeck_client.api.games import create_game
from quarterdeck_client.api.workshop import repair_deck, validate_deck

SERVER = os.environ.get("QUARTERDECK_URL", "http://127.0.0.1:8080")
Answer = TypeVar("Answer")


def expect(kind: type[Answer], answer: object) -> Answer:
    """Each call returns its answer or a `Problem`."""
    assert isinstance(answer, kind), answer
    return answer


account = models.Registration(username=f"editor-{secrets.token_hex(4)}", password=secrets.token_hex())
tokens = expect(models.TokenPair, register.sync(client=Client(SERVER), body=account))
client = AuthenticatedClient(SERVER, token=tokens.access_token)

found = expect(models.CardPage, search_cards.sync(client=client, q="type:ship rank<=2", limit=5))
draft = models.UnsavedList(
    format_="ensign", cards=[models.DeckEntry(card=card.id, count=3) for card in found.items]
)

verdict = expect(models.Verdict, validate_deck.sync(client=client, body=draft))
assert not verdict.legal
for violation in verdict.violations:
    print(violation.message)
repair = expect(models.DeckRepair, repair_deck.sync(client=client, body=draft))

legal = models.DeckInput(name="Light squadron", format_="ensign", cards=repair.cards)
deck = expect(models.Deck, create_deck.sync(client=client, body=legal))
assert deck.verdict.legal

seats = [models.SeatInput(deck=deck.id), models.SeatInput(bot="greedy", deck="ensign-iron-wall")]
table = models.GameInput(system="naval", format_="ensign", seats=seats)
game = expect(models.Game, create_game.sync(client=client, body=table))
print(f"Game {game.id} is {game.status}; your hand is {expect(models.NavalView, game.view).players[0].hand}.")
