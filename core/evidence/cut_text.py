"""Segmented sentences as flat arrays, in which a whole corpus is searched at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from cijie.core.arrays import Ints, Symbols, code_points, ranges
from cijie.core.evidence.steps import is_among
from cijie.core.text.folding import fold
from cijie.core.text.segmentation import Segmentation
from cijie.core.text.units import fuses

BAR = "|"
_FIRST_IDEOGRAPH = 0x2E80  # no run of letters or digits lies beyond, once folded
_PAST_UNICODE = np.uint32(0x110000)
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class CutText:
    """Each sentence ends with a line end. `cuts` holds where words start or end, in order."""

    characters: Symbols
    folded: Symbols
    cuts: Ints

    @classmethod
    def of(cls, sentences: Sequence[Segmentation]) -> Self:
        text = "".join(f"{sentence.text}\n" for sentence in sentences)
        offsets = np.cumsum([0, *(len(sentence.text) + 1 for sentence in sentences)])
        at_cut = np.zeros(len(text), dtype=np.bool_)
        for sentence, offset in zip(sentences, offsets, strict=False):
            at_cut[sentence.bounds + offset] = True
        return cls(code_points(text), code_points(fold(text)), np.flatnonzero(at_cut))

    @classmethod
    def of_spaced_lines(cls, text: str) -> Self:
        """What `of` makes of each line's words, several times as fast."""
        text = "".join(f"{' '.join(line.split())}\n" for line in text.split("\n"))
        characters, folded = code_points(text), code_points(fold(text))
        kept = characters != ord(" ")
        spaces = np.flatnonzero(~kept)
        near_runs = np.maximum(folded[spaces - 1], folded[spaces + 1]) < _FIRST_IDEOGRAPH
        kept[[at for at in spaces[near_runs].tolist() if fuses(text[at - 1], text[at + 1])]] = True
        is_blank = (characters == ord(" ")) | (characters == ord("\n"))
        at_cut = is_blank | np.roll(is_blank, 1)
        return cls(characters[kept], folded[kept], np.flatnonzero(at_cut[kept]))

    def string(self, start: int, end: int) -> str:
        return "".join(map(chr, self.characters[start:end].tolist()))

    def words(self, start: int, end: int) -> list[str]:
        first, past = self.cuts.searchsorted([start + 1, end])
        edges = [start, *self.cuts[first:past].tolist(), end]
        return list(filter(str.strip, map(self.string, edges, edges[1:])))

    def commonest(self, spans: Ints, limit: int) -> dict[str, int]:
        """The stretches that occur most often among these, each as it is cut."""
        starts, ends = spans.T
        lengths = ends - starts
        places = ranges(starts, lengths)
        offsets = places - np.repeat(starts, lengths)
        marked = (
            self.characters[places] + (is_among(self.cuts, places) & (offsets > 0)) * _PAST_UNICODE
        )
        weights = np.cumprod(np.full(lengths.max(initial=0), _MULTIPLIER))
        keys = np.add.reduceat(marked * weights[offsets], np.cumsum(lengths) - lengths)
        _, samples, counts = np.unique(keys, return_index=True, return_counts=True)
        order = np.lexsort((samples, -counts))[:limit]
        return {BAR.join(self.words(*spans[samples[row]])): int(counts[row]) for row in order}
