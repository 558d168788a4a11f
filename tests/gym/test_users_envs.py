"""Environments as users write them, in a file in the current folder."""

import json
import sys
from pathlib import Path

import gymnasium
import pytest

SOURCE = """
import gymnasium
import numpy as np
from gymnasium import spaces

class Hall(gymnasium.Env):
    observation_space = spaces.Dict(at=spaces.Box(0, 2, (2,), int))
    action_space = spaces.Discrete(2)

    def __init__(self, door=(2, 2)):
        self.door = door

    def reset(self, {parameters}):
        self.at = np.zeros(2, int)
        return {first}

    def step(self, action):
        self.at[action] = min(self.at[action] + 1, 2)
        seen, out = dict(at=self.at), tuple(self.at) == self.door
        return {later}

gymnasium.register("Hall-v0", Hall, max_episode_steps={limit})
"""
SOUND = {
    "parameters": "*, seed=None, options=None",
    "first": "dict(at=self.at), {}",
    "later": "seen, float(out), out, False, {}",
    "limit": 20,
}


@pytest.fixture
def hall(monkeypatch):
    monkeypatch.setattr(sys, "path", list(filter(None, sys.path)))
    yield lambda **changes: Path("hall.py").write_text(SOURCE.format(**SOUND | changes))
    del sys.modules["hall"], gymnasium.registry["Hall-v0"]


def test_a_module_in_this_folder_with_a_box_of_whole_numbers(cli, hall):
    hall()
    run = cli("train", "gym:hall:Hall-v0:door=(2,1)", "--learner", "random", "--actions", 200, "--json").json
    header, *steps = map(json.loads, Path(run["run"], "log.jsonl").read_text().splitlines())
    assert header["world"]["percepts"] == 9
    assert {step["after"] for step in steps if step["outcome"] == "goal"} == {2 * 3 + 1}
    assert run["successes"] == run["return"]


@pytest.mark.parametrize("limit", [None, 20])
@pytest.mark.parametrize(
    "change",
    [
        {"parameters": ""},
        {"first": "dict(at=self.at)"},
        {"first": "0, 1"},
        {"later": "seen, 0.0, out, {}"},
        {"later": "seen, 0.0, out, {}, False"},
        {"later": "None"},
    ],
    ids=str,
)
def test_an_environment_in_the_old_style_is_told_what_to_return(cli, hall, change, limit):
    hall(**change, limit=limit)
    finished = cli("train", "gym:hall:Hall-v0")
    assert finished.status == 2
    assert "must return (observation, reward, terminated, truncated, info)" in finished.err
    assert "--resume" not in finished.err
    assert not Path("runs").exists()
