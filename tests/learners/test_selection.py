import math
from array import array
from collections import Counter

import pytest

from learner.parts.selection import EpsilonGreedy, Greedy, Roulette, Softmax
from learner.rng import Random

DRAWS = 6000


def shares(selection, row):
    table = array("d", [99.0] * len(row) + row + [99.0])
    counts = Counter(selection.choose(table, len(row)) for _ in range(DRAWS))
    assert set(counts) <= set(range(len(row)))
    return [counts[action] / DRAWS for action in range(len(row))]


def test_greedy_takes_the_highest_even_if_negative():
    assert shares(Greedy(3, Random(0)), [-3.0, -1.0, -2.0]) == [0, 1, 0]


def test_greedy_shares_ties_evenly_and_only_among_the_tied():
    found = shares(Greedy(4, Random(0)), [2.0, 1.0, 2.0, 2.0])
    assert found == pytest.approx([1 / 3, 0, 1 / 3, 1 / 3], abs=0.02)
    assert found[1] == 0


def test_epsilon_spreads_its_share_over_all_actions():
    assert shares(EpsilonGreedy(2, Random(0), 0.3), [0.0, 1.0]) == pytest.approx([0.15, 0.85], abs=0.02)


@pytest.mark.parametrize("epsilon", [0, 1])
def test_epsilon_says_whether_it_explored(epsilon):
    selection = EpsilonGreedy(2, Random(0), epsilon)
    selection.choose(array("d", [0, 1]), 0)
    assert selection.explored == bool(epsilon)


def test_roulette_is_proportional_to_the_initial_weight_plus_credit():
    assert shares(Roulette(3, Random(0), 1.0), [0.0, 2.0, 5.0]) == pytest.approx([0.1, 0.3, 0.6], abs=0.02)


def test_softmax_follows_boltzmann_without_overflow():
    row = [1e6, 1e6 + 0.5 * math.log(3)]
    assert shares(Softmax(2, Random(0), 0.5), row) == pytest.approx([0.25, 0.75], abs=0.02)
