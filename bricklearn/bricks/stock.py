"""From the address that a user types to a brick with stock firmware."""

from deploy.address import is_usb, serial_port
from robot.backends.stock.robot import StockRobot
from robot.backends.stock.serial_port import SerialTransport


def stock_robot(address: str) -> StockRobot | None:
    """None for any other kind of address. Nothing is opened yet."""
    if is_usb(address):
        from robot.backends.stock.usb import UsbTransport  # hidapi starts up as it is imported

        return StockRobot(UsbTransport())
    port = serial_port(address)
    return StockRobot(SerialTransport(port)) if port else None
