"""The columns of Chou et al.'s Table 7, counted as they count them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from cijie.core.scoring.counts import half_width, share
from cijie.trainer.data.corpora import SPLITS, Corpus

_DIGITS = re.compile(r"[0-9]+")
_LETTERS = re.compile(r"[A-Za-z]+")


@dataclass(frozen=True)
class SplitStatistics:
    corpus: str
    split: str
    characters: int
    sentences: int
    words: int
    unique_characters: int
    unique_words: int
    oov_rate: float | None  # against this corpus's train.txt
    mean_sentence_length: float | None


def statistics(corpus: Corpus) -> Iterator[SplitStatistics]:
    """Text is folded to half-width, and a run of digits or of letters counts as one character."""
    known: Counter[str] | None = None
    for split in filter(corpus.has, SPLITS):
        lines = [line for line in corpus.text(split).split("\n") if line.strip()]
        words: Counter[str] = Counter()
        for word, times in Counter(word for line in lines for word in line.split()).items():
            words[_LETTERS.sub("a", _DIGITS.sub("0", half_width(word)))] += times
        known = words if split == "train" else known
        unknown = sum(times for word, times in words.items() if known and word not in known)
        characters = sum(len(word) * times for word, times in words.items())
        yield SplitStatistics(
            corpus=corpus.name,
            split=split,
            characters=characters,
            sentences=len(lines),
            words=words.total(),
            unique_characters=len(set("".join(words))),
            unique_words=len(words),
            oov_rate=share(unknown, words.total()) if known else None,
            mean_sentence_length=share(characters, len(lines)),
        )
