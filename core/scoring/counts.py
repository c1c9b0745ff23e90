"""The one scorer: a word is right when its start and its end match the gold's."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise, zip_longest

from cijie.core.errors import CijieError
from cijie.core.text.alignment import first_difference
from cijie.core.text.segmentation import Segmentation, Span

_HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}


def half_width(text: str) -> str:
    return text.translate(_HALF_WIDTH)


def share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


@dataclass(frozen=True, slots=True)
class Counts:
    """Numbers of words. They add up, and a measure is None where it would divide by zero."""

    gold: int = 0
    predicted: int = 0
    correct: int = 0
    oov: int = 0
    oov_correct: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return total([self, other])

    @property
    def fields(self) -> tuple[int, int, int, int, int]:
        return self.gold, self.predicted, self.correct, self.oov, self.oov_correct

    @property
    def precision(self) -> float | None:
        return share(self.correct, self.predicted)

    @property
    def recall(self) -> float | None:
        return share(self.correct, self.gold)

    @property
    def f1(self) -> float | None:
        return share(2 * self.correct, self.gold + self.predicted)

    @property
    def error_rate(self) -> float | None:
        """The share of gold words that were not found."""
        return share(self.gold - self.correct, self.gold)

    @property
    def oov_rate(self) -> float | None:
        return share(self.oov, self.gold)

    @property
    def oov_recall(self) -> float | None:
        return share(self.oov_correct, self.oov)

    @property
    def iv_recall(self) -> float | None:
        return share(self.correct - self.oov_correct, self.gold - self.oov)


class KnownWords:
    """The words that are not out of vocabulary, whatever the width of their characters."""

    def __init__(self, words: Iterable[str]) -> None:
        self._words = frozenset(map(half_width, set(words)))

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and half_width(word) in self._words

    def __iter__(self) -> Iterator[str]:
        return iter(self._words)

    def __len__(self) -> int:
        return len(self._words)


def count(
    gold: Segmentation | Iterable[Segmentation],
    predicted: Segmentation | Iterable[Segmentation],
    known_words: Container[str] | None = None,
) -> Counts:
    """The counts of one sentence, or pooled over many. Without known words, no word is OOV."""
    sentences = count_each(
        [gold] if isinstance(gold, Segmentation) else gold,
        [predicted] if isinstance(predicted, Segmentation) else predicted,
        known_words,
    )
    return total(sentences)


def total(sentences: Iterable[Counts]) -> Counts:
    return Counts(*map(sum, zip(*(counts.fields for counts in sentences), strict=True)))


def count_each(
    gold: Iterable[Segmentation],
    predicted: Iterable[Segmentation],
    known_words: Container[str] | None = None,
) -> list[Counts]:
    """The counts of each sentence. The two sides must have the same text, whitespace aside."""
    counts = []
    for wanted, given in paired_words(gold, predicted):
        found = set(_packed_spans(given))
        right = [span in found for span in _packed_spans(wanted)]
        oov = []
        if known_words is not None:
            oov = [hit for word, hit in zip(wanted, right, strict=True) if word not in known_words]
        counts.append(Counts(len(wanted), len(given), sum(right), len(oov), sum(oov)))
    return counts


def word_spans(sentence: Segmentation) -> frozenset[Span]:
    """For many comparisons of one text: the words that two have in common are the correct ones."""
    return frozenset(_packed_spans(_packed_words(sentence)))


def _packed_spans(words: Iterable[str]) -> Iterator[Span]:
    """Where the words lie when they are joined with nothing."""
    return pairwise(accumulate(map(len, words), initial=0))


def paired_words(
    gold: Iterable[Segmentation], predicted: Iterable[Segmentation]
) -> Iterator[tuple[list[str], list[str]]]:
    """The words of both sides, sentence by sentence, or an error at the first difference."""
    for number, pair in enumerate(zip_longest(gold, predicted), start=1):
        wanted, given = ([] if side is None else _packed_words(side) for side in pair)
        if difference := first_difference("".join(wanted), "".join(given)):
            raise CijieError(
                "The texts differ in sentence {number}, at character {position}: the gold has "
                "{gold!r} and the output has {output!r}.",
                number=number,
                **difference._asdict(),
            )
        yield wanted, given


def _packed_words(sentence: Segmentation) -> list[str]:
    """A forced entry may hold a space, which the other side need not have."""
    words = sentence.words
    return words if len(sentence.text.split()) < 2 else ["".join(word.split()) for word in words]
