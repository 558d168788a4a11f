"""bricklearn trust."""

from bricklearn.cli import options
from learner.errors import BadInput


def trust(run: options.RunFolder, json: options.Json = False) -> None:
    """Let other commands run the code that a run holds, unasked."""
    from bricklearn import terminal
    from bricklearn.config.trust import code_of
    from robot.documents import Plan
    from robot.runs.log_reader import open_log
    from robot.runs.plan import LOG, PLAN, load_plan

    documents: dict[str, Plan] = {PLAN: load_plan(str(run))} if (run / PLAN).exists() else {}
    if (run / LOG).exists() or not documents:
        documents[LOG] = open_log(str(run)).header
    copies = [(code_of(each["task"]), code_of(each["learner"])) for each in documents.values()]
    if copies[0] != copies[-1]:  # whoever has read one has not read the other
        raise BadInput(f"{run} holds other code in {PLAN} than in {LOG}, so neither is trusted.")
    trusted = []
    for field, code in zip(("task", "learner"), copies[0], strict=True):
        if code:
            code.record.save(name=code.name)
            trusted.append(code.describe(field, run / next(iter(documents))))
    if json:
        terminal.print_json({"run": str(run), "trusted": trusted})
    else:
        terminal.say("\n".join(f"Trusted: {each}." for each in trusted) or f"{run} holds no code to run.")
