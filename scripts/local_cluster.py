"""A real Dask scheduler and workers on loopback, for tests and benchmarks."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_PATIENCE_SECONDS = 120
_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class LoopbackCluster:
    """Its workers have one thread each, and no nanny to start them again."""

    def __init__(self, folder: Path) -> None:
        self.scheduler_file = folder / "scheduler.json"
        self.processes: list[subprocess.Popen[bytes]] = []
        self._folder = folder

    @property
    def address(self) -> str:
        return str(json.loads(self.scheduler_file.read_bytes())["address"])

    def start_scheduler(self) -> subprocess.Popen[bytes]:
        return self._start("scheduler", "Scheduler at", "--port", "0")

    def start_worker(self) -> subprocess.Popen[bytes]:
        return self._start("worker", "Registered to", "--nthreads", "1", "--no-nanny")

    def _start(self, role: str, is_ready: str, *options: str) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *_LOOPBACK, *options]
        command += ["--scheduler-file", str(self.scheduler_file)]
        settings = {"CIJIE_THREADS": "1", "DASK_TEMPORARY_DIRECTORY": str(self._folder)}
        log = self._folder / f"{role}-{len(self.processes)}.log"
        with log.open("wb") as output:
            process = subprocess.Popen(command, env=os.environ | settings, stderr=output)
        self.processes.append(process)
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not (is_ready.encode() in log.read_bytes() and self._is_announced()):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"The {role} did not start:\n{log.read_text(errors='replace')}")
            time.sleep(0.05)
        return process

    def _is_announced(self) -> bool:
        return self.scheduler_file.exists() and self.scheduler_file.stat().st_size > 0


@contextmanager
def running_cluster(folder: Path, workers: int) -> Iterator[LoopbackCluster]:
    cluster = LoopbackCluster(folder)
    try:
        cluster.start_scheduler()
        for _ in range(workers):
            cluster.start_worker()
        yield cluster
    finally:
        for process in cluster.processes:
            process.kill()
            process.wait()
