"""bricklearn trust."""

from bricklearn.cli import options


def trust(run: options.RunFolder, json: options.Json = False) -> None:
    """Let other commands run the code that a run holds, unasked."""
    from bricklearn import terminal
    from bricklearn.config.trust import code_of
    from robot.documents import Plan
    from robot.runs.log_reader import open_log
    from robot.runs.plan import LOG, PLAN, load_plan

    is_unstarted = (run / PLAN).exists() and not (run / LOG).exists()
    plan: Plan = load_plan(str(run)) if is_unstarted else open_log(str(run)).header
    trusted = []
    for field, choice in (("task", plan["task"]), ("learner", plan["learner"])):
        if code := code_of(choice):
            code.record.save(name=code.name)
            trusted.append(code.describe(field, run / (PLAN if is_unstarted else LOG)))
    if json:
        terminal.print_json({"run": str(run), "trusted": trusted})
    else:
        terminal.say("\n".join(f"Trusted: {each}." for each in trusted) or f"{run} holds no code to run.")
