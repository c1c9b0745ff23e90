"""What dictionaries do to a whole text: their hits, the sentences changed, the words broken."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, islice
from typing import NamedTuple

from cijie.core.batching import batches, line_weight
from cijie.core.dictionary.entry import Entry
from cijie.core.dictionary.index import Dictionary, Match
from cijie.core.dictionary.matching import effective, find_matches
from cijie.core.engine import Engine
from cijie.core.progress import Progress, unwatched
from cijie.core.steering.outcomes import IndexedRow
from cijie.core.text.constraints import Constraints
from cijie.core.text.segmentation import Segmentation, Span
from cijie.core.text.units import split_units

MOST_EXAMPLES = 1_000

_BATCH_CHARACTERS = 4_000
_BERT_BATCH_CHARACTERS = 500  # progress and cancelling wait for a batch, which is cut twice
_CONTEXT = 12


@dataclass
class EntryEffect:
    hits: int = 0  # occurrences that no other entry overrides
    held: int = 0  # of those, the ones cut as the entry says
    changed: int = 0  # of those, the ones cut otherwise without the dictionary
    broken: Counter[str] = field(default_factory=Counter)


class ChangedStretch(NamedTuple):
    line: int
    left: str
    before: list[str]
    after: list[str]
    right: str


@dataclass
class Effect:
    """A word is broken if the model alone makes it, and there is now a cut inside it."""

    sentences: int
    sentences_changed: int = 0
    broken: Counter[str] = field(default_factory=Counter)
    entries: defaultdict[Entry, EntryEffect] = field(
        default_factory=lambda: defaultdict(EntryEffect)
    )
    examples: list[ChangedStretch] = field(default_factory=list)

    @property
    def hits(self) -> int:
        return sum(effect.hits for effect in self.entries.values())

    def ranked(self) -> list[tuple[Entry, EntryEffect]]:
        """The entries that break most come first, then those that change most."""
        return sorted(
            self.entries.items(),
            key=lambda pair: (
                -pair[1].broken.total(),
                -pair[1].changed,
                -pair[1].hits,
                pair[0].text,
            ),
        )


def measure_effect(
    engine: Engine,
    lines: Sequence[str],
    criterion: str,
    report: Progress = unwatched,
) -> Effect:
    """The engine's cuts against those of its model alone."""
    effect = Effect(sentences=sum(1 for line in lines if line.strip()))
    plain = Engine(engine.model)
    is_bert = engine.model.manifest.kind == "bert"
    size, done = _BERT_BATCH_CHARACTERS if is_bert else _BATCH_CHARACTERS, 0
    for batch in batches(lines, size, line_weight):
        report(done, len(lines))
        hits = _hits(engine.dictionaries, batch, criterion)
        # A line with no hit cannot change, so it is spared the model.
        texts = [batch[index] for index in hits]
        pairs = zip(plain.batch(texts, criterion), engine.batch(texts, criterion), strict=True)
        for (index, matches), (before, after) in zip(hits.items(), pairs, strict=True):
            _tally(effect, done + index + 1, matches, before[criterion], after[criterion])
        done += len(batch)
    return effect


def _hits(
    dictionaries: Sequence[Dictionary], lines: Sequence[str], criterion: str
) -> dict[int, list[Match]]:
    text = "\n".join(lines)
    matches = find_matches(dictionaries, text, Constraints.of(split_units(text)).open_offsets())
    offsets = [0, *accumulate(len(line) + 1 for line in lines)]
    by_line = defaultdict(list)
    for start, end, entry, cuts in dict.fromkeys(effective(matches, criterion)):
        index = bisect_right(offsets, start) - 1
        shift = offsets[index]
        cuts = tuple(cut - shift for cut in cuts)
        by_line[index].append(Match(start - shift, end - shift, entry, cuts))
    return dict(sorted(by_line.items()))


def _tally(
    effect: Effect, line: int, matches: Sequence[Match], before: Segmentation, after: Segmentation
) -> None:
    old, new, text = IndexedRow(before), IndexedRow(after), before.text
    causes: defaultdict[int, list[Entry]] = defaultdict(list)  # by the offset of a new cut
    for match in matches:
        tally = effect.entries[match.entry]
        tally.hits += 1
        if new.honour(match):
            tally.held += 1
            tally.changed += not old.honour(match)
            for cut in match.edges:
                causes[cut].append(match.entry)
    if before == after:
        return
    effect.sentences_changed += 1
    for start, end in sorted(old.spans - new.spans):
        if cuts := new.edges.intersection(range(start + 1, end)):
            effect.broken[text[start:end]] += 1
            for entry in {entry for cut in cuts for entry in causes[cut]}:
                effect.entries[entry].broken[text[start:end]] += 1
    room = MOST_EXAMPLES - len(effect.examples)
    effect.examples += islice(changed_stretches(line, before, after), room)


def changed_stretches(
    line: int, before: Segmentation, after: Segmentation
) -> Iterator[ChangedStretch]:
    """The old and the new words of each stretch between two cuts that stayed."""
    text, old, new = before.text, set(before.spans), set(after.spans)
    stretch: tuple[list[Span], list[Span]] = ([], [])
    for span, side in sorted([(s, 0) for s in old - new] + [(s, 1) for s in new - old]):
        stretch[side].append(span)
        if all(spans and spans[-1][1] == span[1] for spans in stretch):
            start, end = stretch[0][0][0], span[1]
            lost, gained = ([text[s:e] for s, e in spans] for spans in stretch)
            left, right = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
            yield ChangedStretch(line, left, lost, gained, right)
            stretch = ([], [])
