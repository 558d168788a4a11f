import json
import os
import sys
from dataclasses import dataclass

import pytest
from hypothesis import settings

from bricklearn.cli import main
from learner.upgrades import V1_PHYSICS

collect_ignore = [] if os.name == "posix" else ["backends", "deploy"]  # the virtual ev3dev needs Unix

os.environ["BRICKLEARN_CHECK_INDICES"] = "1"  # in all compiled code, here and in every process that we start
os.environ["COLUMNS"] = "160"  # a console reads it once, perhaps while tests are being collected

sys.modules["hid"] = None  # no test may reach a real USB device: the fixture `usb` stands in

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@dataclass
class Finished:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        (line,) = self.out.splitlines()
        return json.loads(line)


@pytest.fixture(autouse=True)
def scratch_home(tmp_path, monkeypatch):
    """No test sees the user's files, or leaves any."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BRICKLEARN_HOME", str(tmp_path / "bricklearn-home"))


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs the command line in this process: `cli("train", "forage", "--json").json`."""

    def run(*args):
        monkeypatch.setattr(sys, "argv", ["bricklearn", *map(str, args)])
        monkeypatch.setattr("bricklearn.cli.stop_as_on_ctrl_c", lambda: None)
        capsys.readouterr()
        with pytest.raises(SystemExit) as ending:
            main()
        return Finished(ending.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def plain_physics():
    """Tables of [sim], with inertia, lateness, the window and the like switched off."""
    return lambda tables: tables | {name: tables.get(name, {}) | off for name, off in V1_PHYSICS.items()}
