"""Where each rule seems to lead: the sense of direction that is needed before any credit, and beside it."""

import math

from learner.contracts import GOAL, is_terminal, reals

HOPE, HOPE_WEIGHT = 0.45, 0.5  # the outlook of a rule never tried, and how many changes that guess counts as
DISCOUNT_RATE = 0.07  # worth lost for each step of effort
MOST_EFFORT = 100.0
UNKNOWN_COST = 1e300
RELIEF = 0.35  # the worth of an ending that only stops the costs: below hope, so that it searches first
MOST_FORGOTTEN, FORGETTING = 0.4, 5.0  # each change drops FORGETTING / sqrt(changes) of what came before
FAINTEST = 1e-250  # below this an outlook is 0, since processors are slow with the smallest numbers


class Outlook:
    """A rule's outlook is the worth of what it changes the percept to, discounted by the effort it takes.

    A percept is worth its best outlook, and the largest reward is worth 1. Hope draws the learner to rules
    that it has not tried. Penalties count as effort, so no outlook is negative, and the scale of the
    rewards does not matter.
    """

    constants = ("actions",)
    tables = ("outlook", "outlook_weight", "changes", "reward_scale")

    def __init__(self, percepts: int, actions: int) -> None:
        self.actions = actions
        self.outlook = reals(percepts * actions, HOPE)
        self.outlook_weight = reals(percepts * actions, HOPE_WEIGHT)
        self.changes = reals(percepts * actions)
        self.reward_scale = reals(2)  # the largest reward so far, and the cost of the cheapest step
        self.reward_scale[1] = UNKNOWN_COST

    def is_untried(self, rule: int) -> bool:
        return self.outlook_weight[rule] == HOPE_WEIGHT

    def effort(self, reward: float, outcome: int) -> float:
        """What a step took, in ordinary steps. It also notes the scale of the rewards."""
        scale = self.reward_scale
        if reward > 0.0:
            scale[0] = max(scale[0], reward)
            return 1.0
        cost = abs(reward)
        if cost < scale[1] and not is_terminal(outcome):
            scale[1] = cost
        ordinary = max(scale[1], scale[0] * DISCOUNT_RATE)
        if cost <= ordinary:
            return 1.0
        return cost / ordinary if cost < ordinary * MOST_EFFORT else MOST_EFFORT

    def worth(self, reward: float, after: int, outcome: int) -> float:
        largest, cheapest = self.reward_scale[0], self.reward_scale[1]
        gain = reward / largest if reward > 0.0 else 0.0
        if not is_terminal(outcome):
            best = self.outlook[after * self.actions]
            for action in range(1, self.actions):
                best = max(best, self.outlook[after * self.actions + action])
            return gain + best
        if outcome == GOAL and reward <= 0.0:
            return 1.0
        # Where nothing has paid and every step costs, an ending that costs no more is the thing to seek.
        return RELIEF if largest == 0.0 and 0.0 < cheapest < UNKNOWN_COST and -reward <= cheapest else gain

    def changed(self, rule: int, effort: float, worth: float) -> None:
        self.changes[rule] += 1.0
        forgotten = min(MOST_FORGOTTEN, FORGETTING / math.sqrt(self.changes[rule]))
        self.blend(rule, self.outlook_weight[rule] * (1.0 - forgotten), 1.0 + effort * DISCOUNT_RATE, worth)

    def unchanged(self, rule: int, effort: float, doubt: float) -> None:
        """`doubt` is the share of hope that a rule loses if it has never changed anything."""
        self.blend(rule, self.outlook_weight[rule], effort * DISCOUNT_RATE, 0.0)
        if self.changes[rule] == 0.0:
            self.outlook[rule] *= 1.0 - doubt

    def blend(self, rule: int, old_weight: float, new_weight: float, worth: float) -> None:
        outlook = (self.outlook[rule] * old_weight + worth) / (old_weight + new_weight)
        self.outlook[rule] = outlook if outlook > FAINTEST else 0.0
        self.outlook_weight[rule] = old_weight + new_weight
