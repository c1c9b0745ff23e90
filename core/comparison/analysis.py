"""From the lines of a text to all that is reported about it."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from threading import Lock
from time import perf_counter

import numpy as np
from numpy.typing import NDArray

from cijie.core.batching import batches, line_weight
from cijie.core.comparison.candidates import Candidate, find_candidates
from cijie.core.comparison.corpus import SegmentedCorpus
from cijie.core.comparison.disagreements import Disagreements
from cijie.core.comparison.outside import imported_rows, parallel_files
from cijie.core.comparison.parts import AnyCorpus, SpooledCorpus, own_records
from cijie.core.comparison.statistics import WordCounts, agreement_matrix
from cijie.core.criteria import ALL, resolve
from cijie.core.engine import Engine
from cijie.core.errors import CijieError, CijieWarning
from cijie.core.formats.records import Record
from cijie.core.models.lexicon import Lexicon
from cijie.core.nesting.extremes import EXTREMES, WithExtremes
from cijie.core.outside.added import NO_ADDED_ROWS, AddedRows
from cijie.core.outside.aligned import AlignedRow
from cijie.core.progress import Progress, unwatched
from cijie.core.rows import GivenRow, ModelRows, RowSource, cut_lines
from cijie.core.scoring.closest import Closest, closest_standard
from cijie.core.spool import Spool

# What the counting adds to the time of segmentation, in seconds for each second under `lstm`.
_COUNTING_SHARE = 0.2
_DISAGREEMENT_TABLES_KEPT = 3
_PART_CHARACTERS = 200_000
_PLACES = 10_000  # in one batch of their spool
_PROBE_SECONDS = 1.5


@dataclass(frozen=True)
class Analysis:
    corpus: AnyCorpus
    places: Sequence[tuple[str, int]]  # the file and the line number of each line
    agreement: NDArray[np.float64]
    words: WordCounts
    candidates: list[Candidate]
    _disagreements: dict[tuple[tuple[str, ...], bool, bool], Disagreements] = field(
        default_factory=dict
    )
    _lock: Lock = field(default_factory=Lock)

    @property
    def criteria(self) -> tuple[str, ...]:
        return self.corpus.criteria

    @property
    def notices(self) -> list[CijieWarning]:
        notice = CijieWarning(
            "Lines left out of the comparison, since an added row lacks them: {count:,}.",
            count=len(self.corpus.left_out),
        )
        return [notice] if self.corpus.left_out else []

    @property
    def closest(self) -> dict[str, Closest]:
        """For each outside row, among the criteria that were compared."""
        standards = [name for name in self.criteria if name not in self.corpus.added]
        found = {
            name: closest_standard(dict(zip(standards, f1.tolist(), strict=False)))
            for name, f1 in zip(self.criteria, self.agreement, strict=True)
            if name not in (*standards, *EXTREMES)
        }
        return {name: closest for name, closest in found.items() if closest}

    @property
    def size(self) -> int:
        """Roughly the bytes that it holds, with all the disagreement tables that it may keep."""
        by_character = 5 * len(self.criteria) + 4 + 30 * _DISAGREEMENT_TABLES_KEPT
        by_word = 13 * len(self.criteria) + 100
        return self.corpus.characters * by_character + len(self.words.words) * by_word

    def disagreements(
        self, criteria: Sequence[str] = (), *, group_numbers: bool = True, sure_only: bool = False
    ) -> Disagreements:
        """Among some of the rows, or all. Fewer rows agree on more cuts, so places are shorter."""
        key = (tuple(criteria) or self.criteria, group_numbers, sure_only)
        with self._lock:
            found = self._disagreements.pop(key, None)
            if found is None:
                found = Disagreements(
                    self.corpus, key[0], group_numbers=group_numbers, sure_only=sure_only
                )
            self._disagreements[key] = found
            if len(self._disagreements) > _DISAGREEMENT_TABLES_KEPT:
                del self._disagreements[next(iter(self._disagreements))]
        return found


def analyse(
    engine: Engine,
    records: Sequence[Record],
    criteria: str | Iterable[str] = ALL,
    report: Progress = unwatched,
    added: AddedRows = NO_ADDED_ROWS,
    *,
    in_parts: bool = False,
) -> Analysis:
    """Words that came with every record are on offer as rows. The added rows come after them.

    `in_parts` gives the same results from a `SpooledCorpus`, for a text of any length.
    """
    if not any(record.text.strip() for record in records):
        raise CijieError("There is no text to analyse.")
    known = engine.model.criteria
    text, files = parallel_files(records, [*known, *added.names])
    imported = {} if files else imported_rows(text)
    asked = resolve(criteria, [*known, *imported, *(row.name for row in files), *added.names])
    names = [name for name in asked if name in known]
    outside = [
        *(GivenRow(name, imported[name]) for name in asked if name in imported),
        *files,
        *added.sources(text, known),
    ]
    changes = {row.name: row.changes if isinstance(row, AlignedRow) else () for row in outside}
    changes |= dict.fromkeys(added.extremes, ())
    if len(names) + len(outside) < 2:
        raise CijieError("A comparison needs at least two different criteria.")
    lacking = {line for row in outside if isinstance(row, AlignedRow) for line in row.lacking}
    if len(lacking) == len(text):
        raise CijieError("No line has words in every row. Give files of the same text.")

    characters = sum(len(record.text) for record in text)
    share = _COUNTING_SHARE if engine.model.manifest.kind == "lstm" else 0
    sources: list[RowSource] = [ModelRows(engine, names)] if names else []
    results = cut_lines(
        (record.text for record in text),
        [WithExtremes([*sources, *outside], added.extremes)],
        lambda done, _: report(done, characters * (1 + share)),
    )
    lines = (record.text for number, record in enumerate(text) if number not in lacking)
    kept = (rows for number, rows in enumerate(results) if number not in lacking)
    parts = (
        SegmentedCorpus.collect(part, [*names, *changes], islice(kept, len(part)))
        for part in batches(lines, _PART_CHARACTERS if in_parts else sys.maxsize, line_weight)
    )
    left_out = tuple(sorted(lacking))
    corpus: AnyCorpus
    if in_parts:
        corpus = SpooledCorpus(parts, changes, left_out)
    else:
        corpus = replace(next(parts), added=changes, left_out=left_out)
    return summarise(
        corpus,
        records,
        engine.model.lexicon,
        lambda done, total: report(
            characters * (1 + share * done / total), characters * (1 + share)
        ),
    )


def summarise(
    corpus: AnyCorpus,
    records: Sequence[Record],
    lexicon: Lexicon,
    report: Progress = unwatched,
) -> Analysis:
    """All that follows from the cuts. `records` are those that `analyse` was given."""
    words = WordCounts(corpus, lexicon)
    report(0.3, 1)
    candidates = find_candidates(corpus, lexicon)
    report(0.7, 1)
    places = Spool(batches(((r.source, r.line) for r in own_records(corpus, records)), _PLACES))
    analysis = Analysis(corpus, places, agreement_matrix(corpus), words, candidates)
    analysis.disagreements()
    report(1, 1)
    return analysis


def estimate_seconds(engine: Engine, lines: Sequence[str], criteria: str = ALL) -> float:
    """How long the rows would take here, from a second or two of work on lines from all over."""
    window = engine.model.manifest.window
    # Shuffled, since a text often starts with titles; cut, since one line may be a whole book.
    sample = (lines[n][:window] for n in np.random.default_rng(0).permutation(len(lines)))
    engine.compare(lines[0][:10])  # the first call also reads the corpus counts
    started, done = perf_counter(), 0
    batch: list[str] = []
    for number, line in enumerate(sample, start=1):
        batch.append(line)
        # Batches double, so a quick model is not judged by the cost of a call.
        if (size := sum(map(len, batch))) > done or number == len(lines):
            engine.batch(batch, criteria)
            batch, done = [], done + size
            if perf_counter() - started > _PROBE_SECONDS:
                break
    return (perf_counter() - started) * sum(map(len, lines)) / max(done, 1)
