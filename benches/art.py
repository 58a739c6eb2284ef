"""Many pictures: their upload, a backup and a restore of them, a page of cards, and a PDF."""

import asyncio
import gzip
import io
import itertools
import json
import os
import random
import statistics
import subprocess
import time
import zipfile
from collections.abc import Coroutine
from pathlib import Path
from typing import Any, TypeVar

from client import Client
from harness import BINARY, Server, find, p99
from PIL import Image

T = TypeVar("T")

PICTURES = int(os.environ.get("PICTURES", "2000"))
PAGE = 48
SYSTEM = {"name": "Gallery", "visibility": "public", "zones": ["main"], "types": {"unit": "main"}}
TEXT = "**When played:** draw a card. Then each other player discards a card, or you gain *two* coins."
DECK = {"name": "Probe", "format": "ensign", "cards": [{"card": "naval.harbor-sloop", "count": 3}]}


def painting(seed: int, size: tuple[int, int]) -> bytes:
    """A JPEG of about 300 kB with detail at every scale, as a painting has."""
    rng = random.Random(seed)
    image = Image.new("RGB", size)
    for side, weight in ((5, 1.0), (24, 0.4), (120, 0.25), (480, 0.15)):
        layer = Image.frombytes("RGB", (side, side), rng.randbytes(3 * side * side))
        image = Image.blend(image, layer.resize(size, Image.Resampling.BICUBIC), weight)
    for quality in range(70, 100):
        file = io.BytesIO()
        image.save(file, "JPEG", quality=quality)
        if file.tell() >= 300_000:
            break
    return file.getvalue()


def write_archive(path: Path) -> None:
    """Half are whole cards and half illustrations. Bytes after its end give each file a hash of its own."""
    paintings = [painting(seed, (900, 1257) if seed % 2 else (1300, 875)) for seed in range(8)]
    with zipfile.ZipFile(path, "w") as archive:
        for number in range(PICTURES):
            archive.writestr(f"Card {number}.jpg", paintings[number % 8] + str(number).encode())


async def upload(designer: Client, archive: Path) -> tuple[dict[str, Any], list[float]]:
    """The report, and when each event of the upload came."""
    head = "PUT /api/v1/systems/gallery/sets/core/art HTTP/1.1\r\nAccept: text/event-stream\r\n"
    designer.writer.write(
        f"{head}{designer.headers}Content-Length: {archive.stat().st_size}\r\n\r\n".encode()
    )
    with archive.open("rb") as file:
        await asyncio.get_running_loop().sendfile(designer.writer.transport, file)
    assert (await designer.reader.readuntil(b"\r\n\r\n")).startswith(b"HTTP/1.1 200")
    events = []
    while chunk := await designer.chunk():
        if chunk.startswith(b"data: "):
            events.append((time.perf_counter(), json.loads(chunk[6:])))
    return events[-1][1]["report"], [moment for moment, _ in events]


async def others_during(other: Client, work: Coroutine[None, None, T]) -> tuple[T, str]:
    """How long another user waits for a search and for a save."""
    deck = await other.call("POST", "/decks", DECK)
    waits: dict[str, list[float]] = {"search": [], "save": []}
    task = asyncio.create_task(work)
    while not task.done():
        renamed = {"name": f"Probe {len(waits['save'])}"}
        for name, method, path, body in (
            ("search", "GET", "/cards?system=naval&q=sloop", None),
            ("save", "PATCH", f"/decks/{deck['id']}", renamed),
        ):
            asked = time.perf_counter()
            await other.send(method, path, body)
            waits[name].append((time.perf_counter() - asked) * 1e3)
        await asyncio.sleep(0.05)
    figures = (
        f"{name} median {statistics.median(each):.1f}, p99 {p99(each):.1f}, slowest {max(each):.0f} ms"
        for name, each in waits.items()
    )
    return task.result(), "; ".join(figures)


async def page_bytes(server: Server) -> None:
    """What a browser fetches for a page of results, besides the app itself."""
    reader = await server.connect()
    listed = await reader.send("GET", f"/cards?system=gallery&limit={PAGE}")
    urls = [card["printings"][0]["art"]["picture_url"] for card in json.loads(listed)["items"]]
    before = server.cpu_seconds()
    sizes = [len(await reader.send("GET", url.removeprefix("/api/v1") + "&size=small")) for url in urls]
    each = (server.cpu_seconds() - before) / len(urls) * 1e3
    total = sum(sizes) + len(gzip.compress(listed))
    print(
        f"A page of {len(urls)} cards with art: {total / 1e6:.2f} MB; {each:.1f} ms CPU to draw each at first"
    )


async def pdf(server: Server) -> None:
    reader = await server.connect()
    start = time.perf_counter()
    await reader.open("GET", "/api/v1/systems/gallery/sets/core/print.pdf")
    size = 0
    while chunk := await reader.chunk():
        size += len(chunk)
    took = time.perf_counter() - start
    print(
        f"A PDF of all: {size / 1e6:.0f} MB in {took:.1f} s; {server.megabytes('VmHWM'):.0f} MB at most so far"
    )


def command(name: str, database: str, backup: Path) -> None:
    start = time.perf_counter()
    process = subprocess.Popen([BINARY, name, "--database-url", database, backup], stdout=subprocess.DEVNULL)
    peak = 0
    # Linux would report this process's own memory as the child's, if it were asked afterward.
    while process.poll() is None:
        status = Path(f"/proc/{process.pid}/status").read_text()
        peak = int(find(r"VmHWM:\s+(\d+)", status)) if "VmHWM" in status else peak
        time.sleep(0.02)
    assert process.returncode == 0
    took = time.perf_counter() - start
    print(
        f"{name.title()}: {backup.stat().st_size / 1e6:.0f} MB in {took:.1f} s, {peak / 1024:.0f} MB at most"
    )


async def art(folder: Path) -> None:
    archive = folder / "art.zip"
    write_archive(archive)
    database = f"sqlite://{folder}/art.db"
    with Server(folder, cores="0,1", database=database) as server:
        designer = await server.connect(await server.register("designer"))
        other = await server.connect(await server.register("other"))
        await designer.call("PUT", "/systems/gallery", SYSTEM)
        cards = [{"name": f"Card {number}", "type": "unit", "text": TEXT} for number in range(PICTURES)]
        await designer.call("PUT", "/systems/gallery/sets/core", cards)
        _, quiet = await others_during(other, asyncio.sleep(5))
        idle = server.megabytes()

        start = time.perf_counter()
        (report, moments), busy = await others_during(other, upload(designer, archive))
        assert report["stored"] == PICTURES, report
        took = time.perf_counter() - start
        gap = max(later - earlier for earlier, later in itertools.pairwise(moments))
        print(f"{PICTURES:,} pictures, {archive.stat().st_size / 1e6:.0f} MB, in one ZIP: {took:.1f} s")
        print(f"  {len(moments):,} progress events, at most {gap:.2f} s apart")
        print(f"  Memory: {idle:.0f} MB before, {server.megabytes('VmHWM'):.0f} MB at most")
        print(f"  Another user meanwhile: {busy}\n  Another user before: {quiet}")
        await page_bytes(server)
        await pdf(server)
    archive.unlink()
    command("backup", database, folder / "backup")
    command("restore", f"sqlite://{folder}/restored.db", folder / "backup")
