import math

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces
from hypothesis import given
from hypothesis import strategies as st

from learner.contracts import CUT_OFF, GOAL, GOING
from learner.errors import BadInput, RunFailed
from sim.gym.spaces import number_observations
from sim.gym.world import GymWorld, build_gym, resolve_gym


class Scripted(gymnasium.Env):
    """Its spaces start away from zero, and every step gives the same answer."""

    observation_space = spaces.Discrete(3, start=-1)
    action_space = spaces.Discrete(2, start=5)

    def __init__(self, observation=1, reward=0.0, terminated=False, truncated=False):
        self.answer = observation, reward, terminated, truncated, {}

    def reset(self, *, seed=None, options=None):
        return -1, {}

    def step(self, action):
        self.action = action
        return self.answer


def test_spaces_may_start_anywhere():
    world = GymWorld(Scripted(), 0)
    assert (world.reset(), world.step(1), world.env.action) == (0, (2, 0.0, GOING), 6)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ({"observation": 2}, "outside its own range"),
        ({"observation": 0.7}, "observed 0.7, where its own space has only whole numbers"),
        ({"observation": math.nan}, "observed nan"),
        ({"reward": math.nan}, "nan"),
        ({"reward": 1e308}, r"reward of 1e\+308, and the limit"),
    ],
)
def test_an_environment_that_breaks_its_word_fails_the_run(answer, message):
    with pytest.raises(RunFailed, match=message):
        GymWorld(Scripted(**answer), 0).step(0)


def test_every_observation_has_a_number_of_its_own():
    space = spaces.Tuple(
        [
            spaces.MultiDiscrete([2, 3], start=[4, -1]),
            spaces.Dict(a=spaces.Discrete(2), b=spaces.Box(0, 1, (1,), bool)),
            spaces.OneOf([spaces.MultiBinary(1), spaces.Box(7, 7, (), int)]),
        ],
        seed=0,
    )
    numbering = number_observations(space, {})
    pairs = {(repr(seen), numbering.number(seen)) for seen in (space.sample() for _ in range(1500))}
    assert sorted(number for _, number in pairs) == list(range(numbering.count)) == list(range(72))


def test_short_texts_are_numbered():
    numbering = number_observations(spaces.Text(2, charset="ab"), {})
    assert list(map(numbering.number, ["a", "b", "aa", "ab", "ba", "bb"])) == list(range(numbering.count))


def test_bins_run_over_every_box_of_an_observation():
    space = spaces.Dict(
        a=spaces.Box(0, 1, (1,)), b=spaces.Discrete(5), c=spaces.Tuple([spaces.Box(0, 3, ())])
    )
    numbering = number_observations(space, {"bins": "2/3"})
    assert (numbering.count, numbering.number({"a": [0.9], "b": 2, "c": (1.5,)})) == (30, 15 + 2 * 3 + 1)


def test_whole_numbers_without_bounds_need_only_a_range():
    space = spaces.Box(-np.inf, np.inf, (1,), int)
    for binning in {}, {"bins": 6}:
        with pytest.raises(BadInput, match="low= and high="):
            number_observations(space, binning)
    numbering = number_observations(space, {"low": -1, "high": 1})
    assert [numbering.number([value]) for value in (-9, -1, 0, 1, 9)] == [0, 0, 1, 2, 2]


@given(st.floats(allow_nan=False), st.floats(allow_nan=False))
def test_a_number_out_of_range_falls_in_the_nearest_bin(first, second):
    numbering = number_observations(spaces.Box(-np.inf, np.inf, (2,)), {"bins": "2/4", "low": 0, "high": 4})
    expected = 4 * (first >= 2) + sum(second >= edge for edge in (1, 2, 3))
    assert numbering.number(np.array([first, second])) == expected


def test_options_reach_the_environment():
    task = resolve_gym('FrozenLake-v1:desc=["SF", "FG"], is_slippery=FALSE,max_episode_steps=3')
    assert task == {
        "name": "gym:FrozenLake-v1",
        "options": {"desc": ["SF", "FG"], "is_slippery": False, "max_episode_steps": 3},
    }
    world = build_gym(task, 0)
    assert [world.reset(), world.step(2), world.step(1)] == [0, (1, 0.0, GOING), (3, 1.0, GOAL)]
    world.reset()
    assert [world.step(0)[2] for _ in range(3)] == [GOING, GOING, CUT_OFF]


def test_the_seed_fixes_all_episodes_but_they_differ():
    def starts(seed):
        world = build_gym(resolve_gym("Blackjack-v1"), seed)
        return [world.reset() for _ in range(8)]

    assert starts(1) == starts(1) != starts(2)
    assert len(set(starts(1))) > 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "Expected gym:ID"),
        ("FrozenLak-v1", "FrozenLake"),
        ("nowhere:Thing-v0", "PYTHONPATH"),
        ("Pendulum-v1", "must be Discrete"),
        ("CartPole-v1", ":bins=6"),
        ("CartPole-v1:bins=6", "number 2 .* low= and high="),
        ("CartPole-v1:bins=2/2", "one number, or 4"),
        ("MountainCar-v0:bins=0", "whole numbers from 1"),
        ("MountainCar-v0:bins=5000", "limit"),
        ("FrozenLake-v1:bins=3", "discrete already"),
        ("FrozenLake-v1:slippery=false", "slippery"),
        ("FrozenLake-v1:map_name=4x4,map_name=8x8", "twice"),
        ("FrozenLake-v1:is_slippery", "option=value"),
        ("FrozenLake-v1:is_slippery=no", "is_slippery must be true or false"),
        ("FrozenLake-v1:reward_schedule=10/-10/0", "reward_schedule must be a list"),
        ("FrozenLake-v1:reward_schedule=(10,-10", "cannot be read as a list"),
        ("FrozenLake-v1:desc=[SF,FG]", "whole task single ones"),
        ("FrozenLake-v1:success=truncate", "Did you mean 'truncated'"),
    ],
)
def test_a_task_that_cannot_run_says_why(text, message):
    with pytest.raises(BadInput, match=message):
        resolve_gym(text)


def test_a_run_in_a_module_s_environment_replays(cli):
    run = cli("train", "gym:tabletop:Tabletop-v0", "--actions", 400, "--json").json
    assert run["successes"] == run["return"] > 0
    assert cli("replay", run["run"], "--json").json["matches"]


def test_a_binned_run_goes_through_the_command_line(cli):
    assert cli("train", "gym:MountainCar-v0:bins=8", "--actions", 250, "--json").json["return"] == -250
