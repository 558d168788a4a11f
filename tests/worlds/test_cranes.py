from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bricklearn.tasks import make_world, resolve_task
from learner.contracts import GOAL, GOING
from learner.rng import Random
from sim.worlds.yard.control import fewest_ticks, follow_rule, pack, unpack
from sim.worlds.yard.rails import ADVANCE, GAP, IDLE, LEGS, RETREAT, TARGETS, TASKS, WAIT, Yard


def cranes(options=""):
    return make_world(resolve_task("cranes:" + options), 0)


class InspectedYard(Yard):
    """Checks every tick, and notes who hoisted what."""

    def __init__(self):
        super().__init__()
        self.hoisted = {}

    def move(self, left_action, right_action):
        before = [(crane.place, crane.leg, crane.hoisting) for crane in self.cranes]
        super().move(left_action, right_action)
        for number, (crane, (place, leg, hoisting)) in enumerate(zip(self.cranes, before, strict=True)):
            assert crane.lowest <= crane.place <= crane.highest
            assert abs(crane.place - place) <= (0 if hoisting else 1)
            if hoisting:
                assert place == TARGETS[leg]
                self.hoisted[leg] = number
        assert all(high.place - low.place >= GAP for low, high in pairwise(self.cranes))


def test_the_priority_rule_takes_39_8_minutes():
    yard = InspectedYard()
    assert follow_rule(yard) == 398
    shares = ["".join(task for i, task in enumerate(TASKS) if yard.hoisted[2 * i] == n) for n in range(3)]
    assert shares == ["AEFJ", "BGIK", "CDHL"]


def test_the_best_decisions_take_29_2_minutes():
    assert fewest_ticks() == 292


@settings(max_examples=20)
@given(st.integers(0, 10**6), st.booleans())
def test_random_choices_deliver_every_coil_with_no_collision_or_deadlock(seed, held):
    world, rng = cranes(f"held={held}"), Random(seed)
    world.yard = InspectedYard()
    world.reset()
    assert any(world.step(rng.below(3))[2] == GOAL for _ in range(world.limit))
    assert sorted(world.yard.hoisted) == list(range(LEGS))
    assert world.ticks >= 292


def test_an_idle_crane_squeezed_between_two_others_makes_a_conflict_of_theirs():
    yard = Yard()
    yard.waiting = 0
    for crane, place, leg in zip(yard.cranes, (40, 43, 46), (6, IDLE, 0), strict=True):
        crane.place, crane.leg = place, leg
    assert yard.prepare()
    assert (yard.left, yard.right) == (0, 2)
    yard.move(ADVANCE, RETREAT)
    assert [crane.place for crane in yard.cranes] == [41, 44, 47]


@pytest.mark.parametrize(
    ("held", "actions"), [(True, (ADVANCE, ADVANCE)), (True, (WAIT, ADVANCE)), (False, (RETREAT, ADVANCE))]
)
def test_they_choose_again_unless_an_agreement_holds(held, actions):
    world = cranes(f"held={held}")
    first, start = world.reset(), world.ticks
    assert [world.step(action) for action in actions][-1] == (first, 0, GOING)
    assert world.ticks - start == 1


def test_an_agreement_holds_until_the_winner_arrives_and_is_paid():
    world = cranes()
    assert world.percept_names[world.reset()] == "A loaded meets loaded on right"
    percept, _, _ = world.step(RETREAT)
    assert world.percept_names[percept - world.percepts] == "B loaded meets loaded on left"
    winner = world.step(ADVANCE)
    assert world.percept_names[winner[0] - world.percepts].startswith("E empty")
    newcomer = world.step(WAIT)
    assert [(turn // world.percepts, reward) for turn, reward, _ in (winner, newcomer)] == [(1, 1), (2, 0)]


def test_a_packed_yard_has_the_same_future():
    yard, copy = Yard(), Yard()
    for _ in range(100):
        yard.prepare()
        yard.move(ADVANCE, RETREAT)
    unpack(pack(yard), copy)
    assert follow_rule(copy) + 100 == follow_rule(yard)
