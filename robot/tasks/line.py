"""Follow a dark line on a light floor, with a light sensor that looks down."""

from robot.tasks.parts import Now, Pulse

SENSES = ["reflect"]
PERCEPTS = ["line, left half", "line, right half", "left edge", "right edge", "off left", "off right"]
LINE, EDGE, FLOOR = range(3)
ACTIONS = [
    Pulse("Forward", left=16, right=16, ms=200),
    Pulse("Left", left=-7, right=7, ms=200),
    Pulse("Right", left=7, right=-7, ms=200),
]
FORWARD, LEFT, RIGHT = range(3)
LEARNER = "q:alpha=0.2,gamma=0.85,epsilon=0.05,initial=1"

# The darkest and brightest readings widen to those of the real floor.
MEMORY = {"darkest": 18, "brightest": 28, "under": LINE, "on_right": False, "lost_for": 0, "followed_cm": 0.0}
LOST_AFTER = 8
UNDO = LOST_AFTER
GOAL_CM = 50


def percept(now: Now) -> int:
    now.darkest, now.brightest = min(now.darkest, now.light), max(now.brightest, now.light)
    shade = (now.light - now.darkest) / (now.brightest - now.darkest)
    under = LINE if shade < 0.25 else EDGE if shade <= 0.8 else FLOOR
    if under != now.under and now.action > FORWARD:  # a turn that makes it lighter leads away from the line
        now.on_right = (now.action == RIGHT) == (under > now.under)
    now.under = under

    if now.steps == 0:
        now.lost_for, now.followed_cm = 0, 0.0
    elif under == FLOOR:
        now.lost_for += 1
    else:
        now.lost_for, now.followed_cm = 0, now.followed_cm + now.advanced
    return 2 * under + now.on_right


def reward(now: Now) -> float:
    return -0.5 if now.under == FLOOR else now.advanced / 2


def succeeded(now: Now) -> bool:
    return now.followed_cm >= GOAL_CM


def failed(now: Now) -> bool:
    return now.lost_for >= LOST_AFTER
