"""One annotator against herself: strings cut in two ways, and corrections that recur."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

from cijie.core.annotation.work import Annotation, settle
from cijie.core.dictionary.entry import SPLIT_MARK, Entry, Kind
from cijie.core.text.cuts import Cuts, cuts_of, differing_spans, pieces, recut
from cijie.core.text.segmentation import Segmentation, Span

# By the cuts within a string: the number of each sentence that has it so, and its span there.
Readings = dict[Cuts, list[tuple[int, Span]]]

LONGEST_STRING = 12

_NO_ENTRY = {SPLIT_MARK, "｜", " "}  # an entry would read these otherwise


class Occurrence(NamedTuple):
    annotation: Annotation
    span: Span


@dataclass(frozen=True)
class Inconsistency:
    string: str
    readings: dict[Cuts, list[Occurrence]]  # by the cuts within the string, commonest first

    def words(self, reading: Cuts) -> tuple[str, ...]:
        return pieces(self.string, (0, len(self.string)), reading)

    def others(self, reading: Cuts) -> list[Occurrence]:
        return [
            place for cuts, found in self.readings.items() if cuts != reading for place in found
        ]


class Correction(NamedTuple):
    entry: Entry
    times: int


def find_inconsistencies(annotations: Iterable[Annotation]) -> list[Inconsistency]:
    work = [annotation for annotation in annotations if annotation.status.is_finished]
    found = [
        Inconsistency(
            string,
            {
                cuts: [Occurrence(work[number], span) for number, span in places]
                for cuts, places in sorted(readings.items(), key=lambda item: -len(item[1]))
            },
        )
        for string, readings in readings_of([item.segmentation for item in work]).items()
        # Readings that share a cut differ in a shorter string, which is reported instead.
        if any(set(one).isdisjoint(other) for one, other in combinations(readings, 2))
    ]
    return sorted(found, key=lambda item: (-sum(map(len, item.readings.values())), item.string))


def readings_of(sentences: Sequence[Segmentation]) -> dict[str, Readings]:
    """The strings that are cut in more than one way.

    They begin and end at a cut each time, so that 的确 in 目的|确实 is none.
    """
    edges = [(one.bounds[:, 0].tolist(), set(one.bounds[:, 1].tolist())) for one in sentences]
    found: dict[str, Readings] = {}
    for length in range(2, LONGEST_STRING + 1):  # one at a time, to spare memory
        seen = defaultdict(list)
        for number, (sentence, (starts, ends)) in enumerate(zip(sentences, edges, strict=True)):
            for word, start in enumerate(starts):
                if start + length in ends:
                    seen[sentence.text[start : start + length]].append((number, word))
        for string, places in seen.items():
            readings: Readings = defaultdict(list)
            for number, word in places if len(places) > 1 else ():
                start, *later = edges[number][0][word : word + length]
                cuts = tuple(cut - start for cut in later if cut < start + length)
                readings[cuts].append((number, (start, start + length)))
            if len(readings) > 1:
                found[string] = dict(readings)
    return found


def apply_reading(reading: Cuts, occurrences: Iterable[Occurrence]) -> list[Annotation]:
    """The sentences with each occurrence recut. Of two that overlap, the first is taken."""
    changed: dict[int, Annotation] = {}
    done_until: dict[int, int] = {}
    for annotation, (start, end) in sorted(occurrences, key=lambda place: place.span):
        if start >= done_until.get(annotation.line, 0):
            before = changed.get(annotation.line, annotation)
            after = recut(before.segmentation, (start, end), (start + cut for cut in reading))
            status = settle(before.status, before.start, after)
            changed[annotation.line] = replace(before, segmentation=after, status=status)
            done_until[annotation.line] = end
    return list(changed.values())


def repeated_corrections(annotations: Iterable[Annotation], at_least: int = 2) -> list[Correction]:
    """Dictionary entries that would have made the same correction, most often needed first."""
    entries = Counter(
        entry
        for annotation in annotations
        if annotation.status.is_gold
        for entry in _entries_for(annotation)
    )
    return [Correction(*item) for item in entries.most_common() if item[1] >= at_least]


def _entries_for(annotation: Annotation) -> Iterator[Entry]:
    text = annotation.start.text
    for span in differing_spans([annotation.start, annotation.segmentation]):
        before = pieces(text, span, cuts_of(annotation.start))
        after = pieces(text, span, cuts_of(annotation.segmentation))
        if not _NO_ENTRY.isdisjoint(text[slice(*span)]):
            continue
        # From no cuts at all, what she splits is a clause and her words are the finding.
        if len(before) == 1 and len(before[0]) <= LONGEST_STRING and len(annotation.start) > 1:
            yield Entry(SPLIT_MARK.join(after), Kind.SPLIT)
        else:
            yield from (Entry(word) for word in after if len(word) > 1)
