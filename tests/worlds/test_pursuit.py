import pytest
from hypothesis import given
from hypothesis import strategies as st

from bricklearn.tasks import make_world, resolve_task
from learner.contracts import GOAL, GOING
from learner.errors import BadInput
from learner.rng import Random
from sim.worlds.pursuit import MOVES

STAY, UP, RIGHT, DOWN, LEFT = range(5)


def pursuit(size=7, seed=0):
    return make_world(resolve_task(f"pursuit:size={size}"), seed)


def arranged(first, second, seed=0):
    """The prey at (0, 0) of 9 by 9 cells, with the hunters at those offsets."""
    world = pursuit(9, seed)
    world.first, world.second = world.torus.cell(*first), world.torus.cell(*second)
    world.between = world.torus.difference(world.second, world.first)
    return world


def places(world):
    details = list(map(int, world.details()))
    return list(zip(details[::2], details[1::2], strict=True))


def offset(origin, other, size):
    return tuple(
        min((b - a) % size, (b - a) % size - size, key=abs) for a, b in zip(origin, other, strict=True)
    )


def seen(origin, other, size):
    x, y = offset(origin, other, size)
    return f"{x:+d}{y:+d}" if max(abs(x), abs(y)) <= 2 else "unseen"


@given(st.sampled_from([5, 6, 7, 9, 15]), st.integers(0, 1000))
def test_the_tables_agree_with_plain_geometry(size, seed):
    world, rng = pursuit(size, seed), Random(seed)
    percept, turn = world.reset(), 0
    for _ in range(100):
        prey, *hunters = places(world)
        me, partner = hunters[turn], hunters[1 - turn]
        assert len({prey, me, partner}) == 3
        assert percept // world.percepts == turn
        expected = f"prey {seen(me, prey, size)} partner {seen(me, partner, size)}"
        assert world.percept_names[percept % world.percepts] == expected

        action = rng.below(5)
        wanted = tuple((a + b) % size for a, b in zip(me, MOVES[world.action_names[action]], strict=True))
        percept, reward, outcome = world.step(action)
        fled_to, *moved = places(world)
        assert (moved[turn], moved[1 - turn]) == (me if wanted in (prey, partner) else wanted, partner)
        assert sum(map(abs, offset(prey, fled_to, size))) <= turn
        caught = all(max(map(abs, offset(fled_to, hunter, size))) == 1 for hunter in moved)
        assert (reward, outcome) == ((1, GOAL) if caught else (0, GOING))
        percept, turn = (world.reset(), 0) if caught else (percept, 1 - turn)


@pytest.mark.parametrize(
    ("first", "second", "escapes"),
    [
        ((2, 0), (4, 4), {(-1, 0), (0, 1), (0, -1)}),
        ((1, 0), (0, 2), {(-1, 0), (0, -1)}),
        ((1, 0), (-2, 0), {(0, 1), (0, -1)}),
        ((1, 1), (2, 1), set(MOVES.values())),  # both in its blind spots
        ((3, 0), (0, -3), set(MOVES.values())),  # both too far
    ],
)
def test_the_prey_flees_from_the_hunters_in_its_row_and_column(first, second, escapes):
    found = set()
    for seed in range(60):
        world = arranged(first, second, seed)
        world.step(STAY)
        world.step(STAY)
        found.add(offset((0, 0), places(world)[0], 9))
    assert found == escapes


def test_a_capture_comes_before_the_prey_can_flee_and_counts_one_round():
    by_first, by_second = arranged((2, 0), (-1, -1)), arranged((-1, -1), (2, 0))
    assert by_first.step(LEFT)[2] == GOAL
    assert [by_second.step(action)[2] for action in (STAY, LEFT)] == [GOING, GOAL]
    assert by_first.rounds == by_second.rounds == 1


def test_no_episode_starts_caught():
    world = pursuit(5)
    for _ in range(500):
        world.reset()
        assert not world.is_caught()


@pytest.mark.parametrize("size", [4, 201, 10**9])
def test_a_size_past_the_limits_is_refused(size):
    with pytest.raises(BadInput, match="from 5 to 200"):
        pursuit(size)
