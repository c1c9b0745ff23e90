"""The one scorer: a word is right when its start and its end match the gold's."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import astuple, dataclass
from itertools import accumulate, pairwise

from core.errors import CijieError
from core.segmentation import Segmentation, Span

_HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}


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
        return Counts(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))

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
        self._words = frozenset(word.translate(_HALF_WIDTH) for word in set(words))

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and word.translate(_HALF_WIDTH) in self._words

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
    rows = ((c.gold, c.predicted, c.correct, c.oov, c.oov_correct) for c in sentences)
    return Counts(*map(sum, zip(*rows, strict=True)))


def count_each(
    gold: Iterable[Segmentation],
    predicted: Iterable[Segmentation],
    known_words: Container[str] | None = None,
) -> list[Counts]:
    """The counts of each sentence. The two sides must have the same text, whitespace aside."""
    counts = []
    for wanted, given in paired_words(gold, predicted):
        found = set(packed_spans(given))
        right = [span in found for span in packed_spans(wanted)]
        oov = []
        if known_words is not None:
            oov = [hit for word, hit in zip(wanted, right, strict=True) if word not in known_words]
        counts.append(Counts(len(wanted), len(given), sum(right), len(oov), sum(oov)))
    return counts


def packed_spans(words: Iterable[str]) -> Iterator[Span]:
    """Where the words lie when they are joined with nothing."""
    return pairwise(accumulate(map(len, words), initial=0))


def paired_words(
    gold: Iterable[Segmentation], predicted: Iterable[Segmentation]
) -> Iterator[tuple[list[str], list[str]]]:
    """The words of both sides, sentence by sentence, or an error at the first difference."""
    golds, outputs = list(gold), list(predicted)
    for number, pair in enumerate(zip(golds, outputs, strict=False), start=1):
        wanted, given = (["".join(word.split()) for word in side.words] for side in pair)
        _require_same_text(number, "".join(wanted), "".join(given))
        yield wanted, given
    if len(golds) != len(outputs):
        raise CijieError(
            "The texts differ at sentence {number}: the gold has {gold} sentences and the output "
            "has {output}.",
            number=min(len(golds), len(outputs)) + 1,
            gold=len(golds),
            output=len(outputs),
        )


def _require_same_text(number: int, gold: str, output: str) -> None:
    if gold != output:
        pairs = enumerate(zip(gold, output, strict=False))
        at = next((n for n, (a, b) in pairs if a != b), min(len(gold), len(output)))
        context = slice(max(at - 5, 0), at + 6)
        raise CijieError(
            "The texts differ in sentence {number}, at character {position}: the gold has "
            "{gold!r} and the output has {output!r}.",
            number=number,
            position=at + 1,
            gold=gold[context],
            output=output[context],
        )
