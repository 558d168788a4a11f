"""The network between a laptop and the virtual brick: a port on loopback that can fail as Wi-Fi does."""

import asyncio
import contextlib
import math
import socket
import time
from collections.abc import Awaitable, Callable

LOOPBACK = "127.0.0.1"
GLANCE_SECONDS = 0.01  # how soon a fault of the link begins or ends


class Link:
    """Hands each connection to `serve`, and carries its bytes until told otherwise."""

    def __init__(self, serve: Callable[[socket.socket], Awaitable[object]]) -> None:
        self.serve = serve
        self.silent = False  # nothing arrives either way, not even the news that the other end has gone
        self.allowance = math.inf  # bytes that may still reach the brick before one cut
        self.greeting_seconds = 0.0  # for which a new connection hears nothing
        self.stalled_until = 0.0
        self.ends: set[asyncio.StreamWriter] = set()
        self.carrying: set[Awaitable[object]] = set()

    async def open(self, port: int) -> None:
        self.server = await asyncio.start_server(self._connect, LOOPBACK, port)
        self.port: int = self.server.sockets[0].getsockname()[1]

    def cut(self) -> None:
        """Break every connection, in a way that both ends notice. New ones work."""
        self.allowance = math.inf
        for end in self.ends:
            end.transport.abort()
        self.ends.clear()

    def set_silent(self, silent: bool) -> None:
        if self.silent and not silent:
            self.cut()  # what was sent meanwhile is gone, so those connections cannot go on
        self.silent = silent

    def stall(self, seconds: float) -> None:
        """Nothing is lost: it all arrives afterwards."""
        self.stalled_until = time.monotonic() + seconds

    async def close(self) -> None:
        self.server.close()
        self.cut()
        await asyncio.gather(*self.carrying)

    async def _connect(self, from_laptop: asyncio.StreamReader, to_laptop: asyncio.StreamWriter) -> None:
        near, far = socket.socketpair()
        from_brick, to_brick = await asyncio.open_connection(sock=near)
        self.ends |= {to_laptop, to_brick}
        both_ways = asyncio.gather(
            self.serve(far),
            self._carry(from_laptop, to_brick, metered=True),
            self._carry(from_brick, to_laptop, metered=False),
        )
        self.carrying.add(both_ways)
        await both_ways
        self.carrying.remove(both_ways)
        if not self.silent:
            self.ends -= {to_laptop, to_brick}

    async def _carry(self, source: asyncio.StreamReader, sink: asyncio.StreamWriter, metered: bool) -> None:
        opens = time.monotonic() + self.greeting_seconds
        with contextlib.suppress(OSError):
            while data := await source.read(16384):
                while time.monotonic() < max(opens, self.stalled_until) and not sink.is_closing():
                    await asyncio.sleep(GLANCE_SECONDS)
                self.allowance -= len(data) * metered
                if self.allowance < 0:
                    self.cut()
                elif not self.silent:
                    sink.write(data)
                    await sink.drain()
        if not self.silent:
            sink.close()
