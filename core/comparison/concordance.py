"""A string in its context, with where it came from and how each row cuts it there."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cijie.core.arrays import Ints, code_points
from cijie.core.comparison.analysis import Analysis
from cijie.core.comparison.corpus import SegmentedCorpus
from cijie.core.comparison.parts import placed_parts
from cijie.core.text.segmentation import Span

CONTEXT = 14  # characters on each side
LONGEST_PASSAGE = 300  # it has to fit in a URL

_SENTENCE_ENDS = "。！？!?；"


@dataclass(frozen=True)
class Line:
    source: str
    number: int
    left: str
    match: str
    right: str
    passage: str  # the whole line, or the part of a long one that holds the match
    readings: dict[str, tuple[str, ...]]  # the criteria behind each way to cut the match


def concordance(analysis: Analysis, spans: Ints, criteria: Sequence[str]) -> list[Line]:
    lines: dict[int, Line] = {}
    lines_before = 0
    for offset, part in placed_parts(analysis.corpus):
        inside = np.flatnonzero((spans[:, 0] >= offset) & (spans[:, 0] < offset + len(part.text)))
        for which in inside[spans[inside, 0].argsort()].tolist():  # a spool is read in order
            start, end = (spans[which] - offset).tolist()
            number = part.line_at(start)
            first, last = int(part.offsets[number]), int(part.offsets[number + 1]) - 1
            lines[which] = Line(
                *analysis.places[lines_before + number],
                left=part.text[max(first, start - CONTEXT) : start],
                match=part.text[start:end],
                right=part.text[end : min(last, end + CONTEXT)],
                passage=_passage(part.text, (first, last), (start, end)),
                readings=part.readings(start, end, criteria),
            )
        lines_before += len(part)
    return [lines[which] for which in range(len(spans))]


def occurrences(corpus: SegmentedCorpus, string: str) -> Ints:
    """The places of a string where some row cuts at both its ends."""
    starts = np.flatnonzero(corpus.opens.any(axis=0))
    spans = _holding(corpus, starts[starts + len(string) < len(corpus.text)], string)
    starts, ends = spans.T
    return spans[(corpus.opens[:, starts] & corpus.closes[:, ends - 1]).any(axis=0)]


def word_occurrences(corpus: SegmentedCorpus, word: str, criterion: str) -> Ints:
    """The places where a row has exactly this word."""
    starts, ends = corpus.words(corpus.criteria.index(criterion))
    return _holding(corpus, starts[ends - starts == len(word)], word)


def _holding(corpus: SegmentedCorpus, starts: Ints, string: str) -> Ints:
    codes = code_points(corpus.text)
    for offset, character in enumerate(string):
        starts = starts[codes[starts + offset] == ord(character)]
    return np.stack([starts, starts + len(string)], axis=1)


def _passage(text: str, line: Span, match: Span) -> str:
    """Whole where possible, since the model's cuts depend on the whole line."""
    (first, last), (start, end) = line, match
    reach = max(LONGEST_PASSAGE - (end - start), 0) // 2
    if last - first > LONGEST_PASSAGE:
        if first < start - reach:
            stops = [text.find(mark, start - reach, start) + 1 for mark in _SENTENCE_ENDS]
            first = min(filter(None, stops), default=start - reach)
        if last > end + reach:
            stops = [text.rfind(mark, end, end + reach) + 1 for mark in _SENTENCE_ENDS]
            last = max(stops) or end + reach
    return text[first:last][:LONGEST_PASSAGE]
