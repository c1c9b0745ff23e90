"""A gold's likely mistakes, in one ranked list."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from cijie.core.annotation.consistency import readings_of
from cijie.core.arrays import Bools, Floats
from cijie.core.criteria import resolve_one
from cijie.core.engine import Engine
from cijie.core.gold.gaps import GoldGaps
from cijie.core.gold.places import Place
from cijie.core.gold.suspicion import suspicion
from cijie.core.models.lexicon import Evidence
from cijie.core.progress import Progress, unwatched
from cijie.core.scoring.counts import total
from cijie.core.scoring.ranking import counts_by_criterion
from cijie.core.text.segmentation import Segmentation, Span

if TYPE_CHECKING:
    import pandas as pd

_WORTH_A_LOOK = -2.0  # log odds: about one in eight
_PLAUSIBLE = -4.0
_FEWEST_IN_CORPUS = 3
_MOST_LINES = 100  # in an export, where each finding repeats them
_COLUMNS = ("line", "start", "end", "left", "words", "other", "right", "score", "other_lines")
_SAMPLE_CHARACTERS = 4_000


@dataclass(frozen=True)
class Finding(Place):
    """`other` is the cut that the evidence suggests."""

    score: float  # the log odds that the evidence gives against the gold
    lines: tuple[int, ...]  # of all the findings with these words and this other cut
    other_lines: tuple[int, ...]  # where the gold itself has the other cut
    corpus: Evidence | None  # the string in the criterion's training text

    @property
    def is_contradicted(self) -> bool:
        """Whether the training text mostly has the other cut. It counts whole strings and cut."""
        if not self.corpus:
            return False
        counts = self.corpus.whole, self.corpus.cut
        agreeing, against = (counts[len(words) > 1] for words in (self.words, self.other))
        return against >= _FEWEST_IN_CORPUS and against > 2 * agreeing

    @property
    def has_witness(self) -> bool:
        """Whether people have made the other cut, and not only the model."""
        return bool(self.other_lines) or self.is_contradicted

    def as_json(self) -> dict[str, Any]:
        return {
            "line": self.line,
            "start": self.start,
            "end": self.end,
            "words": list(self.words),
            "other": list(self.other),
            "score": self.score,
            "left": self.left,
            "right": self.right,
            "lines": list(self.lines[:_MOST_LINES]),
            "other_lines": list(self.other_lines[:_MOST_LINES]),
            "corpus": vars(self.corpus) if self.corpus else None,
        }


@dataclass(frozen=True)
class Audit:
    criterion: str
    findings: list[Finding] = field(repr=False)  # one for each place, the likeliest first

    @property
    def groups(self) -> list[list[Finding]]:
        """The findings with the same words and the same other cut, in the order of their first."""
        return _grouped(self.findings)

    def in_lines(self, lines: Container[int]) -> Self:
        return replace(self, findings=[one for one in self.findings if one.line in lines])

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        rows = [
            (
                *(one.line, one.start, one.end, one.left),
                *(" ".join(one.words), " ".join(one.other), one.right, one.score),
                " ".join(map(str, one.other_lines[:_MOST_LINES])),
            )
            for one in self.findings
        ]
        return pd.DataFrame(rows, columns=list(_COLUMNS))


class _Suspect(NamedTuple):
    score: float
    span: Span
    place: Place


def audit(
    gold: Mapping[int, Segmentation],
    engine: Engine,
    criterion: str | None = None,
    report: Progress = unwatched,
) -> Audit:
    """`gold` holds the sentences by line. With no `criterion`, the closest is taken."""
    gaps = GoldGaps(gold)
    criterion = resolve_one(criterion or _closest(gaps, engine), engine.model.criteria)
    # The model's pass is about half of the work.
    (row,) = gaps.chances(engine, [criterion], lambda done, whole: report(done, 2 * whole))
    lexicon = engine.model.lexicon
    odds = suspicion(gaps, row, lexicon)
    report(4, 5)
    readings = readings_of(gaps.sentences)

    @cache
    def lines_with(words: tuple[str, ...]) -> tuple[int, ...]:
        cuts = tuple(accumulate(map(len, words[:-1])))
        places = readings.get("".join(words), {}).get(cuts, ())
        return tuple(dict.fromkeys(gaps.lines[number] for number, _ in places))

    suspects = list(_suspects(gaps, row > 0.5, odds))
    strings = [suspect.place.string for suspect in suspects]
    counts = lexicon.evidence(strings, criterion) if criterion in lexicon.rows and strings else {}
    findings = []
    for score, span, place in suspects:
        corpus = counts.get(place.string)
        corpus = corpus if corpus and any(vars(corpus).values()) else None
        finding = Finding(
            **vars(place), score=score, lines=(), other_lines=lines_with(place.other), corpus=corpus
        )
        if score > _WORTH_A_LOOK or finding.has_witness:
            findings.append((span, finding))
    return Audit(criterion, _ranked(_apart(findings, len(gaps.text))))


def _closest(gaps: GoldGaps, engine: Engine) -> str:
    """On sentences from all over the gold. An own criterion may have learned its mistakes."""
    sample = gaps.sentences[:: max(len(gaps.text) // _SAMPLE_CHARACTERS, 1)]
    counts = counts_by_criterion(sample, engine, engine.model.manifest.criteria)
    return max(counts, key=lambda name: total(counts[name]).f1 or 0)


def _suspects(gaps: GoldGaps, row: Bools, odds: Floats) -> Iterator[_Suspect]:
    """What the row cuts otherwise, then each gap that looks wrong alone."""
    for span, flipped in gaps.differing(row):
        score, weakest = float(odds[flipped].max()), float(odds[flipped].min())
        if weakest > _PLAUSIBLE or score <= _WORTH_A_LOOK:
            yield _Suspect(score, span, gaps.place(span, flipped.tolist()))
    starts, ends = gaps.reach
    for gap in np.flatnonzero(odds > _WORTH_A_LOOK).tolist():
        span = starts[gap], ends[gap]
        yield _Suspect(float(odds[gap]), span, gaps.place(span, [gap]))


def _apart(findings: Sequence[tuple[Span, Finding]], size: int) -> Iterator[Finding]:
    """One mistake makes its neighbours look wrong, so of those that overlap the likeliest stays."""
    is_taken = np.zeros(size, dtype=np.bool_)
    for (start, end), finding in sorted(findings, key=lambda item: -item[1].score):
        if not is_taken[start:end].any():
            is_taken[start:end] = True
            yield finding


def _ranked(findings: Iterable[Finding]) -> list[Finding]:
    """The first of a witnessed group stands for it, with the odds that any of it is wrong."""
    ranked = []
    for first, *others in _grouped(findings):
        lines = tuple(sorted({finding.line for finding in (first, *others)}))
        if others and first.has_witness:
            surprise = np.logaddexp(0, [finding.score for finding in (first, *others)]).sum()
            first = replace(first, score=float(surprise + np.log(-np.expm1(-surprise))))
        ranked += [replace(finding, lines=lines) for finding in (first, *others)]
    return sorted(ranked, key=lambda finding: (-finding.score, finding.line, finding.start))


def _grouped(findings: Iterable[Finding]) -> list[list[Finding]]:
    groups = defaultdict(list)
    for finding in findings:
        groups[finding.words, finding.other].append(finding)
    return list(groups.values())
