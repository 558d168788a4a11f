"""Our encoder and the virtual firmware, each against frames captured from the ev3-dc library."""

import struct

import pytest
import serial
from hypothesis import given
from hypothesis import strategies as st

from robot.backends.stock import bytecode as op
from robot.backends.stock.bytecode import DirectCommand, Reply, constant, variable
from sim.virtual_brick.stock.firmware import Operands

BATTERY = "0E 00 2A 00 00 09 00 81 01 60 81 02 64 81 12 68"
TOUCH = "0D 00 2A 00 00 04 00 99 1D 00 00 10 00 01 60"
AMBIENT = "0D 00 2A 00 00 01 00 99 1B 00 02 1D 01 01 60"
IS_BUSY = "09 00 2A 00 00 01 00 A9 00 02 60"
STOP = "09 00 2A 00 80 00 00 A3 00 02 01"
TIMED_MOVE = "13 00 2A 00 80 00 00 AF 00 02 81 D8 00 82 F4 01 00 01 A6 00 02"
LED = "08 00 2A 00 80 00 00 82 1B 02"
TONE = "0E 00 2A 00 80 00 00 94 01 0A 82 B8 01 82 C8 00"
IN_STEP = "10 00 2A 00 00 00 00 B0 00 06 1E 82 38 FF 82 B4 00 01"
WHOLE_ACTION = (
    "3A 00 2A 00 00 10 10 AF 00 02 81 28 00 82 FA 00 00 01 AF 00 04 81 D8 00 82 FA 00 00 01 85 82 0E 01 40 "
    "86 40 99 1D 00 02 00 01 01 60 99 1D 00 00 00 00 01 64 B3 00 01 68 B3 00 02 6C"
)

# A letter is a result of that format.
OPERATIONS = {
    BATTERY: [(op.UI_READ, op.GET_VBATT, "f"), (op.UI_READ, 0x02, "f"), (op.UI_READ, 0x12, "b")],
    TOUCH: [(op.INPUT_DEVICE, op.READY_SI, 0, 0, 16, 0, 1, "f")],
    AMBIENT: [(op.INPUT_DEVICE, 0x1B, 0, 2, 29, 1, 1, "b")],
    IS_BUSY: [(op.OUTPUT_TEST, 0, 2, "b")],
    STOP: [(op.OUTPUT_STOP, 0, 2, op.BRAKE)],
    TIMED_MOVE: [(op.OUTPUT_TIME_SPEED, 0, 2, -40, 0, 500, 0, op.BRAKE), (0xA6, 0, 2)],
    LED: [(0x82, 0x1B, 2)],
    TONE: [(0x94, 1, 10, 440, 200)],
    IN_STEP: [(0xB0, 0, 6, 30, -200, 180, op.BRAKE)],
    WHOLE_ACTION: [
        (op.OUTPUT_TIME_SPEED, 0, 2, 40, 0, 250, 0, op.BRAKE),
        (op.OUTPUT_TIME_SPEED, 0, 4, -40, 0, 250, 0, op.BRAKE),
        270,
        (op.INPUT_DEVICE, op.READY_SI, 0, 2, op.KEEP_TYPE, 1, 1, "f"),
        (op.INPUT_DEVICE, op.READY_SI, 0, 0, op.KEEP_TYPE, 0, 1, "f"),
        (op.OUTPUT_GET_COUNT, 0, 1, "i"),
        (op.OUTPUT_GET_COUNT, 0, 2, "i"),
    ],
}


def request_for(vector):
    return build(OPERATIONS[vector])


def build(operations):
    request = DirectCommand()
    for operation in operations:
        if isinstance(operation, int):
            request.wait(operation)
        else:
            request.add(*operation)
    return request


@pytest.mark.parametrize("vector", OPERATIONS, ids=range(len(OPERATIONS)))
def test_requests_are_encoded_as_captured(vector):
    expected = bytes.fromhex(vector)
    assert request_for(vector).frame(42, kind=expected[4]) == expected


def test_operands_are_encoded_as_captured():
    constants = {
        31: "1F",
        -1: "3F",
        32: "8120",
        -33: "81DF",
        128: "828000",
        -128: "8280FF",
        32768: "8300800000",
    }
    assert {value: constant(value).hex().upper() for value in constants} == constants
    assert [variable(offset, True).hex() for offset in (0, 32, 256)] == ["60", "e120", "e20001"]
    assert [variable(offset, False).hex() for offset in (0, 32)] == ["40", "c120"]


