"""Measuring how a robot sees its food. It starts facing the food, and ends facing it from its place."""

import math

from learner.errors import RunFailed
from robot.tasks.forage.approach import AIM_DEGREES, Approach, glances, mean
from robot.tasks.forage.percepts import LEFT_CM, LIGHT, PLACE, clear_change, deviation
from robot.wheeled.drive import Drive

TYPE_CHECKING = False
if TYPE_CHECKING:
    from robot.documents import Calibration
    from robot.person import Person

ATTEMPTS = 3
AIMS = 3  # on each way to the food
CLOSE_CM = 4.0  # from the bumper; food this far off is dimmer than arm's length
BEYOND_CM = 12.0  # likewise; no food this far off may count as touched
RUN_UPS = 3
HEAD_ON_GAIN = 1.15  # less brightening over a run-up means a glancing touch, or a sensor at its limit
SWEEP_DEGREES = 18.0
NEAR_SHARE = 0.75  # of the brightness at the bumper: the least that counts as arm's length
TURN_SHARE = 0.9  # of the view, so that no step can pass over the food
LEAST_TURN, MOST_TURN = 10.0, 30.0  # degrees


class Unclear(RunFailed):
    """One attempt at calibrating failed."""


class Calibrator:
    """The measurements, in the order in which `measure` takes them."""

    def __init__(self, drive: Drive, food: str, person: "Person", was_declared: bool) -> None:
        self.drive = drive
        self.food = food
        self.person = person
        self.was_declared = was_declared

    def run(self) -> "Calibration":
        """Noise, a window or a slip may spoil an attempt, so it looks again before it gives up."""
        for attempt in range(ATTEMPTS - 1):
            try:
                return self.measure(aims_first=attempt > 0)
            except Unclear:
                self.person.tell("Calibrating: that was not clear, so once more.")
        return self.measure(aims_first=True)

    def measure(self, aims_first: bool) -> "Calibration":
        self.person.tell("Calibrating: driving up to the {}.".format(self.food))
        drive = self.drive
        at_rest = glances(drive, 10)
        approach = Approach(drive, clear_change(deviation(at_rest)), min(at_rest))
        if aims_first:
            approach.aim()
        reach = self.touch_head_on(approach, mean(at_rest))

        self.person.tell("Calibrating: backing away, and looking all round.")
        approach.go(-CLOSE_CM)
        close = mean(glances(drive, 3))
        approach.go(CLOSE_CM - BEYOND_CM)
        beyond = mean(glances(drive, 4))
        dark, rear = self.look_round(approach.chase.clear)
        approach.aimer.dark = dark
        view = approach.aimer.width if approach.aim(0.7 * AIM_DEGREES) else MOST_TURN
        approach.go(BEYOND_CM - LEFT_CM)
        at_place = glances(drive, 10)

        noise = math.sqrt((deviation(at_rest) ** 2 + deviation(at_place) ** 2) / 2)
        figures = self.thresholds(
            [light - dark for light in (reach, close, beyond, mean(at_place), rear)], dark, noise
        )
        figures.update(dark=dark, noise=noise, lamp=mean(at_place), reach=reach, view_degrees=view)
        figures["turn_degrees"] = min(max(TURN_SHARE * view, LEAST_TURN), MOST_TURN)
        return dict({name: round(float(value), 2) for name, value in figures.items()}, food=self.food)

    def touch_head_on(self, approach: Approach, start: float) -> float:
        """Touch the food, back off, aim and touch it again. Return the light at the bumper."""
        aimer = approach.aimer
        self.touch(approach, start)
        for _ in range(RUN_UPS):
            approach.go(-CLOSE_CM)
            approach.aim(AIM_DEGREES / 2)
            before = aimer.peak - aimer.dark
            self.touch(approach, start)
            reach = mean(glances(self.drive, 5))
            if reach - aimer.dark > HEAD_ON_GAIN * before:
                break
        return reach

    def touch(self, approach: Approach, start: float) -> None:
        if approach.reach(AIMS):
            return
        is_blocked, brightest = self.drive.stalled, max(approach.chase.light, approach.aimer.peak)
        approach.retrace()
        if is_blocked:
            raise self.failure("A wheel was blocked. " + PLACE + ", and check that both wheels turn.")
        if brightest > start + 2 * approach.chase.clear:
            raise self.failure("The bumper was never pressed. Check that it meets the {0}. " + PLACE + ".")
        raise self.failure(
            "The contrast is too poor: the light read {:.0f}, and at most {:.0f} on the way. "
            "Switch the {{0}} on and dim the room. ".format(start, brightest)
            + PLACE
            + "."
        )

    def look_round(self, clear: float) -> "tuple[float, float]":
        """Spin once. Return the level of the darkest side, and the brightest light away from the food."""
        drive, circle = self.drive, []
        end = drive.heading() + 360.0
        for _ in range(int(3 * 360 / SWEEP_DEGREES)):
            drive.toward(0.0, SWEEP_DEGREES)
            circle.append(drive.robot.value(LIGHT))
            if drive.heading() > end - SWEEP_DEGREES:
                size = len(circle) // 4
                quarters = [mean(circle[first : first + size]) for first in range(len(circle) - size)]
                darkest = [level for level in quarters if level < min(quarters) + clear / 2]
                return mean(darkest), max(circle[size:-size])
        raise self.failure("A wheel was blocked. " + PLACE + ", and check that both wheels turn.")

    def thresholds(self, lights: "list[float]", dark: float, noise: float) -> "dict[str, float]":
        """From the light above the room's: at the bumper, ever farther back, and facing away."""
        reach, close, beyond, far, rear = lights
        clear = clear_change(noise if dark else 0.0)  # away from a beacon, its sensor reads exactly 0
        near_above = min(max(NEAR_SHARE * reach, close), reach - max(2 * noise, 0.1 * reach))
        if near_above <= beyond + clear / 2:
            raise self.failure(
                "The contrast is too poor: the light reads {:.0f} with the bumper pressed, {:.0f} from "
                "{:.0f} cm back and {:.0f} in the room. Clear the way to the {{0}} and dim the room; if the "
                "first two are as high as the sensor goes, dim the {{0}}.".format(
                    reach + dark, beyond + dark, BEYOND_CM, dark
                )
            )
        window_behind = steady_part(reach, beyond, far) if dark else 0.0
        window = max(rear - 2 * noise, window_behind, 0.0)
        fading_per_cm = math.log(max(beyond / max(far, clear), 1.1)) / (LEFT_CM - BEYOND_CM)
        return {
            "seen_above": clear + window,
            "near_above": near_above,
            "left_below": max(far - window_behind, clear),
            "sight_cm": LEFT_CM + math.log(max(far / (clear + window), 1.0)) / fading_per_cm,
        }

    def failure(self, problem: str) -> Unclear:
        doubt = " Check too that --commands matches the wiring." if self.was_declared else ""
        return Unclear("Calibration failed. " + problem.format(self.food) + doubt)


