"""Words that were cut elsewhere, laid on the text that they were cut from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress, zip_longest

import numpy as np

from cijie.core.arrays import Bools, Ints, code_points
from cijie.core.errors import CijieWarning, warn
from cijie.core.formats.records import Record
from cijie.core.formats.same_text import require_same_text
from cijie.core.outside.changes import TextChange, list_changes, spell_change
from cijie.core.outside.separators import separators_of, split_words
from cijie.core.rows import GivenRow, RowSource
from cijie.core.text.alignment import from_words
from cijie.core.text.correspondence import PackedText, correspond, is_alike, letters_of
from cijie.core.text.folding import CharacterTable
from cijie.core.text.segmentation import Segmentation

_IS_VISIBLE = CharacterTable(lambda character: chr(not character.isspace()))


@dataclass(frozen=True)
class AlignedRow(GivenRow):
    """A line that it mostly lacks is None. In any other, a stretch that it lacks is one word."""

    sentences: Sequence[Segmentation | None]
    changes: Sequence[TextChange]
    unknown: Mapping[int, Bools]  # by line, the visible characters of whose cuts it says nothing

    @property
    def lacking(self) -> list[int]:
        return [line for line in self.unknown if self.sentences[line] is None]

    def scorable(self, line: int, gold: Segmentation) -> tuple[Segmentation, Segmentation]:
        """The gold's words and its own, less what differed, out to cuts that both make."""
        own = self.sentences[line]
        if own is None:
            return from_words([]), from_words([])
        if line not in self.unknown:
            return gold, own
        words = [["".join(word.split()) for word in side.words] for side in (gold, own)]
        ends = [np.cumsum(list(map(len, side))) for side in words]
        shared = np.intersect1d(ends[0], ends[1])
        spoilt = shared.searchsorted(np.flatnonzero(self.unknown[line]), side="right")
        wanted, given = (
            from_words(compress(side, ~np.isin(shared.searchsorted(end), spoilt)))
            for side, end in zip(words, ends, strict=True)
        )
        return wanted, given


def align_row(name: str, text: Sequence[Record], given: Sequence[Record]) -> AlignedRow:
    """Find the given words in the text, or say where the two differ if it is another text."""
    original = PackedText([record.text for record in text])
    lines = [record.text if record.segmentation is None else _spaced(record) for record in given]
    separators = separators_of(lines, original.text)
    words = [split_words(line, separators) for line in lines]
    copy = PackedText(["".join(line) for line in words])
    places = correspond(original, copy)
    if places is None:
        copies = [Record(t, r.source, r.line) for t, r in zip(copy.lines, given, strict=True)]
        first = _first_other_line(original, copy)
        require_same_text(text[first:], copies[first:])
    assert places is not None

    lengths = [len(word) for line in words for word in line]
    word_at = np.repeat(np.arange(len(lengths)), lengths)
    # The text's own slash, as in 3/4, was taken for a separator.
    is_mark = (places < 0) & np.isin(code_points(original.text), code_points(separators))
    owners = _owners(np.append(word_at, -1)[places])
    cuts = np.append((owners[:-1] != owners[1:]) & ~is_mark[:-1] & ~is_mark[1:], True)
    grown = np.delete(word_at, places[places >= 0])  # the words to which the tool added something
    is_known = is_alike(original, copy, places) | is_mark
    unknown = ~is_known | np.isin(owners, grown)

    sentences: list[Segmentation | None] = [*_sentences(text, original, cuts)]
    unknown_by_line = {}
    for line in np.unique(original.line_at(np.flatnonzero(unknown))).tolist():
        span = slice(*original.edges[line : line + 2])
        unknown_by_line[line] = unknown[span].copy()
        letters = is_known[span][original.is_letter[span]]
        if letters.sum() * 2 < len(letters):
            sentences[line] = None
    changes = list_changes(original, copy, places, [record.line for record in text], separators)
    return AlignedRow(name, sentences, changes, unknown_by_line)


def warn_of_changes(sources: Iterable[RowSource]) -> None:
    """For a front end that has no room to list them."""
    rows = [source for source in sources if isinstance(source, AlignedRow) and source.changes]
    warn(
        CijieWarning(
            "{name} was aligned to the text, from which it differs. Places: {count:,}, such as "
            "{given} for {text} at line {line}.",
            name=row.name,
            count=sum(len(change.lines) for change in row.changes),
            given=repr(spell_change(row.changes[0].given)),
            text=repr(spell_change(row.changes[0].text)),
            line=row.changes[0].lines[0],
        )
        for row in rows
    )


def _spaced(record: Record) -> str:
    """A forced entry may hold a space, and is one word all the same."""
    assert record.segmentation is not None
    return " ".join("".join(word.split()) for word in record.segmentation.words)


def _first_other_line(original: PackedText, copy: PackedText) -> int:
    pairs = zip_longest(map(letters_of, original.lines), map(letters_of, copy.lines))
    return next(line for line, (own, other) in enumerate(pairs) if own != other)


def _owners(words: Ints) -> Ints:
    """Each character's word. One that was dropped has -1, unless a word goes on around it."""
    before = np.maximum.accumulate(words)
    after = np.minimum.accumulate(np.where(words < 0, np.iinfo(np.int64).max, words)[::-1])[::-1]
    return np.where(before == after, before, words)


def _sentences(text: Sequence[Record], packed: PackedText, cuts: Bools) -> list[Segmentation]:
    """`cuts` says of each visible character whether a word ends with it."""
    whole = "".join(record.text for record in text)
    visible = np.flatnonzero(code_points(whole.translate(_IS_VISIBLE)))
    edges = np.union1d(np.flatnonzero(cuts[: len(visible)]) + 1, packed.edges)
    firsts = edges.searchsorted(packed.edges)
    offsets = np.cumsum([0, *(len(record.text) for record in text)])[:-1]
    spans = np.stack([visible[edges[:-1]], visible[edges[1:] - 1] + 1], axis=1)
    bounds = (spans - np.repeat(offsets, np.diff(firsts))[:, None]).astype(np.int32)
    bounds.flags.writeable = False
    return [
        Segmentation.from_arrays(record.text, bounds[first:past])
        for record, first, past in zip(text, firsts, firsts[1:], strict=False)
    ]
