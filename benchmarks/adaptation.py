"""How a learned criterion improves with the size of its gold.

    python -m benchmarks.adaptation FOLDER [--split dev]

The folder holds train.txt, dev.txt and test.txt, segmented.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from cijie.core.annotation.work import shuffled
from cijie.core.formats.reading import read_segmented
from cijie.core.models.loading import load_model
from cijie.core.scoring.bootstrap import differences
from cijie.core.scoring.counts import Counts, total
from cijie.core.text.segmentation import Segmentation
from cijie.trainer.adaptation.learning import BASE_MODEL, closest_row, learn, score

SIZES = (30, 100, 300, 1000)
SEEDS = (1, 2, 3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    arguments = parser.parse_args()
    train, test = (
        read_segmented(arguments.folder / f"{n}.txt") for n in ("train", arguments.split)
    )
    base = load_model(BASE_MODEL)
    best, built_in = closest_row(test, base)

    def counts_from(gold: Sequence[Segmentation]) -> list[Counts]:
        return score(learn(gold, "own", base, closest_row(gold, base)[0]), test)

    def removed(counts: Sequence[Counts]) -> float:
        return 1 - (100 - _f1(counts)) / (100 - _f1(built_in))

    print(f"With `{BASE_MODEL}` {base.manifest.checksum[:8]}, ", end="")
    print(f"the best built-in row is {best}, with word F1 {_f1(built_in):.2f}.\n")
    print("| Sentences | Word F1 | Gain (95% interval) | Errors removed | Random samples |")
    print("|---:|---:|---:|---:|---:|")
    for size in SIZES:
        counts = counts_from(train[:size])
        gain = (100 * value for value in differences(counts, built_in)["f1"])
        samples = ([train[n] for n in shuffled(range(len(train)), seed)[:size]] for seed in SEEDS)
        shares = [removed(counts_from(sample)) for sample in samples]
        cells = (
            f"{size:,}",
            f"{_f1(counts):.2f}",
            "{:+.2f} ({:+.2f} to {:+.2f})".format(*gain),
            f"{removed(counts):.1%}",
            f"{fmean(shares):.1%} ({min(shares):.1%} to {max(shares):.1%})",
        )
        print(f"| {' | '.join(cells)} |", flush=True)


def _f1(counts: Sequence[Counts]) -> float:
    return 100 * (total(counts).f1 or 0)


if __name__ == "__main__":
    main()