def steady_part(reach: float, beyond: float, far: float) -> float:
    """The part of these lights that is a window's behind the food: the rest falls as one over distance."""
    near_drop, far_drop = reach - beyond, max(beyond - far, 0.0)
    bend = near_drop * (LEFT_CM - BEYOND_CM) - far_drop * BEYOND_CM
    return max(beyond - near_drop * far_drop * LEFT_CM / bend, 0.0) if bend > 0.0 else 0.0


def summary(calibration: "Calibration") -> "list[tuple[str, str]]":
    """Rows for a table."""
    dark, food = calibration["dark"], calibration["food"]
    touched = dark + calibration["near_above"]
    rows = (
        ("The room", "{dark:.1f}, with noise of {noise:.1f}"),
        ("Brighter than any window", "above {:.1f}".format(dark + calibration["seen_above"])),
        ("The {} from its place".format(food), "{lamp:.1f}"),
        ("The {} at the bumper".format(food), "{reach:.1f}"),
        ("Food touched", "at least {:.1f}, with the bumper pressed".format(touched)),
        ("How far it sees", "about {sight_cm:.0f} cm from the bumper"),
        ("How wide it sees", "{view_degrees:.0f} degrees"),
        ("Turn looks every", "{turn_degrees:.0f} degrees"),
    )
    return [(label, text.format(**calibration)) for label, text in rows]
