"""An HTTP client that is cheap enough to keep a server busy from one core."""

import asyncio
import json
import re
from typing import Any, Self


class Client:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, token: str) -> None:
        self.reader = reader
        self.writer = writer
        self.headers = "Host: localhost\r\n" + (f"Authorization: Bearer {token}\r\n" if token else "")

    @classmethod
    async def connect(cls, address: str, token: str = "") -> Self:
        host, port = address.split(":")
        return cls(*await asyncio.open_connection(host, port), token)

    async def open(self, method: str, target: str, body: bytes = b"") -> bytes:
        """Sends a request and reads the head of its answer, which has to be a success."""
        head = f"{method} {target} HTTP/1.1\r\n{self.headers}Content-Length: {len(body)}\r\n\r\n"
        self.writer.write(head.encode() + body)
        answer = await self.reader.readuntil(b"\r\n\r\n")
        assert answer.startswith(b"HTTP/1.1 2"), answer + await self.reader.read(1000)
        return answer

    async def send(self, method: str, path: str, body: Any = None) -> bytes:
        """A request under /api/v1. The body is JSON, or bytes as they are."""
        data = body if isinstance(body, bytes) else b"" if body is None else json.dumps(body).encode()
        length = re.search(rb"content-length: (\d+)", await self.open(method, f"/api/v1{path}", data))
        return await self.reader.readexactly(int(length[1]) if length else 0)

    async def call(self, method: str, path: str, body: Any = None) -> Any:
        return json.loads(await self.send(method, path, body))

    async def chunk(self) -> bytes:
        """The next piece of a streamed answer; empty at its end."""
        size = int(await self.reader.readline(), 16)
        return (await self.reader.readexactly(size + 2))[:size]
