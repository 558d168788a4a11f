"""Makes the Python that loads this believe that it is on an EV3. Plain Python 3.5.

Paths in /sys/class, the buttons, speaker and screen lead to the virtual brick's kernel.py, files can meet a
failing card, and once the program has written to a device its clock is the robot's. Nothing is changed in
python-ev3dev2 or in the program.
"""

import _socket
import _thread
import builtins
import errno
import fcntl
import io
import os
import select
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SYSFS, SCREEN, BUTTONS = "/sys/class", "/dev/tty", "/dev/input/by-path/platform-gpio_keys-event"
SPEAKER = "/dev/input/by-path/platform-sound-event"
KEY_CODES = {"up": 103, "down": 108, "left": 105, "right": 106, "enter": 28}
CARD_ERRORS = {b"card-full": errno.ENOSPC, b"card-read-only": errno.EROFS}
SAMPLER_SECONDS = 0.05
SIGKILL = 9
real = {}  # type: dict[str, Any]  # what was replaced, by name


def failure(number: int) -> OSError:
    return OSError(number, os.strerror(number))


class Kernel:
    def __init__(self) -> None:
        self.socket = None  # type: Any
        self.lock = _thread.RLock()
        self.calls = 0
        self.clock = b"0"
        self.trouble = b"none"
        self.clock_offset = None  # type: float | None  # None while the program keeps real time

    def call(self, verb: bytes, path: bytes = b"/", text: bytes = b"") -> bytes:
        with self.lock:
            if self.socket is None:
                connection = _socket.socket(_socket.AF_UNIX)
                connection.connect(os.environ["VIRTUAL_BRICK_KERNEL"])
                self.socket = connection
            self.calls += 1
            self.socket.sendall(b"%d %b %b %b\n" % (self.calls, verb, path, text))
            ours = b"%d " % self.calls
            line = b""
            while not (line.startswith(ours) and line.endswith(b"\n")):  # a signal may orphan an answer
                data = self.socket.recv(4096)
                if not data:
                    lose_power()
                line += data
                line = line[line.rfind(b"\n", 0, -1) + 1 :]
            _, error, self.clock, self.trouble, answer = line.split(b" ", 4)
        if self.trouble == b"power-cut":
            lose_power()
        if error != b"0":
            raise failure(int(error))
        return answer


kernel = Kernel()


class DeviceFile(io.RawIOBase):
    """Like a sysfs attribute, it is read whole, and afresh after each seek."""

    def __init__(self, path: bytes) -> None:
        self.path = path
        self.is_read = False

    def seek(self, *_: int) -> int:
        self.is_read = False
        return 0

    def read(self, size: int = -1) -> bytes:
        was_read, self.is_read = self.is_read, True
        return b"" if was_read else kernel.call(b"read", self.path).replace(b"\t", b"\n")

    def write(self, data: "Any") -> int:
        kernel.call(b"write", self.path, data.strip())
        if kernel.clock_offset is None:
            kernel.clock_offset = real["monotonic"]() - float(kernel.clock)
        return len(data)


class Screen(io.RawIOBase):
    def write(self, data: "Any") -> int:
        kernel.call(b"screen", text=data.hex().encode())
        return len(data)


class Speaker(io.RawIOBase):
    def write(self, data: "Any") -> int:
        kernel.call(b"sound", text=data.hex().encode())
        return len(data)


