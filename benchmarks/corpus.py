"""Time and memory of all that the Corpus page does with a long text.

python -m benchmarks.corpus corpora/PKU/train.txt
"""

import argparse
import resource
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from cijie.core.comparison.analysis import analyse, estimate_seconds
from cijie.core.comparison.export import package
from cijie.core.comparison.tables import disagreements_table
from cijie.core.cores import usable_cores
from cijie.core.evidence.grading import GradingEngine
from cijie.core.formats.reading import read_file
from cijie.core.formats.records import Output, Record
from cijie.core.models.loading import load_model
from cijie.workbench import texts
from cijie.workbench.workspace import open_workspace


def first_records(paths: Sequence[Path], characters: int) -> list[Record]:
    """Raw lines, never repeated: a repeated text would have too few strings to count."""
    records = []
    for path in paths:
        for record in read_file(path).records:
            records.append(replace(record, segmentation=None))
            characters -= len(record.text)
            if characters <= 0:
                return records
    sys.exit(f"The files are {characters:,} characters short.")


@contextmanager
def timed(step: str) -> Iterator[None]:
    started, processor = time.perf_counter(), time.process_time()
    yield
    seconds, processor = time.perf_counter() - started, time.process_time() - processor
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6
    print(f"| {step} | {seconds:.1f} | {processor:.1f} | {peak:.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--characters", type=int, default=1_000_000)
    parser.add_argument("--model", default="lstm")
    arguments = parser.parse_args()
    records = first_records(arguments.files, arguments.characters)
    engine = GradingEngine(load_model(arguments.model))
    estimate = estimate_seconds(engine, [record.text for record in records])
    print(
        f"{arguments.characters:,} characters in {len(records):,} lines, {arguments.model}, "
        f"{usable_cores()} cores. Segmentation is estimated at {estimate:.1f} s.\n"
    )
    print("| Step | Seconds | Processor seconds | Peak memory so far, MB |\n|---|---|---|---|")

    with (
        tempfile.TemporaryDirectory() as folder,
        open_workspace(f"sqlite:///{folder}/benchmark.db") as workspace,
    ):
        with timed("Store the text"):
            text = texts.add(workspace, "benchmark", records)
        with timed("Load it, segment it under all rows and analyse it"):
            analysis = analyse(engine, texts.records(workspace, text))
    with timed("Disagreements of one pair"):
        analysis.disagreements(analysis.criteria[:2])
    with timed(f"Table of all {len(analysis.disagreements()):,} disagreements"):
        disagreements_table(analysis, analysis.disagreements(), analysis.disagreements().select())
    for output in Output:
        with timed(f"Export all rows as {output}"):
            package(analysis.corpus.parts[0], records, analysis.criteria, output, engine.provenance)


if __name__ == "__main__":
    main()
