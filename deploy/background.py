"""Waiting for a call that cannot be interrupted, such as a name look-up or a line from the keyboard."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


def in_background(call: Callable[[], T]) -> "asyncio.Future[T]":
    """Like `asyncio.to_thread`, except that the program may end while the call still hangs."""
    outcome: Future[T] = Future()

    def work() -> None:
        try:
            outcome.set_result(call())
        except Exception as error:
            outcome.set_exception(error)

    outcome.set_running_or_notify_cancel()
    threading.Thread(target=work, daemon=True).start()
    return asyncio.wrap_future(outcome)
