"""What a log's header must say of its world for the pages to draw it."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, ValidationError, model_validator

from robot.documents import Header
from sim.settings import Colour
from sim.worlds.grid_map import CELLS


class Part(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class Obstacle(Part):
    x: float
    y: float
    radius: float = Field(0, ge=0)
    width: float = Field(0, ge=0)
    height: float = Field(0, ge=0)


class Tile(Part):
    x: float
    y: float
    colour: Colour


class Tiles(Part):
    side: PositiveFloat
    coloured: list[Tile]


class Arena(Part):
    width: PositiveFloat
    height: PositiveFloat
    obstacles: list[Obstacle]
    tiles: Tiles | None = None


class Mount(Part):
    ahead: float
    aside: float
    facing: float
    half_arc: float


class Body(Part):
    radius: PositiveFloat
    sensors: dict[str, Mount] | None = None


class Lamp(Part):
    radius: PositiveFloat
    reach: PositiveFloat
    half_view: float


class Track(Part):
    points: list[tuple[float, float]]
    width: PositiveFloat


class Crawler(Part):
    upper_arm_cm: PositiveFloat
    forearm_cm: PositiveFloat
    shoulder_height_cm: PositiveFloat
    cart_cm: PositiveFloat
    raised_deg: float
    bent_deg: float


class Bench(Part):
    stops: dict[str, tuple[float, float]]  # by motor


class Scene(Part):
    """A simulated robot's surroundings, a grid's rows, or neither."""

    arena: Arena | None = None
    body: Body | None = None
    lamp: Lamp | None = None
    track: Track | None = None
    crawler: Crawler | None = None
    bench: Bench | None = None
    rows: list[str] | None = None

    @model_validator(mode="after")
    def _rows_make_a_map(self) -> Self:
        marks = set("".join(self.rows or ()))
        if self.rows is not None and not (len(set(map(len, self.rows))) == 1 and set() < marks <= set(CELLS)):
            raise ValueError("not a map")
        return self


def scene_of(header: Header) -> dict[str, Any]:
    """A real crawler does not know its own shape, so it is drawn as the settings would build it."""
    scene = header.get("scene", {})
    if "robot" in header and header["robot"].get("body") == "crawler" and isinstance(scene, dict):
        built = header["settings"].get("sim")
        scene = {"crawler": isinstance(built, dict) and built.get("crawler")} | scene
    return drawable(scene)


def drawable(scene: Any) -> dict[str, Any]:
    """A scene that cannot be drawn is only marked so, since the rest of the run is still worth showing."""
    try:
        return Scene.model_validate(scene).model_dump(exclude_none=True)
    except ValidationError:
        return {"unreadable": True}
