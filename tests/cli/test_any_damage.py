"""However a run's files are damaged, every reader does its work or names the trouble. None crashes.

Each seed picks a run, one of its files and some damage. BRICKLEARN_DAMAGE_SEEDS=FIRST:END tries others.
"""

import json
import math
import os
import random
import shutil
from contextlib import suppress
from pathlib import Path

import pytest

from bricklearn.plans import Request, make_plan
from bricklearn.runs import analysis, replay
from bricklearn.strict_json import to_json
from bricklearn.training import train
from bricklearn.view.followed_run import FollowedRun
from learner.catalogue import LEARNERS
from learner.errors import BadInput
from robot.person import Person

RELEASED = Path(__file__).parents[1] / "released/v1"
RELEASED_TASKS = {"task-file": str(RELEASED / "park.py"), "team": "pursuit:size=5"}
NEW_RUNS = [
    *(("confusion", learner) for learner in LEARNERS),
    *((task, None) for task in ("forage", "line", "grid", "cranes", "gym:FrozenLake-v1")),
    ("chain", "rpm:explore=kcertainty"),
    ("chain", "sarsa:lambda=0.9,select=softmax"),
    ("chain", "ps:select=roulette"),
]
FILES = ("log.jsonl", "log.jsonl", "policy.json", "plan.json", "events.jsonl")
NUMBERS = (0, 1, 2, -1, 0.5, 7, 1e-320, 2**31 - 1, 2**63, 10**400, 1e200, -1e200, 1e308, math.inf, math.nan)
OTHERS = (None, True, "", "x", "goal", "\x1b[2J\ud800%s{}", [], [[]], [1], ["x", "y"], {}, {"x": 1})
LONG = range(*map(int, os.environ.get("BRICKLEARN_DAMAGE_SEEDS", "100:400").split(":")))


@pytest.fixture(scope="module")
def sound_run(tmp_path_factory):
    """Picks a run, and gives its task and folder. A new one starts from a policy, so its header holds one."""
    home = tmp_path_factory.mktemp("sound")

    def pick(rng):
        if rng.random() < 0.4:
            folder = rng.choice(sorted(RELEASED.glob("*/log.jsonl"))).parent
            name = json.loads((folder / "plan.json").read_text())["task"]["name"]
            return RELEASED_TASKS.get(folder.name, name), folder
        task, learner = NEW_RUNS[number := rng.randrange(len(NEW_RUNS))]
        first, second = home / f"{number}-first", home / str(number)
        if not second.exists():
            for start, out in (None, first), (first, second):
                train(make_plan(Request(task, learner, actions=60, start=start)), out, Person())
        return task, second

    return pick


def damaged_value(value, rng):
    """One part of it, at any depth, is replaced or taken out."""
    if not (isinstance(value, dict | list) and value and rng.random() < 0.9):
        return rng.choice(
            NUMBERS if isinstance(value, int | float) and rng.random() < 0.8 else NUMBERS + OTHERS
        )
    keys = list(value) if isinstance(value, dict) else range(len(value))
    [key] = rng.choices(keys, [4 if isinstance(value[key], dict | list) else 1 for key in keys])
    if rng.random() < 0.1:
        del value[key]
    elif isinstance(value, list) and rng.random() < 0.3:
        return [damaged_value(value[key], rng)] * len(value)
    else:
        value[key] = damaged_value(value[key], rng)
    return value


def damage(path, rng):
    lines = path.read_bytes().splitlines(keepends=True)
    at = rng.randrange(len(lines)) if rng.random() < 0.5 else 0
    line, cut = lines[at], rng.randrange(len(lines[at]))
    if rng.random() < 0.15:
        garbled = line[:cut] + rng.randbytes(1) + line[cut + 1 :]
        lines[at] = rng.choice((b"", line * 2, line[:cut], garbled, b"[" * 10**5 + b"\n"))
    else:
        lines[at] = json.dumps(damaged_value(json.loads(line), rng)).encode() + b"\n"
    path.write_bytes(b"".join(lines))


def try_every_reader(cli, sound_run, seed):
    rng = random.Random(seed)
    task, folder = sound_run(rng)
    shutil.copytree(folder, "run")
    budget = len(Path("run/log.jsonl").read_bytes().splitlines()) + 20
    damage(Path("run", name := rng.choice(FILES)), rng)
    if name == "log.jsonl" and rng.random() < 0.5:
        Path("run/policy.json").unlink()  # as after a kill

    followed = FollowedRun(Path("run"))
    to_json(followed.status())
    with suppress(BadInput):
        to_json(followed.segment(3))
    for command in (
        ("replay", "run"),
        ("export", "run", *rng.choice(([], ["--episodes"]))),
        ("report", "run", *rng.choice(([], [folder, "--out", "both.html"]))),
        ("analyse", "run"),
        ("train", task, "--from", "run", "--actions", 30),
        ("train", "--resume", "--out", "run", "--actions", budget),
    ):
        finished = cli(*command)  # a crash is raised here
        assert finished.status in ((0, 1, 2) if command[0] == "replay" else (0, 2)), finished.err
        assert finished.status != 2 or "run" in finished.err
        assert "\x1b" not in finished.out + finished.err


@pytest.fixture(autouse=True)
def short_trials(monkeypatch):
    monkeypatch.setattr(analysis, "TRIAL_PATIENCE", 20)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("seed", [*range(16), *(pytest.param(seed, marks=pytest.mark.slow) for seed in LONG)])
def test_in_plain_python(cli, sound_run, seed):
    try_every_reader(cli, sound_run, seed)


@pytest.mark.slow
@pytest.mark.parametrize("seed", LONG[: len(LONG) // 5])
def test_compiled(cli, sound_run, monkeypatch, seed):
    monkeypatch.setattr(replay, "WORTH_COMPILING", 0)
    try_every_reader(cli, sound_run, -seed)
