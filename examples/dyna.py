"""Dyna-Q (Sutton 1990): Q-learning that also practises on steps that it remembers.

bricklearn train maze --learner examples/dyna.py:planning=20
"""

from learner.contracts import Learner, is_terminal


class DynaQ(Learner):
    def __init__(self, percepts, actions, rng, planning=10, alpha=0.5, gamma=0.95, epsilon=0.1):
        super().__init__(percepts, actions)
        self.rng = rng
        self.planning, self.alpha, self.gamma, self.epsilon = planning, alpha, gamma, epsilon
        self.values = {}  # by (percept, action)
        self.model = {}  # likewise: what followed the last time
        self.tried = []  # the model's keys, since a dict on the brick keeps no order

    def strength(self, percept, action):
        return self.values.get((percept, action), 0.0)

    def highest(self, percept):
        return max(self.strength(percept, action) for action in range(self.actions))

    def act(self, percept):
        choices = range(self.actions)
        if self.rng.random() >= self.epsilon:
            highest = self.highest(percept)
            choices = [action for action in choices if self.strength(percept, action) == highest]
        return choices[self.rng.below(len(choices))]

    def learn(self, percept, action, reward, after, outcome):
        rule = percept, action
        if rule not in self.model:
            self.tried.append(rule)
        self.model[rule] = reward, after, outcome
        self.practise(rule)
        for _ in range(self.planning):
            self.practise(self.tried[self.rng.below(len(self.tried))])

    def practise(self, rule):
        reward, after, outcome = self.model[rule]
        future = 0.0 if is_terminal(outcome) else self.highest(after)
        value = self.strength(*rule)
        self.values[rule] = value + self.alpha * (reward + self.gamma * future - value)
