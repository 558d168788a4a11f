import contextlib
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from bricklearn.plans import Request, make_plan
from bricklearn.settings import load_settings
from robot.backends.seam import MAX_PULSE_MS
from sim.virtual_brick.ev3dev import Ev3dev
from sim.virtual_brick.hardware import Hardware

PASSWORD = "pass-0451"
# Each step is exactly one pulse, so the hardware itself can say how many steps were finished.
SPIN = """\
from robot.tasks.parts import Pulse

MOTORS = {"left": "A+", "right": "C-"}
SENSES = ["touch"]
PERCEPTS = ["anything"]
ACTIONS = [Pulse("Left", left=-20, right=20, ms=300), Pulse("Right", left=20, right=-20, ms=300)]
LEARNER = "q"


def percept(now):
    return 0


def reward(now):
    return now.action
"""


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)


def lines_of(path):
    data = Path(path).read_bytes() if Path(path).exists() else b""
    return [json.loads(line) for line in data.split(b"\n")[:-1]]


class Brick(Ev3dev):
    """A virtual brick, with what tests ask of one."""

    @property
    def ours(self):
        return self.home / "bricklearn"

    def run_folder(self, local):
        plan = json.loads(Path(local, "plan.json").read_text())
        return self.ours / "runs" / plan["origin"]["run"]

    def steps(self, local):
        return lines_of(self.run_folder(local) / "log.jsonl")[1:]

    def last_event(self, local):
        return lines_of(self.run_folder(local) / "events.jsonl")[-1]

    def steps_begun(self):
        """Of the spin task, by the motors' own account."""
        return sum(move.port == "A" for move in self.hardware.moves())

    def await_pulses(self, count):
        wait_until(lambda: self.hardware.pulses() >= count)

    def assert_at_rest(self):
        """The program ends with no further help, and no motor command could have outlasted it."""
        wait_until(lambda: not (self.ssh.processes or self.console.busy or self.hardware.running()))
        assert all(move.ms is not None and move.ms <= MAX_PULSE_MS for move in self.hardware.moves())

    def assert_no_step_lost(self, local):
        """All are in the log, but for the one that was under way."""
        assert 0 <= self.steps_begun() - len(self.steps(local)) <= 1

    def assert_mirrored(self, local):
        for name in ("log.jsonl", "events.jsonl"):
            assert lines_of(Path(local, name)) == lines_of(self.run_folder(local) / name)

    def start(self, *command):
        """As if from the brick's own menu, or from somebody else's session."""
        return subprocess.Popen(command, cwd=self.home, env=self.environment, stderr=subprocess.DEVNULL)


@pytest.fixture(autouse=True)
def laptop(tmp_path, monkeypatch, request):
    """A user without keys, who knows the password. Only the whole lessons draw their reports."""
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    monkeypatch.delenv("SSH_AUTH_SOCK", raising=False)
    monkeypatch.setenv("BRICKLEARN_PASSWORD", PASSWORD)
    Path(tmp_path, "spin.py").write_text(SPIN)
    if request.path.name != "test_end_to_end.py":
        monkeypatch.setattr("bricklearn.report.write_report", lambda folders: None)


@pytest.fixture(scope="session")
def card(tmp_path_factory):
    """Where the first brick leaves its installed program, for later ones to clone."""
    return tmp_path_factory.mktemp("card") / "versions"


@pytest.fixture
def bricks(card):
    with contextlib.ExitStack() as stack:

        def make(*faults, speed=100, blank=False, task=None, **options):
            settings, senses = load_settings()["sim"], None
            if task:
                plan = make_plan(Request(task), "ev3dev")
                settings, senses = plan["settings"]["sim"], plan["robot"]["senses"]
            brick = stack.enter_context(
                Brick(
                    stack.enter_context(Hardware(settings, 0, speed, faults, senses=senses)),
                    password=PASSWORD,
                    **options,
                )
            )
            if card.exists() and not blank:
                shutil.copytree(card, brick.ours / "versions")
            elif not (blank or options):
                stack.callback(keep_card, brick)
            return brick

        def keep_card(brick):
            if (brick.ours / "current").exists() and not card.exists():
                shutil.copytree(brick.ours / "versions", card)

        yield make


@pytest.fixture
def brick(bricks):
    return bricks()


@pytest.fixture
def spin(cli):
    """Deploys the spin task into ./run."""

    def deploy(brick, actions, *more):
        options = ("--task", "spin.py", "--actions", actions, "--out", "run", "--yes", "--json")
        return cli("deploy", brick.address, *options, *more)

    return deploy


@pytest.fixture
def launch():
    """Runs the command line as a process of its own."""
    with contextlib.ExitStack() as stack:

        def start(*args, stdin=subprocess.DEVNULL):
            command = [sys.executable, "-m", "bricklearn", *map(str, args)]
            pipes = {"stdin": stdin, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
            process = stack.enter_context(subprocess.Popen(command, text=True, **pipes))
            stack.callback(process.kill)
            return process

        yield start


@pytest.fixture
def until():
    return wait_until


@pytest.fixture
def lines():
    return lines_of


@pytest.fixture
def python35():
    return os.environ.get("BRICKLEARN_BRICK_PYTHON") or pytest.skip("BRICKLEARN_BRICK_PYTHON is not set.")
