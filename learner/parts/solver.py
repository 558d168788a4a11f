"""Value iteration and policy iteration: the exact answers, for a model of the world."""

from learner.contracts import NO_ACTION, integers, is_terminal, reals
from learner.parts.model import NO_BRANCH, Model

TOLERANCE = 1e-12  # a change of value below this share of it counts as none
DEPTH = 8  # sweeps that policy iteration spends on one policy


class Solver:
    """Leaves the best discounted return of each state in `values`, and an action that earns it in `policy`.

    Both methods return whether the values settled. With `gamma` = 1 they may not: a loop can earn or cost
    without end. A rule that has no branches is unknown, and is left out. Compiled.
    """

    def __init__(self, model: Model, gamma: float) -> None:
        self.model = model
        self.gamma = float(gamma)
        self.values = reals(model.states)
        self.policy = integers(model.states, NO_ACTION)
        self.sweeps = 0

    def worth(self, state: int, action: int) -> float:
        """Q(s, a) = sum of p * (r + gamma * V(s')) over the rule's branches."""
        model, rule, total = self.model, state * self.model.actions + action, 0.0
        branch = model.first[rule]
        while branch != NO_BRANCH:
            future = 0.0 if is_terminal(model.outcome[branch]) else self.values[model.target[branch]]
            total += model.weight[branch] / model.total[rule] * (model.reward[branch] + self.gamma * future)
            branch = model.sibling[branch]
        return total

    def value_iteration(self, most_sweeps: int) -> bool:
        """Repeat V(s) = max Q(s, .)."""
        return self.settle(True, self.sweeps + most_sweeps)

    def policy_iteration(self, most_sweeps: int) -> bool:
        """Repeat: find the policy's values, V(s) = Q(s, policy(s)), then make the policy greedy for them.

        As in Puterman and Shin (1978), only the last policy is evaluated in full. So a first policy that
        never ends does no harm.
        """
        last_sweep = self.sweeps + most_sweeps
        while self.sweeps < last_sweep:
            stable = self.settle(False, self.sweeps + DEPTH)
            for index in range(self.model.seen_count):
                stable &= not self.improve(self.model.seen[index])
            if stable:
                return True
        return False

    def settle(self, improving: bool, last_sweep: int) -> bool:
        """Sweep until no value changes, forwards and backwards in turn so that news travels both ways."""
        changed, count = True, self.model.seen_count
        while changed and self.sweeps < last_sweep:
            changed = False
            self.sweeps += 1
            for index in range(count):
                state = self.model.seen[index if self.sweeps & 1 else count - 1 - index]
                if improving:
                    self.improve(state)
                if self.policy[state] != NO_ACTION:
                    value = self.worth(state, self.policy[state])
                    changed |= abs(value - self.values[state]) > TOLERANCE * abs(value)
                    self.values[state] = value
        return not changed

    def improve(self, state: int) -> bool:
        """Switch to the best action, unless rounding could explain its lead. Return whether it switched."""
        best = held = self.policy[state]
        top = 0.0 if held == NO_ACTION else self.worth(state, held)
        for action in range(self.model.actions):
            if action != held and self.model.first[state * self.model.actions + action] != NO_BRANCH:
                worth = self.worth(state, action)
                if best == NO_ACTION or worth > top + TOLERANCE * abs(top):
                    best, top = action, worth
        self.policy[state] = best
        return best != held
