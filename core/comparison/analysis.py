"""From the lines of a text to all that is reported about it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from threading import Lock
from time import perf_counter

import numpy as np
from numpy.typing import NDArray

from cijie.core.comparison.candidates import Candidate, find_candidates
from cijie.core.comparison.corpus import SegmentedCorpus
from cijie.core.comparison.disagreements import Disagreements
from cijie.core.comparison.statistics import WordCounts, agreement_matrix
from cijie.core.criteria import ALL, resolve
from cijie.core.engine import Engine
from cijie.core.errors import CijieError
from cijie.core.formats.records import Record
from cijie.core.progress import Progress, unwatched
from cijie.core.rows import IMPORTED, GivenRow, ModelRows, RowSource, cut_lines
from cijie.core.text.segmentation import Segmentation

# What the counting adds to the time of segmentation, in seconds for each second under `lstm`.
_COUNTING_SHARE = 0.2
_DISAGREEMENT_TABLES_KEPT = 3
_PROBE_SECONDS = 1.5


@dataclass(frozen=True)
class Analysis:
    corpus: SegmentedCorpus
    places: Sequence[tuple[str, int]]  # the file and the line number of each line
    agreement: NDArray[np.float64]
    words: WordCounts
    candidates: list[Candidate]
    _disagreements: dict[tuple[tuple[str, ...], bool], Disagreements] = field(default_factory=dict)
    _lock: Lock = field(default_factory=Lock)

    @property
    def criteria(self) -> tuple[str, ...]:
        return self.corpus.criteria

    @property
    def size(self) -> int:
        """Roughly the bytes that it holds, with all the disagreement tables that it may keep."""
        by_character = 2 * len(self.criteria) + 4 + 8 * _DISAGREEMENT_TABLES_KEPT
        by_word = 8 * len(self.criteria) + 100
        return len(self.corpus.text) * by_character + len(self.words.words) * by_word

    def disagreements(
        self, criteria: Sequence[str] = (), *, group_numbers: bool = True
    ) -> Disagreements:
        """Among some of the rows, or all. Fewer rows agree on more cuts, so places are shorter."""
        key = (tuple(criteria) or self.criteria, group_numbers)
        with self._lock:
            found = self._disagreements.pop(key, None)
            if found is None:
                found = Disagreements(self.corpus, key[0], group_numbers=group_numbers)
            self._disagreements[key] = found
            if len(self._disagreements) > _DISAGREEMENT_TABLES_KEPT:
                del self._disagreements[next(iter(self._disagreements))]
        return found


def analyse(
    engine: Engine,
    records: Sequence[Record],
    criteria: str | Iterable[str] = ALL,
    report: Progress = unwatched,
) -> Analysis:
    """Words that came with every record are on offer as rows, the last."""
    lines = [record.text for record in records]
    if not any(map(str.strip, lines)):
        raise CijieError("There is no text to analyse.")
    given = _given_rows(records)
    asked = resolve(criteria, [*engine.model.criteria, *given])
    names = [name for name in asked if name not in given]
    imported = [name for name in asked if name in given]
    rows = (*names, *imported)
    if len(rows) < 2:
        raise CijieError("A comparison needs at least two different criteria.")
    characters = sum(map(len, lines))
    counting = characters * _COUNTING_SHARE if engine.model.manifest.kind == "lstm" else 0
    total = characters + counting

    sources: list[RowSource] = [ModelRows(engine, names)] if names else []
    sources += [GivenRow(name, given[name]) for name in imported]
    results = cut_lines(lines, sources, lambda done, _: report(done, total))
    corpus = SegmentedCorpus.collect(lines, rows, results)
    words = WordCounts(corpus, engine.model.lexicon)
    report(characters + counting * 0.3, total)
    candidates = find_candidates(corpus, engine.model.lexicon)
    report(characters + counting * 0.7, total)
    places = [(record.source, record.line) for record in records]
    analysis = Analysis(corpus, places, agreement_matrix(corpus), words, candidates)
    analysis.disagreements()
    report(total, total)
    return analysis


def _given_rows(records: Sequence[Record]) -> dict[str, list[Segmentation]]:
    """A file's one row is [imported], and each of several [imported NAME]."""
    given: dict[str, list[Segmentation]] = {}
    for record in records:
        if record.segmentation is not None:
            given.setdefault(IMPORTED, []).append(record.segmentation)
        for name, row in (record.rows or {}).items():
            given.setdefault(f"[imported {name}]", []).append(row)
    return {name: row for name, row in given.items() if len(row) == len(records)}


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
