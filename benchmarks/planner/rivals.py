"""Other ways to explore on the same counts, which `planner` was chosen over.

Each measures rewards from the lowest seen, in units of their span, so that none is hurt by a task's units.
"""

from math import sqrt

from learner.algorithms.planner.counts import NOWHERE, Counts
from learner.contracts import Learner, is_terminal, reals
from learner.parts.model import NO_BRANCH
from learner.parts.selection import Greedy


class Rival(Learner):
    """Sweeps all that it has seen at every step, which is more planning than the brick has time for."""

    def __init__(self, percepts, actions, rng, horizon, boldness, patience):
        super().__init__(percepts, actions)
        self.horizon, self.boldness, self.patience = float(horizon), float(boldness), float(patience)
        self.rng, self.greedy, self.counts = rng, Greedy(actions, rng), Counts(percepts, actions)
        self.value, self.worth = reals(self.counts.states), reals(len(self.counts.total))
        self.lowest, self.highest, self.span, self.steps = 1e300, -1e300, 1.0, 0

    def act(self, percept):
        return self.greedy.choose(self.worth, self.counts.row_of[percept] * self.actions)

    def learn(self, percept, action, reward, after, outcome):
        counts = self.counts
        row = counts.enter(percept)
        target = NOWHERE if is_terminal(outcome) else counts.enter(after)
        counts.record(row * self.actions + action, reward, target)
        self.lowest, self.highest = min(self.lowest, reward), max(self.highest, reward)
        self.span = self.highest - self.lowest if self.highest > self.lowest else max(abs(reward), 1e-30)
        self.value[NOWHERE] = -self.lowest / self.span * self.horizon
        self.prepare()
        self.steps += 1
        for row in range(counts.rows_used[0], 0, -1):
            self.review(row)
        if target != NOWHERE:
            self.review(target)

    def prepare(self):
        pass

    def review(self, row):
        for rule in range(row * self.actions, (row + 1) * self.actions):
            self.worth[rule] = self.appraise(rule, self.counts.total[rule])
        self.value[row] = self.greedy.highest(self.worth, row * self.actions)

    def along(self, branch):
        reward = (self.counts.reward[branch] - self.lowest) / self.span
        return reward + (1.0 - 1.0 / self.horizon) * self.value[self.counts.target[branch]]

    def weighed(self, rule, weights):
        """The weighted sum of what the rule's branches are worth, and the sum of their weights."""
        total = weight = 0.0
        branch = self.counts.first[rule]
        while branch != NO_BRANCH:
            total, weight = total + weights[branch] * self.along(branch), weight + weights[branch]
            branch = self.counts.sibling[branch]
        return total, weight


class OptimisticCounts(Rival):
    """R-max (Brafman and Tennenholtz 2002): until `patience` tries, a rule pays `boldness` for ever."""

    def appraise(self, rule, tries):
        if tries < self.patience:
            return self.boldness * self.horizon
        return self.weighed(rule, self.counts.weight)[0] / tries


class Bonus(Rival):
    """MBIE-EB (Strehl and Littman 2008): a bonus that falls with the root of a rule's tries."""

    def appraise(self, rule, tries):
        if tries == 0.0:
            return self.patience * self.horizon
        return self.weighed(rule, self.counts.weight)[0] / tries + self.boldness / sqrt(tries)


class PosteriorSampling(Rival):
    """PSRL (Strens 2000): every `patience` steps, draws a world that fits the counts, and plans for that.

    Chances are Dirichlet, with a tenth of a try that leads to a random percept. Rewards are normal.
    """

    def __init__(self, percepts, actions, rng, horizon, boldness, patience):
        super().__init__(percepts, actions, rng, horizon, boldness, patience)
        self.drawn_weight = reals(len(self.counts.weight), 1.0)
        self.luck, self.elsewhere, self.stray = (reals(len(self.worth)) for _ in range(3))

    def prepare(self):
        if self.steps % int(self.patience) == 0:
            for branch in range(self.counts.size):
                self.drawn_weight[branch] = self.gamma_variate(self.counts.weight[branch])
            for rule in range(len(self.luck)):
                self.luck[rule], self.elsewhere[rule] = self.rng.gauss(0.0, 1.0), self.rng.random()
                self.stray[rule] = 1e-9 + self.gamma_variate(1.1) * self.rng.random() ** 10

    def gamma_variate(self, shape):
        """By Wilson and Hilferty's approximation."""
        return shape * max(self.rng.gauss(1.0 - 1.0 / (9 * shape), 1.0 / (3 * sqrt(shape))), 0.01) ** 3

    def appraise(self, rule, tries):
        total, weight = self.weighed(rule, self.drawn_weight)
        row = 1 + int(self.elsewhere[rule] * self.percepts)
        future = self.value[row] if row <= self.counts.rows_used[0] else self.horizon
        total += self.stray[rule] * (0.5 + (1.0 - 1.0 / self.horizon) * future)
        return total / (weight + self.stray[rule]) + self.boldness * self.luck[rule] / sqrt(tries + 1.0)


RIVALS = {  # each with the setting that its search starts from
    OptimisticCounts: {"horizon": 20, "boldness": 1.0, "patience": 2},
    Bonus: {"horizon": 20, "boldness": 0.1, "patience": 1.0},
    PosteriorSampling: {"horizon": 20, "boldness": 0.1, "patience": 16},
}
