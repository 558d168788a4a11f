"""The [sim] table of a settings file. The defaults are the `realistic` preset."""

import math
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from robot.description import COLOURS
from sim.arena.floor_plan import LAMP_RADIUS, Arena
from sim.arena.tile_map import MAX_TILES, read_map
from sim.arena.tiles import Tiles
from sim.arena.track import SHORTEST_STRETCH

MAX_SIDE_CM = 2000
MAX_OBSTACLES = 200
MAX_TRACK_POINTS = 2000
MAX_PLACES = 50

AnyCase = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)
MotorName = Annotated[str, Field(max_length=100), AnyCase]
Colour = Annotated[Literal[COLOURS], AnyCase]  # type: ignore[valid-type]
Point = Annotated[list[Annotated[float, Field(ge=0, le=MAX_SIDE_CM)]], Field(min_length=2, max_length=2)]
Size = Annotated[list[Annotated[float, Field(gt=0, le=MAX_SIDE_CM)]], Field(min_length=2, max_length=2)]
Angles = Annotated[list[Annotated[float, Field(ge=-180, le=180)]], Field(min_length=2, max_length=2)]

# The default track, in hundredths of the arena's sides.
OVAL: list[list[float]] = [[35, 20], [65, 20], [76, 24], [80, 35], [80, 65], [76, 76]]
OVAL += [[100 - x, 100 - y] for x, y in OVAL]

PRESETS: dict[str, dict[str, dict[str, float]]] = {
    "realistic": {},
    "ideal": {
        "body": {"slip": 0, "imbalance": 0, "catch": 0},
        "motors": {"spin_up_ms": 0, "run_on_ms": 0, "full_speed_volts": 0},
        "sensors": {"light_noise": 0, "distance_noise_cm": 0, "lag_ms": 0, "echo_slant_deg": 0},
        "arena": {"window_light": 0},
        "crawler": {"least_grip": 1, "lost_echoes": 0},
        "lamp": {"brightness": 95, "reach_cm": 100_000},
    },
    "varied": {"randomise": {"body": 0.15, "lamp": 0.3, "arena": 0.25, "obstacles": 2}},
}


def setting(default: Any, meaning: str, low: float | None = None, high: float | None = None) -> Any:
    return Field(default, description=meaning, ge=low, le=high)


class SettingsTable(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, validate_default=True, strict=True)


class BodySettings(SettingsTable):
    """The robot: a round chassis with two wheels, a bumper and a hand."""

    wheel_diameter_cm: float = setting(5.6, "The wheels' true size. Default: as robot.wheel_mm says.", 1, 20)
    wheelbase_cm: float = setting(
        11.4, "How far apart they truly are. Default: as robot.track_mm says.", 4, 50
    )
    radius_cm: float = setting(9, "From the middle of the axle to the bumper.", 3, 30)
    bumper_half_angle_deg: float = setting(50, "How far the bumper wraps round each side.", 5, 90)
    hand_travel_deg: float = setting(90, "How far the hand's motor turns between its end stops.", 10, 3600)
    slip: float = setting(
        0.08, "How much each motion varies, as a share of it (standard deviation).", 0, 0.25
    )
    imbalance: float = setting(
        0.02, "How much faster the right motor is than the left, as a share.", -0.5, 0.5
    )
    catch: float = setting(
        0.25, "The chance that it catches on a wall that it grazes, and is held until it backs.", 0, 1
    )
    pause_ms: float = setting(50, "Robot time spent braking and reading after each pulse.", 0, 5000)
    put_back_s: float = setting(8, "Robot time that a person takes to put it back at its start.", 0, 600)
    battery_volts: float = setting(8, "The battery at the start.", 0, 10)
    battery_drain_volts_per_hour: float = setting(0, "How fast it runs down.", 0, 1000)
    missing: list[MotorName] = setting([], 'Motors left out, by their names in the task, such as "hand".')
    blocked: list[MotorName] = setting([], "Motors that cannot turn.")


