"""Switches for what goes wrong with a brick. One is written NAME[=VALUE][@PULSE][+SECONDS]."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass

from learner.errors import BadInput, unknown

FORM = re.compile(r"([a-z-]+)(?:=([^@+]+))?(?:@(\d{1,9}))?(?:\+(\d{1,9}(?:\.\d+)?))?")
PORTS, MOTOR_PORTS = "[A-D1-4]+", "[A-D]+"
COUNT, AMOUNT, SIGNED = r"[1-9]\d{0,8}", r"\d{1,3}(\.\d+)?", r"-?\d{1,10}"


@dataclass(frozen=True)
class Fault:
    help: str
    pattern: str = ""  # of its value
    default: str = ""


FAULTS = {
    "unplug": Fault("The cables of these ports are out.", PORTS, "C"),
    "other-ports": Fault("The sensors are in other ports."),
    "nxt-sensors": Fault("The sensors are the NXT's."),
    "blocked": Fault("The motors in these ports cannot turn.", MOTOR_PORTS, "A"),
    "lost-stop": Fault("This many stop commands are lost.", COUNT, "3"),
    "runaway": Fault("The motors in these ports ignore their timers and all stops.", MOTOR_PORTS, "A"),
    "wrong-mode": Fault("The sensors fall back to their first mode, once."),
    "lag": Fault("Readings are this many milliseconds old, give or take half.", AMOUNT, "50"),
    "gyro-drift": Fault("A gyro creeps by this many degrees a second.", "-?" + AMOUNT, "1"),
    "gyro-count": Fault("A gyro has counted this many degrees already. It wraps at 32767.", SIGNED, "32700"),
    "old-gyro": Fault("A gyro sticks at 32767 degrees."),
    "room-light": Fault("The room's light reads this much.", AMOUNT, "25"),
    "light-drift": Fault("The room's light changes by this many counts a minute.", "-?" + AMOUNT, "1"),
    "lamp-off": Fault("The lamp, or beacon, is out."),
    "battery": Fault("The battery gives this many volts.", AMOUNT, "5.5"),
    "rechargeable": Fault("The battery is LEGO's rechargeable pack."),
    "nxt-light": Fault(
        "On ev3dev, the NXT light sensor reads this, even past its scale.", "-?" + AMOUNT, "104"
    ),
    "card-full": Fault("The SD card is full."),
    "card-read-only": Fault("The SD card is read-only."),
    "power-cut": Fault("The ev3dev program dies, once, and half of what it had not synced is lost."),
    "clock-jump": Fault("The date and time are off by this many seconds.", SIGNED, "-200000000"),
    "split-reply": Fault("Serial replies arrive in pieces."),
    "repeated-reply": Fault("Serial replies arrive twice."),
    "late-reply": Fault("One serial reply is this many real seconds late.", AMOUNT, "2"),
    "lost-reply": Fault("This many serial replies are cut short.", COUNT, "1"),
    "nan": Fault("This many serial readings are not a number.", COUNT, "1"),
    "link-drop": Fault("The serial link carries nothing."),
    "ssh-drop": Fault("All SSH connections break, once."),
    "ssh-silent": Fault("The network carries nothing, and tells nobody."),
    "ssh-stall": Fault("The network holds everything back, once, for this many real seconds.", AMOUNT, "15"),
    "slow-greeting": Fault(
        "SSH accepts a connection, but greets this many real seconds later.", AMOUNT, "30"
    ),
    "upload-cut": Fault("SSH breaks, once, after this many more bytes to the brick.", r"\d{1,9}", "40000"),
    "host-key": Fault("The SSH host key is a new one from now on."),
    "back-button": Fault("The back button is pressed, once."),
}


@dataclass
class Switch:
    name: str
    value: str
    pulse: int  # it comes on as the robot's pulse of this number starts
    seconds: float
    began: float | None = None
    uses: int = 0


def parse_switch(text: str) -> Switch:
    match = FORM.fullmatch(text.strip().lower())
    if not match:
        raise BadInput(f"A fault is written NAME[=VALUE][@PULSE][+SECONDS], not {text!r}.")
    name, value, pulse, seconds = match.groups()
    if name not in FAULTS:
        raise unknown("fault", name, FAULTS)
    fault = FAULTS[name]
    if value and not re.fullmatch(fault.pattern, value.upper()):
        example = f"{name}={fault.default}" if fault.default else name
        raise BadInput(f"The fault {name} cannot be {value!r}. Try {example}: {fault.help}")
    return Switch(name, (value or fault.default).upper(), int(pulse or 0), float(seconds or math.inf))


class Switches:
    """They go by the robot's pulses and its clock, so a fault strikes at the same point at any speed."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self.clock = clock
        self.pulses = 0
        self.switches: list[Switch] = []

    def add(self, text: str) -> None:
        self.switches.append(parse_switch(text))
        self._begin_those_due()

    def remove(self, name: str) -> None:
        self.switches = [switch for switch in self.switches if switch.name != name]

    def count_pulse(self) -> None:
        self.pulses += 1
        self._begin_those_due()

    def _begin_those_due(self) -> None:
        for switch in self.switches:
            if switch.began is None and switch.pulse <= self.pulses:
                switch.began = self.clock()

    def on(self, name: str) -> list[Switch]:
        return [
            switch
            for switch in self.switches
            if switch.name == name and switch.began is not None and self.age(switch) < switch.seconds
        ]

    def age(self, switch: Switch) -> float:
        return self.clock() - (switch.began or 0.0)

    def ports(self, name: str) -> str:
        return "".join(switch.value for switch in self.on(name))

    def amount(self, name: str, otherwise: float = 0.0) -> float:
        return next((float(switch.value) for switch in reversed(self.on(name))), otherwise)

    def spend(self, name: str) -> Switch | None:
        """Use up one occurrence of a fault that strikes once, or a counted number of times."""
        for switch in self.on(name):
            switch.uses += 1
            if FAULTS[name].pattern != COUNT or switch.uses >= int(switch.value):
                self.switches.remove(switch)
            return switch
        return None
