import pytest
from hypothesis import given
from hypothesis import strategies as st

from learner.catalogue import make_learner, resolve
from learner.errors import BadInput


def test_case_spaces_and_a_trailing_comma_change_nothing():
    assert resolve(" Q: Alpha = 0.5, SELECT=Softmax, ") == resolve("q:alpha=0.5,select=softmax")


def test_resolving_twice_changes_nothing():
    once = resolve("ps:select=roulette", actions=4)
    assert once["options"]["ratio"] == 0.25
    assert resolve(once, actions=4) == once


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("rmp", "Did you mean 'rpm'?"),
        ("q:alhpa=1", "Did you mean 'alpha'?"),
        ("q:select=softmx", "Did you mean 'softmax'?"),
        ("q:alpha=2", "q:alpha must be a number from 0 to 1"),
        ("q:alpha=nan", "q:alpha must be a number"),
        ("rpm:patience=1.5", "a whole number"),
        ("q:alpha", "expected option=value"),
        ("q:alpha=1,alpha=0", "given twice"),
    ],
)
def test_a_mistake_is_named(text, words):
    with pytest.raises(BadInput) as error:
        resolve(text)
    assert words in str(error.value)


@given(st.from_regex(r"(q|rpm|x):([a-z]{0,2}|alpha|patience)[=,:]{0,2}[-\d.ein]{0,5}", fullmatch=True))
def test_any_text_gives_a_learner_or_a_message(text):
    try:
        assert make_learner(text, 2, 2).act(0) in (0, 1)
    except BadInput as error:
        assert str(error)


def test_a_table_past_the_limit_is_refused():
    with pytest.raises(BadInput, match="limit"):
        make_learner("q", 10**7, 4)