class MotorSettings(SettingsTable):
    """The motors of any robot. The times are a large motor's; a medium one takes half as long."""

    spin_up_ms: float = setting(45, "The time to make up 63% of a change of speed; 0 for at once.", 0, 1000)
    run_on_ms: float = setting(
        80, "The time in which the brake takes 63% of the speed; 0 for at once.", 0, 1000
    )
    full_speed_volts: float = setting(
        9.3, "Below this, the top speed falls in step with the battery; 0 for never.", 0, 20
    )


class SensorSettings(SettingsTable):
    """The sensors. A task uses only those that it asks for."""

    half_view_deg: float = setting(20, "How far to each side the light sensor sees.", 1, 80)
    light_noise: float = setting(1, "Noise on a light reading, in counts (standard deviation).", 0, 50)
    distance_noise_cm: float = setting(1, "Noise on an ultrasonic reading (standard deviation).", 0, 50)
    lag_ms: float = setting(30, "How old a reading is. The bumper and the encoders are never late.", 0, 500)
    echo_slant_deg: float = setting(
        35, "How far from square to a flat face the ultrasonic sensor hears it; 0 for no limit.", 0, 90
    )
    gyro_drift_deg_per_s: float = setting(
        0, "How fast a gyro's angle creeps clockwise, even at rest.", -20, 20
    )
    floor_sensor_ahead_cm: float = setting(7, "How far ahead of the axle a downward sensor sits.", 0, 30)


class PlaceSettings(SettingsTable):
    """Where one of a task's sensors sits on the robot. Repeat the table for each one."""

    sensor: str = Field(description="Its name in the task's SENSES.", examples=["left_eye"])
    ahead_cm: float | None = Field(None, description="Of the axle.", ge=-30, le=30, examples=[7])
    aside_cm: float | None = Field(
        None, description="To the left of the middle.", ge=-30, le=30, examples=[2]
    )
    facing_deg: float | None = Field(
        None, description="To the left of straight ahead.", ge=-360, le=360, examples=[0]
    )


class StartSettings(SettingsTable):
    """Where the robot starts. Default: at the map's arrow, on the line, or facing the lamp."""

    at_cm: Point | None = Field(default=None, description="The middle of its axle.", examples=[[20, 20]])
    heading_deg: float = setting(0, "With at_cm: the way that it faces, anticlockwise from x.", -360, 360)


class LampSettings(SettingsTable):
    """The food. An infrared beacon stands in the same place."""

    on: bool = setting(True, "Whether it shines.")
    brightness: float = setting(55, "Counts that it adds to the room's light, against the bumper.", 0, 100)
    reach_cm: float = setting(80, "The distance at which its light has faded to nothing.", 35, 100_000)
    start_distance_cm: float = setting(
        30, "The robot starts facing it, this far from centre to centre.", 7, 500
    )
    at_cm: Point | None = Field(
        default=None, description="Where it stands. Default: by the seed.", examples=[[50, 50]]
    )


class ObstacleSettings(SettingsTable):
    """An obstacle: a post with a radius, or a box with a size. Repeat the table for each one."""

    at_cm: Point = Field(description="Its centre.", examples=[[25, 70]])
    radius_cm: float | None = Field(None, description="For a post.", gt=0, le=MAX_SIDE_CM, examples=[4])
    size_cm: Size | None = Field(None, description="For a box: its width and height.", examples=[[20, 8]])
    shades: bool = setting(False, "Whether it is tall enough to hide the lamp.")

    @model_validator(mode="after")
    def _has_one_shape(self) -> Self:
        if (self.radius_cm is None) == (self.size_cm is None):
            raise ValueError("give either radius_cm or size_cm")
        return self


class ArenaSettings(SettingsTable):
    """The walled table. A position is [x, y], from its bottom left corner."""

    width_cm: float = setting(100, "Along x.", 40, MAX_SIDE_CM)
    height_cm: float = setting(100, "Along y.", 40, MAX_SIDE_CM)
    room_light: float = setting(5, "What the light sensor reads with no lamp in view.", 0, 100)
    window_light: float = setting(4, "Counts that a window adds, to a sensor that faces it.", 0, 100)
    window_deg: float = setting(90, "The heading that faces the window, anticlockwise from x.", -360, 360)
    obstacles: list[ObstacleSettings] = Field(default=[], max_length=MAX_OBSTACLES)


