"""A world's transitions as tables, whether given in full or estimated from experience."""

from learner.contracts import integers, reals

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

NO_BRANCH = -1


class Model:
    """Each rule (state, action) has a list of *branches*, the things that may follow it.

    A branch has a weight (a probability, or a count), a next state, a mean reward and an outcome.
    """

    def __init__(self, states: int, actions: int, capacity: int) -> None:
        self.states = states
        self.actions = actions
        self.total = reals(states * actions)  # the summed weight of each rule's branches
        self.first = integers(states * actions, NO_BRANCH)
        self.sibling = integers(capacity, NO_BRANCH)
        self.weight = reals(capacity)
        self.target = integers(capacity)
        self.reward = reals(capacity)
        self.outcome = integers(capacity)
        self.size = 0
        self.is_seen = integers(states)
        self.seen = integers(states)  # the states that matter, so that nobody need visit the rest
        self.seen_count = 0

    def see(self, state: int) -> None:
        if not self.is_seen[state]:
            self.is_seen[state] = 1
            self.seen[self.seen_count] = state
            self.seen_count += 1

    def find(self, rule: int, target: int, outcome: int) -> int:
        """The rule's branch that ends so, or NO_BRANCH. Compiled."""
        branch = self.first[rule]
        while branch != NO_BRANCH and (self.target[branch] != target or self.outcome[branch] != outcome):
            branch = self.sibling[branch]
        return branch

    def add(self, rule: int, weight: float, target: int, reward: float, outcome: int) -> None:
        """Give the rule a new branch. The caller sees to it that there is room. Compiled."""
        branch = self.size
        self.size += 1
        self.sibling[branch], self.first[rule] = self.first[rule], branch
        self.weight[branch], self.target[branch] = weight, target
        self.reward[branch], self.outcome[branch] = reward, outcome
        self.total[rule] += weight
        self.see(rule // self.actions)

    def reinforce(self, rule: int, branch: int, reward: float) -> None:
        """Count one more passage along a branch. Compiled."""
        self.total[rule] += 1.0
        self.weight[branch] += 1.0
        self.reward[branch] += (reward - self.reward[branch]) / self.weight[branch]

    def branches(self, state: int, action: int) -> "Iterator[tuple[float, int, float, int]]":
        """The probability, next state, reward and outcome of all that may follow."""
        rule = state * self.actions + action
        branch = self.first[rule]
        while branch != NO_BRANCH:
            chance = self.weight[branch] / self.total[rule]
            yield chance, self.target[branch], self.reward[branch], self.outcome[branch]
            branch = self.sibling[branch]
