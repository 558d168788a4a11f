"""Serves the calls that guest/sitecustomize.py diverts from a program on the virtual brick.

A call is a line `NUMBER VERB PATH TEXT`, and its answer a line `NUMBER ERRNO CLOCK TROUBLE TEXT`.
"""

import contextlib
import errno
import select
import socket
import socketserver
import struct
import time
from collections.abc import Iterator

from sim.virtual_brick.linux.sysfs import MOTORS, Sysfs
from sim.virtual_brick.machine import Machine

BUTTON_REST = 0.005  # real seconds, so that waiting for a person is no busy loop at a high speed
TONE_EVENT = (0x12, 0x02)  # EV_SND, SND_TONE


class Program:
    """One process on the brick, for as long as it lives."""

    def __init__(self, machine: Machine, connection: socket.socket) -> None:
        self.machine = machine
        self.sysfs = Sysfs(machine)
        self.connection = connection
        self.has_motors = False

    def serve(self) -> None:
        with contextlib.suppress(OSError):
            for line in self._lines():
                number, verb, path, text = line.split(" ", 3)
                try:
                    error, answer = 0, self._answer(verb, path, text)
                except OSError as failure:
                    error, answer = failure.errno or errno.EIO, ""
                answer = answer.replace("\n", "\t")
                self.connection.sendall(f"{number} {error} {self._conditions()} {answer}\n".encode())
        if self.has_motors:
            with self.machine.lock:
                self.machine.abandon()

    def _lines(self) -> Iterator[str]:
        unfinished = b""
        while data := self.connection.recv(65536):
            *lines, unfinished = (unfinished + data).split(b"\n")
            yield from (line.decode("latin-1") for line in lines)

    def _answer(self, verb: str, path: str, text: str) -> str:
        machine, names = self.machine, [name for name in path.split("/") if name]
        if verb == "sleep":
            machine.wait(float(text), self._is_interrupted_within)
            return ""
        if verb == "buttons":
            time.sleep(BUTTON_REST)
        with machine.lock:
            machine.attend() if self.has_motors else machine.catch_up()
            match verb:
                case "list":
                    return " ".join(self.sysfs.listing(names))
                case "stat":
                    return str(self.sysfs.permissions(names))
                case "read":
                    return self.sysfs.read(*names)
                case "write":
                    self._write(names, text.strip())
                case "buttons":
                    return machine.button() or ""
                case "sound":
                    *_, kind, code, hz = struct.unpack("llHHi", bytes.fromhex(text))
                    if (kind, code) == TONE_EVENT and hz:
                        machine.sound(hz)
                case "screen":
                    machine.screen.write(bytes.fromhex(text).decode("latin-1"))
                case "font":
                    machine.screen.set_font(text)
                case "date":
                    return str(machine.faults.amount("clock-jump"))
        return ""

    def _write(self, names: list[str], text: str) -> None:
        kind, device, attribute = names
        if kind == MOTORS and not self.has_motors:
            self.has_motors = True
            self.machine.attend()
            if text == "reset":
                self.machine.set_out()
        self.sysfs.write(kind, device, attribute, text)

    def _is_interrupted_within(self, seconds: float) -> bool:
        """A sleeping program speaks only if a signal woke it, or hangs up if one killed it."""
        return bool(seconds and select.select([self.connection], [], [], seconds)[0])

    def _conditions(self) -> str:
        machine, faults = self.machine, self.machine.faults
        with machine.lock:
            machine.calls += 1
            trouble = next((name for name in ("card-read-only", "card-full") if faults.on(name)), "none")
            if self.has_motors and faults.spend("power-cut"):
                machine.cut_power()
                trouble = "power-cut"
            return f"{machine.now!r} {trouble}"


def listen(machine: Machine, path: str) -> socketserver.BaseServer:
    class Handler(socketserver.BaseRequestHandler):
        def handle(self) -> None:
            Program(machine, self.request).serve()

    server = socketserver.ThreadingUnixStreamServer(path, Handler)
    server.daemon_threads = True
    return server
