"""Memory and time of `cijie segment` at one and at ten times the input.

python -m benchmarks.streaming corpora/PKU/train.txt
"""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

from cijie.core.formats.reading import Reader

RUNS = (("text", "UNC"), ("jsonl", "all"), ("csv", "UNC"))


def write_input(source: Path, target: Path, characters: int) -> None:
    """Raw lines of the source, from its start again if it is too short."""
    with target.open("w", encoding="utf-8") as out:
        while True:
            before = characters
            with source.open("rb") as file:
                for record in Reader(source.name, file):
                    if characters <= 0:
                        return
                    out.write(f"{record.text}\n")
                    characters -= len(record.text)
            if characters == before:
                sys.exit(f"{source} holds no text.")


def measure(*arguments: str) -> tuple[float, float]:
    """Seconds and peak megabytes of the whole process, its start included."""
    command = [sys.executable, "-m", "cijie", "segment", *arguments, "--out", os.devnull]
    started = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(sys.executable, command, os.environ), 0)
    if status:
        sys.exit("cijie segment failed.")
    unit = 1 if sys.platform == "darwin" else 1024
    return time.perf_counter() - started, usage.ru_maxrss * unit / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="any text or corpus")
    parser.add_argument("--characters", type=int, default=300_000, help="the smaller input")
    parser.add_argument("--model", default="lstm")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        sizes = (1, arguments.characters, 10 * arguments.characters)
        line, *inputs = (Path(scratch, f"{size}.txt") for size in sizes)
        for path, size in zip((line, *inputs), sizes, strict=True):
            write_input(arguments.file, path, size)
        start = min(measure(str(line), "--model", arguments.model)[0] for _ in range(3))
        print(f"One line, from a cold start: {start:.2f} s\n")
        print("| Format | Criteria | Characters | Seconds | Peak MB |\n|---|---|--:|--:|--:|")
        for output, criteria in RUNS:
            options = ("--format", output, "--criterion", criteria, "--model", arguments.model)
            for path, size in zip(inputs, sizes[1:], strict=True):
                seconds, peak = measure(str(path), *options)
                print(
                    f"| {output} | {criteria} | {size:,} | {seconds:.1f} | {peak:.0f} |", flush=True
                )


if __name__ == "__main__":
    main()
