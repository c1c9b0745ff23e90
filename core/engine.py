"""The way of a sentence: units, dictionary matches, the model, constraints, spans."""

from collections.abc import Hashable, Iterable, Iterator, Sequence

import numpy as np

from cijie.core.arrays import Floats, Ints, ranges
from cijie.core.batching import batches, line_weight
from cijie.core.criteria import ALL, UNC, resolve
from cijie.core.dictionary.entry import Kind
from cijie.core.dictionary.index import Dictionary
from cijie.core.dictionary.matching import Matches, effective, find_matches
from cijie.core.formats.provenance import Provenance
from cijie.core.models.model import Model
from cijie.core.text.constraints import Constraints
from cijie.core.text.segmentation import Segmentation
from cijie.core.text.units import Units, split_units

Rows = dict[str, Segmentation]

# Large enough to hide the cost of each numpy call, small enough to report progress often.
_BATCH_CHARACTERS = 80_000
_BERT_BATCH_CHARACTERS = 2_000  # shared among the rows, since each costs time


class Engine:
    """A model and the dictionaries that steer it. Cheap to make, and safe to share."""

    def __init__(self, model: Model, dictionaries: Sequence[Dictionary] = ()) -> None:
        self.model = model
        self.dictionaries = tuple(dictionaries)

    @property
    def provenance(self) -> Provenance:
        names = tuple(dictionary.name for dictionary in self.dictionaries)
        return Provenance(self.model.name, names, self.model.manifest.checksum[:8])

    @property
    def version(self) -> Hashable:
        """Equal for two engines of one process that cut alike."""
        return self.model.manifest.checksum, tuple(one.version for one in self.dictionaries)

    def compare(self, text: str, criteria: str | Iterable[str] = ALL) -> Rows:
        return self.batch([text], criteria)[0]

    def stream(self, texts: Iterable[str], criteria: str | Iterable[str] = ALL) -> Iterator[Rows]:
        """The rows of each text in turn, in memory that does not grow with the input."""
        names = resolve(criteria, self.model.criteria)
        is_bert = self.model.manifest.kind == "bert"
        limit = _BERT_BATCH_CHARACTERS // max(len(names), 1) if is_bert else _BATCH_CHARACTERS
        for batch in batches(texts, limit, line_weight):
            yield from self.batch(batch, names)

    def batch(self, texts: Sequence[str], criteria: str | Iterable[str] = ALL) -> list[Rows]:
        names = resolve(criteria, self.model.criteria)
        units = split_units("\n".join(texts))
        offsets = np.cumsum([0, *(len(text) + 1 for text in texts)])
        fixed = Constraints.of(units)
        columns = {}
        for group, matches in self._group_by_matches(units, fixed, names):
            constraints, suggested = _steer(units, fixed, matches)
            prediction = self.model.predict(units, suggested, constraints.cuts, group)
            for name in group:
                gaps = constraints.apply(prediction.gaps[name])
                resemblances: Sequence[dict[str, float] | None] = [None] * len(texts)
                if name == UNC:
                    resemblances = self._resemblances(units, offsets, prediction.resemblance)
                columns[name] = _segmentations(texts, offsets, units, gaps, resemblances)
        return [{name: columns[name][number] for name in names} for number in range(len(texts))]

    def _group_by_matches(
        self, units: Units, fixed: Constraints, criteria: Sequence[str]
    ) -> Iterator[tuple[list[str], Matches]]:
        """Criteria to which the same entries apply share one pass of the model."""
        matches = find_matches(self.dictionaries, units.folded, fixed.open_offsets())
        scopes = matches.scopes
        groups: dict[tuple[bool, ...], list[str]] = {}
        for name in criteria:
            groups.setdefault(tuple(name in scope for scope in scopes), []).append(name)
        for group in groups.values():
            yield group, effective(matches, group[0])

    def _resemblances(
        self, units: Units, offsets: Ints, by_unit: Floats
    ) -> list[dict[str, float] | None]:
        corpora = self.model.lexicon.rows[:-1]
        firsts = units.starts.searchsorted(offsets)
        sizes = np.diff(firsts)
        filled = sizes > 0
        sums = np.add.reduceat(by_unit, firsts[:-1][filled], dtype=np.float64)
        means = iter((sums / sizes[filled, None]).tolist())
        return [dict(zip(corpora, next(means), strict=True)) if f else None for f in filled]


def _steer(units: Units, fixed: Constraints, matches: Matches) -> tuple[Constraints, Ints]:
    """The constraints with the binding entries added, and the words to show the model."""
    constraints = fixed.copy()
    constraints.make_words(matches.spans(Kind.FORCE))
    constraints.cut_at(matches.split_cuts()[1])
    # Forced words are suggested too, so that their neighbours are cut to fit.
    return constraints, units.starts.searchsorted(matches.spans(Kind.SUGGEST, Kind.FORCE))


def _segmentations(
    texts: Sequence[str],
    offsets: Ints,
    units: Units,
    gaps: Floats,
    resemblances: Sequence[dict[str, float] | None],
) -> list[Segmentation]:
    """Cut the joined texts where a boundary is likelier than not, and part them again."""
    lasts = np.flatnonzero(gaps > 0.5)
    starts, ends = units.starts[np.append(0, lasts + 1)[:-1]], units.ends[lasts]
    first_words = starts.searchsorted(offsets)
    shifts = np.repeat(offsets[:-1], np.diff(first_words))
    bounds = np.stack([starts - shifts, ends - shifts], axis=1).astype(np.int32)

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
