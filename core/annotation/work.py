"""A project's sentences, and what one annotator has made of each."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from cijie.core.text.cuts import Cuts, with_cuts
from cijie.core.text.segmentation import Segmentation

MOST_SENTENCES = 50_000
LONGEST_SENTENCE = 2_000
LONGEST_NOTE = 2_000


class SentenceStatus(StrEnum):
    UNSEEN = "unseen"
    DRAFT = "draft"  # edited, but not yet accepted
    ACCEPTED = "accepted"
    CHANGED = "changed"
    UNSURE = "unsure"

    @property
    def is_finished(self) -> bool:
        return self not in (SentenceStatus.UNSEEN, SentenceStatus.DRAFT)

    @property
    def is_gold(self) -> bool:
        return self in (SentenceStatus.ACCEPTED, SentenceStatus.CHANGED)


class Order(StrEnum):
    TEXT = "text"
    LEAST_CERTAIN = "least-certain"
    RANDOM = "random"


@dataclass(frozen=True, slots=True)
class Sentence:
    line: int  # in the stored text, from 1; it identifies the sentence in its project
    start: Segmentation

    @property
    def text(self) -> str:
        return self.start.text


@dataclass(frozen=True, slots=True)
class Annotation:
    line: int
    start: Segmentation  # what this annotator was shown first
    segmentation: Segmentation
    status: SentenceStatus
    note: str = ""
    revision: str = field(default="", compare=False)  # empty while nothing is saved

    @classmethod
    def unseen(cls, sentence: Sentence) -> "Annotation":
        return cls(sentence.line, sentence.start, sentence.start, SentenceStatus.UNSEEN)


@dataclass(frozen=True)
class Edit:
    """The whole state of a sentence as an editor has it, so that sending it twice is harmless."""

    position: int  # in the queue
    cuts: Cuts
    status: SentenceStatus
    note: str
    revision: str
    follows: tuple[str, ...]  # the revisions that its author had seen: it may replace only those

    def applied_to(self, saved: Annotation) -> Annotation:
        text = saved.start.text
        segmentation = with_cuts(text, (cut for cut in self.cuts if 0 < cut < len(text)))
        status = settle(self.status, saved.start, segmentation)
        note = self.note[:LONGEST_NOTE].encode(errors="replace").decode()  # no half surrogates
        return Annotation(saved.line, saved.start, segmentation, status, note, self.revision)


def settle(
    status: SentenceStatus, start: Segmentation, segmentation: Segmentation
) -> SentenceStatus:
    """Whether a sentence was accepted or changed follows from its cuts alone."""
    if not status.is_gold:
        return status
    return SentenceStatus.ACCEPTED if segmentation == start else SentenceStatus.CHANGED


def finished(annotations: Iterable[Annotation]) -> dict[int, Segmentation]:
    """By line. Unsure sentences count: leaving the hard ones out would flatter agreement."""
    return {item.line: item.segmentation for item in annotations if item.status.is_finished}


def gold_of(annotations: Iterable[Annotation]) -> dict[int, Segmentation]:
    return {item.line: item.segmentation for item in annotations if item.status.is_gold}


def doubt(segmentation: Segmentation) -> float:
    """Expected wrong gaps, over the root of the length so that long sentences do not all lead."""
    chances = segmentation.probabilities
    return float(np.minimum(chances, 1 - chances).sum() / np.sqrt(len(chances) + 1))


def shuffled(lines: Sequence[int], seed: int) -> list[int]:
    """By a hash, so that one seed gives one order on every machine and in every release."""
    return sorted(lines, key=lambda line: hashlib.sha256(f"{seed}:{line}".encode()).digest())
