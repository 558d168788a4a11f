"""Follow a dark line on a light floor, with a light sensor that looks down."""

from robot.tasks.parts import Now, Pulse

SENSES = ["reflect"]
PERCEPTS = ["on the line", "on its edge", "off to the left", "off to the right"]
ON, EDGE, OFF_LEFT, OFF_RIGHT = range(4)
ACTIONS = [
    Pulse("Forward", left=20, right=20, ms=200),
    Pulse("Left", left=-4, right=16, ms=200),
    Pulse("Right", left=16, right=-4, ms=200),
]
FORWARD, LEFT, RIGHT = range(3)
LEARNER = "q:alpha=0.3,gamma=0.7,epsilon=0.05"

# The darkest and brightest readings widen to those of the real floor.
MEMORY = {"darkest": 18, "brightest": 28, "side": OFF_LEFT, "lost_for": 0, "followed_cm": 0.0}
LOST_AFTER = UNDO = 8
GOAL_CM = 50


def percept(now: Now) -> int:
    now.darkest, now.brightest = min(now.darkest, now.light), max(now.brightest, now.light)
    shade = (now.light - now.darkest) / (now.brightest - now.darkest)
    if now.steps == 0:
        now.lost_for, now.followed_cm = 0, 0.0
    if shade > 0.8:
        now.lost_for += now.steps > 0
        return now.side
    now.lost_for = 0
    now.followed_cm += now.advanced
    return ON if shade < 0.25 else EDGE


def reward(now: Now) -> float:
    return -1.0 if now.lost_for else now.advanced / 2


def succeeded(now: Now) -> bool:
    return now.followed_cm >= GOAL_CM


def failed(now: Now) -> bool:
    return now.lost_for >= LOST_AFTER
