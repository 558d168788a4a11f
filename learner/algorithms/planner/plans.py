"""Value iteration on the counts, a fixed amount a step. Tables are named locally, for the brick's sake."""

from math import sqrt

from learner.algorithms.planner.counts import NOWHERE, Counts
from learner.algorithms.planner.doubt import Doubt
from learner.contracts import reals
from learner.parts.model import NO_BRANCH

MOST_SWEEPS = 2  # in one step, over all that has been seen; a small world needs no more
ROW_WORK = 3  # starting on a row takes about as long as three rules or branches


class Plan:
    """The `worth` of each rule, and the `value` of each row, which is that of its best rule. Compiled."""

    out_of_line = True
    work = 0  # rules and branches to look at in one step

    def __init__(self, counts: Counts, doubt: Doubt) -> None:
        self.counts = counts
        self.doubt = doubt
        self.worth = reals(len(counts.total))
        self.value = reals(counts.states)
        self.last_row = NOWHERE  # of the sweep, which goes on from step to step

    def revise(self, left: int, reached: int) -> None:
        """Review a step's two rows, then others in turn: newest first, since news travels backwards."""
        rows, row = self.counts.rows_used[0], self.last_row
        done = (0 if reached == NOWHERE else 2 * self.review(reached)) + self.review(left)
        for _ in range(MOST_SWEEPS * rows):
            if done >= self.work:
                break
            row = row - 1 if row > 1 else rows
            done += self.review(row)
        self.last_row = row
        if reached != NOWHERE:
            self.review(reached)  # once more, for the choice that comes next

    def review(self, row: int) -> int:
        """Bring one row up to date with those that it leads to. Return the work that this took."""
        raise NotImplementedError


class SoberPlan(Plan):
    """Goes by the counts alone. A rule never tried counts as the worst that could be."""

    work = 60

    def review(self, row: int) -> int:
        counts, worth, value = self.counts, self.worth, self.value
        first, sibling, weight, target = counts.first, counts.sibling, counts.weight, counts.target
        gamma, start = 1.0 - 1.0 / self.doubt.horizon, row * counts.actions
        work, top = ROW_WORK + counts.actions, 0.0
        for rule in range(start, start + counts.actions):
            futures, branch, expected = 0.0, first[rule], self.doubt.worst_value
            while branch != NO_BRANCH:
                futures += weight[branch] * value[target[branch]]
                branch = sibling[branch]
                work += 1
            if counts.total[rule] > 0.0:
                expected = counts.mean_reward[rule] + gamma * futures / counts.total[rule]
            worth[rule] = expected
            if rule == start or expected > top:
                top = expected
        value[row] = top
        return work


class HopefulPlan(Plan):
    """Averages each rule's real tries with a few imagined ones that went well."""

    work = 300

    def review(self, row: int) -> int:
        counts, doubt, worth, value = self.counts, self.doubt, self.worth, self.value
        first, sibling, weight, target = counts.first, counts.sibling, counts.weight, counts.target
        total, rules = counts.total, range(row * counts.actions, (row + 1) * counts.actions)
        work, visits, all_futures = ROW_WORK + counts.actions, 0.0, 0.0
        for rule in rules:
            futures, branch = 0.0, first[rule]
            while branch != NO_BRANCH:
                futures += weight[branch] * value[target[branch]]
                branch = sibling[branch]
                work += 1
            worth[rule] = futures  # for now
            all_futures += futures
            visits += total[rule]

        reward_tries, result_tries = doubt.reward_tries, doubt.result_tries
        imagined_rewards = reward_tries * doubt.hoped_reward
        imagined_futures = result_tries * self.hoped_future(visits, all_futures)
        mean_reward, gamma, top = counts.mean_reward, 1.0 - 1.0 / doubt.horizon, -1e308
        for rule in rules:
            tries = total[rule]
            reward = (tries * mean_reward[rule] + imagined_rewards) / (tries + reward_tries)
            worth[rule] = hope = reward + gamma * (worth[rule] + imagined_futures) / (tries + result_tries)
            if hope > top:
                top = hope
        value[row] = top + doubt.novelty / (visits + 1.0)
        return work

    def hoped_future(self, visits: float, all_futures: float) -> float:
        """An imagined try leads to the hoped value or, if that is better, on as usual from here."""
        doubt = self.doubt
        future = doubt.hoped_value
        if visits > 0.0 and all_futures > future * visits:
            future = all_futures / visits
        return future + doubt.unseen + doubt.restlessness * doubt.spread * sqrt(visits)
