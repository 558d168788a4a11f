import pytest

from learner.catalogue import make_learner
from learner.contracts import CUT_OFF, FAILED, GOAL, GOING, Learner, World
from learner.loop import Trial, Watcher


class Treadmill(World):
    """Pays 1 for every step, and ends in the given way after three."""

    percepts = actions = 1

    def __init__(self, ending, limit=0):
        self.ending, self.limit, self.resets = ending, limit, 0

    def reset(self):
        self.resets += 1
        self.steps = 0
        return 0

    def step(self, action):
        self.steps += 1
        return 0, 1.0, self.ending if self.steps == 3 else GOING


class Outcomes(Watcher, list):
    def saw(self, percept, action, reward, after, outcome):
        self.append(outcome)

    def __bool__(self):
        return True


def run(world, steps, learner=None):
    trial = Trial(world, learner or make_learner("q:alpha=1,gamma=0.5", 1, 1), Outcomes())
    trial.run(steps)
    return trial


@pytest.mark.parametrize(("ending", "successes"), [(GOAL, 2), (FAILED, 0), (CUT_OFF, 0)])
def test_only_a_goal_is_a_success(ending, successes):
    trial = run(Treadmill(ending), 7)
    assert (trial.steps, trial.episodes, trial.successes, trial.total_reward) == (7, 2, successes, 7.0)


def test_a_time_limit_keeps_the_value_of_what_follows_and_an_ending_does_not():
    assert run(Treadmill(GOING, limit=3), 3).learner.strength(0, 0) == 1 + 0.5 * 1.5
    assert run(Treadmill(GOAL), 3).learner.strength(0, 0) == 1


def test_a_goal_on_the_last_allowed_step_is_a_goal():
    assert run(Treadmill(GOAL, limit=3), 3).watcher == [GOING, GOING, GOAL]
    assert run(Treadmill(GOAL, limit=2), 3).watcher == [GOING, CUT_OFF, GOING]


def test_the_world_is_not_reset_until_another_step_is_wanted():
    assert run(Treadmill(GOAL), 3).world.resets == 1


def test_a_stuck_learner_has_its_episode_cut_off():
    class Quitter(Learner):
        def act(self, percept):
            return 0

        def is_stuck(self):
            return True

    assert run(Treadmill(GOAL), 2, Quitter(1, 1)).watcher == [CUT_OFF, CUT_OFF]


@pytest.mark.parametrize(("most_steps", "steps"), [(100, 6), (4, 4)])
def test_running_by_episodes_stops_at_whichever_comes_first(most_steps, steps):
    trial = run(Treadmill(GOAL), 0)
    trial.run_episodes(2, most_steps)
    assert trial.steps == steps
