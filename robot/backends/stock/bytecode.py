"""Direct Commands, the bytecode that an EV3's stock firmware takes over Bluetooth or USB.

The names and numbers are those of bytecodes.h in LEGO's firmware source.
"""

import struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Operation = tuple[int | str | bytes, ...]

UI_READ, GET_VBATT, GET_FW_VERS, GET_LBATT = 0x81, 1, 10, 18

UI_BUTTON, PRESSED, ENTER_BUTTON = 0x83, 9, 2
TIMER_WAIT, TIMER_READY = 0x85, 0x86
KEEP_ALIVE = 0x90
SOUND, TONE = 0x94, 1
INPUT_DEVICE, GET_TYPEMODE, READY_RAW, READY_SI = 0x99, 5, 28, 29
OUTPUT_STOP, OUTPUT_TEST, OUTPUT_TIME_SPEED, OUTPUT_GET_COUNT = 0xA3, 0xA9, 0xAF, 0xB3
COM_GET, GET_ID, GET_BRICKNAME = 0xD3, 12, 13

LAYER, KEEP_TYPE, BLUETOOTH = 0, 0, 2
COAST, BRAKE = 0, 1  # this brake is a powered hold, which lasts until the next command
FIRST_OUTPUT = 16  # port A, when it is read as an input
NO_RAW_VALUE = -(2**31)

REPLY_WANTED = 0x00
DONE, FAILED = 0x02, 0x04
HEAD = struct.Struct("<HHB")  # the length of what follows, a counter, and one of the four types above


def constant(value: int) -> bytes:
    if abs(value) < 32:
        return bytes([value & 0x3F])
    if abs(value) < 128:
        return struct.pack("<Bb", 0x81, value)
    return struct.pack("<Bh", 0x82, value) if abs(value) < 32768 else struct.pack("<Bi", 0x83, value)


def variable(offset: int, is_global: bool) -> bytes:
    scope = 0x60 if is_global else 0x40
    if offset < 32:
        return bytes([scope | offset])
    return bytes([scope | 0x81, offset]) if offset < 256 else struct.pack("<BH", scope | 0x82, offset)


SCRATCH = variable(0, is_global=False)  # four bytes that are not sent back


class DirectCommand:
    """Operations for the brick to run in order, and the layout of the results that they send back."""

    def __init__(self, *groups: "list[Operation]") -> None:
        self.groups = []  # type: list[list[Operation]]  # the operations of one share a frame
        self.code = b""
        self.layout = "<"
        self.local_bytes = 0
        for group in groups:
            self._add_group(group)

    def add(self, operation: int, *arguments: "int | str | bytes") -> None:
        """An argument is a number, SCRATCH, or the `struct` format of a result to send back."""
        self._add_group([(operation, *arguments)])

    def wait(self, ms: int) -> None:
        self._add_group([(TIMER_WAIT, ms, SCRATCH), (TIMER_READY, SCRATCH)])

    def _add_group(self, group: "list[Operation]") -> None:
        self.groups.append(group)
        for operation, *arguments in group:
            self.code += struct.pack("B", operation) + b"".join(map(self._encode, arguments))

    def _encode(self, argument: "int | str | bytes") -> bytes:
        if isinstance(argument, int):
            return constant(argument)
        if isinstance(argument, bytes):
            self.local_bytes = 4
            return argument
        if argument in "fiI":  # the firmware faults on a four-byte value that is not aligned
            self.layout += "x" * (-self.result_bytes() % 4)
        offset = self.result_bytes()
        self.layout += argument
        return variable(offset, is_global=True)

    def fits(self, frame_bytes: int) -> bool:
        return max(len(self.frame(0)), HEAD.size + self.result_bytes()) <= frame_bytes

    def split(self, frame_bytes: int) -> "list[DirectCommand]":
        """The same operations, in as few commands as will each fit a frame, with its reply."""
        if self.fits(frame_bytes):
            return [self]
        parts = [DirectCommand()]
        for group in self.groups:
            longer = DirectCommand(*parts[-1].groups, group)
            parts[-1:] = [longer] if longer.fits(frame_bytes) else [parts[-1], DirectCommand(group)]
        return parts

    def result_bytes(self) -> int:
        return struct.calcsize(self.layout)

    def frame(self, counter: int, kind: int = REPLY_WANTED) -> bytes:
        body = struct.pack("<H", self.local_bytes << 10 | self.result_bytes()) + self.code
        return HEAD.pack(3 + len(body), counter, kind) + body


class Reply:
    """Picks one request's reply out of a stream that may also hold old, repeated or broken ones."""

    def __init__(self, request: DirectCommand, counter: int) -> None:
        size = request.result_bytes()
        self.layout = request.layout
        self.length = HEAD.size + size
        self.head = HEAD.pack(3 + size, counter, DONE)
        self.refusals = HEAD.pack(3, counter, FAILED), HEAD.pack(3 + size, counter, FAILED)
        self.received = b""

    def take(self, data: bytes) -> None:
        self.received += data
        if self.head not in self.received and not self.is_refusal():
            self.received = self.received[1 - HEAD.size :]  # no more than this can belong to the head

    def is_refusal(self) -> bool:
        return any(refusal in self.received for refusal in self.refusals)

    def missing(self) -> int:
        """How many more bytes must come, at least."""
        return max(0, max(0, self.received.find(self.head)) + self.length - len(self.received))

    def results(self) -> "tuple[Any, ...]":
        return struct.unpack_from(self.layout, self.received, self.received.index(self.head) + HEAD.size)
