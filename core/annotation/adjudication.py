"""From several annotators' work to one gold: only the spans that they dispute need a ruling."""

import hashlib
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from cijie.core.annotation.work import Annotation, gold_of
from cijie.core.text.cuts import Cuts, cuts_of, differing_spans, inside, pieces, recut
from cijie.core.text.segmentation import Segmentation, Span

Work = Mapping[str, Iterable[Annotation]]  # by annotator


class Ruling(NamedTuple):
    cuts: Cuts
    parties: frozenset[str]  # the annotators whose readings it was about
    judge: str | None = None  # the account that made it


@dataclass(frozen=True)
class Dispute:
    line: int
    span: Span
    versions: Mapping[str, Annotation]  # by annotator

    @property
    def text(self) -> str:
        return next(iter(self.versions.values())).segmentation.text

    @property
    def readings(self) -> dict[Cuts, list[str]]:
        """Each way of cutting the span, and who cut it so."""
        readings = defaultdict(list)
        for name, annotation in self.versions.items():
            readings[inside(cuts_of(annotation.segmentation), self.span)].append(name)
        return dict(readings)

    @property
    def key(self) -> str:
        """Changes with the readings, so that a ruling never outlives what it ruled on."""
        identity = (self.line, self.span, sorted(self.readings))
        return hashlib.sha256(repr(identity).encode()).hexdigest()[:32]

    def settled_by(self, rulings: Mapping[str, Ruling]) -> Cuts | None:
        """A ruling holds for as long as each reading is still that of one of its parties."""
        cuts, parties, _ = rulings.get(self.key) or Ruling((), frozenset())
        return None if any(map(parties.isdisjoint, self.readings.values())) else cuts

    def words(self, cuts: Cuts) -> tuple[str, ...]:
        return pieces(self.text, self.span, cuts)


@dataclass(frozen=True)
class Adjudication:
    disputes: list[Dispute]  # ruled on or not, in the text's order
    gold: dict[int, Segmentation]  # by line
    waiting: int  # sentences that only one of several annotators has finished


def adjudicate(
    work: Work, rulings: Mapping[str, Ruling], single: Container[int] = ()
) -> Adjudication:
    """A sentence is gold when two or more have finished it and its disputes are all ruled on.

    Where a project has one annotator, the gold is hers. So is that of the `single` lines, which
    were each given to only one.
    """
    if len(work) == 1:
        return Adjudication([], gold_of(*work.values()), 0)
    by_line: dict[int, dict[str, Annotation]] = defaultdict(dict)
    for name, annotations in work.items():
        for annotation in annotations:
            if annotation.status.is_finished:
                by_line[annotation.line][name] = annotation
    shared = {line: versions for line, versions in sorted(by_line.items()) if len(versions) > 1}
    disputes, gold = [], {}
    for line, versions in shared.items():
        segmentations = [annotation.segmentation for annotation in versions.values()]
        found = [Dispute(line, span, versions) for span in differing_spans(segmentations)]
        disputes += found
        ruled = [(d.span, cuts) for d in found if (cuts := d.settled_by(rulings)) is not None]
        if len(ruled) == len(found):
            result = segmentations[0]
            for span, cuts in ruled:
                result = recut(result, span, cuts)
            gold[line] = result
    alone = [item for line in by_line.keys() - shared.keys() for item in by_line[line].values()]
    own_gold = gold_of(item for item in alone if item.line in single)
    return Adjudication(
        disputes, dict(sorted((gold | own_gold).items())), len(alone) - len(own_gold)
    )
