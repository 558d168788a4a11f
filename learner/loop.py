"""The one loop, run by the brick, the simulator and every experiment."""

from learner.contracts import CUT_OFF, GOAL, GOING, Learner, World


class Watcher:
    """Sees each step once it is learned. Logs, curves and views attach here."""

    def saw(self, percept: int, action: int, reward: float, after: int, outcome: int) -> None:
        pass


class Trial:
    """One learner in one world. It can be stopped between any two steps, and run on later."""

    def __init__(self, world: World, learner: Learner, watcher: "Watcher | None" = None) -> None:
        self.world = world
        self.learner = learner
        self.watcher = watcher or Watcher()
        self.percept = 0
        self.age = 0  # steps into the episode; at 0 the next step starts a new one
        self.steps = 0
        self.episodes = 0  # that ended, in any way
        self.successes = 0
        self.total_reward = 0.0
        self.steps_at_ending = 0  # these two stand still from the end of one episode to that of the next
        self.reward_at_ending = 0.0

    def run(self, steps: int) -> None:
        for _ in range(steps):
            self.step()

    def run_episodes(self, episodes: int, most_steps: int) -> None:
        """Run until that many more episodes have ended, or `most_steps` are spent."""
        last_episode, last_step = self.episodes + episodes, self.steps + most_steps
        while self.episodes < last_episode and self.steps < last_step:
            self.step()

    def step(self) -> None:
        action = self.choose()
        after, reward, outcome = self.world.step(action)
        self.absorb(action, reward, after, outcome)

    def choose(self) -> int:
        if self.age == 0:
            self.percept = self.world.reset()
            self.learner.begin()
        return self.learner.act(self.percept)

    def absorb(self, action: int, reward: float, after: int, outcome: int) -> None:
        if outcome == GOING and (self.age + 1 == self.world.limit or self.learner.is_stuck()):
            outcome = CUT_OFF
        percept = self.percept
        self.tally(reward, after, outcome)
        self.learner.learn(percept, action, reward, after, outcome)
        self.watcher.saw(percept, action, reward, after, outcome)

    def tally(self, reward: float, after: int, outcome: int) -> None:
        self.steps += 1
        self.age += 1
        self.percept = after
        self.total_reward += reward
        if outcome != GOING:
            self.age = 0
            self.episodes += 1
            self.successes += outcome == GOAL
            self.steps_at_ending, self.reward_at_ending = self.steps, self.total_reward

    def abandon_episode(self) -> None:
        self.age = 0
