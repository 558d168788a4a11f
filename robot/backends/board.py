"""Which brick this is, if it is one."""

BOARD_INFO = "/sys/class/board-info/board0/uevent"


def board_info() -> "dict[str, str]":
    try:
        with open(BOARD_INFO, "rb") as file:
            return dict(line.split("=", 1) for line in file.read().decode().splitlines())
    except OSError:
        return {}


def is_brick() -> bool:
    return board_info().get("BOARD_INFO_MODEL") == "LEGO MINDSTORMS EV3"


def serial_number() -> str:
    """The Bluetooth address. A classroom's cards are often clones, so nothing on the card would do."""
    return board_info()["BOARD_INFO_SERIAL_NUM"].upper()
