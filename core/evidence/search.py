"""Asks segmented text how it cuts a string or a pattern."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from cijie.core.arrays import Ints, code_points
from cijie.core.errors import CijieError
from cijie.core.evidence.atlas import cell_of, places_by_reading
from cijie.core.evidence.constructions import Construction, shipped_inventory
from cijie.core.evidence.cut_text import BAR, CutText
from cijie.core.evidence.matching import NO_READING
from cijie.core.evidence.patterns import parse_pattern
from cijie.core.evidence.steps import is_among
from cijie.core.formats.records import Record
from cijie.core.text.folding import fold
from cijie.core.translation import Translator

_CONTEXT = 16  # characters on each side
_MOST_READINGS = 64


class Basis(StrEnum):
    """What an attestation rests on. The first two are exact."""

    TEXT = "text"
    COUNTS = "counts"
    LENGTHS = "lengths"
    WORDS = "words"
    NOTHING = "nothing"

    def describe(self, t: Translator) -> str:
        if self is Basis.TEXT:
            return t("Counted in the text.")
        if self is Basis.COUNTS:
            return t("From the shipped counts of the training text.")
        if self is Basis.LENGTHS:
            return t(
                "The shipped counts know digits and letters by their number only, so these are "
                "for any run of about that length. Install the corpora for this very string."
            )
        if self is Basis.WORDS:
            return t(
                "A rough count: the shipped counts hold only words and recurring pairs of "
                "characters, without their context. Install the corpora to count every match."
            )
        return t(
            "The shipped counts hold only words and recurring pairs of characters, and cannot "
            "answer this. Install the corpora to count it."
        )


class CorpusLine(NamedTuple):
    """A match in its context, with spaces between the words."""

    number: int
    reading: str
    left: str
    match: str
    right: str


@dataclass(frozen=True)
class Attestation:
    """One corpus's answer. A count is None where it is not known."""

    basis: Basis
    whole: int | None  # as exactly one word
    inside: int | None  # uncut, in a longer word
    cut: int | None
    readings: Mapping[str, int] = field(default_factory=dict)
    strings: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    lines: Sequence[CorpusLine] = ()


@dataclass(frozen=True)
class Query:
    """A pattern, or one of the atlas's constructions, named in braces."""

    source: str
    construction: Construction
    is_in_atlas: bool

    @property
    def string(self) -> str | None:
        """The one string that it matches, folded, if it is no more than that."""
        return None if self.is_in_atlas else self.construction.pattern.string

    @property
    def may_mean_a_cut(self) -> bool:
        """Readings are printed as 两|个, which as a pattern is 两 or 个."""
        source = fold(self.source)
        return BAR in source and not set(source) & set("(\\")

    @property
    def related(self) -> list[Construction]:
        """The constructions of the atlas that it is a case of."""
        if self.is_in_atlas or not self.string:
            return [self.construction] * self.is_in_atlas
        folded, edges = code_points(self.string), np.array([0, len(self.string)])
        constructions = shipped_inventory().constructions.values()
        return [one for one in constructions if one.find(folded).at_word_edges(edges).any()]


@dataclass(frozen=True)
class Answer:
    query: Query
    criteria: Mapping[str, Attestation]

    def as_json(self) -> dict[str, object]:
        return {
            "query": self.query.source,
            "criteria": {
                name: asdict(found) | {"lines": [line._asdict() for line in found.lines]}
                for name, found in self.criteria.items()
            },
            "constructions": [construction.name for construction in self.query.related],
        }


def parse_query(source: str) -> Query:
    classes, constructions = shipped_inventory()
    name = fold(source).strip()
    if name[:1] + name[-1:] == "{}" and name[1:-1] in constructions and name[1:-1] not in classes:
        return Query(source, constructions[name[1:-1]], is_in_atlas=True)
    pattern = parse_pattern(source, classes)
    return Query(source, Construction(source, pattern, pattern.shape), is_in_atlas=False)


def search_text(query: Query, text: CutText, lines: int = 0) -> Attestation:
    """With up to `lines` concordance lines for each reading, from all parts of the text."""
    matches = query.construction.find(text.folded)
    if query.is_in_atlas:
        matches = matches.select(matches.readings(text.cuts) != NO_READING)
    is_cut = matches.cuts_inside(text.cuts) > 0
    # What a construction has beyond an open edge is a part of it.
    is_word = query.is_in_atlas | is_among(text.cuts, matches.spans).all(axis=1)
    places = places_by_reading(query.construction, matches, text)
    if len(places) > _MOST_READINGS:
        raise CijieError(
            "This pattern is cut in over {limit} ways. Put a + at only the joints that matter.",
            limit=_MOST_READINGS,
        )
    cell = cell_of(places, text)
    whole, inside, cut = (int(x.sum()) for x in (~is_cut & is_word, ~is_cut & ~is_word, is_cut))
    found = _concordance(places, text, lines) if lines else []
    return Attestation(Basis.TEXT, whole, inside, cut, cell.readings, cell.strings, found)


def search_gold(query: Query, records: Sequence[Record], lines: int = 0) -> Attestation:
    """As `search_text`, with each line under the number that its record has."""
    gold = [(record.line, record.segmentation) for record in records if record.segmentation]
    text = CutText.of([sentence for _, sentence in gold])
    numbers = [
        number for number, sentence in gold for _ in sentence.text.replace("\r", "\n").split("\n")
    ]
    found = search_text(query, text, lines)
    return replace(found, lines=[x._replace(number=numbers[x.number - 1]) for x in found.lines])


def _concordance(places: Mapping[str, Ints], text: CutText, most: int) -> list[CorpusLine]:
    line_ends = np.append(-1, np.flatnonzero(text.folded == ord("\n")))
    lines = []
    for reading, spans in places.items():
        spread = np.linspace(0, len(spans) - 1, min(most, len(spans))).round().astype(np.int64)
        for start, end in spans[spread].tolist():
            number = int(line_ends.searchsorted(start))
            first = max(line_ends[number - 1] + 1, start - _CONTEXT)
            last = min(line_ends[number], end + _CONTEXT)
            stretches = ((first, start), (start, end), (end, last))
            lines.append(
                CorpusLine(number, reading, *(" ".join(text.words(*s)) for s in stretches))
            )
    return lines
