import pytest
from hypothesis import given
from hypothesis import strategies as st

from learner.errors import BadInput
from robot.description import SENSE_NAMES, senses_of, sensors_of


def test_sensors_have_one_order_however_they_are_written():
    senses = {"front": "touch:4", "food": "beacon", "back": " Touch : 1 "}
    for written in (senses, dict(reversed(senses.items()))):
        places = [(each.name, each.port, each.number, each.channel) for each in sensors_of(written)]
        assert places == [("food", "", 0, 0), ("back", "1", 0, 2), ("front", "4", 1, 3)]


def test_a_list_gives_the_usual_names():
    assert senses_of(sensors_of(["distance", "reflect:3"])) == {"light": "reflect:3", "distance": "distance"}


@pytest.mark.parametrize(
    ("senses", "problem"),
    [
        (["tuch"], "Did you mean 'touch'"),
        (["touch:5"], "port 1, 2, 3 or 4"),
        (["touch:12"], "port 1, 2, 3 or 4"),
        (["ambient", "beacon"], "both be called light"),
        ({"a": "touch:1", "b": "reflect:1"}, "both given port 1"),
        ({"a": "touch:1", "b": "touch"}, "give both their ports"),
        ({"a": "ambient", "b": "reflect"}, "each a light sensor"),
    ],
)
def test_sensors_that_could_be_mixed_up_are_refused(senses, problem):
    with pytest.raises(BadInput, match=problem):
        sensors_of(senses)


SENSE = st.builds(str.__add__, st.sampled_from(SENSE_NAMES), st.sampled_from(["", ":1", ":2", ":3", ":"]))


@given(st.dictionaries(st.sampled_from("abcd"), SENSE))
def test_what_is_accepted_describes_itself_and_shares_no_port(senses):
    try:
        sensors = sensors_of(senses)
    except BadInput:
        return
    ports = [sensor.port for sensor in sensors if sensor.port]
    assert senses_of(sensors) == senses and len(set(ports)) == len(ports)
