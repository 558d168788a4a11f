"""Whether an episode succeeded. Gymnasium says only that it is over, and we do not guess the rest."""

from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.toy_text import BlackjackEnv, FrozenLakeEnv, TaxiEnv

from learner.contracts import CUT_OFF, ENDED, FAILED, GOAL, GOING

SUCCESS_RULES = ("terminated", "truncated", "reward", "never")  # the values of the option `success`
KNOWN_RULES: dict[type, str] = {TaxiEnv: "terminated", BlackjackEnv: "reward"}


class Referee:
    """Gives each step its outcome. `rule` is the user's, if there is one."""

    def __init__(self, env: gymnasium.Env[Any, Any], rule: str | None) -> None:
        self.env = env.unwrapped
        self.rule = rule or KNOWN_RULES.get(type(self.env))
        self.pays_only_for_winning: bool | None = None  # nothing on the way, and 1 at the end; None at first
        self.one_wins = False  # once that has made a success, it holds: half a count would be a wrong one

    def outcome(self, reward: float, terminated: bool, truncated: bool, info: Mapping[str, Any]) -> int:
        if "is_success" in info or not (reward <= 0.0 or reward == 1.0 if terminated else reward == 0.0):
            self.pays_only_for_winning = False
        elif self.pays_only_for_winning is None and not terminated:
            self.pays_only_for_winning = True
        if terminated:
            return {True: GOAL, False: FAILED, None: ENDED}[self._has_won(reward, info)]
        if not truncated:
            return GOING
        has_won = self.rule == "truncated" if self.rule else _stated_success(info)
        return GOAL if has_won else CUT_OFF

    def _has_won(self, reward: float, info: Mapping[str, Any]) -> bool | None:
        if self.rule:
            return {"terminated": True, "truncated": False, "reward": reward > 0.0, "never": None}[self.rule]
        if (stated := _stated_success(info)) is not None:
            return stated
        if type(self.env) is FrozenLakeEnv:
            return bool(np.ravel(self.env.desc)[self.env.s] == b"G")
        self.one_wins |= bool(self.pays_only_for_winning) and reward == 1.0
        return True if self.one_wins and reward >= 1.0 else None


def _stated_success(info: Mapping[str, Any]) -> bool | None:
    """Python would take the text "False" for true, and nan too."""
    if (stated := info.get("is_success")) not in (False, True, None):
        raise ValueError(f'its info["is_success"] is {stated!r:.40}, and must be True or False')
    return None if stated is None else bool(stated)
