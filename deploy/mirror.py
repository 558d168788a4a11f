"""Keeping a run's folder on the laptop level with its original on the brick."""

import itertools
import re
from pathlib import Path

import asyncssh

from deploy.brick import HOME, Brick
from learner import storage
from learner.errors import RunFailed
from robot.runs.log_writer import Journal
from robot.runs.plan import EVENTS, LOG, PLAN, POLICY

BLOCK = 32768  # bytes that every SFTP server gives in one read
RUN_NAME = re.compile(r"\w[\w-]{0,63}", re.ASCII)


def remote_folder(name: object) -> str:
    """The name comes from a plan, which anybody can edit."""
    if not (isinstance(name, str) and RUN_NAME.fullmatch(name)):
        raise RunFailed(f"{name!r} is not the name of a run on a brick.")
    return f"{HOME}/runs/{name}"


class GrowingFile:
    """A file of lines. Our copy only ever gets whole ones, so it can be read at any moment."""

    def __init__(self, brick: Brick, remote: str, local: Path) -> None:
        self.brick = brick
        self.remote = remote
        self.local = local
        self.original: asyncssh.SFTPClientFile | None = None

    @property
    def size(self) -> int:
        return self.local.stat().st_size if self.local.exists() else 0

    async def catch_up(self) -> None:
        offset, torn = self.size, bytearray()
        while block := await self._read(offset, BLOCK):
            offset += len(block)
            lines, newline, rest = block.rpartition(b"\n")
            if newline:
                with self.local.open("ab") as copy:
                    copy.write(torn + lines + newline)
                torn.clear()
            torn += rest
            if len(block) < BLOCK or len(torn) > storage.MAX_DOCUMENT_BYTES:
                return

    async def reconcile(self) -> Path | None:
        """If our copy tells another story than the original, set it aside and say where."""
        if not self.size:
            return None
        shared = min(self.size, await self._original_size())
        start = max(0, shared - BLOCK)
        theirs = (await self._read(start, shared - start)).rpartition(b"\n")[0]
        with self.local.open("rb") as copy:
            copy.seek(start)
            agree = copy.read(len(theirs)) == theirs
        if agree:
            Journal(str(self.local)).close()  # mends a line that the laptop's own crash tore
            return None
        spares = (self.local.with_suffix(f".{number}.jsonl") for number in itertools.count(1))
        return self.local.rename(next(spare for spare in spares if not spare.exists()))

    async def restore(self) -> None:
        """Give the brick the lines that only we still have, as after a power cut."""
        end = max(0, self.size - 1)
        if self.size and await self._read(end, 1) != b"\n":
            await self.brick.write(self.remote, self.local.read_bytes())
            self.original = None

    async def _original_size(self) -> int:
        original = await self._open()
        return ((await original.stat()).size or 0) if original else 0

    async def _read(self, offset: int, count: int) -> bytes:
        original = await self._open()
        return await original.read(count, offset) if original and count else b""

    async def _open(self) -> asyncssh.SFTPClientFile | None:
        try:
            self.original = self.original or await self.brick.sftp.open(self.remote, "rb")
        except asyncssh.SFTPNoSuchFile:
            return None
        return self.original


class Mirror:
    def __init__(self, brick: Brick, name: str, folder: Path) -> None:
        self.brick = brick
        self.remote = remote_folder(name)
        self.folder = folder
        self.log, self.events = self.journals = [
            GrowingFile(brick, f"{self.remote}/{name}", folder / name) for name in (LOG, EVENTS)
        ]

    async def reconcile(self) -> list[Path]:
        """Call it first. It gives the copies that had to be set aside."""
        return [spare for journal in self.journals if (spare := await journal.reconcile())]

    async def catch_up(self) -> None:
        for journal in self.journals:
            await journal.catch_up()

    async def fetch(self) -> None:
        """All that the run has made so far."""
        policy = await self.brick.read(f"{self.remote}/{POLICY}")  # first, so that the log is not behind it
        await self.catch_up()
        if policy:
            with storage.Draft(str(self.folder / POLICY)) as draft:
                draft.write(policy)

    async def prepare_original(self) -> None:
        """Give the brick all that it needs to start or to go on, also from its own menu."""
        plan = (self.folder / PLAN).read_bytes()
        for path in (f"{self.remote}/{PLAN}", f"{HOME}/{PLAN}"):
            await self.brick.write(path, plan)
        for journal in self.journals:
            await journal.restore()

    async def close(self) -> None:
        for journal in self.journals:
            if journal.original:
                await journal.original.close()
