"""Workers on a Dask cluster. They are sent where each batch is, and read it themselves."""

import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from core.batches.workers import Workers
from core.findings import InputError, quoted

PATIENCE_SECONDS = 10.0
"""How long to wait for the scheduler to answer, and for it to have a worker."""
_ADDRESS = re.compile(r"tcp://(\[[0-9a-fA-F:]+\]|[\w.-]+):(?P<port>\d{1,5})")


@contextmanager
def cluster_workers(address: str, files: Sequence[Path]) -> Iterator[Workers]:
    """The cluster's workers, once each is known to have this version and these files."""
    with _connected(address) as client, threadpool_limits(1):
        cluster = _Cluster(client, address)
        with cluster.explained():
            cluster.require_a_worker()
            cluster.require_the_version()
            cluster.require_files(files)
            threads = sum(client.nthreads().values())
        yield Workers(cluster.submit, 2 * threads + 1)


@dataclass(frozen=True)
class _Cluster:
    client: Any
    address: str

    def submit(self, work: Callable[..., Any], *arguments: Any) -> "_Pending":
        # As one partial, since Dask would search the arguments for tasks of its own.
        task = partial(_on_one_core, work, *arguments)
        with self.explained():
            return _Pending(self, self.client.submit(task, pure=False))

    def require_a_worker(self) -> None:
        try:
            self.client.wait_for_workers(1, timeout=PATIENCE_SECONDS)
        except TimeoutError:
            raise InputError(
                f"The cluster at {self.address} has no workers.",
                f"Start one with: dask worker {self.address}",
            ) from None

    def require_the_version(self) -> None:
        ours = version("foldline")
        for worker, theirs in self.client.run(version, "foldline", on_error="return").items():
            if theirs != ours:
                has = f"Foldline {theirs}" if isinstance(theirs, str) else "no Foldline"
                raise InputError(
                    f"The worker at {worker} has {has}, and this is Foldline {ours}.",
                    "Install the same version on the scheduler and on every worker.",
                )

    def require_files(self, files: Sequence[Path]) -> None:
        ours = _sizes(files)
        for worker, theirs in self.client.run(_sizes, list(files)).items():
            for file, our, their in zip(files, ours, theirs, strict=True):
                if their != our:
                    problem = "cannot read" if their is None else "has another file as"
                    raise InputError(
                        f"The worker at {worker} {problem} {quoted(file, 200)}.",
                        "Give every worker the same files at the same path.",
                    )

    @contextmanager
    def explained(self) -> Iterator[None]:
        from distributed import KilledWorker
        from distributed.client import ClosedClientError

        try:
            yield
        except KilledWorker:
            raise InputError(
                f"One batch ended every worker that tried it, on the cluster at {self.address}.",
                "Look at the workers' logs, and give them more memory.",
            ) from None
        except (CancelledError, ClosedClientError, OSError) as error:
            raise InputError(
                f"The work on the cluster at {self.address} was cut off: {quoted(error, 200)}.",
                "Check the scheduler and its workers, and run it again.",
            ) from None


@dataclass(frozen=True)
class _Pending:
    cluster: _Cluster
    future: Any

    def result(self) -> Any:
        """Dask gives a lost worker's batches to another, and would wait for ever for one."""
        with self.cluster.explained():
            while True:
                with suppress(TimeoutError):
                    return self.future.result(PATIENCE_SECONDS)
                self.cluster.require_a_worker()


def _connected(address: str) -> Any:
    parts = _ADDRESS.fullmatch(address) if isinstance(address, str) else None
    if parts is None or int(parts["port"]) >= 2**16:
        raise InputError(
            f"{quoted(address)} is not a cluster's address.", "Write it as tcp://HOST:PORT."
        )
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "A cluster needs Dask, which is not installed.",
            "Install Foldline with its extra, as foldline[cluster].",
        ) from None
    try:
        return Client(address, timeout=PATIENCE_SECONDS, set_as_default=False)
    except OSError:
        raise InputError(
            f"No Dask scheduler answers at {address}.",
            "Check the address, and that the scheduler is running.",
        ) from None


def _on_one_core(work: Callable[..., Any], *arguments: Any) -> Any:
    """As on this computer, so that sums are added in the same order."""
    with threadpool_limits(1):
        return work(*arguments)


def _sizes(files: Sequence[Path]) -> list[int | None]:
    return [file.stat().st_size if file.is_file() else None for file in files]
