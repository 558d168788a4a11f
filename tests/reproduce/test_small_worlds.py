import pytest

from bricklearn.reproduce import run_experiment
from bricklearn.reproduce.lab import Lab


def figures(experiment):
    return {figure.name: figure for figure in run_experiment(experiment, Lab()).findings.figures}


def test_the_theorem_reproduces_and_figure_4_is_exact():
    found = figures("theorem")
    assert (found["theorem/fig4/ya"].ours, found["theorem/fig4/yb"].ours) == (110, 22.5)
    assert [name for name, figure in found.items() if figure.passes is False] == []


@pytest.mark.slow
@pytest.mark.parametrize("experiment", ["confusion", "traces"])
def test_every_claim_reproduces(experiment):
    assert {figure.passes for figure in figures(experiment).values()} == {True, None}


@pytest.mark.slow
def test_the_maze_meets_its_closed_forms_and_reports_that_roulette_is_slow():
    found = figures("maze")
    closed_forms = {"always": 0.9**7 * (1 - 0.9**2), "once": 0.9**7 * (1 - 0.9**4), "ends": 0.9**7}
    for paid, threshold in closed_forms.items():
        assert found[f"maze/subgoal/{paid}"].ours == pytest.approx(threshold, abs=0.001)
    assert [name for name, figure in found.items() if figure.passes is False] == ["maze/ps/steps"]
