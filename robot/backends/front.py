"""An ev3dev brick's speaker and middle button, as Linux input devices.

python-ev3dev2 starts a process for each beep, and takes a brick nine seconds to import its buttons.
"""

import fcntl
import struct

SPEAKER = "/dev/input/by-path/platform-sound-event"
BUTTONS = "/dev/input/by-path/platform-gpio_keys-event"

# From linux/input.h.
INPUT_EVENT = "llHHi"  # seconds, microseconds, type, code, value
EV_SND, SND_TONE, KEY_ENTER = 0x12, 0x02, 28
KEY_BYTES = 96
EVIOCGKEY = 0x80004518 | KEY_BYTES << 16


class Tone:
    """Sounds for as long as its `with` block lasts. If the program is killed, brickrun ends it."""

    def __init__(self, hz: int) -> None:
        self.hz = hz

    def __enter__(self) -> None:
        _sound(self.hz)

    def __exit__(self, *error: object) -> None:
        _sound(0)


def _sound(hz: int) -> None:
    with open(SPEAKER, "wb", buffering=0) as speaker:
        speaker.write(struct.pack(INPUT_EVENT, 0, 0, EV_SND, SND_TONE, hz))


def is_middle_button_down() -> bool:
    keys = bytearray(KEY_BYTES)
    with open(BUTTONS, "rb", buffering=0) as buttons:
        fcntl.ioctl(buttons, EVIOCGKEY, keys)
    return bool(keys[KEY_ENTER // 8] >> KEY_ENTER % 8 & 1)
