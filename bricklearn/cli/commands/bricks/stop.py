"""bricklearn stop."""

from typing import TYPE_CHECKING

from bricklearn.cli import options

if TYPE_CHECKING:
    from bricklearn.bricks.classroom import Visit
    from deploy.brick import Brick


def stop(bricks: options.Bricks, json: options.Json = False, yes: options.Yes = False) -> None:
    """End whatever runs on these bricks, and stop their motors."""
    from bricklearn.bricks import classroom
    from bricklearn.cli import outcomes

    async def job(visit: "Visit", brick: "Brick") -> None:
        visit.result["stopped"] = await brick.stop()

    visits = classroom.visit_all(classroom.parse_addresses(bricks), yes, job)
    outcomes.show_each(
        visits, json, lambda result: "Stopped." if result["stopped"] else "Nothing was running."
    )
    outcomes.raise_if_stopped(visits)
