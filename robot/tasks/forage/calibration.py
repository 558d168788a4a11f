"""Measuring how a robot sees its food. It starts from its place facing the food, and returns there."""

import math

from learner.errors import RunFailed
from robot.tasks.forage.percepts import BUMPER, GLANCE_MS, LIGHT, PLACE, deviation
from robot.wheeled.drive import Drive

TYPE_CHECKING = False
if TYPE_CHECKING:
    from robot.documents import Calibration
    from robot.person import Person

LEAST_SEEN_ABOVE = 1.5  # counts; readings are whole numbers, so even a perfect sensor flickers by one
SWEEP_DEGREES = 10.0
AIM_DEGREES = 6.0
FRINGE = 3  # steps of a sweep, to each side of the food's bright core, that are not yet the room
STEP_CM = 4.0
RUN_UP_CM, RUN_UPS = 6.0, 3
HEAD_ON_GAIN = 1.15  # less brightening over a run-up means a glancing touch, or a sensor at its limit
BEYOND_CM = 12.0  # from the bumper; no food this far off may count as touched
LEFT_CM = 22.0  # from the bumper; food this far off has been left behind
BEHIND_CM = 12.0  # how far it dares back past its place, with no sense of what is there
FARTHEST_CM = 150.0
MOST_STALLS = 3
NEAR_SHARE = 0.75  # of the brightness at the bumper: the least that counts as arm's length
TURN_SHARE = 0.62  # of the view, which leaves room for slip and for food that is farther off
WIDEST_TURN = 30.0  # degrees; more could step over the food's width at the bumper


