"""Installs a version of the program. The laptop pipes this file into the brick's Python, then calls `main`.

In ~/bricklearn, versions/NAME holds a whole program and `current` is a link to one of them. A version gets
its name only once it is complete, and the link changes in one step, so a cut at any moment leaves the
previous version in working order.
"""

import fcntl
import hashlib
import json
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HOME = os.path.expanduser("~/bricklearn")
VERSIONS, INCOMING, CURRENT = (os.path.join(HOME, name) for name in ("versions", "incoming", "current"))
LAUNCHER = os.path.join(HOME, "learn.sh")  # for the brick's File Browser
LAUNCH = '#!/bin/sh\ncd "$HOME/bricklearn/current" && exec python3 -m robot.brick menu\n'


def main(order: str) -> None:
    try:
        reply = install(**json.loads(order))
    except OSError as error:
        reply = {"card": error.strerror}
    print("\n" + json.dumps(reply))  # a task file may have printed something


def install(version: str, manifest: "dict[str, str]", switch: bool, task: "Any") -> "dict[str, Any]":
    if not os.path.isdir("/sys/class/board-info"):  # so that a mistyped address gets no file
        return {"error": "It does not run ev3dev. Use the address on the brick's screen.", "status": 1}
    for place in (VERSIONS, INCOMING):
        os.makedirs(place, exist_ok=True)
    fcntl.flock(os.open(VERSIONS, os.O_RDONLY), fcntl.LOCK_EX)  # one laptop at a time
    folder = os.path.join(VERSIONS, version)
    versions, uploads = [version, *os.listdir(VERSIONS)], os.listdir(INCOMING)
    sources = {path: find(path, digest, versions, uploads) for path, digest in manifest.items()}
    missing = sorted(path for path, source in sources.items() if not source)
    if missing:
        return {"missing": missing}
    if any(source != os.path.join(folder, path) or not is_built(source) for path, source in sources.items()):
        build(folder, sources)
    for name in uploads:
        os.remove(os.path.join(INCOMING, name))
    sys.path[0] = folder
    return take_up(folder, switch, task)


def take_up(folder: str, switch: bool, task: "Any") -> "dict[str, Any]":
    from learner.errors import BricklearnError
    from robot.brick.service import status

    try:
        reply = status()
        if switch and not reply["busy"]:
            if task:
                from robot.tasks import load_robot_task

                load_robot_task(task)
            make_current(folder)
    except BricklearnError as error:
        return {"error": str(error), "status": error.exit_status}
    return reply


def find(path: str, digest: str, versions: "list[str]", uploads: "list[str]") -> str:
    """A file on the brick that has this content, or else an empty name."""
    places = [os.path.join(VERSIONS, name, path) for name in versions]
    places += [os.path.join(INCOMING, name) for name in uploads if name.startswith(digest)]
    for place in places:
        if os.path.isfile(place):
            with open(place, "rb") as file:
                if hashlib.sha256(file.read()).hexdigest().startswith(digest):
                    return place
    return ""


def bytecode(source: str) -> str:
    folder, name = os.path.split(source)
    return os.path.join(folder, "__pycache__", "{}.{}.pyc".format(name[:-3], sys.implementation.cache_tag))


def is_built(source: str) -> bool:
    return os.path.exists(bytecode(source))


def build(folder: str, sources: "dict[str, str]") -> None:
    """A file that did not change is linked with its bytecode, since the brick compiles slowly."""
    import py_compile
    import tempfile

    draft = tempfile.mkdtemp(dir=VERSIONS)
    for path, source in sources.items():
        target = os.path.join(draft, path)
        os.makedirs(os.path.dirname(bytecode(target)), exist_ok=True)
        os.link(source, target)
        if is_built(source):
            os.link(bytecode(source), bytecode(target))
        else:
            py_compile.compile(target, bytecode(target), path, doraise=True)
            flush(target, bytecode(target))
    if os.path.exists(folder):  # it was damaged
        os.rename(folder, draft + ".damaged")
    os.rename(draft, folder)


def make_current(folder: str) -> None:
    if not os.path.exists(LAUNCHER):
        with open(LAUNCHER + ".new", "w") as file:
            file.write(LAUNCH)
        os.chmod(LAUNCHER + ".new", 0o755)
        flush(LAUNCHER + ".new")
        os.replace(LAUNCHER + ".new", LAUNCHER)
    previous = os.path.realpath(CURRENT)
    if previous == os.path.realpath(folder):
        return
    if os.path.lexists(CURRENT + ".new"):
        os.remove(CURRENT + ".new")
    os.symlink(os.path.relpath(folder, HOME), CURRENT + ".new")
    os.replace(CURRENT + ".new", CURRENT)
    flush(HOME)
    for name in set(os.listdir(VERSIONS)) - {os.path.basename(folder), os.path.basename(previous)}:
        import shutil

        shutil.rmtree(os.path.join(VERSIONS, name), ignore_errors=True)


def flush(*paths: str) -> None:
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY)
        os.fsync(descriptor)
        os.close(descriptor)
