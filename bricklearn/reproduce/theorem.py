"""The rationality theorem: the worked example of Fig. 4, and what happens to credit that breaks it."""

from bricklearn.reproduce.findings import Figure, Findings, exactly, over
from bricklearn.reproduce.lab import CLASSIC, Lab, SeedRun
from bricklearn.reproduce.small_worlds import FAILS, failures
from learner.credit import meets_theorem

TITLE = "The rationality theorem (Figs. 4 and 5)"
READING = (
    "The episode of Fig. 4 is xa, yb, zb, xa, ya, and its last action gets the whole reward.",
    "In Fig. 5, action a leads from x to y to z to the reward, and action b stays put.",
    "Actions are drawn by roulette, from an initial weight of 0.1 beside a reward of 1.",
    FAILS,
)

INITIAL = 10
EPISODE = "abbaa"
PAPER_WEIGHTS = {"ya": 110, "yb": 22.5}

SEEDS, LONG_SEEDS = 1000, 200
RATIOS = (0.5, 0.6, 0.9, 1.0)
LONG = 1000  # episodes


def run(lab: Lab) -> Findings:
    weights = _worked_example()
    figures = [
        Figure(
            f"theorem/fig4/{rule}", f"Fig. 4: final weight of {rule}", [weights[rule]], paper, exactly(paper)
        )
        for rule, paper in PAPER_WEIGHTS.items()
    ]
    for ratio in RATIOS:
        is_safe = meets_theorem([ratio**back for back in range(100)], rivals=1)
        about = f"Fig. 5, ratio {ratio:g} ({'meets' if is_safe else 'breaks'} the theorem): share that fail"
        learner = f"{CLASSIC},ratio={ratio}"
        figures += [
            Figure(
                f"theorem/fig5/{ratio:g}/first",
                f"{about} after one episode",
                failures(lab, "chain", learner, SEEDS, episodes=1),
                paper="never" if is_safe else "can fail",
                claim=exactly(0) if is_safe else over(0),
            ),
            Figure(
                f"theorem/fig5/{ratio:g}/later",
                f"{about} after {LONG:,}",
                failures(lab, "chain", learner, LONG_SEEDS, LONG, steps=100 * LONG),
                paper="never" if is_safe else None,
                claim=exactly(0) if is_safe else None,
            ),
        ]
    return Findings(figures)


def _worked_example() -> dict[str, float]:
    seed_run = SeedRun("chain:figure=4", f"{CLASSIC},ratio=0.5,initial={INITIAL}", seed=0)
    world, trial = seed_run.world, seed_run.trial
    for action in map(world.action_names.index, EPISODE):
        trial.choose()
        after, reward, outcome = world.step(action)
        trial.absorb(action, reward, after, outcome)
    return {
        percept_name + action_name: INITIAL + seed_run.learner.strength(percept, action)
        for percept, percept_name in enumerate(world.percept_names)
        for action, action_name in enumerate(world.action_names)
    }
