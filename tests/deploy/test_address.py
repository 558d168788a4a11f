import pytest
from hypothesis import given
from hypothesis import strategies as st

from deploy.address import Address
from learner.errors import BadInput


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("192.168.2.3", ("192.168.2.3", 22, "robot")),
        (" Brick-7.Local ", ("brick-7.local", 22, "robot")),
        ("teacher@brick:2222", ("brick", 2222, "teacher")),
        ("[::1]:2222", ("::1", 2222, "robot")),
        ("robot@fe80::1%usb0", ("fe80::1%usb0", 22, "robot")),
    ],
)
def test_forms(text, expected):
    assert Address.parse(text) == Address(*expected)


@pytest.mark.parametrize(
    "text", ["", "a b", "a:0", "a:65536", "a:ssh", "-oProxy", "a;b", "$(a)", "a..b", "@a"]
)
def test_what_is_no_address_is_refused(text):
    with pytest.raises(BadInput, match="not a brick's address"):
        Address.parse(text)


def test_a_password_typed_into_the_address_is_not_repeated():
    with pytest.raises(BadInput, match="BRICKLEARN_PASSWORD") as refusal:
        Address.parse("robot:hunter2@brick")
    assert "hunter2" not in str(refusal.value)


@given(st.text("ab1.:@[]-% ", max_size=12))
def test_any_text_is_refused_or_survives_being_shown(text):
    try:
        address = Address.parse(text)
    except BadInput:
        return
    assert Address.parse(str(address)) == address
