"""Robot minutes until `line` and `wander` are done well, judged by the simulator's true state.

python benchmarks/competence.py [--seeds 100] [--config FILE] [TASK ...]

line:   the sensor has gone 150 cm along the track in one direction, never over 3 cm off its middle,
        and the robot has not been taken back.
wander: in 100 actions in a row the robot has gone 300 cm forward, net, and has bumped at most once.
"""

import argparse
import math
from pathlib import Path

import numpy as np

from bricklearn.plans import Request, make_plan
from bricklearn.simulation import Simulation
from learner.contracts import FAILED, integers, reals
from learner.loop import Watcher
from sim.compiler import Twin

LINE_CM, STRAY_CM = 150.0, 3.0
WINDOW, WANDER_CM, BUMPS = 100, 300.0, 1


class LineJudge(Watcher):
    def __init__(self, robot):
        self.robot = robot
        track = robot.body.sensors.track
        corners = list(zip(track.xs, track.ys, strict=True))
        self.lap = sum(map(math.dist, corners, corners[1:]))
        self.place = track.locate(*robot.body.sensors.floor_spot())[1]
        self.followed = 0.0
        self.competent_at = math.inf

    def saw(self, percept, action, reward, after, outcome):
        x, y = self.robot.body.sensors.floor_spot()
        off, place = self.robot.body.sensors.track.locate(x, y)
        gained = (place - self.place + self.lap / 2) % self.lap - self.lap / 2
        self.place = place
        self.followed = 0.0 if off > STRAY_CM or outcome == FAILED else self.followed + gained
        if abs(self.followed) >= LINE_CM:
            self.competent_at = min(self.competent_at, self.robot.seconds)


class WanderJudge(Watcher):
    def __init__(self, robot):
        self.robot, self.body = robot, robot.body.chassis
        self.x, self.y = robot.body.chassis.x, robot.body.chassis.y
        self.gains, self.bumps = reals(WINDOW), integers(WINDOW)
        self.steps = self.bumped = 0
        self.gone = 0.0
        self.competent_at = math.inf

    def saw(self, percept, action, reward, after, outcome):
        body, slot = self.body, self.steps % WINDOW
        gain, bump = (body.x - self.x) * body.cos + (body.y - self.y) * body.sin, int(body.is_bumping())
        self.gone += gain - self.gains[slot]
        self.bumped += bump - self.bumps[slot]
        self.gains[slot], self.bumps[slot], self.x, self.y = gain, bump, body.x, body.y
        self.steps += 1
        if self.steps >= WINDOW and self.gone >= WANDER_CM and self.bumped <= BUMPS:
            self.competent_at = min(self.competent_at, self.robot.seconds)


JUDGES = {"line": LineJudge, "wander": WanderJudge}


def measure(task, learner, seeds, actions, config=None, compiled=True):
    """For each seed: robot minutes to competence (inf for never), and successes a robot minute."""
    simulation = Simulation(make_plan(Request(task, learner, config=config)))
    for seed in range(seeds):
        trial = simulation.trial(seed)
        judge = trial.watcher = JUDGES[task](trial.world.robot)
        (Twin(trial) if compiled else trial).run(actions)
        yield judge.competent_at / 60, trial.successes / trial.world.robot.seconds * 60


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tasks", nargs="*", default=list(JUDGES))
    parser.add_argument("--learner", action="append")
    parser.add_argument("--seeds", type=int, default=100)
    parser.add_argument("--actions", type=int, default=5000)
    parser.add_argument("--config", type=Path)
    given = parser.parse_args()
    print("| Task | Learner | Competent | Median minutes | 90th percentile | Worst | Successes a minute |")
    print("|---|---|---|---|---|---|---|")
    for task in given.tasks:
        for learner in given.learner or (None, "q", "ps", "random"):
            minutes, rates = np.array(
                list(measure(task, learner, given.seeds, given.actions, given.config))
            ).T
            marks = np.quantile(minutes, (0.5, 0.9, 1.0), method="higher")
            cells = [task, learner or "default", f"{np.isfinite(minutes).sum()} of {given.seeds}"]
            cells += [f"{mark:.1f}" if mark < math.inf else "never" for mark in marks]
            print("|", " | ".join(cells), f"| {rates.mean():.2f} |", flush=True)


if __name__ == "__main__":
    main()
