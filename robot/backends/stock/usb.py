"""The USB cable as a transport. The stock firmware is a HID device, and a frame travels in one report."""

import sys

import hid

from learner.errors import RunFailed
from robot.backends.stock.link import Transport

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

VENDOR, PRODUCT = 0x0694, 0x0005
SHORT_REPORT, LONG_REPORT = 64, 1024  # on a full-speed link, and on a high-speed one
NO_REPORT_NUMBER = b"\0"
GLANCE_MS = 50

NO_BRICK = (
    "No brick with LEGO's firmware is on USB. Switch it on, and use its small port, marked PC. A brick "
    "with ev3dev is a network device instead: use the address at the top of its screen."
)
SEVERAL_BRICKS = "{} bricks are on USB, and only one can be driven. Unplug the others."
IN_USE = "Cannot open the brick on USB. Close any other program that uses it, such as LEGO's."
UDEV_RULE = 'SUBSYSTEMS=="usb", ATTRS{idVendor}=="0694", ATTRS{idProduct}=="0005", TAG+="uaccess"'
FORBIDDEN = (
    "Linux does not let you use the brick on USB. Run this once, then plug the cable in again:\n"
    "echo '{}' | sudo tee /etc/udev/rules.d/70-ev3.rules\n".format(UDEV_RULE)
)


class UsbTransport(Transport):
    name = "usb"

    def __init__(self) -> None:
        self.device = hid.device()

    def open(self) -> None:
        brick = _only_brick()
        try:
            self.device.open_path(brick["path"])
        except OSError:
            # hidapi gives no cause, but on Linux it lists a serial number only if it may use the device.
            forbidden = sys.platform == "linux" and not brick["serial_number"]
            raise RunFailed(FORBIDDEN if forbidden else IN_USE) from None
        self.frame_bytes = SHORT_REPORT  # until a report shows that they are longer

    def write(self, frame: bytes) -> None:
        if self.device.write(NO_REPORT_NUMBER + frame) < 0:
            raise OSError

    def read(self, count: int) -> bytes:
        """A brick that was just plugged in sends a report of rubbish first. The link passes over it."""
        report = bytes(self.device.read(LONG_REPORT, GLANCE_MS))
        self.frame_bytes = max(self.frame_bytes, len(report))
        return report[: 2 + int.from_bytes(report[:2], "little")]

    def close(self) -> None:
        self.device.close()


def _only_brick() -> "dict[str, Any]":
    bricks = hid.enumerate(VENDOR, PRODUCT)
    if len(bricks) != 1:
        raise RunFailed(SEVERAL_BRICKS.format(len(bricks)) if bricks else NO_BRICK)
    return bricks[0]
