"""How many planted errors `cijie audit` finds, beside the gap probability alone.

    python -m benchmarks.audit FILE... [--han]

One sentence in five has a random gap flipped. An error is found if it lies inside one of the first
findings, a third more than were planted. The criterion is not given.
"""

import argparse
import random
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from cijie.core.engine import Engine
from cijie.core.formats.decoding import HAN
from cijie.core.formats.reading import read_segmented
from cijie.core.gold.audit import audit
from cijie.core.gold.gaps import GoldGaps
from cijie.core.models.loading import load_model
from cijie.core.progress import unwatched
from cijie.core.text.cuts import cuts_of, with_cuts
from cijie.core.text.segmentation import Segmentation

MOST_SENTENCES = 4_000
SEED = 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--han", action="store_true", help="only gaps between two Han characters")
    arguments = parser.parse_args()
    engine = Engine(load_model("lstm"))
    print(f"With `lstm` {engine.provenance.checksum}.\n")
    print("| Gold | Row taken | Planted | Gap probability | Audit |\n|---|---|---:|---:|---:|")
    sums = np.zeros(3, dtype=int)
    for path in arguments.files:
        gold = dict(enumerate(read_segmented(path)[:MOST_SENTENCES]))
        planted = plant(gold, only_han=arguments.han)
        result, first = audit(gold, engine), len(planted) * 4 // 3
        spans = [(one.line, one.start, one.end) for one in result.findings[:first]]
        plain = _least_likely(gold, engine, result.criterion, first)
        counts = len(planted), count_found(planted, plain), count_found(planted, spans)
        sums += counts
        print(_row(path.parent.name, result.criterion, *counts), flush=True)
    print(_row("All", "", *sums))


def plant(gold: dict[int, Segmentation], *, only_han: bool) -> dict[int, int]:
    """Changes the gold, and returns the flipped gap of each line. One beside a Han character."""
    chance, planted = random.Random(SEED), {}
    for line in chance.sample(list(gold), len(gold) // 5):
        text = gold[line].text
        pairs = {gap: text[gap - 1 : gap + 1] for gap in range(1, len(text))}
        gaps = [g for g, p in pairs.items() if len(HAN.findall(p)) > only_han and " " not in p]
        if gaps:
            planted[line] = chance.choice(gaps)
            gold[line] = with_cuts(text, set(cuts_of(gold[line])) ^ {planted[line]})
    return planted


def _least_likely(
    gold: Mapping[int, Segmentation], engine: Engine, criterion: str, count: int
) -> Iterable[tuple[int, int, int]]:
    gaps = GoldGaps(gold)
    (row,) = gaps.chances(engine, [criterion], unwatched)
    worst = np.argsort(-np.abs(row - gaps.is_cut), kind="stable")[:count].tolist()
    places = (gaps.place((gap - 1, gap + 1)) for gap in worst)
    return [(place.line, place.start, place.end) for place in places]


def count_found(planted: Mapping[int, int], spans: Iterable[tuple[int, int, int]]) -> int:
    return len({line for line, start, end in spans if start < planted.get(line, 0) < end})


def _row(name: str, criterion: str, planted: int, plain: int, found: int) -> str:
    return f"| {name} | {criterion} | {planted:,} | {plain / planted:.1%} | {found / planted:.1%} |"


if __name__ == "__main__":
    main()
