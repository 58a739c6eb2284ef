"""A release server to measure, and the means to load it."""

import http.client
import json
import os
import re
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

BINARY = os.environ.get("QUARTERDECK_BIN", str(Path(__file__).parents[1] / "target/release/quarterdeck"))


@dataclass
class Load:
    per_second: float
    cpu_microseconds: float
    p99: str


class Client:
    def __init__(self, address: str, token: str = "") -> None:
        self.connection = http.client.HTTPConnection(address)
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}

    def call(self, method: str, path: str, body: Any = None) -> Any:
        """Sends JSON, or bytes as they are, and raises unless the answer is a success."""
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        self.connection.request(method, f"/api/v1{path}", data, self.headers)
        response = self.connection.getresponse()
        answer = response.read()
        assert response.status < 300, answer
        return json.loads(answer)


class Server:
    """The binary on a new SQLite database. It is durable, and only its rate limits are off."""

    def __init__(self, folder: Path, cores: str) -> None:
        self.folder = folder
        database = f"sqlite://{folder}/{time.monotonic_ns()}.db"
        options = ["--bind", "127.0.0.1:0", "--database-url", database, "--rate-limit", "off"]
        self.process = subprocess.Popen(["taskset", "-c", cores, BINARY, *options], stdout=subprocess.PIPE)
        assert self.process.stdout
        self.address = self.process.stdout.readline().decode().strip().rsplit("//")[1]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def register(self, username: str) -> str:
        account = {"username": username, "password": "correct horse battery"}
        return str(Client(self.address).call("POST", "/auth/register", account)["access_token"])

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rsplit(")", 1)[1].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def megabytes(self, field: str = "VmRSS") -> float:
        return int(find(field + r":\s+(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())) / 1024

    def load(self, requests: list[tuple[str, str]], seconds: int) -> Load:
        """Sends (path, body) in rotation from 32 connections on the second core; a body makes a POST."""
        listed = ", ".join(
            f"wrk.format('POST', '{path}', nil, [==[{body}]==])" if body else f"wrk.format('GET', '{path}')"
            for path, body in requests
        )
        script = self.folder / "requests.lua"
        script.write_text(
            f"init = function() all = {{{listed}}} at = 0 end\n"
            "request = function() at = at % #all + 1 return all[at] end"
        )
        options = ["-t1", "-c32", f"-d{seconds}s", "--latency", "-s", str(script), f"http://{self.address}"]
        before = self.cpu_seconds()
        report = subprocess.check_output(["taskset", "-c", "1", "wrk", *options], text=True)
        assert "Non-2xx" not in report and "Socket errors" not in report, report
        cpu = (self.cpu_seconds() - before) / int(find(r"(\d+) requests in", report))
        return Load(float(find(r"Requests/sec:\s+(\S+)", report)), cpu * 1e6, find(r" 99%\s+(\S+)", report))


def find(pattern: str, text: str) -> str:
    match = re.search(pattern, text)
    assert match, text
    return match[1]
