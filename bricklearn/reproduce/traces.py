"""Fig. 5: eligibility traces suppress the rules of a detour only if they are of the replacing kind."""

from bricklearn.reproduce.findings import Figure, Findings, exactly, over
from bricklearn.reproduce.lab import Lab
from bricklearn.reproduce.small_worlds import FAILS, failures

TITLE = "Eligibility traces (Fig. 5)"
READING = (
    "The learner is SARSA(lambda) with a discount of 0.9, a step size of 0.1 and an epsilon of 0.1.",
    "The fault of accumulating traces passes with more learning, so the claim is tested after one episode.",
    FAILS,
)

SEEDS, LONG_SEEDS = 1000, 200
LONG = 100  # episodes


def run(lab: Lab) -> Findings:
    def failing(traces: str, reach: float = 0.9, episodes: int = 1) -> list[bool]:
        seeds = SEEDS if episodes == 1 else LONG_SEEDS
        return failures(lab, "chain", f"sarsa:lambda={reach},traces={traces}", seeds, episodes, 100 * LONG)

    return Findings(
        [
            Figure(
                "traces/accumulating",
                "Accumulating traces, lambda 0.9: share that fail after one episode",
                failing("accumulating"),
                paper="can fail",
                claim=over(0),
            ),
            Figure(
                "traces/replacing",
                "Replacing traces, lambda 0.9: share that fail after one episode",
                failing("replacing"),
                paper="never",
                claim=exactly(0),
            ),
            Figure(
                "traces/accumulating/short",
                "Accumulating traces, lambda 0.55 (within the theorem): share that fail after one episode",
                failing("accumulating", reach=0.55),
            ),
            *(
                Figure(
                    f"traces/{traces}/later",
                    f"{traces.capitalize()} traces, lambda 0.9: share that fail after {LONG} episodes",
                    failing(traces, episodes=LONG),
                )
                for traces in ("accumulating", "replacing")
            ),
        ]
    )
