"""Gold in one standard to gold in another.

The model cuts the text under both. Where it misreads a name, it does so in both rows alike, so what
is carried over to the gold is only the *shift*: how far a gap's probability moves away from the
gold's cut, from the source's row to the target's.
"""

from collections.abc import Iterator, Mapping

import numpy as np

from cijie.core.arrays import Bools, Floats, Ints
from cijie.core.criteria import resolve_one
from cijie.core.engine import Engine
from cijie.core.gold.changes import ChangeOutcome, Conversion, CutChange, constructions_at
from cijie.core.gold.gaps import GoldGaps, numbered
from cijie.core.progress import Progress, unwatched
from cijie.core.text.segmentation import Segmentation
from cijie.core.text.units import split_units

# Shifts, set on dev. Below _SURE, about one change in five is the target row's own mistake.
_DOUBTFUL, _ENOUGH, _SURE = 0.3, 0.5, 0.8
_LONGEST_PLAIN_WORD = 4


def convert(
    gold: Mapping[int, Segmentation],
    source: str,
    target: str,
    engine: Engine,
    report: Progress = unwatched,
) -> Conversion:
    """`gold` holds the sentences by line."""
    source, target = (resolve_one(name, engine.model.criteria) for name in (source, target))
    gaps = GoldGaps(gold)
    if source == target:
        return Conversion(source, target, dict(gold), [])
    before, after = gaps.chances(engine, [source, target], report)
    shifts = _pooled(gaps, np.where(gaps.is_cut, before - after, after - before))
    wanted = np.where(shifts > _ENOUGH, ~gaps.is_cut, after > 0.5)
    is_new_word = _begins_unknown_word(gaps, wanted, engine, target)

    made, proposed = gaps.is_cut.copy(), gaps.is_cut.copy()
    outcomes: dict[int, ChangeOutcome] = {}
    for flipped, outcome in _proposals(gaps, wanted, shifts, is_new_word):
        proposed[flipped] ^= True
        made[flipped] ^= outcome is not ChangeOutcome.KEPT
        outcomes |= dict.fromkeys(flipped.tolist(), outcome)
    construction_of = constructions_at(gaps, proposed)
    changes = [
        CutChange(
            **vars(gaps.place(span, flipped.tolist())),
            outcome=outcomes[flipped[0]],
            construction=construction_of(flipped),
            shift=float(shifts[flipped].min()),
        )
        for span, flipped in gaps.differing(proposed)
    ]
    return Conversion(source, target, gaps.recut(made), changes)


def _pooled(gaps: GoldGaps, shifts: Floats) -> Floats:
    """A middling shift gives way to its mean over the same words, so they are converted alike."""
    kinds = numbered(gaps.pieces()) * 2 + gaps.is_cut
    means = np.bincount(kinds, shifts)[kinds] / np.bincount(kinds)[kinds]
    return np.where((shifts > 1 - _SURE) & (shifts < _SURE), means, shifts).astype(np.float32)


def _begins_unknown_word(gaps: GoldGaps, is_cut: Bools, engine: Engine, criterion: str) -> Bools:
    """The cuts after which comes a word that the criterion's corpus lacks."""
    units, cuts = split_units(gaps.text), np.flatnonzero(is_cut)
    spans = units.touched_by(np.stack([cuts[:-1], cuts[1:]], axis=1))
    is_word = spans[:, 0] < spans[:, 1]
    unknown = np.zeros_like(is_cut)
    unknown[cuts[:-1][is_word]] = ~engine.model.knows(units, spans[is_word], criterion)
    return unknown


def _proposals(
    gaps: GoldGaps, wanted: Bools, shifts: Floats, is_new_word: Bools
) -> Iterator[tuple[Ints, ChangeOutcome]]:
    """For each stretch that the target's row cuts otherwise, the gaps to flip, if any."""
    for (start, end), at_issue in gaps.differing(wanted):
        shift, is_cut = shifts[at_issue], gaps.is_cut[at_issue]
        joins, splits = is_cut.all(), not is_cut.any()
        is_known = not is_new_word[start:end].any()
        if joins and is_known and shift.max() > _DOUBTFUL:
            flipped = at_issue
        elif splits and shift.max() > _ENOUGH:
            # The whole word follows the row, short of falling into characters as unknown ones do.
            shatters = wanted[at_issue - 1] & wanted[at_issue + 1]
            flipped = at_issue[(shift > _ENOUGH) | ~shatters]
        else:
            flipped = at_issue[shift > _ENOUGH]

        if len(flipped):
            is_sure = (joins or splits) and shift.min() >= _SURE
            yield flipped, ChangeOutcome.SURE if is_sure else ChangeOutcome.UNSURE
        elif shift.max() > _DOUBTFUL:
            yield at_issue[shift > _DOUBTFUL], ChangeOutcome.KEPT
        elif splits and is_known and end - start > _LONGEST_PLAIN_WORD:
            # Perhaps a phrase that only the source takes as a word.
            yield at_issue, ChangeOutcome.KEPT
