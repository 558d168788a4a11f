"""bricklearn demo."""

from bricklearn.cli import options
from bricklearn.cli.commands.train import train_and_show


def demo(
    learner: options.Learner = None,
    actions: options.Actions = None,
    seed: options.Seed = None,
    config: options.Config = None,
    wiring: options.Wiring = None,
    commands: options.Commands = None,
    out: options.Out = None,
    json: options.Json = False,
    yes: options.Yes = False,
) -> None:
    """A simulated robot learns its commands, then finds food."""
    from bricklearn.plans import Request

    train_and_show(
        Request("forage", learner, actions, seed, config, wiring, commands), "sim", out, False, json, yes
    )
