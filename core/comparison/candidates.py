"""Frequent strings that may deserve a dictionary entry: the models do not know them, or waver."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import compress
from statistics import geometric_mean

import numpy as np
import regex

from cijie.core.comparison.corpus import CUT_MARK
from cijie.core.comparison.parts import AnyCorpus
from cijie.core.comparison.recurring import Recurring, find_recurring
from cijie.core.comparison.statistics import training_counts
from cijie.core.comparison.strings import containing
from cijie.core.criteria import UNC
from cijie.core.models.lexicon import Lexicon

_HAN = regex.compile(r"\p{Han}")

# Shares of readings that keep a string whole: nearly all, enough to call it a word, nearly none.
_SETTLED, _WORDLIKE, _RARELY = 0.9, 0.4, 0.15
_WAVERING = 0.1
_MOST_LEANING = 0.8  # beyond this, the string is a piece of a longer one
_LEAST_COHESION = 6.0
# Rates in the training text, by which phrases such as 不知道 and 什么原因 are told from terms.
_FUNCTION_WORD_RATE = 1e-3
_EVERYDAY_RATE = 1.5e-4
_LEAST_KEYNESS = 20  # how many times commoner here than in training a known word must be


class Reason(StrEnum):
    UNKNOWN = "unknown"  # no training word, though the rows make it a word
    INCONSISTENT = "inconsistent"  # now one word, now cut
    COMPOUND = "compound"  # no training word and nearly always cut, but its parts keep together


@dataclass(frozen=True)
class Candidate:
    term: str
    frequency: int
    reason: Reason
    kept_whole: float  # the share of rows and places in which it is one word
    usual_cut: str  # how it is most often cut, if it ever is
    training_count: int  # as one word, in all the training text


def find_candidates(corpus: AnyCorpus, lexicon: Lexicon) -> list[Candidate]:
    """The most frequent first. Added rows have no say, unless there are no others."""
    rows = len(corpus.criteria) - len(corpus.added) or len(corpus.criteria)
    found = [item for item in find_recurring(corpus.parts, rows) if _is_unit(item)]
    strings = list({s for item in found for s in (item.string, *item.usual_cut.split(CUT_MARK))})
    counts = training_counts(lexicon, lexicon.lookup(strings), UNC)
    trained = dict(zip(strings, counts.tolist(), strict=True))
    training_tokens = int(lexicon.counts(UNC).whole.sum())
    rates = {string: (count + 1) / training_tokens for string, count in trained.items()}
    tokens = sum(np.count_nonzero(part.closes[:rows]) for part in corpus.parts) / rows

    candidates = []
    for item in found:
        term = item.string
        if trained[term]:
            is_key = item.frequency / tokens > _LEAST_KEYNESS * rates[term]
            reason = Reason.INCONSISTENT if is_key and item.wavering >= _WAVERING else None
        else:
            reason = _reason_for_unknown(item, rates)
        if reason:
            candidates.append(
                Candidate(
                    term, item.frequency, reason, item.kept_whole, item.usual_cut, trained[term]
                )
            )
    return sorted(candidates, key=lambda candidate: (-candidate.frequency, candidate.term))


def select_candidates(
    candidates: Sequence[Candidate], search: str = "", reason: Reason | None = None
) -> list[Candidate]:
    fitting = compress(candidates, containing([item.term for item in candidates], search))
    return [item for item in fitting if reason in (None, item.reason)]


def _is_unit(item: Recurring) -> bool:
    """Whether it is a whole of some kind, rather than a fragment or a chance sequence."""
    stands_alone = item.leaning < _MOST_LEANING or item.kept_whole >= _SETTLED
    holds_together = item.cohesion >= _LEAST_COHESION or item.kept_whole >= _WORDLIKE
    return stands_alone and holds_together and bool(_HAN.search(item.string))


def _reason_for_unknown(item: Recurring, rates: Mapping[str, float]) -> Reason | None:
    if item.kept_whole >= _SETTLED:
        return Reason.UNKNOWN
    if item.kept_whole < _WORDLIKE:
        parts = [rates[part] for part in item.usual_cut.split(CUT_MARK)]
        if max(parts) > _FUNCTION_WORD_RATE or geometric_mean(parts) > _EVERYDAY_RATE:
            return None
    return Reason.INCONSISTENT if item.kept_whole > _RARELY else Reason.COMPOUND
