"""How long another tool's output takes to align, and how much of it is still scored.

python -m benchmarks.alignment GOLD.txt
"""

import argparse
import random
import time
from collections.abc import Callable
from pathlib import Path

from cijie.core.errors import CijieError
from cijie.core.formats.reading import read_file
from cijie.core.formats.records import Record
from cijie.core.outside.aligned import align_row
from cijie.core.scoring.counts import count_each, total
from cijie.core.scoring.inputs import sentences_of

_ASCII_MARKS = str.maketrans("，。“”：；（）", ',."":;()')


def _dropping(share: float) -> Callable[[str], str]:
    chance = random.Random(0)
    return lambda text: "".join(c for c in text if c.isspace() or chance.random() > share)


CHANGES: dict[str, Callable[[str], str]] = {
    "nothing": str,
    "slashes, and ASCII marks": lambda text: text.translate(_ASCII_MARKS).replace(" ", "/"),
    "closing quotes on the next line": lambda text: text.replace("”\n", "\n” "),
    "1% of characters dropped": _dropping(0.01),
    "the same, all on one line": lambda text: _dropping(0.01)(text).replace("\n", " "),
    "lines in reverse": lambda text: "\n".join(reversed(text.split("\n"))),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path)
    records = read_file(parser.parse_args().gold, words=True).records
    gold = sentences_of(records)
    words = sum(map(len, gold))
    print(f"{words:,} words")
    for name, change in CHANGES.items():
        lines = change("\n".join(map(str, gold))).split("\n")
        started = time.process_time()
        try:
            row = align_row(name, records, [Record(line) for line in lines])
        except CijieError:
            print(f"{name}: refused in {time.process_time() - started:.2f} s of CPU")
            continue
        seconds = time.process_time() - started
        pairs = [row.scorable(line, sentence) for line, sentence in enumerate(gold)]
        counts = total(count_each((pair[0] for pair in pairs), (pair[1] for pair in pairs)))
        print(
            f"{name}: {seconds:.2f} s of CPU, {counts.gold / words:.1%} scored, F1 {counts.f1:.2%}"
        )


if __name__ == "__main__":
    main()
