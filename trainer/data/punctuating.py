"""Punctuation for a corpus that has none, since the text that users bring does."""

import random
from collections.abc import Sequence

import regex

from cijie.core.text.alignment import from_words
from cijie.core.text.segmentation import Segmentation

_MARK = regex.compile(r"\p{P}")
_PAUSES, _STOPS = "，，，，，、；：", "。。。。？！"
_MOST_CLAUSES = 6


def has_punctuation(sentences: Sequence[Segmentation]) -> bool:
    return any(_MARK.search(sentence.text) for sentence in sentences)


def with_punctuation(
    clauses: Sequence[Segmentation], share: float, seed: int
) -> list[Segmentation]:
    """That share of the runs of lines as sentences, with a mark after each line.

    A corpus with any punctuation of its own stays as it is.
    """
    if not share or has_punctuation(clauses):
        return list(clauses)
    chance = random.Random(seed)
    sentences: list[Segmentation] = []
    start = 0
    while run := clauses[start : start + chance.randint(1, _MOST_CLAUSES)]:
        start += len(run)
        if chance.random() < share:
            words = [word for clause in run for word in (*clause.words, chance.choice(_PAUSES))]
            sentences.append(from_words([*words[:-1], chance.choice(_STOPS)]))
        else:
            sentences.extend(run)
    return sentences


def clauses_of(sentences: Sequence[Segmentation]) -> list[Segmentation]:
    """The stretches between the marks, as they are cut."""
    parts = (part for s in sentences for part in _MARK.split(" ".join(s.words)))
    return [from_words(words) for words in map(str.split, parts) if words]
