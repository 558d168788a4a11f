"""Stands in for the module `hid`, in front of the virtual firmware. After hid.pyx and LEGO's d_usbdev."""

import time
from collections import deque

from sim.virtual_brick.stock.firmware import Firmware

ROUND_TRIP_SECONDS = 0.007


class Plug:
    """One brick on the bus. A request is what one report holds, and a reply fills exactly one."""

    def __init__(self, hardware, report_bytes=1024, permitted=True):
        self.machine = hardware.machine
        self.firmware = Firmware(self.machine, time.sleep)
        self.report_bytes = report_bytes
        self.permitted = permitted
        self.is_claimed = False
        self.is_pulled = False
        self.requests = []
        self.reports = deque([b"\xa5" * report_bytes])  # the driver sends its buffer before it has filled it

    def take(self, report):
        request = report[2 : 2 + int.from_bytes(report[:2], "little")]
        self.requests.append(request)
        self.machine.wait(ROUND_TRIP_SECONDS, time.sleep)
        if reply := self.firmware.answer(request):
            self.reports.append(reply.ljust(self.report_bytes, b"\0")[: self.report_bytes])


class Hid:
    def __init__(self):
        self.plugs = []

    def plug(self, hardware, **options):
        self.plugs.append(Plug(hardware, **options))
        return self.plugs[-1]

    def enumerate(self, vendor_id=0, product_id=0):
        return [
            {"path": b"%d" % number, "serial_number": plug.machine.identity.lower() * plug.permitted}
            for number, plug in enumerate(self.plugs)
            if (vendor_id, product_id) == (0x0694, 0x0005) and not plug.is_pulled
        ]

    def device(self):
        return Device(self.plugs)


class Device:
    def __init__(self, plugs):
        self.plugs = plugs
        self.opened = None

    @property
    def plug(self):
        if not self.opened:
            raise ValueError("not open")
        return self.opened

    def open_path(self, path):
        if self.opened:
            raise RuntimeError("already open")
        plug = self.plugs[int(path)]
        if plug.is_claimed or not plug.permitted:
            raise OSError("open failed")
        self.opened, plug.is_claimed = plug, True

    def write(self, data):
        if self.plug.is_pulled or data[0] != 0 or len(data) > 1 + self.plug.report_bytes:  # as on Windows
            return -1
        self.plug.take(bytes(data[1:]))
        return len(data)

    def read(self, max_length, timeout_ms=0):
        if self.plug.is_pulled:
            raise OSError("read error")
        assert timeout_ms > 0, "the real one would block for ever"
        return list(self.plug.reports.popleft()[:max_length]) if self.plug.reports else []

    def close(self):
        if self.opened:
            self.opened.is_claimed, self.opened = False, None
