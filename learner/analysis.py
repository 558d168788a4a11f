"""The paper's terms, computed: detours, effective rules, and whether a policy is rational."""

from learner.algorithms.rpm import is_success
from learner.contracts import GOAL, GOING, NO_ACTION, integers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from learner.parts.model import Model


def on_detour(percepts: "Sequence[int]", actions: "Sequence[int]") -> "list[bool]":
    """For each step of an episode, whether it lies on a detour.

    When a percept recurs with another action, a detour runs from the first of the two steps up to, but not
    including, the second.
    """
    last = {}  # type: dict[int, int]
    last_other = {}  # type: dict[int, int]  # the last step with another action than that of `last`
    for step, percept in enumerate(percepts):
        if percept in last and actions[last[percept]] != actions[step]:
            last_other[percept] = last[percept]
        last[percept] = step
    marks, end = [], 0
    for step, percept in enumerate(percepts):
        end = max(
            end, last[percept] if actions[last[percept]] != actions[step] else last_other.get(percept, 0)
        )
        marks.append(step < end)
    return marks


class Census:
    """Counts one agent's uses of each rule in rewarded episodes, and how many of them lay on detours.

    An episode runs from a start or a reward up to the next reward.
    """

    def __init__(self) -> None:
        self.uses = {}  # type: dict[tuple[int, int], int]  # by percept and action
        self.detours = {}  # type: dict[tuple[int, int], int]
        self.episodes = 0
        self.percepts, self.actions = integers(0), integers(0)

    def add(self, percept: int, action: int) -> None:
        self.percepts.append(percept)
        self.actions.append(action)

    def reward(self) -> None:
        self.episodes += len(self.percepts) > 0
        for rule, is_detour in zip(zip(self.percepts, self.actions), on_detour(self.percepts, self.actions)):
            self.uses[rule] = self.uses.get(rule, 0) + 1
            self.detours[rule] = self.detours.get(rule, 0) + is_detour
        self.abandon()

    def abandon(self) -> None:
        del self.percepts[:], self.actions[:]

    def is_effective(self, percept: int, action: int) -> bool:
        """Whether the rule has ever been used off a detour, on the way to a reward."""
        return self.uses.get((percept, action), 0) > self.detours.get((percept, action), 0)


def is_rational(model: "Model", start: int, policy: "Sequence[int]") -> bool:
    """Whether rewards keep coming for ever, whatever chance does. Reaching the goal counts as one.

    `policy` has an action for each state, or NO_ACTION to choose at random.
    """
    return _keeps_meeting(is_success, model, start, policy)


def reaches_goal(model: "Model", start: int, policy: "Sequence[int]") -> bool:
    """Stricter than `is_rational`: circling at a sub-goal does not count."""
    return _keeps_meeting(lambda _, outcome: outcome == GOAL, model, start, policy)


def _keeps_meeting(
    is_wanted: "Callable[[float, int], bool]", model: "Model", start: int, policy: "Sequence[int]"
) -> bool:
    """Whether a wanted branch can be reached from every state that can be. An ending leads to the start."""
    sources = {start: []}  # type: dict[int, list[int]]
    reached, promising = [start], set()
    for state in reached:
        for action in range(model.actions) if policy[state] == NO_ACTION else (policy[state],):
            for _, target, reward, outcome in model.branches(state, action):
                onward = target if outcome == GOING else start
                if onward not in sources:
                    reached.append(onward)
                sources.setdefault(onward, []).append(state)
                if is_wanted(reward, outcome):
                    promising.add(state)
    waiting = list(promising)
    while waiting:
        new = set(sources[waiting.pop()]) - promising
        promising |= new
        waiting.extend(new)
    return len(promising) == len(reached)
