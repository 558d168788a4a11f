"""Stand-ins for ev3dev's `brickrun` and `conrun-kill`, with their surprising exit statuses, and `flock`.

Run as a script: console_clients.py BUS NAME ARGUMENTS...
"""

import fcntl
import getopt
import json
import os
import signal
import socket
import sys
from typing import Any


def call(bus: str, streams: tuple[int, ...] = (), **request: Any) -> dict[str, Any]:
    with socket.socket(socket.AF_UNIX) as service:
        service.connect(bus)
        socket.send_fds(service, [b"\n"], streams)
        service.sendall(json.dumps(request).encode() + b"\n")
        return json.load(service.makefile("rb"))


def complain(message: str, status: int) -> int:
    print(message, file=sys.stderr)
    return status


def brickrun(bus: str, arguments: list[str]) -> int:
    try:
        pairs, command = getopt.gnu_getopt(arguments, "d:r", ["directory=", "redirect"])
    except getopt.GetoptError as error:
        return complain(f"Error: {error}", 0)
    if not command:
        return complain("Error: missing <command> argument", 0)
    options = {name.lstrip("-")[0]: value for name, value in pairs}
    for passed_on in (signal.SIGINT, signal.SIGHUP, signal.SIGTERM):
        signal.signal(passed_on, lambda number, _: call(bus, call="signal", number=number, group=False))
    reply = call(
        bus,
        (0, 1, 2),
        call="start",
        command=command,
        directory=options.get("d", os.getcwd()),
        environment=dict(os.environ),
        redirect="r" in options,
    )
    call(bus, call="reset")  # also after a refusal, when the motors are another program's
    if "refusal" in reply:
        return complain(reply["refusal"], 1)
    if reply["status"] == -signal.SIGKILL:
        return complain("Program ended by stop button", 0)
    if reply["status"] < 0:
        return complain(f"Program ended due to signal: {signal.strsignal(-reply['status'])}", 1)
    return reply["status"]


def conrun_kill(bus: str, arguments: list[str]) -> int:
    """Its status is 1 whatever happens: only silence says that a program got the signal."""
    pairs, _ = getopt.gnu_getopt(arguments, "s:g", ["signal=", "group"])
    options = {name.lstrip("-")[0]: value for name, value in pairs}
    number = signal.Signals["SIG" + options.get("s", "TERM").upper().removeprefix("SIG")]
    if call(bus, call="signal", number=number, group="g" in options)["delivered"]:
        return 1
    return complain("Sending signal failed: Process is not running", 1)


def flock(bus: str, arguments: list[str]) -> int:
    """Only `flock -n PATH COMMAND...`. macOS has none of its own."""
    _, path, *command = arguments
    os.set_inheritable(lock := os.open(path, os.O_RDONLY), True)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return 1
    return os.execvp(command[0], command)


CLIENTS = {"brickrun": brickrun, "conrun-kill": conrun_kill, "flock": flock}

if __name__ == "__main__":
    sys.exit(CLIENTS[sys.argv[2]](sys.argv[1], sys.argv[3:]))
