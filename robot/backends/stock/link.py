"""One request at a time over a serial port, each matched to its own reply."""

import os
import time

import serial

from learner.errors import BadInput, RunFailed
from robot.backends.stock.bytecode import DirectCommand, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

GLANCE_SECONDS = 0.05
WRITE_SECONDS = 1.0


class NoReply(RunFailed):
    """The request may have been carried out, or not."""


class SerialLink:
    def __init__(self, port: str) -> None:
        self.name = "serial:" + port
        # Not from zero, or a reply that an earlier program left behind could pass for one of ours.
        self.counter = int.from_bytes(os.urandom(2), "little")
        try:
            self.port = serial.serial_for_url(
                port, timeout=GLANCE_SECONDS, write_timeout=WRITE_SECONDS, exclusive=True
            )
        except ValueError as error:
            raise BadInput(
                "{} is neither a device nor a pyserial URL: {}.".format(self.name, error)
            ) from None
        except OSError as error:
            raise RunFailed(
                "Cannot open {}: {}. Check that the brick is on and paired, and that no other program "
                "is using it.".format(self.name, os.strerror(error.errno) if error.errno else error)
            ) from None

    def exchange(self, request: DirectCommand, seconds: float) -> "tuple[Any, ...]":
        """Send the request once, and return its results if they come within `seconds`."""
        self.counter = (self.counter + 1) % 65536
        reply = Reply(request, self.counter)
        try:
            self.port.write(request.frame(self.counter))
            deadline = time.monotonic() + seconds
            while reply.missing() and not reply.is_refusal():
                overdue = time.monotonic() > deadline  # judged before the read: the delay may be ours
                reply.take(self.port.read(reply.missing()))
                if overdue and reply.missing():
                    raise self._silence()
        except OSError:
            raise self._silence() from None
        if reply.is_refusal():
            raise RunFailed(
                "The brick at {} refused a command. Stop any program on it, or restart it.".format(self.name)
            )
        return reply.results()

    def _silence(self) -> NoReply:
        return NoReply(
            "The brick at {} does not answer. Check that it is on, in range and not in use by another "
            "program.".format(self.name)
        )

    def close(self) -> None:
        self.port.close()
