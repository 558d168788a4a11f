"""Looking after a robot while it learns: its battery, its cables and its wheels."""

import time

from learner.errors import RunFailed
from robot.backends.seam import DeviceLost, Robot
from robot.supervision import Monitor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from robot.person import Person
    from robot.runs.log_writer import Events
    from robot.tasks.base import RobotWorld

LOW_BATTERY_STEPS = 15  # a motor that starts or stalls pulls the voltage down for fewer
FREEINGS_BEFORE_ASKING = 3


def await_cable(
    robot: Robot, loss: DeviceLost, settings: "dict[str, Any]", person: "Person", events: "Events"
) -> None:
    """Return, with fresh readings, once the device is back."""
    events.add("fault", kind="cable", message=str(loss))
    person.tell("Paused. {}".format(loss))
    deadline = time.monotonic() + settings["cable_wait_s"]
    while not _is_back(robot):
        if time.monotonic() >= deadline:
            raise RunFailed(
                "{} It was not back within {:g} s. Plug it in, then use --resume.".format(
                    loss, settings["cable_wait_s"]
                )
            )
    events.add("recovered", kind="cable")
    person.tell("It is back. Going on.")


def retry_on_loose_cable(
    job: "Callable[[], Any]", robot: Robot, settings: "dict[str, Any]", person: "Person", events: "Events"
) -> "Any":
    """Do a job that can start again from anywhere, and do so whenever a cable came loose in it."""
    while True:
        try:
            return job()
        except DeviceLost as loss:
            await_cable(robot, loss, settings, person, events)


def _is_back(robot: Robot) -> bool:
    try:
        if not robot.reconnect():
            return False
        robot.pulse(0, 0, 0, 0)
    except DeviceLost:  # a plug often makes and breaks contact on its way in
        return False
    return True


class RobotMonitor(Monitor):
    """It goes by the world's counts, so it misses nothing when many steps pass between two checks."""

    def __init__(
        self,
        world: "RobotWorld",
        robot: Robot,
        settings: "dict[str, Any]",
        person: "Person",
        events: "Events",
    ) -> None:
        self.world = world
        self.robot = world.robot
        self.awaited = robot  # the same, but perhaps wrapped so that waiting for it can be stopped
        self.settings = settings
        self.person = person
        self.events = events
        self.start()

    def start(self) -> None:
        self.stalls, self.wedges = self.world.stalls, self.world.wedges
        self.last_well_charged = self.events.step

    def check(self) -> None:
        world = self.world
        if world.stalls > self.stalls:
            self.fault("stall", "A wheel was blocked.", times=world.stalls - self.stalls)
            self.stalls = world.stalls
        if world.wedges > self.wedges:
            self.note_wedge()
        if self.robot.battery >= self.settings["low_battery_volts"]:
            self.last_well_charged = self.events.step
        elif self.events.step - self.last_well_charged >= LOW_BATTERY_STEPS:
            message = "The battery is down to {:.1f} V. Charge or change it, then use --resume."
            self.fault("battery", message.format(self.robot.battery), volts=self.robot.battery)
            raise RunFailed(message.format(self.robot.battery))

    def note_wedge(self) -> None:
        world = self.world
        outcome = "could not free itself" if world.failed_freeings else "freed itself"
        self.fault(
            "wedged", "The robot was wedged, and {}.".format(outcome), times=world.wedges - self.wedges
        )
        self.wedges = world.wedges
        if world.failed_freeings and world.failed_freeings % FREEINGS_BEFORE_ASKING == 0:
            self.person.request("The robot is stuck. Lift it clear, and check that both wheels turn freely.")

    def recover(self, loss: DeviceLost) -> None:
        await_cable(self.awaited, loss, self.settings, self.person, self.events)

    def fault(self, kind: str, message: str, **fields: "Any") -> None:
        self.events.add("fault", kind=kind, message=message, **fields)
