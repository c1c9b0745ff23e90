"""What `--cluster` costs, on a scheduler and two workers of this machine.

python -m benchmarks.cluster corpora/CNC/train.txt
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.streaming import write_input
from scripts.local_cluster import LoopbackCluster, running_cluster

# The arguments, and the share of the input: all rows take longer.
RUNS = {
    "Text, one row": ("segment --criterion PKU", 1.0),
    "JSONL, eleven rows": ("segment --criterion all --format jsonl", 0.4),
    "`compare`, eleven rows": ("compare --top 100", 0.5),
}
GROWTH = 4
MANY_WORKERS = 50


class Cost(NamedTuple):
    workers: float  # seconds of CPU
    client: float
    megabytes: float  # the client's peak


def measure(cluster: LoopbackCluster, *arguments: str) -> Cost:
    def spent() -> float:
        return sum(sum(psutil.Process(w.pid).cpu_times()[:2]) for w in cluster.processes[1:])

    command = [sys.executable, "-m", "cijie", *arguments]
    command += ["--cluster", cluster.address, "--out", os.devnull]
    before = spent()
    _, status, usage = os.wait4(os.posix_spawn(sys.executable, command, os.environ), 0)
    if status:
        sys.exit("The command failed.")
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(spent() - before, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 1e6)


def table_row(title: str, small: Cost, large: Cost, millions: float) -> str:
    """`millions` is how many more characters the large input has."""
    workers = (large.workers - small.workers) / millions
    client = (large.client - small.client) / millions
    hours = workers * 1000 / 3600
    minutes = max(workers / MANY_WORKERS, client) * 1000 / 60
    kept_busy = f"{workers / client:.0f}" if client > 0 else "not measurable"
    return (
        f"| {title} | {small.megabytes:.0f} and {large.megabytes:.0f} MB | {workers:.1f} s "
        f"| {client:.2f} s | {hours:.1f} | {minutes:.0f} min | {kept_busy} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="any text or corpus")
    parser.add_argument("--characters", type=int, default=2_000_000, help="the smaller input")
    parser.add_argument("--model", default="lstm")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, running_cluster(Path(scratch), 2) as cluster:
        path = Path(scratch, "input.txt")

        def cost(characters: float, command: str) -> Cost:
            write_input(arguments.file, path, int(characters))
            return measure(cluster, *command.split(), str(path), "--model", arguments.model)

        cost(arguments.characters / 4, "segment --criterion all")  # both workers load the model
        for title, (command, share) in RUNS.items():
            size = arguments.characters * share
            small, large = cost(size, command), cost(size * GROWTH, command)
            print(table_row(title, small, large, size * (GROWTH - 1) / 1e6), flush=True)


if __name__ == "__main__":
    main()
