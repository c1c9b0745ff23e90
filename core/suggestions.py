"""Which suggestions a row takes.

The model reads a line twice, without the suggestions and with them. The second reading only
judges them: the result is the first, with each accepted suggestion made a word. So a suggestion
joins nothing but itself, and cuts nowhere but at its own ends.
"""

from collections.abc import Mapping

import numpy as np

from cijie.core.arrays import Bools, Floats, Ints, code_points, covered, ranges
from cijie.core.models.model import Model
from cijie.core.text.constraints import Constraints
from cijie.core.text.units import DIGIT_SYMBOLS, LETTER_SYMBOLS, Units

# The odds that the second reading must give a suggestion against the first one's cuts, tuned on
# dev. The first reading already weighed the words of the row's own corpus, so they need more.
_NEW_WORD = 2 / 3
_KNOWN_WORD = 4
_KNOWN_WORD_THAT_CUTS = 100

_SUREST = 0.9999
_BARELY = 0.01  # how far past one half a gap goes when it is overruled
_STEPS = 1000  # log odds are summed as integers, which no place in a batch can round differently


def usable(units: Units, constraints: Constraints, suggested: Ints) -> Ints:
    """The suggestions (pairs of unit offsets) that could be words and that say something."""
    starts, ends = suggested.T
    cuts, tied = constraints.cuts, constraints.tied
    possible = (_within(cuts, suggested) == 0) & ~tied[starts - 1] & ~tied[ends - 1]
    words: Ints = suggested[possible]
    return words[~_mere_characters(units, cuts, words)]


def steer(
    model: Model,
    units: Units,
    constraints: Constraints,
    suggested: Ints,
    forced: Ints,
    plain: Mapping[str, Floats],
) -> dict[str, Floats]:
    """Each row of `plain`, which was read without the suggestions, with those that it takes."""
    unmet = {name: _unmet(model, name, units, suggested, gaps) for name, gaps in plain.items()}
    rows = [name for name in plain if len(unmet[name])]
    steered = dict(plain)
    if not rows:
        return steered
    # Only the lines in which a suggestion could change something are read again.
    lines: Ints = np.cumsum(units.ends_line) - units.ends_line
    again = np.isin(lines, np.concatenate([lines[unmet[name][:, 0]] for name in rows]))
    shown = np.concatenate([suggested, forced])
    shown = np.append(0, np.cumsum(again))[shown[again[shown[:, 0]]]]
    second = model.predict(units.select(again), shown, constraints.cuts[again], rows).gaps
    for name in rows:
        judged = plain[name].copy()
        judged[again] = second[name]
        judged = constraints.apply(judged)
        known = model.knows(units, unmet[name], name) & ~_have_letters(units, unmet[name])
        taken = _accepted(unmet[name], known, plain[name] > 0.5, judged)
        steered[name] = _with_words(plain[name], taken, judged)
    return steered


def _mere_characters(units: Units, cuts: Bools, suggested: Ints) -> Bools:
    """One-character entries that lie in a longer entry, or beside another of their kind.

    A lexicon lists nearly every character, which tells nothing about this one here.
    """
    starts, ends = suggested.T
    single = _are_characters(units, suggested)
    listed = covered(starts[single], ends[single], len(units))
    pair = listed & np.roll(listed, -1) & ~cuts
    crowded = covered(starts[~single], ends[~single], len(units)) | pair | np.roll(pair, 1)
    return np.asarray(single & crowded[starts])


def _unmet(model: Model, row: str, units: Units, suggested: Ints, gaps: Floats) -> Ints:
    """The suggestions that are not words yet, and may become so.

    None may cut a word on which the model and the dictionary agree, and a single character
    that the corpus has as a word is no news.
    """
    starts, ends = suggested.T
    is_cut = gaps > 0.5
    met = is_cut[starts - 1] & is_cut[ends - 1] & (_within(is_cut, suggested) == 0)
    agreed = covered(starts[met], ends[met] - 1, len(units))
    words: Ints = suggested[~met & ~agreed[starts - 1] & ~agreed[ends - 1]]
    return words[~(_are_characters(units, words) & model.knows(units, words, row))]


def _accepted(words: Ints, known: Bools, is_cut: Bools, judged: Floats) -> Ints:
    """The words with good enough odds. Of two that overlap, one that cuts none of the model's
    words wins, and else the one with the better odds.
    """
    starts, ends = words.T
    chances = judged.astype(np.float64).clip(1 - _SUREST, _SUREST)
    for_cut = np.rint(_STEPS * np.log(chances / (1 - chances))).astype(np.int64)
    for_new_cut = for_cut * ~is_cut
    support = for_new_cut[starts - 1] + for_new_cut[ends - 1] - _within(for_cut * is_cut, words)
    only_joins = is_cut[starts - 1] & is_cut[ends - 1]
    odds = np.select([~known, only_joins], [_NEW_WORD, _KNOWN_WORD], _KNOWN_WORD_THAT_CUTS)
    order = np.lexsort((-ends, starts, -support, ~only_joins))
    ranked = words[order[(support > _STEPS * np.log(odds))[order]]]

    used, taken = bytearray(len(is_cut)), []
    for start, end in ranked.tolist():
        if used.find(True, start, end) < 0:
            used[start:end] = b"\1" * (end - start)
            taken.append((start, end))
    return np.array(taken, dtype=np.int64).reshape(-1, 2)


def _with_words(plain: Floats, words: Ints, judged: Floats) -> Floats:
    starts, ends = words.T
    inside, around = ranges(starts, ends - starts - 1), words.ravel() - 1
    gaps = plain.copy()
    gaps[inside] = judged[inside].clip(max=0.5 - _BARELY)
    gaps[around] = judged[around].clip(min=0.5 + _BARELY)
    return gaps


def _are_characters(units: Units, spans: Ints) -> Bools:
    starts, ends = spans.T
    longer_runs = code_points(LETTER_SYMBOLS[1:] + DIGIT_SYMBOLS[1:])
    return np.asarray((ends - starts == 1) & ~np.isin(units.symbols[starts], longer_runs))


def _have_letters(units: Units, spans: Ints) -> Bools:
    """A corpus counts runs of letters by their length alone, so it knows no word that has one."""
    is_letters = np.isin(units.symbols, code_points(LETTER_SYMBOLS))
    return np.asarray(_within(is_letters, spans) + is_letters[spans[:, 1] - 1] > 0)


def _within(by_gap: Bools | Ints, spans: Ints) -> Ints:
    """The sum over the gaps inside each span."""
    before = np.append(0, np.cumsum(by_gap))
    return np.asarray(before[spans[:, 1] - 1] - before[spans[:, 0]])
