"""The one place where documents of older versions are brought up to date, as they are read.

No file is rewritten. A step knows only the two versions that it joins, and so needs no other code.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Document = dict[str, Any]

V1_SENSES = {"line": {"light": "reflect"}, "wander": {"touch": "touch", "distance": "distance"}}
V1_WORLD_COLUMNS = {
    "acrobot": "angle_1 angle_2 speed_1 speed_2",
    "cranes": "minutes crane_1 crane_2 crane_3",
    "pursuit": "prey_x prey_y hunter_1_x hunter_1_y hunter_2_x hunter_2_y",
}
V1_ROBOT = {"seeing": "plain", "hand": "motor"}
# The simulator of version 1 had none of these effects, and none of its tasks calls for a person.
V1_PHYSICS = {
    "body": {"catch": 0.0, "put_back_s": 8.0},
    "motors": {"spin_up_ms": 0.0, "run_on_ms": 0.0, "full_speed_volts": 0.0},
    "sensors": {"lag_ms": 0.0, "echo_slant_deg": 0.0, "gyro_drift_deg_per_s": 0.0},
    "arena": {"window_light": 0.0, "window_deg": 90.0},
    "floor": {"map": "", "tile_cm": 30.0},
    "start": {"at_cm": None, "heading_deg": 0.0},
}


def policy_to_2(policy: "Document") -> None:
    policy.update(program="0.1.0", percept_names=[], action_names=[])


def plan_to_2(plan: "Document") -> None:
    plan.update(program="0.1.0", budget=plan.pop("actions", None))
    if plan["task"]["name"].startswith("gym:"):
        plan["task"]["success"] = "reward"
    if isinstance(plan.get("start"), dict):
        policy_to_2(plan["start"])
        plan["start"]["version"] = 2
    if "settings" in plan:
        plan.update(declared_wiring=plan.pop("declared"), stored_calibration=plan.pop("calibration"))
        plan.update(stored_wiring=None, relearn=False)
        plan["settings"]["robot"].update(V1_ROBOT)
        if plan.get("backend") == "sim" and not (plan["declared_wiring"] or _is_forage(plan)):
            plan["declared_wiring"] = {"left": ["A", 1], "right": ["C", -1], "hand": ["B", 1]}
        has_hand = _is_forage(plan) or "hand" in plan.get("commands", ())
        plan["robot"] = {"motors": ["left", "right"] + ["hand"] * has_hand, "senses": _v1_senses(plan)}
        for table, values in V1_PHYSICS.items():
            plan["settings"].get("sim", {}).setdefault(table, {}).update(values)
        plan["settings"].get("sim", {})["places"] = []


def log_to_2(header: "Document") -> None:
    plan_to_2(header)
    header["success_words"] = ["food", "foods"] if _is_forage(header) else ["success", "successes"]
    if "robot" not in header:
        header.update(setup=None, columns=V1_WORLD_COLUMNS.get(header["task"]["name"], "").split())
        return
    header["setup"] = {
        "wiring": _v1_wiring(header.pop("commands")),
        "calibration": header["stored_calibration"],
    }
    columns = "t light touch A B C encoder_A encoder_B encoder_C battery stalled freed"
    columns += " bump dark" if _is_forage(header) else " distance"
    if header["backend"] == "sim":
        spreads = header["settings"]["sim"]["randomise"]
        varies = any(spreads[part] for part in ("body", "lamp", "arena", "obstacles"))
        columns += " x y heading lamp_x lamp_y" + " arena_width arena_height" * varies
    header.update(stored_calibration=None, columns=columns.split())


def _is_forage(plan: "Document") -> bool:
    return plan["task"]["name"] == "forage"


def _v1_senses(plan: "Document") -> "dict[str, str]":
    if _is_forage(plan):
        return {
            "light": "ambient" if plan["settings"]["robot"]["food"] == "lamp" else "beacon",
            "touch": "touch",
        }
    if "source" not in plan["task"]:
        return dict(V1_SENSES.get(plan["task"]["name"], {}))
    names = {
        "ambient": "light",
        "reflect": "light",
        "beacon": "light",
        "touch": "touch",
        "distance": "distance",
    }
    return {names[sense]: sense for sense in _listed_senses(plan["task"]["source"])}


def _listed_senses(source: str) -> "list[str]":
    """A task file's SENSES, without running it. If it computes them, all that version 1 logged."""
    import ast

    try:
        for line in reversed(ast.parse(source).body):
            if isinstance(line, ast.Assign) and getattr(line.targets[0], "id", "") == "SENSES":
                return ast.literal_eval(line.value)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        pass
    return ["ambient", "touch", "distance"]


def _v1_wiring(commands: "Document") -> "Document":
    wiring = {}  # type: Document
    for port, sign in commands.get("hand", {}).items():
        wiring["hand"] = [port, sign]
    for port, sign in commands["move"].items():
        wiring["left" if commands["turn"][port] == sign else "right"] = [port, sign]
    return wiring


# For each kind of document, the steps from version 1 to 2, from 2 to 3, and so on. They work in place.
STEPS = {"plan": (plan_to_2,), "log": (log_to_2,), "policy": (policy_to_2,)}
