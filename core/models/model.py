"""What both models are to the rest of the engine: units in, gap probabilities out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np

from cijie.core.arrays import Bools, Bytes, Floats, Ints
from cijie.core.criteria import UNC
from cijie.core.models.features import features_by_row, script_features, user_features
from cijie.core.models.lexicon import LONGEST_WORD, Lexicon
from cijie.core.models.manifest import Manifest
from cijie.core.models.runners import NetworkInputs, Runner
from cijie.core.models.vocabulary import Vocabulary, bigram_ids
from cijie.core.models.windows import Windows, plan_windows
from cijie.core.text.units import Units

HINTED = "hinted"

_UNITS_AT_ONCE = 42_000  # a batch of the engine's. Its features take some 35 MB under all rows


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

    def __copy__(self) -> Self:
        """Without this, `copy` would go by the pickle, which names the one shared model."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def predict(
        self, units: Units, suggested: Ints, cuts: Bools, criteria: Sequence[str]
    ) -> Prediction:
        gaps = np.zeros((len(criteria), len(units)), dtype=np.float32)
        resemblance = np.zeros((len(units), len(self.criteria) - 1), dtype=np.float32)
        user = user_features(suggested, cuts)
        # A very long line needs its memory for its result, and its windows are all of one width.
        at_once = _UNITS_AT_ONCE if len(units) < 2 * _UNITS_AT_ONCE else _UNITS_AT_ONCE // 2
        for stretch in plan_windows(units, self.manifest.window).in_stretches(at_once):
            found, guesses = self._read(units, user, stretch, criteria)
            kept = slice(stretch.keep_starts[0], stretch.keep_ends[-1])
            for criterion, raw, target in zip(criteria, found, gaps, strict=True):
                target[kept] = self._calibrate(criterion, raw)
            if UNC in criteria:
                resemblance[kept] = guesses.repeat(stretch.kept_lengths, axis=0)
        return Prediction(dict(zip(criteria, gaps, strict=True)), resemblance)

    def knows(self, units: Units, spans: Ints, criterion: str) -> Bools:
        return self.lexicon.has_words(units.symbols, spans, self.criteria.index(criterion))

    def lexicon_of(self, criterion: str) -> tuple[Lexicon, str]:
        return self.lexicon, criterion

    def _read(
        self, units: Units, user: Bytes, stretch: Windows, criteria: Sequence[str]
    ) -> tuple[Floats, Floats]:
        """Each criterion's raw gaps where these windows decide, and each window's resemblance."""
        mixture = self.manifest.mixture if UNC in criteria else None
        names = self.criteria if mixture else criteria  # any row may get a vote
        asked = np.array([names.index(criterion) for criterion in criteria], dtype=np.int64)
        # The counts of a word reach over a window's edge.
        first = max(int(stretch.starts[0]) - LONGEST_WORD, 0)
        around, windows = slice(first, stretch.ends[-1] + LONGEST_WORD), stretch.counted_from(first)
        inputs = self._encode(units, user, around, names, windows)
        found, guesses = self._run(inputs, windows, asked, mixture)
        found = found[:, windows.keep_starts[0] : windows.keep_ends[-1]]
        if mixture:
            guesses = mixture.resemblance(guesses)
            votes = mixture.votes(guesses).T.repeat(windows.kept_lengths, axis=1)
            found[-1] = (found * votes).sum(axis=0)
        return found[asked], guesses

    def _encode(
        self, units: Units, user: Bytes, part: slice, criteria: Sequence[str], windows: Windows
    ) -> NetworkInputs:
        symbols = units.symbols[part]
        # The trunk always reads the pooled counts, which are those of [UNC].
        counted = list(dict.fromkeys(map(self.criteria.index, (*criteria, UNC))))
        rows = np.array(counted, dtype=np.int64)
        hits = self.lexicon.index.find(symbols, units.ends_line[part])
        counts = features_by_row(hits, self.lexicon.strengths(counted), rows, len(symbols))
        pooled = counts[counted.index(len(self.criteria) - 1)]
        return NetworkInputs(
            symbols=self._vocabulary.encode(symbols),
            bigrams=bigram_ids(hits, self._bigram_table, len(symbols)),
            shared=np.concatenate([pooled, user[part]], axis=1),
            own=counts[: len(criteria)],
            rows=rows[: len(criteria)],
            script=script_features(units.script[part], windows.starts, windows.ends),
        )

    def _calibrate(self, criterion: str, raw: Floats) -> Floats:
        knots = self.manifest.calibration.get(UNC if criterion == UNC else HINTED)
        if not knots:
            return raw
        # The map is symmetric about one half, so it changes no cut.
        confidence = np.interp(np.maximum(raw, 1 - raw), knots[0], knots[1])
        return np.where(raw > 0.5, confidence, 1 - confidence).astype(np.float32)
