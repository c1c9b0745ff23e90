"""More examples of a convention that a corpus shows with too few words.

WTB never cuts off 们, but has it almost only in pronouns. A graft is one of its sentences in
which 我们 gives way to 老师们, with a stem from a corpus that does cut there.
"""

import unicodedata
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cijie.core.arrays import Ints
from cijie.trainer.data.text import TrainingText, stretches

_EXPECTED_ALONE = 10  # times that a bound suffix would stand alone, at the other corpora's rate
# These two tell a suffix from a character that only occurs in a few names.
_FINAL_SHARE = 0.95
_STEMS = 5


def with_grafts(text: TrainingText, share: float, seed: int) -> TrainingText:
    """Each corpus that has bound suffixes grows by this share of its lines."""
    if not share:
        return text
    random = np.random.default_rng(seed)
    words = _CorpusWords(text)
    grafts = [
        words.graft(host, donor)
        for corpus in np.unique(text.corpus).tolist()
        for host, donor in words.pairs(corpus, share, random)
    ]
    grown = TrainingText.joined([text, *grafts])
    return grown.take(np.argsort(grown.corpus, kind="stable"))


class _CorpusWords:
    """The words of all corpora, numbered in order."""

    def __init__(self, text: TrainingText) -> None:
        self._text = text
        self._starts, self._ends = stretches(text.ends_word)
        self._line_starts, self._line_ends = stretches(text.ends_line)
        self._corpus, self._last = text.corpus[self._starts], text.symbols[self._ends - 1]
        is_alone = self._ends - self._starts == 1
        self._follows_a_stem = is_alone & ~(text.ends_line | text.certain_cut)[self._starts - 1]

    def pairs(
        self, corpus: int, share: float, random: np.random.Generator
    ) -> Iterator[tuple[int, int]]:
        """A word of the corpus that ends in a bound suffix, and that suffix alone in another."""
        suffixes = self._bound_suffixes(corpus)
        hosts = np.flatnonzero((self._corpus == corpus) & np.isin(self._last, suffixes))
        if len(hosts):
            donors = {s: np.flatnonzero(self._follows_a_stem & (self._last == s)) for s in suffixes}
            lines = np.count_nonzero(self._text.corpus[self._line_starts] == corpus)
            for host in random.choice(hosts, round(share * lines)).tolist():
                donor = int(random.choice(donors[self._last[host]]))
                if unicodedata.category(chr(self._last[donor - 1]))[0] != "P":
                    yield host, donor

    def graft(self, host: int, donor: int) -> TrainingText:
        """The host's line, with the donor's stem in place of its own."""
        start, suffix = self._starts[host], self._ends[host] - 1
        number = self._line_ends.searchsorted(start, side="right")
        stem = self._text.take(np.arange(self._starts[donor - 1], self._starts[donor]))
        stem = replace(
            stem,
            ends_word=np.zeros_like(stem.ends_word),
            corpus=np.full(len(stem), self._corpus[host]),
            fold=np.full(len(stem), self._text.fold[start]),
        )
        before = self._text.take(np.arange(self._line_starts[number], start))
        after = self._text.take(np.arange(suffix, self._line_ends[number]))
        return TrainingText.joined([before, stem, after])

    def _bound_suffixes(self, corpus: int) -> list[int]:
        """Symbols that end words of this corpus and begin none, though others cut them off."""
        symbols = self._text.symbols
        size = int(symbols.max()) + 1

        def tally(places: Ints) -> Ints:
            return np.bincount(symbols[places], minlength=size)

        is_own, is_own_word = self._text.corpus == corpus, self._corpus == corpus
        seen, lasts = tally(np.flatnonzero(is_own)), self._ends[is_own_word] - 1
        alone_elsewhere = tally(self._starts[self._follows_a_stem & ~is_own_word])
        expected_alone = seen * alone_elsewhere / tally(np.flatnonzero(~is_own)).clip(min=1)
        is_bound = (expected_alone >= _EXPECTED_ALONE) & (tally(self._starts[is_own_word]) == 0)
        is_bound &= tally(lasts) >= _FINAL_SHARE * seen
        return [
            suffix
            for suffix in np.flatnonzero(is_bound).tolist()
            if len(set(symbols[lasts[symbols[lasts] == suffix] - 1])) >= _STEMS
        ]
