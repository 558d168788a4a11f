"""A serial port, which is how Bluetooth shows itself, as a transport."""

import os

import serial

from learner.errors import BadInput, RunFailed
from robot.backends.stock.link import Transport

GLANCE_SECONDS = 0.05
WRITE_SECONDS = 1.0


class SerialTransport(Transport):
    def __init__(self, port: str) -> None:
        """`port` is a device, such as /dev/rfcomm0 or COM5, or any pyserial URL."""
        self.name = "serial:" + port
        try:
            self.port = serial.serial_for_url(
                port, do_not_open=True, timeout=GLANCE_SECONDS, write_timeout=WRITE_SECONDS, exclusive=True
            )
        except ValueError as error:
            raise BadInput(
                "{} is neither a device nor a pyserial URL: {}.".format(self.name, error)
            ) from None

    def open(self) -> None:
        try:
            self.port.open()
        except (OSError, ValueError) as error:
            number = getattr(error, "errno", None)
            raise RunFailed(
                "Cannot open {}: {}. Check that the brick is on and paired, and that no other program "
                "is using it.".format(self.name, os.strerror(number) if number else error)
            ) from None

    def write(self, frame: bytes) -> None:
        self.port.write(frame)

    def read(self, count: int) -> bytes:
        return self.port.read(count)

    def close(self) -> None:
        self.port.close()
