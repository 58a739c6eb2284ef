"""Meilisearch over the benchmark's cards, as the peer of search and autocomplete."""

import csv
import json
import os
import socket
import time
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import cards
from harness import Process


def search(word: str) -> str:
    """The quotes ask for the word itself, as our search does. Paging by number makes it count the total."""
    query = {"q": f'"{word}"', "filter": "type = ship AND rank <= 3", "hitsPerPage": 50, "page": 1}
    return f"/indexes/cards/search?{urlencode(query)}"


def autocomplete(typed: str) -> str:
    return f"/indexes/names/search?{urlencode({'q': typed, 'limit': 10})}"


def start(folder: Path) -> Process:
    # It does not print a port that it chose itself.
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    options = ["--no-analytics", "--log-level", "OFF", "--http-addr", f"127.0.0.1:{port}"]
    paths = ["--db-path", str(folder / "meilisearch"), "--dump-dir", str(folder / "dumps")]
    return Process([os.environ.get("MEILISEARCH_BIN", "meilisearch"), *options, *paths])


def fill(peer: Process, size: int) -> None:
    """Autocomplete gets an index of its own, in which only the names are searched."""
    numbers = [name for name, kind in cards.SYSTEM["attributes"].items() if kind == "integer"]
    rows = csv.DictReader(cards.sheet(size).decode().splitlines())
    documents = [row | {name: int(row[name]) for name in numbers} for row in rows]
    settings: dict[str, Any] = {
        "cards": {
            "searchableAttributes": ["name", "text"],
            "filterableAttributes": ["type", "rank"],
            "pagination": {"maxTotalHits": size},
        },
        "names": {"searchableAttributes": ["name"]},
    }
    for index, setting in settings.items():
        wait_for(peer, peer.fetch(f"/indexes/{index}/settings", "PATCH", setting))
        wait_for(peer, peer.fetch(f"/indexes/{index}/documents?primaryKey=id", "POST", documents))


def wait_for(peer: Process, task: Any) -> None:
    while (state := peer.fetch(f"/tasks/{task['taskUid']}"))["status"] in ("enqueued", "processing"):
        time.sleep(0.2)
    assert state["status"] == "succeeded", json.dumps(state)
