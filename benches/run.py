"""Measures the release build beside its peers. `benches/run` installs them and starts this."""

import asyncio
import sys
import tempfile
from pathlib import Path

from art import art
from balance import balance
from catalogue import catalogue
from decks import decks
from discovery import discovery
from fairness import fairness, fans
from games import late_moves, moves, streams
from lobby import lobby
from nodes import nodes
from offline import offline
from open_table import open_table
from playouts import playouts
from publishing import imports, publishing
from reads import reads
from rules import rules
from saves import saves
from storage import storage
from tuning import tuning

BENCHMARKS = {
    benchmark.__name__: benchmark
    for benchmark in (
        reads,
        rules,
        moves,
        late_moves,
        streams,
        lobby,
        nodes,
        saves,
        storage,
        open_table,
        playouts,
        tuning,
        balance,
        publishing,
        imports,
        art,
        decks,
        discovery,
        catalogue,
        fans,
        fairness,
        offline,
    )
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(BENCHMARKS):
        sys.exit(f"There is no benchmark {', '.join(unknown)}. Choose from {', '.join(BENCHMARKS)}.")
    for name in sys.argv[1:] or BENCHMARKS:
        print(f"\n== {name}")
        # Not under /tmp, which may be in memory, where a sync costs nothing.
        with tempfile.TemporaryDirectory(dir=Path(__file__).parents[1] / "target") as scratch:
            asyncio.run(BENCHMARKS[name](Path(scratch)))
