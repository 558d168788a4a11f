"""The hooks through which a run is looked after, between the learner's steps."""

from robot.backends.seam import DeviceLost


class Monitor:
    """This base does nothing, which suits worlds without a robot."""

    def start(self) -> None:
        """Called once, when a new or resumed run is about to take its first step."""

    def check(self) -> None:
        """Called between steps. It may note events, pause for a person, or raise RunFailed."""

    def recover(self, loss: DeviceLost) -> None:
        """Return once the run can go on with a new episode, or raise."""
        raise loss