@given(st.integers(-(2**31), 2**31 - 1) | st.integers(-200, 200))
def test_the_firmware_reads_back_any_constant(value):
    assert Operands(constant(value), 0, 0).numbers("i") == [value]


@given(st.lists(st.sampled_from([each for group in OPERATIONS.values() for each in group]), max_size=40))
def test_a_long_request_is_split_into_frames_that_fit_and_lose_nothing(operations):
    request = build(operations)
    parts = request.split(64)
    assert all(len(part.frame(0)) <= 64 and Reply(part, 0).length <= 64 for part in parts)
    assert [group for part in parts for group in part.groups] == request.groups


def decode(vector, stream):
    reply = Reply(request_for(vector), 42)
    reply.take(bytes.fromhex(stream))
    return reply


def test_a_real_bricks_replies_are_decoded():
    battery = decode(BATTERY, "0C 00 2A 00 02 7C 03 F1 40 40 07 3B 3E 64")
    assert battery.results() == pytest.approx((7.53, 0.18, 100), abs=0.005)
    assert decode(TOUCH, "07 00 2A 00 02 00 00 80 3F").results() == (1.0,)


@pytest.mark.parametrize("stream", ["03 00 2A 00 04", "07 00 2A 00 04 00 00 00 00"])
def test_both_kinds_of_error_reply_are_recognised(stream):
    assert decode(TOUCH, stream).is_refusal()


@given(st.binary(max_size=40), st.integers(0, 9), st.integers(1, 12))
def test_a_reply_is_found_behind_noise_and_old_replies_and_nothing_more_is_awaited(noise, old_bytes, piece):
    stream = noise + bytes.fromhex("07 00 29 00 02 00 00 00 00")[:old_bytes]
    stream += bytes.fromhex("07 00 2A 00 02 00 00 80 3F")
    reply = Reply(request_for(TOUCH), 42)
    while wanted := reply.missing():
        assert wanted <= len(stream)
        reply.take(stream[: min(wanted, piece)])
        stream = stream[min(wanted, piece) :]
    assert reply.results() == (1.0,)


@pytest.fixture
def talk(make_bench):
    bench = make_bench(speed=1, inertia=False)
    with serial.serial_for_url(bench.hardware.serial_port, timeout=30) as port:

        def talk(*vectors):
            port.write(bytes.fromhex(" ".join(vectors)))
            return port.read(int.from_bytes(port.read(2), "little"))

        talk.bench = bench
        yield talk


def test_the_firmware_answers_captured_reads(talk):
    assert struct.unpack("<HBffb", talk(BATTERY)) == pytest.approx((42, 2, 8, 0.18, 100))
    assert talk(TOUCH) == bytes.fromhex("2A 00 02 00 00 00 00")
    assert 20 <= talk(AMBIENT)[3] <= 30
    assert talk(LED, TONE, IS_BUSY) == bytes.fromhex("2A 00 02 00")
    assert talk.bench.hardware.leds() == "red"


def test_the_firmware_obeys_captured_moves(talk):
    _, status, _, touch, hand, right = struct.unpack("<HBffii", talk(WHOLE_ACTION))
    assert (status, touch, hand, right) == (2, 0, 90, -106)
    assert talk(STOP, TIMED_MOVE, IS_BUSY)[3] == 1
    assert talk(STOP, IS_BUSY)[3] == 0
    assert talk(IN_STEP) == bytes.fromhex("2A 00 02")
    talk.bench.until(lambda: not talk.bench.hardware.running())
    moves = [(move.port, move.speed) for move in talk.bench.hardware.moves()]
    assert moves == [("B", 40), ("C", -40), ("B", -40), ("B", -30), ("C", 30)]


@pytest.mark.parametrize(
    ("request_bytes", "reply"),
    [
        ("05 00 2A 00 00 FF 03", "2A 00 04"),
        ("06 00 2A 00 00 01 00 FF", "2A 00 04 00"),
        ("07 00 2A 00 00 01 00 81 01", "2A 00 04 00"),
        ("08 00 2A 00 00 05 00 81 01 61", "2A 00 04 00 00 00 00 00"),
    ],
    ids=["too many globals", "unknown operation", "cut short", "not aligned"],
)
def test_the_firmware_refuses_what_a_brick_refuses(talk, request_bytes, reply):
    assert talk(request_bytes) == bytes.fromhex(reply)
