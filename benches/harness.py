"""Starts servers and generates load. A server is pinned to the first core, and its load to the second."""

import itertools
import json
import os
import re
import statistics
import subprocess
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self
from urllib.request import ProxyHandler, Request, build_opener

from client import Client

RELEASE = Path(__file__).parents[1] / "target/release"
BINARY = os.environ.get("QUARTERDECK_BIN", str(RELEASE / "quarterdeck"))
ROUNDS = 5
SECONDS = 2
# Enough of them that none reaches its rate limit.
CLIENTS = [f"10.0.{number // 250}.{number % 250}" for number in range(5000)]

# A path, and a body that makes the request a POST.
Requests = Sequence[tuple[str, str]]


@dataclass
class Load:
    per_second: float
    cpu_microseconds: float
    p99_milliseconds: float

    def __str__(self) -> str:
        cost = f"{self.cpu_microseconds:,.1f} µs CPU, p99 {self.p99_milliseconds:.1f} ms"
        return f"{self.per_second:,.0f}/s, {cost}"


class Process:
    """A server that prints its address."""

    def __init__(self, command: Sequence[str | Path], cores: str = "0") -> None:
        self.process = subprocess.Popen(
            ["taskset", "-c", cores, *command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        os.sched_setaffinity(0, {1})
        assert self.process.stdout
        self.address = find(
            r"http://([\d.:]+)", next(line for line in self.process.stdout if "http:" in line)
        )
        # Whatever else it prints is read, so that it never waits on a full pipe.
        self.drain = subprocess.Popen(["cat"], stdin=self.process.stdout, stdout=subprocess.DEVNULL)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        self.drain.wait()
        os.sched_setaffinity(0, {0, 1})

    def fetch(self, path: str, method: str = "GET", body: Any = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        headers = {"Content-Type": "application/json"}
        request = Request(f"http://{self.address}{path}", data, headers, method=method)
        return json.load(build_opener(ProxyHandler({})).open(request))

    def cpu_seconds(self) -> float:
        """User and system time of all its threads, from the clock that Linux keeps for each process."""
        return time.clock_gettime(~self.process.pid << 3 | 2)

    def megabytes(self, field: str = "VmRSS") -> float:
        return int(find(field + r":\s+(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())) / 1024

    def load(self, requests: Requests, folder: Path) -> Load:
        """Sends the requests in rotation from 32 connections, as a proxy would for many clients."""
        listed = ", ".join(
            f"wrk.format('{'POST' if body else 'GET'}', '{path}', {{['X-Forwarded-For'] = '{address}'}}, "
            + (f"[==[{body}]==])" if body else "nil)")
            for address, (path, body) in zip(CLIENTS, itertools.cycle(requests))
        )
        script = folder / "requests.lua"
        script.write_text(
            f"init = function() all = {{{listed}}} at = 0 end\n"
            "request = function() at = at % #all + 1 return all[at] end\n"
            "done = function(_, latency) print('p99 ' .. latency:percentile(99)) end"
        )
        options = ["-t1", "-c32", f"-d{SECONDS}s", "-s", str(script), f"http://{self.address}"]
        before = self.cpu_seconds()
        report = subprocess.check_output(["wrk", *options], text=True)
        cpu = (self.cpu_seconds() - before) / int(find(r"(\d+) requests in", report))
        assert "Non-2xx" not in report and "Socket errors" not in report, report
        # A slow server is still at work on the requests that were abandoned.
        time.sleep(32 * cpu)
        rate = find(r"Requests/sec:\s+(\S+)", report)
        p99 = find(r"p99 (\d+)", report)
        return Load(float(rate), cpu * 1e6, int(p99) / 1e3)


class Server(Process):
    """Quarterdeck as it ships, on a new SQLite file by default."""

    def __init__(
        self,
        folder: Path,
        cores: str = "0",
        database: str = "",
        rate_limit: str = "on",
        options: Sequence[str] = (),
        binary: str = BINARY,
    ) -> None:
        database = database or f"sqlite://{folder}/{time.monotonic_ns()}.db"
        options = ["--bind", "127.0.0.1:0", "--database-url", database, "--rate-limit", rate_limit, *options]
        super().__init__([binary, *options, "--trusted-proxies", "127.0.0.1"], cores)

    async def connect(self, token: str = "") -> Client:
        return await Client.connect(self.address, token)

    async def register(self, username: str) -> str:
        account = {"username": username, "password": "correct horse battery"}
        return str((await (await self.connect()).call("POST", "/auth/register", account))["access_token"])


def compare(work: Mapping[str, tuple[Process, Requests]], folder: Path) -> dict[str, Load]:
    """Interleaves the loads over several rounds, so that changes in the machine's speed affect all alike."""
    rounds = [
        {name: server.load(sent, folder) for name, (server, sent) in work.items()} for _ in range(ROUNDS)
    ]
    return {name: median([each[name] for each in rounds]) for name in work}


async def cpu_each(server: Server, count: int, request: Callable[[int], Awaitable[object]]) -> float:
    """Milliseconds of CPU for one request, which is given its number. The median of five rounds."""
    rounds = []
    for first in range(0, 5 * count, count):
        before = server.cpu_seconds()
        for number in range(first, first + count):
            await request(number)
        rounds.append((server.cpu_seconds() - before) / count * 1e3)
    return statistics.median(rounds)


def report(what: str, cost: float, baseline: float, unit: str = "ms CPU") -> None:
    print(f"{what}: {cost:,.2f} against {baseline:,.2f} {unit}, {cost / baseline:.2f} times")


def median(loads: Sequence[Load]) -> Load:
    return Load(*map(statistics.median, zip(*(vars(load).values() for load in loads), strict=True)))


def p99(samples: Sequence[float]) -> float:
    return statistics.quantiles(samples, n=100, method="inclusive")[-1]


def find(pattern: str, text: str) -> str:
    match = re.search(pattern, text)
    assert match, text
    return match[1]
