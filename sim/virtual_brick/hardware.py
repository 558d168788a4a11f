"""The virtual brick's hardware, as the command line and tests handle it. Every call is thread-safe."""

import contextlib
import dataclasses
import importlib.util
import secrets
import shutil
import threading
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, Self

from learner.errors import unknown
from robot.description import sensors_of
from robot.documents import Senses
from sim.virtual_brick.linux.sysfs import Sysfs
from sim.virtual_brick.machine import Machine
from sim.virtual_brick.parts import Move
from sim.virtual_brick.scratch import scratch_folder
from sim.virtual_brick.stock.serial_port import HAS_PSEUDO_TERMINALS, SerialPort

BUTTONS = ("enter", "up", "down", "left", "right", "back")
LEGO_PREFIX = "001653"  # of every brick's Bluetooth address
COLOURS = {(False, False): "off", (False, True): "green", (True, False): "red", (True, True): "amber"}


class Hardware:
    """Use it in a `with` block. `speed` is how many times faster than real time it runs, at most.

    The settings' wiring gives its motors, and `senses` its sensors: by default, one of each kind.
    """

    def __init__(
        self,
        settings: dict[str, Any],
        seed: int = 0,
        speed: float = 1.0,
        faults: Iterable[str] = (),
        identity: str | None = None,
        as_socket: bool = not HAS_PSEUDO_TERMINALS,
        senses: Senses | None = None,
    ) -> None:
        self.identity = identity or LEGO_PREFIX + secrets.token_hex(3).upper()
        self.machine = Machine(
            settings, seed, speed, self.identity, None if senses is None else sensors_of(senses)
        )
        self.as_socket = as_socket
        self.on_back: Callable[[], object] = lambda: None
        self.resources = contextlib.ExitStack()
        self.guest: Path | None = None
        for fault in faults:
            self.switch_on(fault)

    def __enter__(self) -> Self:
        port = self.resources.enter_context(contextlib.closing(SerialPort(self.machine, self.as_socket)))
        self.serial_port = port.name
        return self

    def __exit__(self, *error: object) -> None:
        self.resources.close()

    def environment(self) -> dict[str, str]:
        """Any Python that is started with these variables finds python-ev3dev2, and this brick's devices."""
        with self.machine.lock:
            self.guest = self.guest or self._start_kernel()
        return {"PYTHONPATH": str(self.guest), "VIRTUAL_BRICK_KERNEL": str(self.guest / "kernel")}

    def _start_kernel(self) -> Path:
        from sim.virtual_brick.linux import kernel

        folder = Path(self.resources.enter_context(scratch_folder()))
        library = importlib.util.find_spec("ev3dev2")
        assert library and library.origin
        shutil.copytree(
            Path(library.origin).parent, folder / "ev3dev2", ignore=shutil.ignore_patterns("fonts")
        )
        shutil.copy(Path(__file__).with_name("linux") / "guest" / "sitecustomize.py", folder)
        server = self.resources.enter_context(kernel.listen(self.machine, str(folder / "kernel")))
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        self.resources.callback(server.shutdown)
        return folder

    @contextlib.contextmanager
    def _up_to_date(self) -> Iterator[Machine]:
        with self.machine.lock:
            self.machine.catch_up()
            yield self.machine

    def switch_on(self, fault: str) -> None:
        with self._up_to_date() as machine:
            machine.faults.add(fault)
            machine.apply_faults()

    def switch_off(self, name: str) -> None:
        with self._up_to_date() as machine:
            machine.faults.remove(name)
            machine.apply_faults()

    def is_on(self, name: str) -> bool:
        with self._up_to_date() as machine:
            return bool(machine.faults.on(name))

    def press(self, button: str) -> None:
        if button not in BUTTONS:
            raise unknown("button", button, BUTTONS)
        self.on_back() if button == "back" else self.machine.presses.append(button)

    def reset_motors(self) -> None:
        """What brickrun does when it ends: the motors are reset, and the lights go green."""
        with self._up_to_date() as machine:
            for motor in machine.motors.values():
                Sysfs(machine).reset(motor)
            machine.leds = {"red": [0, 0], "green": [255, 255]}

    def screen(self) -> str:
        return self.machine.screen.visible()

    def leds(self) -> str:
        with self._up_to_date() as machine:
            return COLOURS[any(machine.leds["red"]), any(machine.leds["green"])]

    def running(self) -> str:
        """The ports whose motors have power now."""
        with self._up_to_date() as machine:
            return machine.running()

    def holding(self) -> str:
        """The ports whose motors are at rest, and would fight a person's hand."""
        with self._up_to_date() as machine:
            return "".join(
                port for port, each in sorted(machine.motors.items()) if each.holds and not each.move
            )

    def turn_by_hand(self, port: str, degrees: float) -> None:
        """A motor that is held springs back."""
        with self._up_to_date() as machine:
            if port not in self.holding():
                machine.motors[port].zero -= degrees

    def moves(self) -> list[Move]:
        """The latest 100,000. One that is still under way has an infinite `end`."""
        with self._up_to_date() as machine:
            return [dataclasses.replace(move) for move in machine.moves]

    def pulses(self) -> int:
        """How often the motors have started from rest."""
        return self.machine.faults.pulses

    def now(self) -> float:
        with self._up_to_date() as machine:
            return machine.now
