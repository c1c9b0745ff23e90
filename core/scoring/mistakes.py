"""Where an output departs from the gold, and how often it does so in the same way."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from cijie.core.scoring.counts import paired_words
from cijie.core.text.segmentation import Segmentation

EXAMPLE_CONTEXT = 100  # characters on either side, which is the whole of most sentences

_Reading = tuple[str, ...]


class Mistake(NamedTuple):
    gold: _Reading
    output: _Reading
    occurrences: int
    example: str


class MistakeTally:
    """A mistake is a stretch between two cuts that both sides make, with none shared inside."""

    def __init__(self) -> None:
        self._counts: Counter[tuple[_Reading, _Reading]] = Counter()
        self._examples: dict[tuple[_Reading, _Reading], str] = {}

    def add(self, gold: Sequence[Segmentation], predicted: Iterable[Segmentation]) -> None:
        for sentence, (wanted, given) in zip(gold, paired_words(gold, predicted), strict=True):
            for in_gold, in_output in _stretches(wanted, given):
                key = tuple(wanted[in_gold]), tuple(given[in_output])
                self._counts[key] += 1
                if key not in self._examples:
                    edges = sentence.bounds[in_gold]
                    start = max(int(edges[0, 0]) - EXAMPLE_CONTEXT, 0)
                    self._examples[key] = sentence.text[start : edges[-1, 1] + EXAMPLE_CONTEXT]

    def most_common(self, limit: int) -> list[Mistake]:
        return [
            Mistake(*key, occurrences, self._examples[key])
            for key, occurrences in self._counts.most_common(limit)
        ]


def _stretches(wanted: list[str], given: list[str]) -> Iterator[tuple[slice, slice]]:
    if wanted == given:
        return
    output_cuts = {cut: n for n, cut in enumerate(accumulate(map(len, given), initial=0))}
    gold_cuts = enumerate(accumulate(map(len, wanted), initial=0))
    shared = [(n, output_cuts[cut]) for n, cut in gold_cuts if cut in output_cuts]
    for (gold_start, start), (gold_end, end) in pairwise(shared):
        if gold_end - gold_start > 1 or end - start > 1:
            yield slice(gold_start, gold_end), slice(start, end)
