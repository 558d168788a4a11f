"""Drive about without bumping into things, with a bumper and an ultrasonic sensor."""

from robot.tasks.parts import Now, Pulse

SENSES = ["touch", "distance"]
PERCEPTS = ["bumped", "close", "near", "clear"]
BUMPED, CLOSE, NEAR, CLEAR = range(4)
ACTIONS = [
    Pulse("Forward", left=40, right=40, ms=300),
    Pulse("Left", left=-20, right=20, ms=300),
    Pulse("Right", left=20, right=-20, ms=300),
    Pulse("Back", left=-40, right=-40, ms=300),
]
LEARNER = "q:alpha=0.2,gamma=0.85,epsilon=0.06,initial=3"

MEMORY = {"unhurt_cm": 0.0}
GOAL_CM = 100


def percept(now: Now) -> int:
    now.unhurt_cm = 0.0 if now.touch or now.steps == 0 else now.unhurt_cm + now.advanced
    if now.touch:
        return BUMPED
    return CLOSE if now.distance < 12 else NEAR if now.distance < 30 else CLEAR


def reward(now: Now) -> float:
    """Backing up costs what advancing earns, so rocking to and fro earns nothing."""
    return -2.0 if now.touch else now.advanced / 6


def succeeded(now: Now) -> bool:
    return now.unhurt_cm >= GOAL_CM
