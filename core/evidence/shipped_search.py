"""Answers a search without the corpora, as far as the shipped counts can."""

from functools import cache

import numpy as np

from cijie.core.arrays import Ints, Symbols
from cijie.core.criteria import BUILT_IN, UNC
from cijie.core.evidence.atlas import MOST_STRINGS, OTHER, shipped_atlas
from cijie.core.evidence.constructions import CUT_SOMEWHERE, Construction
from cijie.core.evidence.cut_text import BAR
from cijie.core.evidence.search import Attestation, Basis, Query
from cijie.core.evidence.steps import Strings, is_among
from cijie.core.models.lexicon import LONGEST_WORD, Lexicon
from cijie.core.models.loading import model_folder
from cijie.core.models.manifest import COUNTS
from cijie.core.text.units import DIGIT_SYMBOLS, LETTER_SYMBOLS, split_units

_RUNS_SHOWN = str.maketrans(
    {symbol: "#" * int(symbol) for symbol in DIGIT_SYMBOLS} | dict.fromkeys(LETTER_SYMBOLS, "x")
)


def search_shipped(query: Query) -> dict[str, Attestation]:
    construction = query.construction
    if query.is_in_atlas:
        return {name: _from_atlas(construction, name) for name in shipped_atlas().criteria}
    if string := query.string:
        is_exact = _is_counted_as_written(string)
        [entry] = _lexicon().lookup([string]).tolist()
        if entry < 0:
            whole = 0 if len(string) <= LONGEST_WORD else None
            return dict.fromkeys(BUILT_IN, Attestation(Basis.NOTHING, whole, None, None))
        basis, entries = Basis.COUNTS if is_exact else Basis.LENGTHS, np.array([entry])
    else:
        basis, entries = Basis.WORDS, _matching_entries(construction)
        if not len(entries):
            return dict.fromkeys(BUILT_IN, Attestation(Basis.NOTHING, None, None, None))
    return {name: _from_entries(construction, entries, name, basis) for name in BUILT_IN}


@cache
def _lexicon() -> Lexicon:
    """That of bert, which was counted in the same text as the atlas."""
    return Lexicon.load(model_folder("bert") / COUNTS, (*BUILT_IN, UNC))


def _from_atlas(construction: Construction, criterion: str) -> Attestation:
    cell = shipped_atlas().cell(construction.name, criterion)
    whole = cell.readings.get(construction.reading(0), 0)
    return Attestation(Basis.COUNTS, whole, 0, cell.total - whole, cell.readings, cell.strings)


def _is_counted_as_written(string: str) -> bool:
    symbols = "".join(map(chr, split_units(string).symbols.tolist()))
    return symbols == string and not any(c.isascii() and c.isalnum() for c in string)


def _matching_entries(construction: Construction) -> Ints:
    """The strings of the lexicon that the pattern matches from end to end."""
    steps = (step for variant in construction.pattern.variants for step in variant.steps)
    literals = "".join(s for step in steps if isinstance(step, Strings) for s in step.strings)
    if not _is_counted_as_written("".join(set(literals))):
        return np.zeros(0, dtype=np.int64)
    index, entries = _lexicon().index, []
    for first, strings in zip(index.first_entries, index.strings, strict=False):
        length = strings.shape[1]
        lines = np.pad(strings, ((0, 0), (0, 1)), constant_values=ord("\n"))
        starts, ends = construction.find(lines.ravel()).spans.T
        entries.append(first + starts[ends - starts == length] // (length + 1))
    return np.concatenate(entries)


def _from_entries(construction: Construction, entries: Ints, row: str, basis: Basis) -> Attestation:
    counts = _lexicon().counts(row)
    held = is_among(entries, counts.entries)
    present, seen, whole, joined = (column[held].astype(np.int64) for column in counts)
    # The counts say that a string is cut, but not where, unless it has one gap only.
    has_one_gap = entries.max() < _lexicon().index.first_entries[2]
    cut = (
        construction.reading(1)
        if has_one_gap and len(construction.pattern.parts) == 2
        else CUT_SOMEWHERE
    )
    columns = {construction.reading(0): whole, cut: seen - joined, OTHER: joined - whole}
    readings, strings = {}, {}
    for reading in sorted(columns, key=lambda name: (name == OTHER, -columns[name].sum())):
        if total := int((column := columns[reading]).sum()):
            commonest = np.argsort(-column, kind="stable")[
                : min(MOST_STRINGS, np.count_nonzero(column))
            ]
            readings[reading] = total
            strings[reading] = {
                _shown(present[n], reading == cut): int(column[n]) for n in commonest
            }
    as_word, as_cut, as_part = (int(column.sum()) for column in columns.values())
    return Attestation(basis, as_word, as_part, as_cut, readings, strings)


def _shown(entry: int, is_cut: bool) -> str:
    index = _lexicon().index
    length = int(np.searchsorted(index.first_entries, entry, side="right"))
    symbols: Symbols = index.strings[length - 1][entry - index.first_entries[length - 1]]
    bar = BAR if is_cut and length == 2 else ""
    return bar.join(map(chr, symbols.tolist())).translate(_RUNS_SHOWN)