class Calibrator:
    """The measurements, in the order in which `run` takes them."""

    def __init__(self, drive: Drive, food: str, person: "Person", was_declared: bool) -> None:
        self.drive = drive
        self.robot = drive.robot
        self.food = food
        self.person = person
        self.was_declared = was_declared
        self.dark = self.seen_above = self.noise = 0.0
        self.stalls = 0  # in a row

    def run(self) -> "Calibration":
        self.person.tell("Calibrating: looking all round.")
        at_rest = self.look(30)
        self.noise = deviation(at_rest)
        self.measure_room(round(sum(at_rest) / len(at_rest)))
        view = self.aim()
        from_place = self.level(6)

        self.person.tell("Calibrating: driving up to the {}.".format(self.food))
        place_cm = self.approach()
        reach = self.level(10)
        self.drive.go(-STEP_CM, 0.0)
        close = self.level(6)
        self.drive.go(STEP_CM - BEYOND_CM, 0.0)
        beyond = self.level(10)
        near_above = self.arms_length(reach - self.dark, close - self.dark, beyond - self.dark)

        self.person.tell("Calibrating: backing away, and then returning to its place.")
        still_seen = self.retreat(max(place_cm - BEYOND_CM, 0.0) + BEHIND_CM)
        far = max(self.level(10) - self.dark, self.seen_above / 2)
        far_cm = self.approach()  # on the way out, the wheels may have slipped against a wall
        fading_per_cm = math.log(max((beyond - self.dark) / far, 1.1)) / max(far_cm - BEYOND_CM, STEP_CM)
        self.drive.go(-place_cm, 0.0)
        view = (view + self.aim()) / 2
        figures = {
            "dark": self.dark,
            "noise": self.noise,
            "lamp": from_place,
            "reach": reach,
            "seen_above": self.seen_above,
            "near_above": near_above,
            "left_below": max(far * math.exp(fading_per_cm * (far_cm - LEFT_CM)), 1.5 * self.seen_above),
            "sight_cm": max(far_cm + math.log(far / self.seen_above) / fading_per_cm, place_cm),
            "view_degrees": view,
            "turn_degrees": min(TURN_SHARE * view, WIDEST_TURN),
        }
        rounded = {name: round(float(value), 1) for name, value in figures.items()}
        return dict(rounded, food=self.food, sight_is_estimated=still_seen)

    def light(self) -> int:
        return int(self.robot.value(LIGHT))

    def look(self, times: int) -> "list[int]":
        readings = []
        for _ in range(times):
            self.drive.pulse(0, 0, 0, GLANCE_MS)
            readings.append(self.light())
        return readings

    def level(self, times: int) -> float:
        return sum(self.look(times)) / times

    def sees(self, light: float) -> bool:
        return light > self.dark + self.seen_above

    def spin(self, degrees: float) -> float:
        self.step(0.0, degrees)
        return self.drive.spun

    def step(self, cm: float, degrees: float) -> None:
        """One short pulse. A single one may be too weak to start a wheel, which is no fault."""
        self.drive.toward(cm, degrees)
        self.stalls = self.stalls + 1 if self.drive.stalled else 0
        if self.stalls == MOST_STALLS:
            raise self.failure("A wheel was blocked. " + PLACE + ", and check that both wheels turn.")

    def failure(self, problem: str) -> RunFailed:
        doubt = " Check too that --commands matches the wiring." if self.was_declared else ""
        return RunFailed("Calibration failed. " + problem.format(self.food) + doubt)

    def measure_room(self, ahead: int) -> None:
        """Spin once. To count as food, light must stand above both the noise and the room's bright side."""
        circle, angle = [ahead], 0.0
        while angle < 360 - SWEEP_DEGREES:
            angle += abs(self.spin(SWEEP_DEGREES))
            circle.append(self.light())
        usual, brightest = sorted(circle)[len(circle) // 2], max(circle)
        room = [
            light
            for step, light in enumerate(circle)
            if 2 * max(circle[(step + near) % len(circle)] for near in range(-FRINGE, FRINGE + 1))
            <= usual + brightest
        ]
        room = room if len(room) > 1 else circle
        self.dark = sum(room) / len(room)
        self.seen_above = max(2.8 * min(self.noise, deviation(room)), max(room) - self.dark, LEAST_SEEN_ABOVE)
        if not self.sees(brightest - max(self.noise, 1.0)):
            raise self.failure(
                "The contrast is too poor: the room reads {:.0f}, give or take {:.1f}, and the brightest "
                "direction only {}. Switch the {{0}} on, dim the room, or stand the robot nearer.".format(
                    self.dark, self.seen_above, brightest
                )
            )

    def aim(self) -> float:
        """Sweep across the food and face its middle. Return the angle over which it was seen."""
        backed = 0.0
        while backed < (120.0 if self.sees(self.light()) else 30.0):
            backed += abs(self.spin(-2 * SWEEP_DEGREES))
        angle = 0.0
        lit = []  # type: list[tuple[float, float]]  # angles, and the light above the room's
        for _ in range(int(720 / AIM_DEGREES)):
            angle += self.spin(AIM_DEGREES)
            if self.sees(self.light()):
                lit.append((angle, self.light() - self.dark))
            elif lit and angle - lit[-1][0] > 1.5 * AIM_DEGREES:  # one dark reading may be noise
                if len(lit) > 1:
                    middle = sum(at * light for at, light in lit) / sum(light for _, light in lit)
                    self.drive.go(0.0, middle - angle)
                    return lit[-1][0] - lit[0][0] + AIM_DEGREES
                lit = []
        raise self.failure(
            "The contrast is too poor: it lost sight of the {{0}}, which must read over {:.0f} in a room of "
            "{:.0f}. Dim the room, or stand the robot nearer.".format(self.dark + self.seen_above, self.dark)
        )

    def approach(self) -> float:
        """Drive until the bumper meets the food head-on. Return how far that was."""
        gone = self.creep(STEP_CM)
        for _ in range(RUN_UPS):
            self.drive.go(-RUN_UP_CM, 0.0)
            self.aim()
            before = self.level(3) - self.dark
            gone += self.creep(STEP_CM / 2) - RUN_UP_CM
            if self.level(3) - self.dark > HEAD_ON_GAIN * before:
                break
        return gone

    def creep(self, step_cm: float) -> float:
        gone = best = 0.0
        while not self.robot.value(BUMPER):
            self.step(step_cm, 0.0)
            gone += abs(self.drive.advanced)
            if gone > FARTHEST_CM:
                raise self.failure(
                    "The bumper was never pressed. Check that it meets the {0}. " + PLACE + "."
                )
            light = self.light() - self.dark
            if light < 0.8 * best - self.seen_above and not self.robot.value(BUMPER):
                self.aim()
                best = 0.0
            best = max(best, light)
        return gone - step_cm / 2

    def arms_length(self, at_bumper: float, close: float, beyond: float) -> float:
        """The light above the room's that only food within a few centimetres of the bumper gives."""
        near_above = min(max(NEAR_SHARE * at_bumper, close), at_bumper - max(2 * self.noise, 0.1 * at_bumper))
        if near_above <= max(beyond + self.noise, self.seen_above):
            raise self.failure(
                "The contrast is too poor: the light reads {:.0f} with the bumper pressed, {:.0f} from "
                "{:.0f} cm back and {:.0f} in the room. Clear the way to the {{0}} and dim the room; if the "
                "first two are as high as the sensor goes, dim the {{0}}.".format(
                    at_bumper + self.dark, beyond + self.dark, BEYOND_CM, self.dark
                )
            )
        return near_above

    def retreat(self, cm: float) -> bool:
        """Back away this far, or until the food is lost. Say whether it is still seen."""
        for _ in range(math.ceil(cm / STEP_CM)):
            self.drive.go(-STEP_CM, 0.0)
            if not self.sees(self.level(3)):
                return False
        return True


def summary(calibration: "Calibration") -> "list[tuple[str, str]]":
    """Rows for a table."""
    dark, food = calibration["dark"], calibration["food"]
    estimated = ", judging by how it fades" if calibration["sight_is_estimated"] else ""
    rows = (
        ("The room", "{dark:.1f}, with noise of {noise:.1f}"),
        ("The {} from its place".format(food), "{lamp:.1f}"),
        ("The {} at the bumper".format(food), "{reach:.1f}"),
        ("Food seen", "above {:.1f}".format(dark + calibration["seen_above"])),
        ("Food touched", "above {:.1f}, with the bumper pressed".format(dark + calibration["near_above"])),
        ("How far it sees", "{sight_cm:.0f} cm from the bumper" + estimated),
        ("How wide it sees", "{view_degrees:.0f} degrees"),
        ("Turn", "{turn_degrees:.0f} degrees"),
    )
    return [(label, text.format(**calibration)) for label, text in rows]
