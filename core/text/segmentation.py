"""The value that every view, score, export and annotation shares."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from types import MappingProxyType
from typing import Any, Self, SupportsIndex, overload

import numpy as np
from numpy.typing import NDArray

from cijie.core.arrays import Floats, code_points, ranges, text_of
from cijie.core.text.grades import GRADES, Grade, Grading

Span = tuple[int, int]
Bounds = NDArray[np.int32]

_MANY_WORDS = 150  # from here on, a string for each word costs more time and memory than arrays
_CHARACTERS_AT_ONCE = 100_000  # more would take much memory as one array


class Segmentation(Sequence[str]):
    """An untouched text and its words as half-open spans of code points. Immutable.

    It is a sequence of its words. Two are equal when their texts and spans are.
    """

    __slots__ = ("_bounds", "_grading", "_probabilities", "_resemblance", "_text")

    _text: str
    _bounds: Bounds
    _probabilities: Floats | None
    _resemblance: Mapping[str, float] | None
    _grading: Grading | None

    def __init__(self, text: str, spans: Iterable[Span]) -> None:
        bounds = np.array(list(spans), dtype=np.int32).reshape(-1, 2)
        edges = np.concatenate([[0], bounds.ravel(), [len(text)]])
        if (np.diff(edges) < 0).any() or (bounds[:, 0] == bounds[:, 1]).any():
            raise ValueError("Spans must be non-empty, ordered, disjoint and inside the text.")
        if any(text[end:start].strip() for end, start in edges.reshape(-1, 2).tolist()):
            raise ValueError("Only whitespace may lie outside the spans.")
        bounds.flags.writeable = False
        self._text, self._bounds = text, bounds
        self._probabilities = self._resemblance = self._grading = None

    @classmethod
    def from_arrays(
        cls,
        text: str,
        bounds: Bounds,
        probabilities: Floats | None = None,
        resemblance: Mapping[str, float] | None = None,
        grading: Grading | None = None,
    ) -> Self:
        """Wrap read-only arrays that are already known to be valid, without copying them."""
        self = cls.__new__(cls)
        self._text, self._bounds, self._grading = text, bounds, grading
        self._probabilities, self._resemblance = probabilities, resemblance
        return self

    @property
    def text(self) -> str:
        return self._text

    @property
    def bounds(self) -> Bounds:
        """The spans as a read-only array of shape (words, 2), for work on whole corpora."""
        return self._bounds

    @property
    def spans(self) -> tuple[Span, ...]:
        starts, ends = self._bounds.T.tolist()
        return tuple(zip(starts, ends, strict=True))

    @property
    def words(self) -> list[str]:
        text = self._text
        starts, ends = self._bounds.T.tolist()
        return [text[start:end] for start, end in zip(starts, ends, strict=True)]

    @property
    def tags(self) -> list[str]:
        """B, M, E or S for each character, and O for the whitespace between words."""
        tags = ["O"] * len(self._text)
        for start, end in self.spans:
            tags[start:end] = "S" if end - start == 1 else f"B{'M' * (end - start - 2)}E"
        return tags

    @property
    def probabilities(self) -> Floats:
        """For each gap, the chance of a boundary: item `i` follows character `i`.

        It is exactly 0 or 1 where a constraint decided, or where no model made the cuts.
        """
        if self._probabilities is not None:
            return self._probabilities
        certain = np.ones(max(len(self._text) - 1, 0), dtype=np.float32)
        for start, end in self.spans:
            certain[start : end - 1] = 0
        return certain

    @property
    def resemblance(self) -> Mapping[str, float]:
        """Under [UNC], how likely the text is to come from each corpus; otherwise empty."""
        return MappingProxyType(self._resemblance or {})

    @property
    def grading(self) -> Grading | None:
        """The grades as arrays, for work on whole corpora. None unless evidence was asked for."""
        return self._grading

    @property
    def grades(self) -> list[Grade] | None:
        """Each word's grade. None unless evidence was asked for."""
        return self._grading and [GRADES[code] for code in self._grading.codes.tolist()]

    @property
    def confidence(self) -> list[float] | None:
        """Each word's chance of being right by its criterion. None without `grades`."""
        return self._grading and self._grading.confidence.astype(float).round(3).tolist()

    def graded(self, grading: Grading) -> Self:
        parts = self._text, self._bounds, self._probabilities, self._resemblance
        return self.from_arrays(*parts, grading)

    def __len__(self) -> int:
        return len(self._bounds)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    @overload
    def __getitem__(self, index: SupportsIndex) -> str: ...

    @overload
    def __getitem__(self, index: slice) -> list[str]: ...

    def __getitem__(self, index: SupportsIndex | slice) -> str | list[str]:
        if isinstance(index, slice):
            return [self._text[start:end] for start, end in self._bounds[index].tolist()]
        start, end = self._bounds[range(len(self))[index]].tolist()
        return self._text[start:end]

    def __reduce__(self) -> tuple[Any, ...]:
        """As bytes, which are quicker to pickle than small arrays, and come back read-only."""
        probabilities = None if self._probabilities is None else self._probabilities.tobytes()
        parts = self._text, self._bounds.tobytes(), probabilities, self._resemblance, self._grading
        return _unpickled, parts

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Segmentation):
            return NotImplemented
        return self._text == other._text and np.array_equal(self._bounds, other._bounds)

    def __hash__(self) -> int:
        return hash((self._text, self._bounds.tobytes()))

    def __str__(self) -> str:
        if len(self) < _MANY_WORDS:
            return " ".join(self.words)
        return _spaced(self._text, self._bounds, [])

    def __repr__(self) -> str:
        return f"Segmentation({self._text!r}, {list(self.spans)})"


def side_by_side(rows: Sequence[Segmentation]) -> Iterator[str]:
    """Rows of one text, in pieces, with spaces between the words and tabs between the rows."""
    text = rows[0].text.replace("\t", " ")  # a forced entry may hold a tab
    if len(rows) > 1 and len(text) * len(rows) <= _CHARACTERS_AT_ONCE:
        bounds = np.concatenate([row.bounds for row in rows])
        yield _spaced(text, bounds, [*accumulate(map(len, rows[:-1]))])
    else:
        for number, row in enumerate(rows):
            yield "\t" * bool(number) + str(Segmentation.from_arrays(text, row.bounds))


def _spaced(text: str, bounds: Bounds, tabs: Sequence[int]) -> str:
    """The words with spaces between them, but a tab before each word that is numbered in `tabs`."""
    starts, ends = bounds.T
    sizes = ends - starts + 1  # each word takes the character after it, to be written over
    spaced = code_points(text).take(ranges(starts, sizes), mode="clip")
    afters = sizes.cumsum() - 1
    spaced[afters] = ord(" ")
    spaced[afters[[number - 1 for number in tabs]]] = ord("\t")
    return text_of(spaced[:-1])


def _unpickled(
    text: str,
    bounds: bytes,
    probabilities: bytes | None,
    resemblance: Mapping[str, float] | None,
    grading: Grading | None,
) -> Segmentation:
    spans = np.frombuffer(bounds, np.int32).reshape(-1, 2)
    chances = None if probabilities is None else np.frombuffer(probabilities, np.float32)
    return Segmentation.from_arrays(text, spans, chances, resemblance, grading)