class FloorSettings(SettingsTable):
    """Coloured tiles, and walls between them. A map gives the arena its size."""

    map: str = setting("", "The floor drawn as text, or the name of a file beside this one that holds it.")
    tile_cm: float = setting(30, "The side of a tile.", 5, MAX_SIDE_CM / MAX_TILES)

    @field_validator("map")
    @classmethod
    def _can_be_read(cls, text: str) -> str:
        read_map(text)
        return text


class TrackSettings(SettingsTable):
    """The line on the floor, for tasks that sense "reflect"."""

    points_cm: list[Point] = Field(
        default=OVAL,
        description="Its corners in order; the robot starts between the first two. Default: this loop, "
        "stretched to fit the arena; with a map, no line.",
        max_length=MAX_TRACK_POINTS,
    )
    closed: bool = setting(True, "Whether the last corner joins the first.")
    width_cm: float = setting(2.5, "The width of the line.", 0.5, 50)
    line_light: float = setting(6, "Reflected light over the line.", 0, 100)
    floor_light: float = setting(60, "Reflected light over the floor.", 0, 100)

    @field_validator("points_cm")
    @classmethod
    def _drop_repeats(cls, points: list[list[float]]) -> list[list[float]]:
        kept = points[:1]
        for point in points:
            if math.dist(point, kept[-1]) >= SHORTEST_STRETCH:
                kept.append(point)
        if len(kept) == 1:
            raise ValueError("give at least two different corners")
        return kept


class StopSettings(SettingsTable):
    """One motor's end stops, in degrees from its start, in place of travel_deg. Repeat the table for each."""

    motor: MotorName = Field(description="Its name in the task.", examples=["arm"])
    low_deg: float = Field(description="The stop behind it.", ge=-36_000, le=0, examples=[-10])
    high_deg: float = Field(description="The stop ahead of it.", ge=0, le=36_000, examples=[90])


class BenchSettings(SettingsTable):
    """A robot without wheels: its motors turn freely, and its touch sensors are switches at their stops."""

    travel_deg: float = setting(
        0, "How far each motor turns between its end stops; 0 for no stops.", 0, 36_000
    )
    colours: list[Colour] = Field(
        default=["red", "green", "blue", "yellow"],
        description="The first motor is a turntable, which brings these before a colour sensor in one turn.",
        min_length=1,
        max_length=360,
    )
    stops: list[StopSettings] = Field(default=[], max_length=4)

    @field_validator("stops")
    @classmethod
    def _one_for_a_motor(cls, stops: list[StopSettings]) -> list[StopSettings]:
        if len({each.motor for each in stops}) < len(stops):
            raise ValueError("a motor is given twice")
        return stops


class CrawlerSettings(SettingsTable):
    """The crawler. A joint's degrees count from the rest pose: the shoulder's down, and the elbow's in."""

    upper_arm_cm: float = setting(9, "From the shoulder to the elbow.", 1, 50)
    forearm_cm: float = setting(11, "From the elbow to the tip of the hand.", 1, 50)
    shoulder_height_cm: float = setting(7, "Above the floor.", 1, 50)
    cart_cm: float = setting(12, "From the rear axle forward to the shoulder.", 5, 50)
    raised_deg: float = setting(50, "How far the upper arm points above level, at rest.", -90, 90)
    bent_deg: float = setting(40, "How far the elbow is bent from straight, at rest.", 0, 150)
    shoulder_stops_deg: Angles = setting([0, 75], "The shoulder's two end stops.")
    elbow_stops_deg: Angles = setting([0, 110], "The elbow's.")
    start_deg: Angles = setting([0, 0], "How far from rest the shoulder and the elbow are put at the start.")
    least_grip: float = setting(
        0.8, "The share of a pull that moves the cart, where the floor is slickest.", 0, 1
    )
    wall_cm: float = setting(30, "From the range finder back to the wall, at the start.", 0, MAX_SIDE_CM)
    lost_echoes: float = setting(0.01, "The chance that the range finder hears nothing, and reads 255.", 0, 1)

    @model_validator(mode="after")
    def _starts_between_its_stops(self) -> Self:
        for joint, start in zip(("shoulder", "elbow"), self.start_deg, strict=True):
            low, high = getattr(self, f"{joint}_stops_deg")
            if not low <= start <= high:
                raise ValueError(f"{joint}_stops_deg must run from low to high, around start_deg's {start:g}")
        return self


