"""One program at a time. The lock dies with its holder, so even a killed one never leaves the brick busy."""

import fcntl
import json
import os
import time

from learner.errors import RunFailed
from learner.storage import Draft

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HOME = os.path.expanduser("~/bricklearn")
PATH = os.path.join(HOME, "lock")
LATEST = os.path.join(HOME, "latest")
TRIES, TRY_SECONDS = 5, 0.02  # `holder` holds it for an instant


def claim(folder: str) -> int:
    """Hold the brick until this process ends, or raise RunFailed."""
    os.makedirs(HOME, exist_ok=True)
    lock = os.open(PATH, os.O_RDWR | os.O_CREAT, 0o644)
    if not _take(lock, fcntl.LOCK_EX):
        raise RunFailed("The brick is busy with another run. Let it finish, or use `bricklearn stop`.")
    sign(lock, folder)
    return lock


def sign(lock: int, folder: str) -> None:
    os.ftruncate(lock, 0)
    os.pwrite(lock, json.dumps({"pid": os.getpid(), "folder": os.path.abspath(folder)}).encode(), 0)


def note_latest(folder: str) -> None:
    """By name, since the brick's clock cannot say which run came last."""
    with Draft(LATEST) as file:
        file.write(os.fsencode(os.path.basename(os.path.abspath(folder))))


def holder() -> "dict[str, Any] | None":
    """The `pid` and `folder` of the program that holds the brick, if one does."""
    try:
        with open(PATH, "rb") as lock:
            return None if _take(lock.fileno(), fcntl.LOCK_SH) else json.loads(lock.read().decode())
    except FileNotFoundError:
        return None
    except ValueError:  # it has the lock, and is about to sign it
        return holder()


def _take(lock: int, kind: int) -> bool:
    for _ in range(TRIES):
        try:
            fcntl.flock(lock, kind | fcntl.LOCK_NB)
        except BlockingIOError:
            time.sleep(TRY_SECONDS)
        else:
            return True
    return False