class CardFile(io.FileIO):
    """A file that is being written. It knows how much of it a power cut would spare."""

    by_descriptor = {}  # type: dict[int, CardFile]

    def __init__(self, path: str, mode: str) -> None:
        super().__init__(path, mode)
        self.synced = os.fstat(self.fileno()).st_size
        self.by_descriptor[self.fileno()] = self

    def write(self, data: "Any") -> int:
        if kernel.trouble in CARD_ERRORS:
            super().write(data[: len(data) // 2 if kernel.trouble == b"card-full" else 0])
            raise failure(CARD_ERRORS[kernel.trouble])
        return super().write(data)

    def close(self) -> None:
        if not self.closed:
            self.by_descriptor.pop(self.fileno(), None)
        super().close()


def lose_power() -> None:
    for descriptor, file in CardFile.by_descriptor.items():
        os.ftruncate(descriptor, (file.synced + os.fstat(descriptor).st_size) // 2)
    os.kill(os.getpid(), SIGKILL)


def within_sysfs(path: "Any") -> bytes:
    """The rest of a path that leads into /sys/class, or nothing."""
    if isinstance(path, str) and (path + "/").startswith(SYSFS + "/"):
        return (path[len(SYSFS) :].replace(" ", "") or "/").encode()
    return b""


def replacing(module: "Any", name: str) -> "Any":
    def replace(function: "Any") -> "Any":
        real[name] = getattr(module, name)
        setattr(module, name, function)
        return function

    return replace


@replacing(os, "stat")
def stat(path: "Any", *more: "Any", **options: "Any") -> os.stat_result:
    if not within_sysfs(path):
        return real["stat"](path, *more, **options)
    return os.stat_result((int(kernel.call(b"stat", within_sysfs(path))), 0, 0, 1, 0, 0, 4096, 0, 0, 0))


@replacing(os, "listdir")
def listdir(path: "Any" = ".") -> "list[str]":
    inside = within_sysfs(path)
    return kernel.call(b"list", inside).decode().split() if inside else real["listdir"](path)


@replacing(io, "FileIO")
def open_raw(path: "Any", mode: str = "r", *more: "Any", **options: "Any") -> "Any":
    if not within_sysfs(path):
        return real["FileIO"](path, mode, *more, **options)
    needed = (0o040 if "r" in mode else 0) | (0o020 if "w" in mode or "+" in mode else 0)
    if stat(path).st_mode & needed != needed:
        raise failure(errno.EACCES)
    return DeviceFile(within_sysfs(path))


@replacing(builtins, "open")
def open_any(file: "Any", mode: str = "r", buffering: int = -1, *more: "Any", **options: "Any") -> "Any":
    if file == SPEAKER:
        return Speaker()
    if file in (SCREEN, BUTTONS):
        return Screen() if file == SCREEN else DeviceFile(file.encode())
    if within_sysfs(file):
        device = open_raw(file, mode)
        return device if "b" in mode else io.StringIO(device.read().decode())
    if isinstance(file, str) and file != os.devnull and not set(mode).isdisjoint("wax+"):
        kernel.call(b"date")
        if kernel.trouble == b"card-read-only":
            raise failure(errno.EROFS)
        if "b" in mode:
            raw = CardFile(file, mode)
            return raw if buffering == 0 else (io.BufferedRandom if "+" in mode else io.BufferedWriter)(raw)
    return real["open"](file, mode, buffering, *more, **options)


@replacing(os, "system")
def system(command: str) -> int:
    if not command.startswith("setfont "):
        return real["system"](command)
    kernel.call(b"font", text=command.split()[1].encode())
    return 0


@replacing(os, "fsync")
def fsync(descriptor: int) -> None:
    if descriptor in CardFile.by_descriptor:
        CardFile.by_descriptor[descriptor].synced = os.fstat(descriptor).st_size


@replacing(os, "statvfs")
def statvfs(path: "Any") -> os.statvfs_result:
    kernel.call(b"date")
    block, fragment, blocks, free, available, *files, flags, longest = real["statvfs"](path)
    if kernel.trouble == b"card-full":
        free = available = 0
    if kernel.trouble == b"card-read-only":
        flags |= os.ST_RDONLY
    return os.statvfs_result((block, fragment, blocks, free, available, *files, flags, longest))


@replacing(fcntl, "ioctl")
def ioctl(file: "Any", *arguments: "Any") -> "Any":
    if not isinstance(file, DeviceFile):
        return real["ioctl"](file, *arguments)
    code, keys = KEY_CODES.get(kernel.call(b"buttons").decode().strip(), -1), arguments[1]
    for index in range(len(keys)):
        keys[index] = 1 << code % 8 if index == code // 8 else 0
    return 0


@replacing(select, "poll")
class Poll:
    """Waiting on a motor's state takes one period of the driver's sampler. Any other wait is real."""

    def __init__(self) -> None:
        self.inner = real["poll"]()
        self.on_motor = False

    def __getattr__(self, name: str) -> "Any":
        return getattr(self.inner, name)

    def register(self, file: "Any", *events: int) -> None:
        self.on_motor = isinstance(file, DeviceFile)
        if not self.on_motor:
            self.inner.register(file, *events)

    def poll(self, *timeout: "Any") -> "list[tuple[int, int]]":
        if not self.on_motor:
            return self.inner.poll(*timeout)
        sleep(SAMPLER_SECONDS)
        return []


@replacing(time, "sleep")
def sleep(seconds: float) -> None:
    if kernel.clock_offset is None:
        real["sleep"](seconds)
    else:
        kernel.call(b"sleep", text=b"%r" % max(0.0, seconds))


@replacing(time, "monotonic")
def monotonic() -> float:
    return real["monotonic"]() if kernel.clock_offset is None else kernel.clock_offset + float(kernel.clock)


@replacing(time, "time")
def date() -> float:
    return real["time"]() + (float(kernel.call(b"date")) if kernel.socket else 0.0)
