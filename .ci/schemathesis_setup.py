"""Makes a user with things of each kind, and prints a schemathesis configuration that names them.

Generated ids name nothing, so without it most requests would end at a 404.
"""

import json
import os
from typing import Any

import requests

API = f"{os.environ['QUARTERDECK_URL']}/api/v1"
session = requests.Session()


def call(method: str, path: str, body: Any) -> Any:
    answer = session.request(method, API + path, json=body, timeout=30)
    answer.raise_for_status()
    return answer.json()


def publish(system: str) -> None:
    definition = {"name": system, "visibility": "public", "zones": ["main"], "types": {"unit": "main"}}
    call("PUT", f"/systems/{system}", definition)
    call("PUT", f"/systems/{system}/sets/core", [{"name": "Crab"}, {"name": "Eel"}])
    call("PUT", f"/formats/{system}.open", {"system": system, "name": "Open", "visibility": "public"})


def start_game() -> Any:
    seats = [{"deck": "ensign-iron-wall"}, {"deck": "ensign-wolf-pack"}]
    return call("POST", "/games", {"system": "naval", "format": "ensign", "seats": seats})


def game_parameters(*, is_finished: bool) -> dict[str, Any]:
    game = start_game()
    if is_finished:
        resignation = {"version": game["version"], "seat": 0, "action": {"type": "resign"}}
        call("POST", f"/games/{game['id']}/actions", resignation)
    card = call("GET", f"/games/{game['id']}/cards?seat=0", None)["items"][0]["id"]
    # A long poll rightly takes as long as it is asked to, which would count as a timeout.
    return {"path.id": game["id"], "path.card": card, "query.wait": 0, "body.version": game["version"]}


def own_things(system: str) -> dict[str, dict[str, Any]]:
    """Parameters, by the pattern of the paths that take them."""
    publish(system)
    deck = call("POST", "/decks/ensign-iron-wall/fork", {"visibility": "public"})["id"]
    comment = call("POST", f"/decks/{deck}/comments", {"text": "First"})["id"]
    return {
        r"/decks/\{id": {"path.id": deck, "path.revision": 1, "path.comment": comment},
        r"/cards/\{id": {"path.id": f"{system}.crab"},
        r"/systems/\{id": {"path.id": system, "path.set": "core", "path.username": "oauth-user"},
        r"/formats/\{id": {"path.id": f"{system}.open"},
        r"/\{system": {"path.system": system},
    }


def rule(operations: str, parameters: dict[str, Any]) -> str:
    lines = [f"parameters.{json.dumps(name)} = {json.dumps(value)}" for name, value in parameters.items()]
    return "\n".join(["[[operations]]", f"include-name-regex = {json.dumps(operations)}", *lines, ""])


def main() -> None:
    account = {"username": "fuzzer", "password": "not an example"}
    token = call("POST", "/auth/register", account)["access_token"]
    session.headers["Authorization"] = f"Bearer {token}"
    plan = {"system": "naval", "games": 1, "seats": [{"bot": "random"}] * 2}
    tuning = {"deck": "ensign-iron-wall", "games": 64}
    # The first pattern that matches an operation is the one that counts.
    parameters = {
        r"/games/\{id}/(replay|rematch)": game_parameters(is_finished=True),
        r"/games/\{id": game_parameters(is_finished=False),
        r"/simulations/\{id": {"path.id": call("POST", "/simulations", plan)["id"]},
        r"/tunings/\{id": {"path.id": call("POST", "/tunings", tuning)["id"]},
        r"/users/\{username": {"path.username": "fuzzer"},
        r"^POST .*/decks(/[a-z.]+)?$": {"body.format": "ensign", "query.format": "ensign"},
    }
    # Each method has things of its own, so that none is deleted or hidden before it is read.
    for system, methods in [("tide", "GET|POST"), ("reef", "PUT|PATCH"), ("wreck", "DELETE")]:
        parameters |= {f"^({methods}) .*{paths}": values for paths, values in own_things(system).items()}
    print(f'headers.Authorization = "Bearer {token}"\n')
    print(*(rule(operations, values) for operations, values in parameters.items()), sep="\n")


if __name__ == "__main__":
    main()
