"""The one gate by which words from corpora and other tools become a `Segmentation`."""

import re
from collections.abc import Iterable
from itertools import accumulate, zip_longest
from typing import NamedTuple

import numpy as np

from cijie.core.errors import CijieError
from cijie.core.text.segmentation import Segmentation
from cijie.core.text.units import fuses

_NOT_SPACE = re.compile(r"\S")
_MAY_FUSE = re.compile(r"[^\W\u4e00-\u9fff]{2}")  # spares most sentences the test of each word


def from_words(words: Iterable[str]) -> Segmentation:
    """Words that come with no text. It is rebuilt with a space only where two runs would fuse."""
    pieces = list(filter(None, map(str.strip, words)))
    text = "".join(pieces)
    edges = np.array([0, *accumulate(map(len, pieces))], dtype=np.int32)
    bounds = edges.repeat(2)[1:-1].reshape(-1, 2)
    if _MAY_FUSE.search(text):
        for number in range(1, len(pieces)):
            if fuses(pieces[number - 1][-1], pieces[number][0]):
                pieces[number] = f" {pieces[number]}"
                bounds[number:] += 1
        text = "".join(pieces)
    bounds.flags.writeable = False
    return Segmentation.from_arrays(text, bounds)


def align(text: str, words: Iterable[str]) -> Segmentation:
    """Find the words in their text, whitespace aside, or say where the two first differ."""
    visible = [match.start() for match in _NOT_SPACE.finditer(text)]
    packed = [word for word in ("".join(word.split()) for word in words) if word]
    if found := first_difference("".join(text.split()), "".join(packed)):
        raise CijieError(
            "The words differ from the text at character {position}: {given!r} against "
            "{expected!r}.",
            position=found.position,
            given=found.output,
            expected=found.gold,
        )
    spans, done = [], 0
    for word in packed:
        spans.append((visible[done], visible[done + len(word) - 1] + 1))
        done += len(word)
    return Segmentation(text, spans)


class Difference(NamedTuple):
    position: int  # from 1
    gold: str
    output: str


def first_difference(gold: str, output: str) -> Difference | None:
    """Where two texts first differ, with a few characters of each around that place."""
    if gold == output:
        return None
    at = next(n for n, (a, b) in enumerate(zip_longest(gold, output)) if a != b)
    context = slice(max(at - 5, 0), at + 6)
    return Difference(at + 1, gold[context], output[context])
