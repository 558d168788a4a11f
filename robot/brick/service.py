"""What the laptop asks of a brick between runs. Each answer is printed as one line of JSON."""

import os
import signal
import sys
import time

from learner.errors import RunFailed
from robot.backends.board import serial_number
from robot.brick import lock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

GRACE_SECONDS = 5  # to stop the motors and save the policy
LOOKS_A_SECOND = 10


def status() -> "dict[str, Any]":
    return {"identity": serial_number(), "busy": lock.holder()}


def probe() -> "dict[str, Any]":
    """Everything that `doctor` checks. It only reads, so it is safe during a run."""
    home = os.path.expanduser("~")
    disk = os.statvfs(home)
    facts = dict(
        status(),
        python=sys.version.split()[0],
        free_bytes=disk.f_bavail * disk.f_frsize,
        writable=os.access(home, os.W_OK) and not disk.f_flag & os.ST_RDONLY,
    )
    try:
        from ev3dev2 import __version__

        from robot.backends.ev3dev import Ev3devRobot
    except ImportError:
        return dict(facts, ev3dev2=None, battery=None, motors={}, sensors={})
    robot = Ev3devRobot()
    motors, sensors = robot.plugged_in()
    facts.update(battery=robot.volts(), rechargeable=robot.rechargeable)
    return dict(facts, ev3dev2=__version__, motors=motors, sensors=sensors)


def stop() -> "dict[str, Any]":
    """End the run, by force if need be, and see that the motors are still."""
    running = lock.holder()
    if running and not (_end(running, signal.SIGTERM) or _end(running, signal.SIGKILL)):
        raise RunFailed("Process {} will not end. Restart the brick.".format(running["pid"]))
    from robot.backends.ev3dev import Ev3devRobot

    Ev3devRobot().halt()
    return {"stopped": running}


def _end(running: "dict[str, Any]", number: int) -> bool:
    try:
        os.kill(running["pid"], number)
    except ProcessLookupError:
        return True
    for _ in range(GRACE_SECONDS * LOOKS_A_SECOND):
        if (lock.holder() or {}).get("pid") != running["pid"]:
            return True
        time.sleep(1 / LOOKS_A_SECOND)
    return False
