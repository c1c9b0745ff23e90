"""A gold as one text, with an array for whatever is known of each gap."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from sys import intern

import numpy as np

from cijie.core.arrays import Bools, Floats, Ints
from cijie.core.engine import Engine
from cijie.core.errors import CijieError
from cijie.core.evidence.cut_text import CutText
from cijie.core.gold.places import Place
from cijie.core.progress import Progress
from cijie.core.rows import ModelRows, cut_lines
from cijie.core.text.cuts import with_cuts
from cijie.core.text.folding import fold
from cijie.core.text.segmentation import Segmentation, Span

MOST_CHARACTERS = 2_000_000
_SAMPLE_SENTENCES = 100


class GoldGaps:
    """Item `i` of an array is about the gap before character `i` of the joined text."""

    def __init__(self, gold: Mapping[int, Segmentation]) -> None:
        self.lines, self.sentences = list(gold), list(gold.values())
        self.offsets: Ints = np.cumsum([0, *(len(one.text) + 1 for one in self.sentences)])
        _check_size(int(self.offsets[-1]) - len(gold))
        _check_separators(self.sentences[:_SAMPLE_SENTENCES])
        self.text = "".join(f"{sentence.text}\n" for sentence in self.sentences)
        self.folded = fold(self.text)
        self.is_cut = np.zeros(len(self.text), dtype=np.bool_)
        self.is_cut[CutText.of(self.sentences).cuts] = True
        is_blank = np.fromiter(map(str.isspace, self.text), np.bool_)
        self.is_gap: Bools = ~is_blank & ~np.roll(is_blank, 1)  # one that is open to choice

    def chances(self, engine: Engine, criteria: Sequence[str], report: Progress) -> list[Floats]:
        """Each row's probability of a cut. Beside whitespace, it is as the gold has it."""
        table = np.zeros((len(criteria), len(self.text)), dtype=np.float32)
        texts = [sentence.text for sentence in self.sentences]
        results = cut_lines(texts, [ModelRows(engine, criteria)], report)
        for (start, end), rows in zip(pairwise(self.offsets.tolist()), results, strict=True):
            table[:, start + 1 : end - 1] = [rows[name].probabilities for name in criteria]
        return list(np.where(self.is_gap, table, self.is_cut))

    @cached_property
    def reach(self) -> tuple[list[int], list[int]]:
        """For each gap, the gold's nearest cut before it and after it."""
        cuts, gaps = np.flatnonzero(self.is_cut), np.arange(len(self.text))
        before = cuts.take(cuts.searchsorted(gaps) - 1, mode="clip")
        after = cuts.take(cuts.searchsorted(gaps, side="right"), mode="clip")
        return before.tolist(), after.tolist()

    def pieces(self) -> Iterator[tuple[str, str]]:
        """For each gap, the two words that a cut there would leave, folded."""
        for gap, (start, end) in enumerate(zip(*self.reach, strict=True)):
            yield intern(self.folded[start:gap]), intern(self.folded[gap:end])

    def differing(self, other: Bools) -> Iterator[tuple[Span, Ints]]:
        """Each stretch that is cut otherwise, between two shared cuts, with the gaps at issue."""
        shared, gaps = np.flatnonzero(self.is_cut & other), np.flatnonzero(self.is_cut != other)
        slots, firsts = np.unique(shared.searchsorted(gaps), return_index=True)
        for slot, inside in zip(slots, np.split(gaps, firsts)[1:], strict=True):
            yield (int(shared[slot - 1]), int(shared[slot])), inside

    def place(self, span: Span, flipped: Iterable[int] = ()) -> Place:
        """A stretch in its own sentence. Its other reading differs at the `flipped` gaps."""
        start, end = span
        number = int(self.offsets.searchsorted(start, side="right")) - 1
        cuts = set((np.flatnonzero(self.is_cut[start + 1 : end]) + start + 1).tolist())
        words, other = (
            tuple(self.text[a:b] for a, b in pairwise([start, *sorted(reading), end]))
            for reading in (cuts, cuts.symmetric_difference(flipped))
        )
        offset, text = int(self.offsets[number]), self.sentences[number].text
        return Place(self.lines[number], text, start - offset, end - offset, words, other)

    def recut(self, is_cut: Bools) -> dict[int, Segmentation]:
        """The gold with these cuts."""
        gold = dict(zip(self.lines, self.sentences, strict=True))
        changed = self.offsets.searchsorted(np.flatnonzero(is_cut != self.is_cut), side="right")
        for number in np.unique(changed - 1).tolist():
            cuts = np.flatnonzero(is_cut[self.offsets[number] : self.offsets[number + 1]])
            gold[self.lines[number]] = with_cuts(self.sentences[number].text, cuts.tolist())
        return gold


def numbered(keys: Iterable[Hashable]) -> Ints:
    """A number for each key, the same for equal ones."""
    numbers: dict[Hashable, int] = {}
    return np.fromiter((numbers.setdefault(key, len(numbers)) for key in keys), np.int64)


def _check_size(characters: int) -> None:
    if not characters:
        raise CijieError("The gold has no words.")
    if characters > MOST_CHARACTERS:
        raise CijieError(
            "This gold has {count:,} characters, and the limit is {limit:,}. Take it in parts.",
            count=characters,
            limit=MOST_CHARACTERS,
        )


def _check_separators(sentences: Sequence[Segmentation]) -> None:
    """In 我们 / 来 / 了, each slash was read as a word, and would be joined to its neighbours."""
    between = [word for sentence in sentences for word in sentence.words[1::2]]
    for mark in "/|":
        count = sum(fold(word) == mark for word in between)
        if count > 1 and count * 3 > len(between) * 2:
            raise CijieError(
                "This gold has {mark} between its words. Part them by spaces alone.", mark=mark
            )
