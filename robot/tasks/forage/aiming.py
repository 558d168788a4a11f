"""Facing a light, and telling whether driving at it leads anywhere. All of it compiles."""

from robot.tasks.forage.percepts import BUMPER, LIGHT
from robot.wheeled.drive import Drive

EDGE_SHARE = 0.3  # of its height above the room's, by which a light has faded at its edge
FADED_SHARE = 0.2  # likewise, for a light that the robot drives at
WIDEST_EDGE = 75.0  # degrees from a light's brightest heading, within which its edge must come
LONGEST_SWING = 200.0
SWINGS = 3


class Aimer:
    """Spins to one edge of a light and back to the other, and faces the middle.

    Each edge is met while turning outward, so a late reading shifts both alike and leaves the middle true.
    """

    out_of_line = True

    def __init__(self, drive: Drive, clear: float, dark: float) -> None:
        self.drive = drive
        self.clear = clear  # a change of light that noise seldom makes
        self.dark = dark  # the room's level
        self.longest_swing = LONGEST_SWING  # degrees from where the sweep began
        self.start = 0.0
        self.light = self.heading = 0.0  # at the last look
        self.peak = self.peak_heading = 0.0  # the brightest look of this sweep
        self.edge = 0.0  # the heading at which the light last faded
        self.width = 0.0  # degrees between the edges of the light that it last faced

    def begin(self) -> None:
        """Start a sweep from here."""
        self.light = self.peak = self.drive.robot.value(LIGHT)
        self.start = self.heading = self.peak_heading = self.drive.heading()

    def fading(self) -> float:
        """How much dimmer than its peak a light is at its edge."""
        return max(EDGE_SHARE * (self.peak - self.dark), self.clear)

    def look(self, way: float) -> bool:
        """Take in the reading after a spin, and say whether that crossed an edge."""
        was_light, was_heading = self.light, self.heading
        self.light, self.heading = self.drive.robot.value(LIGHT), self.drive.heading()
        self.dark = min(self.dark, self.light + self.clear)
        if self.light > self.peak:
            self.peak, self.peak_heading = self.light, self.heading
        level = self.peak - self.fading()
        if self.light >= level or (self.heading - self.peak_heading) * way <= 0.0:
            return False
        if was_light < level:  # it has stepped over the bright middle
            was_light, was_heading = self.peak, self.peak_heading
        share = (was_light - level) / (was_light - self.light)  # of the last step, before the edge
        self.edge = was_heading + share * (self.heading - was_heading)
        return True

    def find_edge(self, stride: float) -> bool:
        """Spin on, in steps of this many degrees."""
        drive, way = self.drive, 1.0 if stride > 0.0 else -1.0
        for _ in range(int(LONGEST_SWING / abs(stride))):
            drive.toward(0.0, stride)
            if self.look(way):
                return True
            past_start = way * (self.heading - self.start)
            past_peak = way * (self.heading - self.peak_heading)
            if past_start > self.longest_swing or past_peak > WIDEST_EDGE or drive.robot.value(BUMPER):
                break
        return False

    def centre(self, stride: float) -> bool:
        """From one edge, find the other by these steps, and face the middle. False if there is none."""
        for _ in range(SWINGS):
            first_edge, first_peak = self.edge, self.peak
            if not self.find_edge(stride):
                return False
            self.width = abs(self.edge - first_edge)
            if self.peak - first_peak < self.fading() / 2:  # or else that first edge was set too low
                break
            stride = -stride
        self.drive.arrive(self.drive.odometer(), (first_edge + self.edge) / 2)
        return True

    def aim(self, stride: float) -> bool:
        """Face a light that is somewhere ahead, to either side. False if none stands out."""
        self.begin()
        if self.find_edge(stride):
            return self.centre(-stride)
        return self.find_edge(-stride) and self.centre(stride)


class Chase:
    """Food brightens as the robot drives at it. A window does not, nor does food that it is passing by."""

    def __init__(self, drive: Drive, clear: float) -> None:
        self.drive = drive
        self.clear = clear
        self.light = self.odometer = 0.0  # where the light last grew clearly
        self.has_grown = False

    def begin(self) -> None:
        self.light, self.odometer = self.drive.robot.value(LIGHT), self.drive.odometer()
        self.has_grown = False

    def goes_on(self, dark: float, hope_cm: float) -> bool:
        """Take in the reading after a move. It ends when the light fades, or has not grown in `hope_cm`."""
        light, odometer = self.drive.robot.value(LIGHT), self.drive.odometer()
        if light > self.light + self.clear:
            self.light, self.odometer, self.has_grown = light, odometer, True
            return True
        has_faded = self.light - light > max(FADED_SHARE * (self.light - dark), 1.2 * self.clear)
        return not has_faded and odometer - self.odometer < hope_cm
