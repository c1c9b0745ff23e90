"""A segmentation as the set of its cuts, which is what an annotator edits.

A cut is the offset, in code points, at which a word other than the first begins.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from cijie.core.text.clusters import clusters
from cijie.core.text.segmentation import Segmentation, Span

Cuts = tuple[int, ...]


def cuts_of(segmentation: Segmentation) -> Cuts:
    return tuple(segmentation.bounds[1:, 0].tolist())


def with_cuts(text: str, cuts: Iterable[int]) -> Segmentation:
    spans = []
    for start, end in pairwise([0, *sorted(set(cuts)), len(text)]):
        piece = text[start:end]
        if word := piece.strip():
            first = end - len(piece.lstrip())
            spans.append((first, first + len(word)))
    return Segmentation(text, spans)


def cells(versions: Sequence[Segmentation]) -> list[Span]:
    """What a reader sees as one character each, unless a version already cuts inside it."""
    text = versions[0].text
    starts = {start for start, _ in clusters(text) if not text[start].isspace()}
    return list(with_cuts(text, starts.union(*map(cuts_of, versions))).spans)


def inside(cuts: Iterable[int], span: Span) -> Cuts:
    return tuple(cut for cut in cuts if span[0] < cut < span[1])


def recut(segmentation: Segmentation, span: Span, cuts: Iterable[int]) -> Segmentation:
    """The segmentation with the cuts inside `span` replaced."""
    before = cuts_of(segmentation)
    kept = set(before).difference(inside(before, span))
    return with_cuts(segmentation.text, kept.union(inside(cuts, span)))


def pieces(text: str, span: Span, cuts: Iterable[int]) -> tuple[str, ...]:
    """The words that the cuts make of a span."""
    edges = [span[0], *inside(cuts, span), span[1]]
    return tuple(text[start:end].strip() for start, end in pairwise(edges))


def differing_spans(versions: Sequence[Segmentation]) -> list[Span]:
    """The stretches that not all versions cut alike, each between two cuts that all make."""
    cuts = [set(cuts_of(version)) for version in versions]
    shared = set.intersection(*cuts)
    disputed = set.union(*cuts) - shared
    if not disputed:
        return []
    return [span for span in with_cuts(versions[0].text, shared).spans if inside(disputed, span)]
