"""The source files that go to a brick, named by what they hold: a brick's clock cannot be trusted."""

import functools
import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

import learner
import robot

INSTALLER = Path(robot.__file__).parent / "brick" / "installer.py"
STAYS_HOME = ("robot/brick/installer.py", "robot/backends/stock/*.py")


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


@dataclass(frozen=True)
class Bundle:
    files: dict[str, bytes]  # by path, such as learner/loop.py

    @functools.cached_property
    def manifest(self) -> dict[str, str]:
        return {path: digest(content) for path, content in sorted(self.files.items())}

    @functools.cached_property
    def version(self) -> str:
        return digest(json.dumps(self.manifest).encode())[:12]


@functools.cache
def our_program() -> Bundle:
    files = {}
    for package in (learner, robot):
        folder = Path(package.__path__[0])
        for path in folder.rglob("*.py"):
            if not any(map(path.match, STAYS_HOME)):
                # Read as text, so that a checkout with Windows line ends has the same version.
                files[path.relative_to(folder.parent).as_posix()] = path.read_text("utf-8").encode()
    return Bundle(files)
