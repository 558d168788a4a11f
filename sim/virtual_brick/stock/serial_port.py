"""The virtual brick's serial port: a pseudo-terminal, or a loopback socket where there is none."""

import contextlib
import os
import select
import socket
import sys
import threading
from collections.abc import Callable

from sim.virtual_brick.machine import Machine
from sim.virtual_brick.stock.firmware import Firmware

HAS_PSEUDO_TERMINALS = sys.platform != "win32"
LINK_SECONDS = 0.06  # Bluetooth's usual round trip
LOOK_SECONDS = 0.05
FORGET_AFTER_LOOKS = 20  # half a request, left by a client that died


class SerialPort:
    def __init__(self, machine: Machine, as_socket: bool) -> None:
        self.machine = machine
        self.closing = threading.Event()
        self.firmware = Firmware(machine, self._pause)
        self.resources = contextlib.ExitStack()
        serve = self._open_socket() if as_socket else self._open_terminal()
        self.thread = threading.Thread(target=serve, daemon=True)
        self.thread.start()

    def close(self) -> None:
        self.closing.set()
        self.thread.join()
        self.resources.close()

    def _open_terminal(self) -> Callable[[], None]:
        import tty

        ours, theirs = os.openpty()  # we keep their end open too, so that clients can come and go
        for end in (ours, theirs):
            self.resources.callback(os.close, end)
        tty.setraw(theirs)
        os.set_blocking(ours, False)
        self.name = os.ttyname(theirs)
        return lambda: self._converse(ours, lambda: os.read(ours, 4096), lambda data: os.write(ours, data))

    def _open_socket(self) -> Callable[[], None]:
        self.listener = self.resources.enter_context(socket.create_server(("127.0.0.1", 0)))
        self.name = f"socket://127.0.0.1:{self.listener.getsockname()[1]}"
        return self._accept_clients

    def _accept_clients(self) -> None:
        while not self.closing.is_set():
            if select.select([self.listener], [], [], LOOK_SECONDS)[0]:
                with contextlib.suppress(OSError), self.listener.accept()[0] as client:
                    client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    client.setblocking(False)
                    self._converse(client.fileno(), lambda: client.recv(4096), client.send)

    def _converse(self, source: int, receive: Callable[[], bytes], send: Callable[[bytes], int]) -> None:
        pending, idle = b"", 0
        while not self.closing.is_set():
            if not select.select([source], [], [], LOOK_SECONDS)[0]:
                idle += 1
                continue
            if not (data := receive()):
                return
            pending, idle = (pending if idle < FORGET_AFTER_LOOKS else b"") + data, 0
            while len(pending) >= (length := 2 + int.from_bytes(pending[:2], "little")):
                request, pending = pending[2:length], pending[length:]
                with contextlib.suppress(BlockingIOError, InterruptedError):  # nobody reads; we are closing
                    self._handle(request, send)

    def _pause(self, seconds: float) -> None:
        if self.closing.wait(seconds):
            raise InterruptedError

    def _handle(self, request: bytes, send: Callable[[bytes], int]) -> None:
        machine, faults = self.machine, self.machine.faults
        machine.wait(LINK_SECONDS, self._pause)
        if faults.on("link-drop"):
            return
        reply = self.firmware.answer(request)
        with machine.lock:
            if not reply or faults.on("link-drop"):
                return
            late = faults.spend("late-reply")
            reply = reply[: len(reply) // 2] if faults.spend("lost-reply") else reply
            reply *= 2 if faults.on("repeated-reply") else 1
            piece = 3 if faults.on("split-reply") else len(reply)
        self._pause(float(late.value) if late else 0.0)
        for start in range(0, len(reply), piece):
            self._pause(0.001 / machine.speed if start else 0.0)
            send(reply[start : start + piece])
