"""The first level of learning: RPM finds which output is Hand, which Move and which Turn.

The percept is the command being sought, the actions are the 26 outputs that drive something, and the reward
is a judge's verdict on what the output did.
"""

from learner.algorithms.rpm import RationalPolicyMaking
from learner.contracts import GOAL, GOING, NO_ACTION, Learner
from learner.errors import RunFailed
from learner.rng import COMMANDS, Random
from robot.wheeled.judges import Judge, ports

TYPE_CHECKING = False
if TYPE_CHECKING:
    from robot.events import Events
    from robot.wheeled.commands import Commands

OUTPUTS = tuple((a, b, c) for a in (-1, 0, 1) for b in (-1, 0, 1) for c in (-1, 0, 1) if a or b or c)
SEARCHES = 4  # for each command, before giving up
ENDLESS = 10**9  # RPM's patience: at its end, it would forget the commands that it has found


class SimplestFirst(Learner):
    """Explores at random among the outputs that have not failed yet and drive the fewest ports."""

    def __init__(self, percepts: int, rng: Random) -> None:
        super().__init__(percepts, len(OUTPUTS))
        self.rng = rng
        self.begin()

    def begin(self) -> None:
        self.untried = list(range(len(OUTPUTS)))

    def act(self, percept: int) -> int:
        fewest = min(len(ports(OUTPUTS[action])) for action in self.untried)
        simplest = [action for action in self.untried if len(ports(OUTPUTS[action])) == fewest]
        return simplest[self.rng.below(len(simplest))]

    def learn(self, percept: int, action: int, reward: float, after: int, outcome: int) -> None:
        self.untried.remove(action)


class CommandSearch:
    def __init__(self, judge: Judge, wanted: "tuple[str, ...]", seed: int, events: "Events") -> None:
        self.judge = judge
        self.wanted = wanted
        self.events = events
        explorer = SimplestFirst(len(wanted), Random(seed, COMMANDS))
        self.rpm = RationalPolicyMaking(explorer, confirm=1, patience=ENDLESS, starts=1)

    def run(self) -> "Commands":
        """RPM's secondary memory once it is full. Raises RunFailed rather than guess."""
        self.judge.prober.undo()  # whatever a loose cable cut short
        for percept, command in enumerate(self.wanted):
            searches = 1
            while command not in self.kept() and not self.episode(percept):
                if searches == SEARCHES:
                    raise RunFailed(self.judge.advice(command))
                self.judge.reconsider(command)
                searches += 1
        return self.kept()

    def episode(self, percept: int) -> bool:
        """Try outputs until one is rewarded, or none is left."""
        self.rpm.begin()
        for _ in OUTPUTS:
            action = self.rpm.act(percept)
            verdict, reason = self.judge.verdict(self.wanted[percept], OUTPUTS[action])
            self.rpm.learn(percept, action, float(verdict), percept, GOAL if verdict else GOING)
            self.record(percept, action, verdict, reason)
            if verdict:
                return True
        return False

    def kept(self) -> "Commands":
        memory = zip(self.wanted, self.rpm.secondary.action)
        return {
            command: self.judge.prober.by_port(OUTPUTS[action])
            for command, action in memory
            if action != NO_ACTION
        }

    def record(self, percept: int, action: int, verdict: bool, reason: str) -> None:
        robot = self.judge.robot
        self.events.add(
            "probe",
            sought=self.wanted[percept],
            output=self.judge.prober.by_port(OUTPUTS[action]),
            verdict=verdict,
            reason=reason,
            kept=self.kept(),
            pulses=self.judge.prober.pulses,
            t=round(robot.seconds, 3),
            **{name: round(value, 1) for (name, _), value in zip(robot.columns, robot.details())},
        )
