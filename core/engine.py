"""The way of a sentence: units, dictionary matches, the model, constraints, spans."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from cijie.core.arrays import Bools, Floats, Ints, ranges
from cijie.core.batching import batches, line_weight, overlapped
from cijie.core.cores import is_modest, usable_cores
from cijie.core.criteria import ALL, UNC, resolve
from cijie.core.dictionary.entry import Kind
from cijie.core.dictionary.index import Dictionary
from cijie.core.dictionary.matching import effective, find_matches
from cijie.core.formats.provenance import Provenance
from cijie.core.models.model import Model
from cijie.core.suggestions import steer, usable
from cijie.core.text.constraints import Constraints
from cijie.core.text.segmentation import Segmentation
from cijie.core.text.units import Units, split_units

Rows = dict[str, Segmentation]

# Large enough to hide the cost of each numpy call, small enough to report progress often.
_BATCH_CHARACTERS = 40_000
_MODEST_BATCH_CHARACTERS = 20_000
_BERT_BATCH_CHARACTERS = 2_000  # shared among the rows, since each costs time


class _Steering(NamedTuple):
    """What the dictionaries ask of some criteria. Words are pairs of unit offsets."""

    criteria: Sequence[str]
    constraints: Constraints
    suggested: Ints
    forced: Ints


class Engine:
    """A model and the dictionaries that steer it. Cheap to make, and safe to share."""

    def __init__(self, model: Model, dictionaries: Sequence[Dictionary] = ()) -> None:
        self.model = model
        self.dictionaries = tuple(dictionaries)

    @property
    def provenance(self) -> Provenance:
        names = tuple(dictionary.name for dictionary in self.dictionaries)
        manifest = self.model.manifest
        return Provenance(self.model.name, names, manifest.checksum[:8], manifest.terms)

    @property
    def version(self) -> Hashable:
        """Equal for two engines that cut alike; across processes, with stored dictionaries."""
        return self.model.manifest.checksum, tuple(one.version for one in self.dictionaries)

    def compare(self, text: str, criteria: str | Iterable[str] = ALL) -> Rows:
        return self.batch([text], criteria)[0]

    def stream(self, texts: Iterable[str], criteria: str | Iterable[str] = ALL) -> Iterator[Rows]:
        """The rows of each text in turn, in memory that does not grow with the input."""
        names = resolve(criteria, self.model.criteria)
        is_bert = self.model.manifest.kind == "bert"
        limit = _MODEST_BATCH_CHARACTERS if is_modest() else _BATCH_CHARACTERS
        if is_bert:
            limit = _BERT_BATCH_CHARACTERS // max(len(names), 1)
        # `lstm` would leave cores idle while a batch is prepared and written.
        each = map if is_bert or is_modest() or usable_cores() == 1 else overlapped
        for rows in each(partial(self.batch, criteria=names), batches(texts, limit, line_weight)):
            yield from rows

    def batch(self, texts: Sequence[str], criteria: str | Iterable[str] = ALL) -> list[Rows]:
        names = resolve(criteria, self.model.criteria)
        units = split_units("\n".join(texts))
        offsets = np.array([0, *accumulate(len(text) + 1 for text in texts)])
        columns = {}
        for steering in self._steering(units, names):
            gaps, resemblances = self._gaps(units, offsets, steering)
            for name in steering.criteria:
                own = resemblances if name == UNC else [None] * len(texts)
                columns[name] = _segmentations(texts, offsets, units, gaps.pop(name), own)
        return [{name: columns[name][number] for name in names} for number in range(len(texts))]

    def free_gaps(self, units: Units, criteria: Sequence[str]) -> dict[str, Bools]:
        """For each criterion, the gaps that neither a constraint nor an entry decides."""
        groups = self._steering(units, criteria)
        return {name: group.constraints.free for group in groups for name in group.criteria}

    def _gaps(
        self, units: Units, offsets: Ints, steering: _Steering
    ) -> tuple[dict[str, Floats], Sequence[dict[str, float] | None]]:
        """The probabilities of some criteria and, if [UNC] is one, each text's resemblance."""
        criteria, constraints, suggested, forced = steering
        # The model is told of the forced words, so that their neighbours are cut to fit.
        prediction = self.model.predict(units, forced, constraints.cuts, criteria)
        resemblances = []
        if UNC in criteria:
            resemblances = self._resemblances(units, offsets, prediction.resemblance)
        gaps = {name: constraints.apply(prediction.gaps[name]) for name in criteria}
        if len(suggested):
            gaps = steer(self.model, units, constraints, suggested, forced, gaps)
        return gaps, resemblances

    def _steering(self, units: Units, criteria: Sequence[str]) -> Iterator[_Steering]:
        """Criteria to which the same entries apply share their passes of the model."""
        fixed = Constraints.of(units)
        if criteria and not self.dictionaries:
            no_words = np.zeros((0, 2), dtype=np.int64)
            yield _Steering(criteria, fixed, no_words, no_words)
            return
        matches = find_matches(self.dictionaries, units.text, fixed.open_offsets())
        scopes = matches.scopes
        groups: dict[tuple[bool, ...], list[str]] = {}
        for name in criteria:
            groups.setdefault(tuple(name in scope for scope in scopes), []).append(name)
        for group in groups.values():
            holding = effective(matches, group[0])
            forced, constraints = holding.spans(Kind.FORCE), fixed.copy()
            constraints.make_words(forced)
            constraints.cut_at(holding.split_cuts()[1])
            suggested = usable(units, constraints, units.touched_by(holding.spans(Kind.SUGGEST)))
            yield _Steering(group, constraints, suggested, units.touched_by(forced))

    def _resemblances(
        self, units: Units, offsets: Ints, by_unit: Floats
    ) -> list[dict[str, float] | None]:
        corpora = self.model.lexicon.rows[:-1]
        firsts = units.starts.searchsorted(offsets)
        sizes = firsts[1:] - firsts[:-1]
        filled = sizes > 0
        sums = np.add.reduceat(by_unit, firsts[:-1][filled])
        means = iter((sums / sizes[filled, None]).tolist())
        return [
            dict(zip(corpora, next(means), strict=True)) if f else None for f in filled.tolist()
        ]


def _segmentations(
    texts: Sequence[str],
    offsets: Ints,
    units: Units,
    gaps: Floats,
    resemblances: Sequence[dict[str, float] | None],
) -> list[Segmentation]:
    """Cut the joined texts where a boundary is likelier than not, and part them again."""
    lasts = (gaps > 0.5).nonzero()[0]
    starts, ends = units.starts[np.concatenate([[0], lasts + 1])[:-1]], units.ends[lasts]
    first_words = starts.searchsorted(offsets)
    shifts = offsets[:-1].repeat(first_words[1:] - first_words[:-1])
    bounds = np.empty((len(lasts), 2), dtype=np.int32)
    bounds[:, 0], bounds[:, 1] = starts - shifts, ends - shifts

    by_character = np.ones(len(units.text), dtype=np.float32)
    by_character[ranges(starts, ends - starts - 1)] = 0
    by_character[units.ends - 1] = gaps
    bounds.flags.writeable = by_character.flags.writeable = False

    words, characters = first_words.tolist(), offsets.tolist()
    return [
        Segmentation.from_arrays(
            text,
            bounds[words[number] : words[number + 1]],
            by_character[characters[number] : characters[number] + max(len(text) - 1, 0)],
            resemblances[number],
        )
        for number, text in enumerate(texts)
    ]
