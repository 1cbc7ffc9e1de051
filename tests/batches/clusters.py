"""A Dask scheduler and its workers on loopback, each stopped by its own handle."""

import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager

from distributed import Client

from tests.servers import free_port, listening

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def cluster(workers):
    """Its address, and the process of each one-thread worker."""
    port, dask = free_port(), [sys.executable, "-m", "dask"]
    address = f"tcp://127.0.0.1:{port}"
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        scheduler = [*dask, "scheduler", "--port", str(port), *LOOPBACK]
        stack.enter_context(listening(scheduler, port, cwd=folder))
        worker = [*dask, "worker", address, "--no-nanny", "--nthreads", "1", *LOOPBACK]
        processes = []
        for _ in range(workers):
            command = [*worker, "--local-directory", folder]
            process = subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
            processes.append(stack.enter_context(process))
            stack.callback(process.kill)
        if workers:
            with Client(address, set_as_default=False) as client:
                client.wait_for_workers(workers, timeout=120)
        yield address, processes
