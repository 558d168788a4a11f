"""Replaying a log: a learner that takes in its steps again comes to know just what it knew."""

from learner import policy
from learner.catalogue import make_learner
from learner.contracts import Learner
from learner.loop import Trial
from robot.runs.log_reader import OUTCOME_CODES, Log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from robot.documents import Header


def starting_learner(header: "Header") -> Learner:
    """The learner as it was before a run's first step."""
    world = header["world"]
    learner = make_learner(
        header["learner"], world["percepts"], world["actions"], header["seed"], world["agents"]
    )
    if header["start"]:
        policy.restore(learner, header["start"])
    return learner


class Replayer:
    """Takes a learner through logged steps, in order."""

    def __init__(self, learner: Learner) -> None:
        self.learner = learner
        self.episode = 0

    def replay_step(self, step: "dict[str, Any]") -> None:
        episode, percept, action, after = step["episode"], step["percept"], step["action"], step["after"]
        self.replay(episode, percept, action, float(step["reward"]), after, OUTCOME_CODES[step["outcome"]])

    def replay_learner(
        self, episode: int, percept: int, action: int, reward: float, after: int, outcome: int
    ) -> None:
        self.enter(episode)
        self.learner.act(percept)  # for the random numbers that it drew, and so that it can explain itself
        self.learner.learn(percept, action, reward, after, outcome)

    replay = replay_learner  # under two names, since compiled code has no super()

    def enter(self, episode: int) -> None:
        """Bring the learner to the moment at which it chose a step of this episode."""
        if episode != self.episode:
            self.episode = episode
            self.learner.begin()


class TrialReplayer(Replayer):
    """Takes a whole trial through its log. The world follows for as long as it stays `in_step` with it."""

    def __init__(self, trial: Trial, in_step: bool) -> None:
        super().__init__(trial.learner)
        self.trial = trial
        self.in_step = in_step

    def replay(
        self, episode: int, percept: int, action: int, reward: float, after: int, outcome: int
    ) -> None:
        trial = self.trial
        if episode != self.episode or trial.age == 0:
            trial.age = 0
            if self.in_step:
                trial.world.reset()
        self.replay_learner(episode, percept, action, reward, after, outcome)
        self.in_step = self.in_step and trial.world.step(action)[0] == after
        trial.tally(reward, after, outcome)


def replay_log(replayer: Replayer, log: Log) -> int:
    """Take it through the whole log, and return the number of steps. The laptop has a faster way."""
    step = {"step": 0}
    for step in log:
        replayer.replay_step(step)
    return step["step"]
