"""bricklearn analyse."""

from bricklearn.cli import options

MOST_RULES_SHOWN = 40
ANSWERS = {True: "yes", False: "no", None: "unknown"}


def analyse(run: options.RunFolder, json: options.Json = False) -> None:
    """Find a run's detours, and whether its policy is rational."""
    from dataclasses import asdict

    from bricklearn import terminal
    from bricklearn.runs import analysis

    found = analysis.analyse(run)
    if json:
        terminal.print_json(asdict(found))
        return
    if 0 < len(found.rules) <= MOST_RULES_SHOWN:
        rows = [
            (
                rule.percept,
                rule.action,
                rule.uses,
                rule.on_detours,
                ANSWERS[rule.effective],
                ANSWERS[rule.chosen],
            )
            for rule in found.rules
        ]
        headings = "percept", "action", "uses", "on detours", "effective", "in the policy"
        terminal.out.print(terminal.table("Rules used on the way to a reward", headings, rows))
    terminal.say(f"Rewarded episodes: {found.episodes:,}")
    terminal.say(f"Their steps on detours: {found.on_detours:,} of {found.steps:,}")
    listed = " (--json lists them)" if len(found.rules) > MOST_RULES_SHOWN else ""
    terminal.say(
        f"Effective rules: {sum(rule.effective for rule in found.rules):,} of {len(found.rules):,}{listed}"
    )
    terminal.say(f"Always taking the strongest action is rational: {ANSWERS[found.rational]}. {found.reason}")
