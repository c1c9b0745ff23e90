"""Prints a random sample of each construction's counted matches, to check its pattern by.

python -m scripts.sample_constructions CORPORA SEED [NAME...]
"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from cijie.core.criteria import ALL
from cijie.core.evidence.atlas import shipped_atlas
from cijie.core.evidence.constructions import Construction
from cijie.core.evidence.cut_text import CutText
from cijie.core.evidence.matching import NO_READING
from cijie.trainer.data.index import chosen_corpora, indexed_text

SIZE, CONTEXT = 30, 2


def sample(construction: Construction, texts: Sequence[CutText], seed: int) -> Iterator[str]:
    """A corpus's share grows with the square root of its matches, or CNC would have most."""
    places, weights = [], []
    for text in texts:
        matches = construction.find(text.folded)
        spans = matches.word_spans(text.cuts)[matches.readings(text.cuts) != NO_READING].tolist()
        places += [(text, start, end) for start, end in spans]
        weights += [max(len(spans), 1) ** -0.5] * len(spans)
    chances = np.array(weights) / sum(weights)
    random = np.random.default_rng(seed)
    for number in random.choice(len(places), min(SIZE, len(places)), replace=False, p=chances):
        text, start, end = places[number]
        left, right = text.string(max(start - CONTEXT, 0), start), text.string(end, end + CONTEXT)
        yield f"{left}[{text.string(start, end)}]{right}".replace("\n", "/")


def main(folder: str, seed: str, *names: str) -> None:
    texts = list(map(indexed_text, chosen_corpora(Path(folder), [ALL])))
    for construction in shipped_atlas().narrowed(names).constructions:
        print(construction.name, *sample(construction, texts, int(seed)))


if __name__ == "__main__":
    main(*sys.argv[1:])
