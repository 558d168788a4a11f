"""A model estimated from steps, which can tell where there is still something to try."""

from learner.contracts import GOING, integers
from learner.errors import BadInput
from learner.parts.model import NO_BRANCH, Model

ROOM = 8  # branches for each rule, on average
MAX_BRANCHES = 16 * 10**6
ARRIVED = -1
MOST_TRIES = 2**31 - 1  # that a table of integers can count


class Experience(Model):
    """Counts what followed each rule. Once its room is used up, new branches are left out. Compiled."""

    def __init__(self, states: int, actions: int, room: int = ROOM) -> None:
        capacity = states * actions * room
        if capacity > MAX_BRANCHES:
            raise BadInput(
                "k-certainty needs room for {:,} branches, past its limit of {:,}.".format(
                    capacity, MAX_BRANCHES
                )
            )
        super().__init__(states, actions, capacity)
        self.tries = integers(states * actions)
        self.rule = integers(capacity)  # that each branch belongs to
        self.ending = states  # one more node: every episode's end leads to it, and it to every start
        self.first_into = integers(states + 1, NO_BRANCH)
        self.next_into = integers(capacity)
        self.is_start = integers(states + 1)
        self.last_hopeful = integers(states + 1)  # the last survey that found a way from here
        self.via = integers(states + 1)  # the first step of that way
        self.queue = integers(states + 1)
        self.surveys = 0

    def record(self, rule: int, reward: float, target: int, outcome: int) -> None:
        self.tries[rule] = min(self.tries[rule] + 1, MOST_TRIES)
        branch = self.find(rule, target, outcome)
        if branch != NO_BRANCH:
            self.reinforce(rule, branch, reward)
        elif self.size < len(self.rule):
            self.link(rule, 1.0, target, reward, outcome)

    def link(self, rule: int, weight: float, target: int, reward: float, outcome: int) -> None:
        branch = self.size
        self.add(rule, weight, target, reward, outcome)
        self.rule[branch] = rule
        node = self.node(branch)
        self.next_into[branch], self.first_into[node] = self.first_into[node], branch
        if outcome == GOING and not self.is_seen[target]:
            self.see(target)
            self.last_hopeful[target], self.via[target] = self.surveys, ARRIVED

    def relink(self) -> None:
        """Rebuild the lists around branches that came from a saved policy."""
        for branch in range(len(self.rule)):
            if self.weight[branch] == 0.0:
                break
            self.link(
                self.rule[branch],
                self.weight[branch],
                self.target[branch],
                self.reward[branch],
                self.outcome[branch],
            )

    def left_out(self) -> int:
        """How many steps found no room for their branch."""
        return int(sum(self.tries) - sum(self.weight)) if self.weight[-1] else 0

    def node(self, branch: int) -> int:
        return self.target[branch] if self.outcome[branch] == GOING else self.ending

    def fewest_tries(self, state: int) -> int:
        fewest = self.tries[state * self.actions]
        for action in range(1, self.actions):
            fewest = min(fewest, self.tries[state * self.actions + action])
        return fewest

    def survey(self, k: int) -> None:
        """Search back from the states that have a rule with under k tries. All it finds are *hopeful*."""
        self.surveys += 1
        head = tail = 0
        for index in range(self.seen_count):
            if self.fewest_tries(self.seen[index]) < k:
                tail = self.enqueue(self.seen[index], ARRIVED, tail)
        while head < tail:
            node = self.queue[head]
            head += 1
            if self.is_start[node]:
                tail = self.enqueue(self.ending, node, tail)
            branch = self.first_into[node]
            while branch != NO_BRANCH:
                tail = self.enqueue(self.rule[branch] // self.actions, node, tail)
                branch = self.next_into[branch]

    def enqueue(self, node: int, via: int, tail: int) -> int:
        if self.is_hopeful(node):
            return tail
        self.last_hopeful[node], self.via[node], self.queue[tail] = self.surveys, via, node
        return tail + 1

    def is_hopeful(self, node: int) -> bool:
        return self.last_hopeful[node] == self.surveys

    def leads_on(self, state: int, action: int) -> bool:
        """Whether the rule can lead to a hopeful node whose way on is not straight back here."""
        branch = self.first[state * self.actions + action]
        while branch != NO_BRANCH:
            node = self.node(branch)
            if self.is_hopeful(node) and node != state and self.via[node] != state:
                return True
            branch = self.sibling[branch]
        return False
