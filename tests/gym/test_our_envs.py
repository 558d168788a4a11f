import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.error import InvalidAction, ResetNeeded
from gymnasium.utils.env_checker import check_env

from bricklearn.envs import TASKS, make_env
from bricklearn.tasks import make_world, resolve_task
from learner.errors import BadInput
from robot.tasks import BUILT_IN
from sim.worlds.catalogue import WORLDS


def make(name, **options):
    return gymnasium.make(f"bricklearn/{name.title()}-v0", **options)


def walk(env, seed, steps=60):
    env.action_space.seed(0)
    seen = [env.reset(seed=seed)[0]]
    for _ in range(steps):
        percept, _, terminated, truncated, _ = env.step(env.action_space.sample())
        seen.append(env.reset()[0] if terminated or truncated else percept)
    return seen


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", TASKS)
def test_an_environment_passes_the_checker(name):
    check_env(make(name))


def test_every_world_with_one_agent_is_registered():
    alone = [name for name in WORLDS if make_world(resolve_task(name), 0).agents == 1]
    assert sorted(TASKS) == sorted({*(name.partition(":")[0] for name in BUILT_IN), *alone})


def test_the_id_alone_finds_an_environment_in_a_new_process():
    code = "import gymnasium; print(gymnasium.make('bricklearn.envs:bricklearn/Cliff-v0').reset()[0])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "36"


@pytest.mark.parametrize("name", ["acrobot", "forage"])
def test_a_seed_fixes_what_follows_whatever_came_before(name):
    env = make(name)
    first, other, again = walk(env, 1), walk(env, 2), walk(env, 1)
    assert first == again != other


def test_options_reach_the_world_and_its_limit_truncates():
    env = make("acrobot", angles=2, speeds=3, limit=3)
    env.reset(seed=0)
    assert env.observation_space.n == 36
    assert [env.step(np.int64(1))[2:4] for _ in range(3)] == [(False, False), (False, False), (False, True)]


def test_a_map_and_a_settings_file_are_read(tmp_path):
    (tmp_path / "two.txt").write_text("SG\n")
    env = make("grid", map=tmp_path / "two.txt")
    env.reset()
    assert env.step(1)[2]
    (tmp_path / "wide.toml").write_text("[sim.arena]\nwidth_cm = 150\n")
    assert make("forage", config="wide.toml").world.describe()["arena"]["width"] == 150


def test_misuse_is_refused():
    env = make("chain")
    with pytest.raises(ResetNeeded):
        env.step(0)
    env.reset()
    for action in (-1, 2, 0.5):
        with pytest.raises(InvalidAction):
            env.step(action)
    while not env.step(0)[2]:
        pass
    with pytest.raises(ResetNeeded):
        env.step(0)
    with pytest.raises(BadInput, match="one agent"):
        make_env("pursuit")
    with pytest.raises(BadInput, match="Did you mean 'angles'"):
        make("acrobot", angle=2)
