"""The sole right to start a program on a brick, from before anything is changed until that program runs.

It is a lock on the user's home, held by a shell that ends with our connection, or when it hears no more
from us. So it leaves no file, and no laptop that vanishes can keep it.
"""

import asyncio
import contextlib

import asyncssh

from learner.errors import RunFailed

BEAT_SECONDS = 2.0
HOLD = "exec flock -n . bash -c 'echo held; while read -t 20; do :; done'"
TAKEN = (
    "Another deploy is starting on the same brick. Let it run, or try again in half a minute. If you gave "
    "two names for one brick, use the address on each one's screen."
)


class Claim:
    def __init__(self, connection: asyncssh.SSHClientConnection) -> None:
        self.connection = connection
        self.holding: asyncio.Task[None] | None = None

    async def take(self) -> None:
        holder = await self.connection.create_process(HOLD, errors="replace")
        async for line in holder.stdout:  # the user's own shell may say something first
            if line.strip() == "held":
                self.holding = asyncio.create_task(_hold(holder))
                return
        status = (await holder.wait()).returncode
        if status is None:
            raise ConnectionError
        raise RunFailed(TAKEN if status == 1 else "It cannot take a lock. Is it an EV3 with ev3dev?")

    def close(self) -> None:
        """Harmless twice, or before `take`."""
        if self.holding:
            self.holding.cancel()


async def _hold(holder: "asyncssh.SSHClientProcess[str]") -> None:
    with contextlib.closing(holder), contextlib.suppress(BrokenPipeError):
        while True:
            await asyncio.sleep(BEAT_SECONDS)
            holder.stdin.write("\n")
