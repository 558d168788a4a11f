"""A stand-in for ev3dev's console-runner: the service that runs one program at a time for brickrun.

As on the brick, the program is the service's child, in a process group of its own, so it does not end with
the SSH session. The service's clients are in console_clients.py.
"""

import contextlib
import json
import os
import shlex
import signal
import socket
import socketserver
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sim.virtual_brick.linux import console_clients


class ConsoleRunner:
    def __init__(self, folder: Path, reset_devices: Callable[[], None]) -> None:
        """Puts `brickrun`, `conrun-kill` and `flock` into `folder`."""
        self.reset_devices = reset_devices
        self.program: subprocess.Popen[bytes] | None = None
        self.starting = threading.Lock()
        bus = str(folder / "bus")
        for name in console_clients.CLIENTS:
            add_command(folder / name, [sys.executable, "-IS", console_clients.__file__, bus, name])
        self.server = socketserver.ThreadingUnixStreamServer(bus, self._answer)
        threading.Thread(target=self.server.serve_forever, args=(0.05,), daemon=True).start()

    @property
    def busy(self) -> bool:
        return self.program is not None and self.program.poll() is None

    def signal(self, number: int, group: bool = False) -> bool:
        """Signal the program, and say whether there was one."""
        if not (self.program and self.busy):
            return False
        with contextlib.suppress(ProcessLookupError):
            (os.killpg if group else os.kill)(self.program.pid, number)
        return True

    def press_back(self) -> None:
        self.signal(signal.SIGKILL, group=True)

    def close(self) -> None:
        self.server.shutdown()
        self.press_back()
        self.server.server_close()

    def _answer(self, client: socket.socket, *_: object) -> Any:
        streams = socket.recv_fds(client, 1, 3)[1]
        with contextlib.suppress(OSError, ValueError), client.makefile("rb") as lines:  # a killed client
            request = json.loads(lines.readline())
            reply: dict[str, Any] = {}
            if request["call"] == "start":
                reply = self._run(request, streams)
            elif request["call"] == "signal":
                reply = {"delivered": self.signal(request["number"], request["group"])}
            else:
                self.reset_devices()
            client.sendall(json.dumps(reply).encode())

    def _run(self, request: dict[str, Any], streams: list[int]) -> dict[str, Any]:
        stdin, stdout, stderr = streams
        try:
            with self.starting:
                if self.busy:
                    return {"refusal": "console-runner-service is busy"}
                self.program = program = subprocess.Popen(
                    request["command"],
                    cwd=request["directory"],
                    env=request["environment"],
                    stdin=stdin if request["redirect"] else subprocess.DEVNULL,
                    stdout=stdout if request["redirect"] else subprocess.DEVNULL,
                    stderr=stderr,
                    start_new_session=True,
                )
        except OSError as error:
            return {"refusal": f"Starting program failed: {error}"}
        finally:
            for stream in streams:
                os.close(stream)
        return {"status": program.wait()}


def add_command(path: Path, command: list[str]) -> None:
    path.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n', encoding="utf-8")
    path.chmod(0o755)
