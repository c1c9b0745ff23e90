"""What both models are to the rest of the engine: units in, gap probabilities out."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, Self

import numpy as np

from cijie.core.arrays import Bools, Bytes, Floats, Ints, ranges
from cijie.core.criteria import UNC
from cijie.core.models.features import corpus_features, script_features, user_features
from cijie.core.models.lexicon import Lexicon
from cijie.core.models.manifest import Manifest
from cijie.core.models.vocabulary import Vocabulary, bigram_ids
from cijie.core.models.windows import Window, plan_windows
from cijie.core.text.units import Units

HINTED = "hinted"


@dataclass(frozen=True)
class Prediction:
    gaps: dict[str, Floats]  # for each criterion, P(boundary) after each unit
    resemblance: Floats  # by unit and corpus; meaningful if [UNC] was asked for


class Model(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def manifest(self) -> Manifest: ...

    @property
    def lexicon(self) -> Lexicon:
        """Corpus counts. Its rows, less the last, name the columns of `resemblance`."""

    @property
    def criteria(self) -> tuple[str, ...]:
        """Every row that the model can give, [UNC] included."""

    def predict(
        self, units: Units, suggested: Ints, cuts: Bools, criteria: Sequence[str]
    ) -> Prediction:
        """`suggested` holds a user's words as pairs of unit offsets, `cuts` the certain gaps."""

    def knows(self, units: Units, spans: Ints, criterion: str) -> Bools:
        """Which pairs of unit offsets hold a word of the text that a row learned from."""

    def lexicon_of(self, criterion: str) -> tuple[Lexicon, str]:
        """The lexicon of the text that a row learned from, and the row's name in it."""


class NetworkInputs(NamedTuple):
    """Arrays by unit, except `rows` (the rows asked for) and `script` (by window)."""

    symbols: Ints
    bigrams: Ints
    shared: Bytes  # pooled counts and the user's words
    own: Bytes  # by row and unit: that row's counts
    rows: Ints
    script: Bytes

    def of_rows(self, places: Ints) -> Self:
        return self._replace(own=self.own[places], rows=self.rows[places])


# Gives batches of: the windows' numbers, their gap probabilities by window, row and unit, and
# their resemblance by window and corpus.
Runner = Callable[[NetworkInputs, Sequence[Window]], Iterable[tuple[Ints, Floats, Floats]]]


class NeuralModel:
    """A network with its vocabulary and counts, run by ONNX Runtime or by torch."""

    def __init__(
        self, name: str, manifest: Manifest, lexicon: Lexicon, vocabulary: Vocabulary, run: Runner
    ) -> None:
        self.name = name
        self.manifest = manifest
        self.lexicon = lexicon
        self.criteria = lexicon.rows
        self._vocabulary = vocabulary
        self._bigram_table = vocabulary.bigram_table(lexicon)
        self._run = run

    def predict(
        self, units: Units, suggested: Ints, cuts: Bools, criteria: Sequence[str]
    ) -> Prediction:
        windows = plan_windows(units, self.manifest.window)
        mixture = self.manifest.mixture if UNC in criteria else None
        names = self.criteria if mixture else criteria  # any row may get a vote
        gaps = np.ones((len(names), len(units)), dtype=np.float32)
        resemblance = np.zeros((0, len(self.criteria) - 1), dtype=np.float32)
        asked = np.array([names.index(criterion) for criterion in criteria], dtype=np.int64)
        if windows:
            inputs = self._encode(units, suggested, cuts, names, windows)
            sizes = [window.keep_end - window.keep_start for window in windows]
            guesses = self._fill(gaps, inputs.of_rows(asked) if mixture else inputs, asked, windows)
            if mixture:
                guesses = mixture.resemblance(guesses)
                votes = mixture.votes(guesses)
                self._fill_voters(gaps, inputs, asked, windows, votes)
                gaps[-1] = (gaps * np.repeat(votes, sizes, axis=0).T).sum(axis=0)
            resemblance = np.repeat(guesses, sizes, axis=0)
        calibrated = map(self._calibrate, criteria, (gaps[row] for row in asked))
        return Prediction(dict(zip(criteria, calibrated, strict=True)), resemblance)

    def knows(self, units: Units, spans: Ints, criterion: str) -> Bools:
        return self.lexicon.has_words(units.symbols, spans, self.criteria.index(criterion))

    def lexicon_of(self, criterion: str) -> tuple[Lexicon, str]:
        return self.lexicon, criterion

    def _fill(
        self, gaps: Floats, inputs: NetworkInputs, rows: Ints, windows: Sequence[Window]
    ) -> Floats:
        """Run the network into these rows of `gaps`. Returns each window's guess at its corpus."""
        guesses = np.zeros((len(windows), len(self.criteria) - 1), dtype=np.float32)
        starts, _, keep_starts, keep_ends = np.array(windows).T
        for numbers, batch_gaps, batch_guesses in self._run(inputs, windows):
            sizes = keep_ends[numbers] - keep_starts[numbers]
            kept = ranges(keep_starts[numbers], sizes)
            within = np.repeat(np.arange(len(numbers)), sizes)
            gaps[rows[:, None], kept] = batch_gaps[within, :, kept - starts[numbers][within]].T
            guesses[numbers] = batch_guesses
        return guesses

    def _fill_voters(
        self,
        gaps: Floats,
        inputs: NetworkInputs,
        filled: Ints,
        windows: Sequence[Window],
        votes: Floats,
    ) -> None:
        """Run each window again for the rows that have a vote in it and were not asked for."""
        lacking = votes > 0
        lacking[:, filled] = False
        for pattern in np.unique(lacking[lacking.any(axis=1)], axis=0):
            rows, numbers = np.flatnonzero(pattern), np.flatnonzero((lacking == pattern).all(1))
            chosen = inputs.of_rows(rows)._replace(script=inputs.script[numbers])
            self._fill(gaps, chosen, rows, [windows[number] for number in numbers.tolist()])

    def _encode(
        self,
        units: Units,
        suggested: Ints,
        cuts: Bools,
        criteria: Sequence[str],
        windows: Sequence[Window],
    ) -> NetworkInputs:
        rows = [self.criteria.index(criterion) for criterion in criteria]
        pooled = self.criteria.index(UNC)
        hits = self.lexicon.index.find(units.symbols, units.ends_line)
        strengths = self.lexicon.strengths([*rows, pooled])
        counts = {
            row: corpus_features(hits, strengths, np.broadcast_to(row, len(units)))
            for row in {*rows, pooled}
        }
        starts, ends, _, _ = np.array(windows).T
        return NetworkInputs(
            symbols=self._vocabulary.encode(units.symbols),
            bigrams=bigram_ids(hits, self._bigram_table, len(units)),
            shared=np.hstack([counts[pooled], user_features(suggested, cuts)]),
            own=np.stack([counts[row] for row in rows]),
            rows=np.array(rows, dtype=np.int64),
            script=script_features(units.script, starts, ends),
        )

    def _calibrate(self, criterion: str, raw: Floats) -> Floats:
        knots = self.manifest.calibration.get(UNC if criterion == UNC else HINTED)
        if not knots:
            return raw
        # The map is symmetric about one half, so it changes no cut.
        confidence = np.interp(np.maximum(raw, 1 - raw), knots[0], knots[1])
        return np.where(raw > 0.5, confidence, 1 - confidence).astype(np.float32)
