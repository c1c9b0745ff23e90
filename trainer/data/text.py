"""All training text as flat arrays, through the same pipeline that serves."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from cijie.core.arrays import Bools, Ints, Symbols
from cijie.core.text.constraints import Constraints
from cijie.core.text.segmentation import Segmentation
from cijie.core.text.units import Units, split_units


def gold_gaps(sentences: Sequence[Segmentation]) -> tuple[Units, Bools]:
    """The sentences as lines of units, and whether a word ends at each unit."""
    units = split_units("\n".join(sentence.text for sentence in sentences))
    offsets = np.cumsum([0, *(len(sentence.text) + 1 for sentence in sentences)])[:-1]
    ends = np.concatenate([sentence.bounds[:, 1] for sentence in sentences])
    ends_word = np.zeros(len(units.text) + 1, dtype=np.bool_)
    ends_word[ends + np.repeat(offsets, list(map(len, sentences)))] = True
    return units, ends_word[units.ends] | units.ends_line


@dataclass(frozen=True)
class TrainingText:
    """Each array has one item for each unit."""

    symbols: Symbols
    script: Ints
    ends_word: Bools
    ends_line: Bools
    certain_cut: Bools  # by a constraint, within a line
    corpus: Ints
    fold: Ints

    @classmethod
    def of(cls, corpora: Sequence[Sequence[Segmentation]], folds: int) -> Self:
        parts = []
        for number, sentences in enumerate(corpora):
            units, ends_word = gold_gaps(sentences)
            starts, ends = units.lines
            # Folds are stretches of the file, so that they hold out whole documents.
            fold = np.repeat(starts * folds // len(units), ends - starts)
            certain = Constraints.of(units).cuts & ~units.ends_line
            corpus = np.full(len(units), number)
            parts.append(
                cls(units.symbols, units.script, ends_word, units.ends_line, certain, corpus, fold)
            )
        return cls.joined(parts)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(cls)))

    def take(self, places: Ints) -> Self:
        return type(self)(*(getattr(self, f.name)[places] for f in fields(self)))

    def __len__(self) -> int:
        return len(self.symbols)


def stretches(is_last: Bools) -> tuple[Ints, Ints]:
    """The starts and ends of the stretches (words, lines) whose last units are marked."""
    ends = np.flatnonzero(is_last) + 1
    return np.append(0, ends)[:-1], ends
