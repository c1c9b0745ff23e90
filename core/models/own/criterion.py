"""A learned criterion: logistic regression over what its base model's rows say at each gap."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from cijie.core.arrays import Bools, Bytes, Floats, Hashes, Ints, Symbols, ranges
from cijie.core.criteria import ALL, BUILT_IN, UNC
from cijie.core.errors import CijieError
from cijie.core.models.lexicon import CorpusCounts, Lexicon, StringIndex
from cijie.core.models.model import Model
from cijie.core.models.own.features import Features, counts_of, gap_features
from cijie.core.text.units import Units

OWN_ROW = "own"
LONGEST_NAME = 30

_NAME = re.compile(rf"\w[\w.-]{{0,{LONGEST_NAME - 1}}}")


class Weights(NamedTuple):
    measures: Floats
    hashes: Hashes  # of the patterns seen in training, ascending
    patterns: Floats

    def chances(self, features: Features) -> Floats:
        slots = self.hashes.searchsorted(features.patterns).clip(max=len(self.hashes) - 1)
        known = self.hashes[slots] == features.patterns
        # Summed row by row: a matrix product may round a line differently in another batch.
        scores = (features.measures * self.measures).sum(axis=1)
        scores += (self.patterns[slots] * known).sum(axis=1)
        return np.asarray(0.5 + np.tanh(scores / 2) / 2, dtype=np.float32)


@dataclass(frozen=True)
class OwnCriterion:
    name: str
    base: Model
    anchor: str  # the base's row that was closest to the gold
    lexicon: Lexicon  # the gold's own counts, in its first row
    weights: Weights

    def gaps(
        self, units: Units, suggested: Ints, cuts: Bools, rows: Mapping[str, Floats]
    ) -> Floats:
        """`rows` holds the base model's prediction for each of its criteria."""
        if not len(units):
            return np.zeros(0, dtype=np.float32)
        own_counts = counts_of(self.lexicon, units, 0)
        chances = self.weights.chances(features_over(self.base, units, cuts, rows, own_counts))
        # A gold set cannot teach when to take a suggestion, so the anchor's judgement is kept.
        anchor = np.where(cuts, np.float32(1), rows[self.anchor])
        taken = _gaps_of_taken_words(suggested, anchor > 0.5)
        chances[taken] = anchor[taken]
        return chances

    def knows(self, units: Units, spans: Ints) -> Bools:
        return self.lexicon.has_words(units.symbols, spans, 0)

    def __reduce__(self) -> tuple[Any, ...]:
        """By value, since another process may reach neither its folder nor its database."""
        strings, counts = self.lexicon.index.strings, self.lexicon.counts(OWN_ROW)
        return _unpickled, (self.name, self.base, self.anchor, strings, counts, self.weights)


def _unpickled(
    name: str,
    base: Model,
    anchor: str,
    strings: Sequence[Symbols],
    counts: CorpusCounts,
    weights: Weights,
) -> OwnCriterion:
    # Of a single corpus, the pooled counts are its own.
    lexicon = Lexicon(StringIndex(strings), (OWN_ROW, UNC), lambda _: counts)
    return OwnCriterion(name, base, anchor, lexicon, weights)


def features_over(
    base: Model, units: Units, cuts: Bools, rows: Mapping[str, Floats], own_counts: Bytes
) -> Features:
    chances = np.stack([rows[name] for name in base.criteria], axis=1)
    chances[cuts] = 1
    pooled = counts_of(base.lexicon, units, base.lexicon.rows.index(UNC))
    return gap_features(units, chances, own_counts, pooled)


def _gaps_of_taken_words(suggested: Ints, is_cut: Bools) -> Ints:
    """The gaps within and around the suggestions that are exactly one word."""
    starts, ends = suggested.T
    before = np.append(0, np.cumsum(is_cut))
    taken = is_cut[starts - 1] & is_cut[ends - 1] & (before[ends - 1] == before[starts])
    return ranges(starts[taken] - 1, (ends - starts)[taken] + 1)


def check_name(name: str, rows: Sequence[str] = ()) -> None:
    if not _NAME.fullmatch(name):
        raise CijieError(
            "{name!r} cannot name a criterion. Use up to {limit} letters, digits or Chinese "
            "characters, with - . or _ in place of spaces.",
            name=name,
            limit=LONGEST_NAME,
        )
    if name.casefold() in map(str.casefold, (*BUILT_IN, UNC, ALL, *rows)):
        raise CijieError("{name} is a built-in name. Choose another.", name=name)
