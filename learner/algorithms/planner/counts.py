"""What has followed each rule, for the percepts that have been seen."""

from learner.contracts import GOING, integers, reals
from learner.parts.model import NO_BRANCH, Model

NOWHERE = 0  # the row of every percept not yet seen, and of an episode's end: it stays all zeros

MOST_RULES = 2**17
MOST_SPARE = 2**17  # branches, beyond the one that is kept for each rule
SPARE = 7  # branches for each rule, on average
WIDEST = 64  # branches of one percept, which bounds the work of looking at it


class Counts(Model):
    """A percept gets the next free *row* when it is first seen, and the model's states are those rows.

    Compiled code cannot enlarge a table, so room is set aside at the start. Should the rows run out, all
    further percepts share the last. Should a rule's branches run out, a new one takes over the rarest.
    """

    def __init__(self, percepts: int, actions: int) -> None:
        rows = 1 + min(percepts, max(1, MOST_RULES // actions))
        rules = rows * actions
        self.spare = min(rules * min(percepts, SPARE), MOST_SPARE)
        super().__init__(rows, actions, rules + self.spare)
        self.widest = max(2, WIDEST // actions)
        self.row_of = integers(percepts, NOWHERE)
        self.rows_used = integers(1)
        self.mean_reward = reals(rules)
        self.rule = integers(len(self.weight))  # that each branch belongs to

    def enter(self, percept: int) -> int:
        """The percept's row, which it is given now if it has none."""
        if self.row_of[percept] == NOWHERE:
            self.rows_used[0] = min(self.rows_used[0] + 1, self.states - 1)
            self.row_of[percept] = self.rows_used[0]
        return self.row_of[percept]

    def visits(self, row: int) -> float:
        visits = 0.0
        for rule in range(row * self.actions, (row + 1) * self.actions):
            visits += self.total[rule]
        return visits

    def times(self, rule: int, target: int) -> float:
        """How often the rule has led to this row."""
        branch = self.find(rule, target, GOING)
        return 0.0 if branch == NO_BRANCH else self.weight[branch]

    def record(self, rule: int, reward: float, target: int) -> None:
        self.mean_reward[rule] += (reward - self.mean_reward[rule]) / (self.total[rule] + 1.0)
        branch = self.find(rule, target, GOING)
        if branch == NO_BRANCH and self.has_room(rule):
            self.link(rule, 1.0, target, reward)
            return
        if branch == NO_BRANCH:
            branch = self.rarest(rule)
            self.target[branch] = target
        self.reinforce(rule, branch, reward)

    def has_room(self, rule: int) -> bool:
        width, branch = 0, self.first[rule]
        while branch != NO_BRANCH:
            width, branch = width + 1, self.sibling[branch]
        return width == 0 or (width < self.widest and self.spare > 0)

    def rarest(self, rule: int) -> int:
        rarest = branch = self.first[rule]
        while branch != NO_BRANCH:
            if self.weight[branch] < self.weight[rarest]:
                rarest = branch
            branch = self.sibling[branch]
        return rarest

    def link(self, rule: int, weight: float, target: int, reward: float) -> None:
        self.spare -= self.first[rule] != NO_BRANCH
        self.rule[self.size] = rule
        self.add(rule, weight, target, reward, GOING)

    def relink(self) -> None:
        """Rebuild the lists around the branches of a saved policy, as far as there is room for them."""
        for branch in range(len(self.rule)):
            if self.weight[branch] < 1.0 or not self.has_room(self.rule[branch]):
                break
            self.link(self.rule[branch], self.weight[branch], self.target[branch], self.reward[branch])
