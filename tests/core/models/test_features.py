import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

from cijie.core.arrays import code_points
from cijie.core.models.features import WINDOW, corpus_features, features_by_row
from cijie.core.models.lexicon import LONGEST_WORD, StringIndex
from cijie.core.text.units import split_units

LETTERS = "甲乙\0"
WORDS = st.lists(st.text(LETTERS, min_size=1, max_size=LONGEST_WORD), unique=True, max_size=30)


def indexed(words):
    """The index of these words, and the words in the order of their entries."""
    words = sorted(words, key=len)
    by_length = [
        code_points("".join(word for word in words if len(word) == length)).reshape(-1, length)
        for length in range(1, LONGEST_WORD + 1)
    ]
    return StringIndex(by_length), words


def occurrences(words, lines):
    """The start and entry of each word in the lines, which lie end to end."""
    offsets = np.cumsum([0, *map(len, lines)]).tolist()
    return [
        (offset + at, entry)
        for entry, word in enumerate(words)
        for offset, line in zip(offsets, lines, strict=False)
        for at in range(len(line))
        if line.startswith(word, at)
    ]


@st.composite
def words_and_lines(draw):
    words = draw(WORDS)
    lines = st.lists(st.sampled_from([*words, *LETTERS]), max_size=5).map("".join)
    return words, draw(st.lists(lines, max_size=3))


@given(words_and_lines())
@example((["乙", "\0乙", "\0\0乙"], ["\0\0乙"]))  # a leading zero adds nothing to a hash
@settings(max_examples=60)
def test_every_known_string_within_a_line_is_found(case):
    (index, words), lines = indexed(case[0]), case[1]
    units = split_units("\n".join(lines))

    hits = index.find(units.symbols, units.ends_line)

    found = [pair for each in hits for pair in zip(each.positions, each.entries, strict=True)]
    assert sorted(found) == sorted(occurrences(words, lines))
    assert all(len(words[entry]) == each.length for each in hits for entry in each.entries)


def plain_features(words, lines, strengths):
    """The format that models were trained on, one occurrence at a time."""
    size = sum(map(len, lines))
    begins, ends = np.zeros((2, size, WINDOW, 2), dtype=int)
    gaps = np.zeros((size + 1, 4), dtype=int)  # the gap before each unit, and the last
    for start, entry in occurrences(words, lines):
        length, (frequency, share, *pair) = len(words[entry]), strengths[entry]
        if length == 2:
            gaps[start + 1, :3] = pair
        if frequency:
            slot = min(length, WINDOW) - 1
            begins[start, slot] = ends[start + length - 1, slot] = frequency, share
            if length > 2:
                inside = gaps[start + 1 : start + length, 3]
                inside[:] = inside.clip(min=share)
    return np.hstack([begins.reshape(size, 16), ends.reshape(size, 16)[:, 2:], gaps[1:], gaps[:-1]])


@given(words_and_lines().filter(all))
@settings(max_examples=60)
def test_the_corpus_features_keep_their_format(case):
    (index, words), lines = indexed(case[0]), case[1]
    units = split_units("\n".join(lines))
    hits = index.find(units.symbols, units.ends_line)
    strengths = np.random.default_rng(0).integers(4, size=(3, len(words), 5), dtype=np.uint8)
    strengths[strengths[..., 0] == 0, 1] = 0  # what is never a word has no share
    expected = [plain_features(words, lines, strengths[row]) for row in (2, 0)]

    assert np.array_equal(features_by_row(hits, strengths, np.array([2, 0]), len(units)), expected)
    assert np.array_equal(corpus_features(hits, strengths, np.full(len(units), 2)), expected[0])
