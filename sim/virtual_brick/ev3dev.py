"""The ev3dev side of a virtual brick: SSH into a scratch home, with Python and brickrun on the path."""

import asyncio
import contextlib
import os
import secrets
import sys
import threading
from concurrent.futures import Future
from pathlib import Path
from typing import Self

from learner.errors import BadInput
from sim.virtual_brick.faults import Switch
from sim.virtual_brick.hardware import Hardware
from sim.virtual_brick.linux.console_runner import ConsoleRunner, add_command
from sim.virtual_brick.linux.network import GLANCE_SECONDS, LOOPBACK, Link
from sim.virtual_brick.linux.ssh import USER, SshServer
from sim.virtual_brick.scratch import scratch_folder


class Ev3dev:
    """Use it in a `with` block, inside the hardware's. The server runs in a thread of its own."""

    def __init__(
        self, hardware: Hardware, python: str = sys.executable, port: int = 0, password: str = ""
    ) -> None:
        """Without a `password`, it makes up a new one."""
        self.password = password or secrets.token_hex(8)
        self.hardware = hardware
        self.python = python
        self.port = port
        self.closing = threading.Event()

    @property
    def address(self) -> str:
        return f"{USER}@{LOOPBACK}:{self.link.port}"

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as stack:
            scratch = stack.enter_context(scratch_folder())
            self.home, commands = Path(scratch, "home").resolve(), Path(scratch, "bin")
            self.home.mkdir()
            commands.mkdir()
            add_command(commands / "python3", [self.python])
            self.console = ConsoleRunner(commands, self.hardware.reset_motors)
            stack.callback(self.console.close)
            self.hardware.on_back = self.console.press_back
            self.environment = self.hardware.environment() | {
                "HOME": str(self.home),
                "USER": USER,
                "PATH": f"{commands}{os.pathsep}{os.defpath}",
            }
            self.ssh = SshServer(self.home, self.environment, self.password, self._card_takes)
            self.link = Link(self.ssh.serve)
            listening: Future[None] = Future()
            server = threading.Thread(target=lambda: asyncio.run(self._serve(listening)), daemon=True)
            server.start()
            stack.callback(server.join)
            stack.callback(self.closing.set)
            listening.result()
            self.resources = stack.pop_all()
        return self

    def __exit__(self, *error: object) -> None:
        self.resources.close()

    async def _serve(self, listening: "Future[None]") -> None:
        try:
            await self.link.open(self.port)
        except OSError:
            return listening.set_exception(BadInput(f"Port {self.port} is taken. Choose another --port."))
        self._apply_faults()
        listening.set_result(None)
        while not self.closing.is_set():
            await asyncio.sleep(GLANCE_SECONDS)
            self._apply_faults()
        await self.link.close()
        return await self.ssh.close()

    def _apply_faults(self) -> None:
        self.link.set_silent(self.hardware.is_on("ssh-silent"))
        if self._strikes("ssh-drop"):
            self.link.cut()
        if stall := self._strikes("ssh-stall"):
            self.link.stall(float(stall.value))
        with self.hardware.machine.lock:
            self.link.greeting_seconds = self.hardware.machine.faults.amount("slow-greeting")
        if cut := self._strikes("upload-cut"):
            self.link.allowance = int(cut.value)
        if self._strikes("host-key"):
            self.ssh.change_host_key()
        if self._strikes("back-button"):
            self.hardware.press("back")

    def _strikes(self, fault: str) -> Switch | None:
        with self.hardware.machine.lock:
            return self.hardware.machine.faults.spend(fault)

    def _card_takes(self) -> bool:
        return not (self.hardware.is_on("card-full") or self.hardware.is_on("card-read-only"))