class RandomSettings(SettingsTable):
    """Training on many robots. A spread of 0.2 draws each figure from 80% to 120% of its setting."""

    body: float = setting(
        0,
        "The spread of wheel size, wheelbase, slip, catch, lag, echo slant and all of sim.motors. "
        "It unbalances the motors too.",
        0,
        0.5,
    )
    lamp: float = setting(
        0,
        "The spread of the lamp's reach, the sensor's view and noise, and the window, which also moves.",
        0,
        0.5,
    )
    arena: float = setting(0, "The spread of the arena's width and height.", 0, 0.5)
    obstacles: int = setting(0, "Each seed gets up to this many more posts.", 0, 20)
    every_minutes: int = setting(5, "Robot time from one draw to the next; 0 draws only once.", 0, 10_000)


class SimTables(SettingsTable):
    """The settings of the simulator, each checked by itself."""

    preset: Annotated[Literal["realistic", "ideal", "varied"], AnyCase] = setting(
        "realistic",
        'The defaults of all below: "realistic"; "ideal", with flawless motors and senses; '
        'or "varied", which randomises the realistic one.',
    )
    body: BodySettings = BodySettings()
    motors: MotorSettings = MotorSettings()
    sensors: SensorSettings = SensorSettings()
    places: list[PlaceSettings] = Field(default=[], max_length=MAX_PLACES)
    start: StartSettings = StartSettings()
    lamp: LampSettings = LampSettings()
    arena: ArenaSettings = ArenaSettings()
    floor: FloorSettings = FloorSettings()
    track: TrackSettings = TrackSettings()
    bench: BenchSettings = BenchSettings()
    crawler: CrawlerSettings = CrawlerSettings()
    randomise: RandomSettings = RandomSettings()

    @field_validator("places")
    @classmethod
    def _one_place_each(cls, places: list[PlaceSettings]) -> list[PlaceSettings]:
        names = [place.sensor.lower() for place in places]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"{twice[0]} is placed twice")
        return places


class SimSettings(SimTables):
    """The simulator."""

    @model_validator(mode="after")
    def _apply_preset(self) -> Self:
        for name, defaults in PRESETS[self.preset].items():
            table = getattr(self, name)
            setattr(self, name, type(table)(**defaults | table.model_dump(exclude_unset=True)))
        return self

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        tiles = Tiles(self.floor.model_dump())
        arena = Arena(self.arena.model_dump(), tiles)
        width, height, lamp = arena.width, arena.height, self.lamp
        places = [("arena.obstacles", obstacle.at_cm, 0.0) for obstacle in self.arena.obstacles]
        places += [("lamp.at_cm", lamp.at_cm, LAMP_RADIUS)] if lamp.at_cm else []
        if "points_cm" in self.track.model_fields_set:
            places += [("track.points_cm", point, self.body.radius_cm) for point in self.track.points_cm]
        else:
            self.track.points_cm = [[x * width / 100, y * height / 100] for x, y in OVAL if not tiles.columns]
        for name, (x, y), margin in places:
            if min(x, y, width - x, height - y) < margin:
                raise ValueError(
                    f"{name} has [{x:g}, {y:g}], but must lie {f'{margin:g} cm ' if margin else ''}inside "
                    f"the arena of {width:g} by {height:g}. Move it, or enlarge the arena"
                )
        if lamp.start_distance_cm < (nearest := self.body.radius_cm + LAMP_RADIUS):
            raise ValueError(f"lamp.start_distance_cm must be at least {nearest:g}, to clear the bumper")
        if (start := self.start.at_cm or tiles.start()) and arena.gap(*start[:2]) < self.body.radius_cm:
            raise ValueError(
                f"the robot has no room at its start, [{start[0]:g}, {start[1]:g}], which must be "
                f"{self.body.radius_cm:g} cm from walls and obstacles. Move it, or make more room"
            )
        if self.start.heading_deg and not self.start.at_cm:
            raise ValueError("start.heading_deg needs start.at_cm. On a map, turn the arrow instead")
        return self
