"""Batches on an existing Dask cluster, which reruns those of a worker that dies."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from typing import TypeVar

from bricklearn.comparison.batch import Batch
from learner.errors import BadInput, RunFailed

try:
    from distributed import Client, KilledWorker, rpc
    from distributed.security import Security
except ImportError:
    raise BadInput("--scheduler needs Dask: install bricklearn with its [cluster] extra.") from None

PATIENCE_SECONDS = 10

Outcome = TypeVar("Outcome")


def on_cluster(address: str, job: Callable[[Batch], Outcome], batches: list[Batch]) -> Iterator[Outcome]:
    with _connect(address) as client:
        try:
            client.wait_for_workers(1, timeout=PATIENCE_SECONDS)
        except TimeoutError:
            raise RunFailed(f"The scheduler has no workers. Start one: dask worker {address}") from None
        try:
            for future in client.map(job, batches, pure=False):
                yield future.result()
        except (KilledWorker, CancelledError, OSError, ImportError) as error:
            raise RunFailed(
                f"The cluster at {address} failed: {error}. Every worker needs this same bricklearn."
            ) from None


def _connect(address: str) -> Client:
    async def greet() -> None:
        async with rpc(address, connection_args=Security().get_connection_args("client")) as scheduler:
            await scheduler.identity()

    try:
        # Dask's own timeout does not cover a port that accepts and says nothing, such as its dashboard's.
        asyncio.run(asyncio.wait_for(greet(), PATIENCE_SECONDS))
        return Client(address, timeout=PATIENCE_SECONDS, set_as_default=False)
    except ValueError as error:
        raise BadInput(f"--scheduler {address} is not an address such as tcp://host:8786: {error}.") from None
    except OSError:
        raise RunFailed(f"No Dask scheduler answers at {address}. Start one: dask scheduler") from None
