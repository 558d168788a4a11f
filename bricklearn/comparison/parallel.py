"""Running many jobs on all cores, so that Ctrl-C or one failure ends them all."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

SAFE_PATH = "PYTHONSAFEPATH"

_worker = threading.local()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def checkpoint() -> None:
    """Long jobs call this a few times a second. It ends a job whose result nobody wants any more."""
    if hasattr(_worker, "abandoned") and _worker.abandoned.is_set():
        raise CancelledError


def across_cores(
    function: Callable[[Item], Result], items: Iterable[Item], jobs: int | None = None
) -> list[Result]:
    return list(in_threads(function, items, jobs))


def in_threads(
    function: Callable[[Item], Result], items: Iterable[Item], jobs: int | None
) -> Iterator[Result]:
    """Results in order. For compiled work, which releases the interpreter lock."""
    abandoned = threading.Event()
    pool = ThreadPoolExecutor(jobs or cores(), initializer=_join, initargs=(abandoned,))
    return _results(pool, abandoned, function, items)


def in_processes(
    function: Callable[[Item], Result], items: Iterable[Item], jobs: int | None
) -> Iterator[Result]:
    """Results in order. For plain Python work."""
    context = multiprocessing.get_context("spawn")
    with _safe_path():
        abandoned = context.Event()
        pool = ProcessPoolExecutor(jobs or cores(), context, _join_quietly, (abandoned,))
        yield from _results(pool, abandoned, function, items)


@contextmanager
def _safe_path() -> Iterator[None]:
    """A new Python looks in the current folder first, and would take a pupil's signal.py for its own."""
    usual = os.environ.get(SAFE_PATH)
    os.environ[SAFE_PATH] = "1"
    try:
        yield
    finally:
        if usual is None:
            os.environ.pop(SAFE_PATH, None)
        else:
            os.environ[SAFE_PATH] = usual


def _join(abandoned: Any) -> None:
    _worker.abandoned = abandoned


def _join_quietly(abandoned: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C too, and reports it once
    sys.stdout = sys.stderr  # what a task prints is no part of the result
    _join(abandoned)


def _results(
    pool: Executor, abandoned: Any, function: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    try:
        yield from pool.map(function, items)
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)
