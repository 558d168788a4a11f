import math

import numpy as np
import pytest
from gymnasium.envs.classic_control.acrobot import AcrobotEnv
from hypothesis import given
from hypothesis import strategies as st

from bricklearn.tasks import make_world, resolve_task
from learner.catalogue import make_learner
from learner.contracts import GOAL, GOING
from learner.errors import BadInput
from learner.loop import Trial
from sim.worlds.acrobot import TOP_U, TOP_V, sine_cosine, swing


def acrobot(options="", seed=0):
    return make_world(resolve_task("acrobot:" + options), seed)


def gymnasium_step(state, action, torque=1.0):
    env = AcrobotEnv()
    env.AVAIL_TORQUE = [-torque, 0.0, torque]
    env.state = np.array(state)
    terminated = env.step(action)[2]
    return env.state, terminated


@given(st.floats(-100, 100))
def test_the_polynomials_are_sine_and_cosine(angle):
    assert sine_cosine(angle) == pytest.approx((math.sin(angle), math.cos(angle)), abs=3e-14)


def test_a_step_agrees_with_gymnasium_over_the_whole_state_space():
    rng = np.random.default_rng(0)
    for state in rng.uniform(-1, 1, (1000, 4)) * (math.pi, math.pi, TOP_U, TOP_V):
        action = int(rng.integers(3))
        expected, terminated = gymnasium_step(state, action)
        *found, tip_height = swing(*state.tolist(), action - 1.0)
        assert found == pytest.approx(expected, abs=1e-9, rel=0)
        assert (tip_height > 1) == terminated


@pytest.mark.parametrize("torque", [1.0, 0.1])
def test_pumping_reaches_the_goal_as_in_gymnasium(torque):
    world, outcome = acrobot(f"torque={torque}"), GOING
    world.reset()
    for _ in range(3000):
        action = 2 if world.v > 0 else 0
        expected, terminated = gymnasium_step(world.details(), action, torque)
        _, reward, outcome = world.step(action)
        assert world.details() == pytest.approx(expected, abs=1e-9, rel=0)
        assert (reward, outcome) == ((1.0, GOAL) if terminated else (-1.0, GOING))
        if terminated:
            break
    assert outcome == GOAL


@pytest.mark.parametrize(("angles", "speeds"), [(2, 3), (6, 9), (12, 18)])
def test_an_edge_belongs_to_the_upper_bin_and_the_ends_stay_inside(angles, speeds):
    world = acrobot(f"angles={angles},speeds={speeds},start=0")
    shape = (angles, angles, speeds, speeds)
    assert np.unravel_index(world.reset(), shape) == tuple(bins // 2 for bins in shape)
    assert world.outputs(-math.pi, -math.pi, -TOP_U, -TOP_V, 0.0)[0] == 0
    assert world.outputs(math.pi, math.pi, TOP_U, TOP_V, 0.0)[0] == world.percepts - 1


def test_by_default_it_starts_within_a_tenth_and_is_cut_off_at_500_steps():
    world = acrobot("torque=0")
    world.reset()
    assert all(0 < abs(value) <= 0.1 for value in world.details())
    trial = Trial(world, make_learner("random", world.percepts, world.actions))
    trial.run_episodes(1, 10**4)
    assert (trial.steps, trial.successes, trial.total_reward) == (500, 0, -500)


def test_a_partition_past_the_limit_is_refused():
    with pytest.raises(BadInput, match="angles must be a whole number from 1 to 40"):
        acrobot("angles=1000")
