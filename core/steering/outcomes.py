"""What each entry did to a text, and why one did nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice

from cijie.core.dictionary.entry import CONTROL, SPLIT_MARK, Entry, Kind, first_invisible
from cijie.core.dictionary.index import Dictionary, Match
from cijie.core.dictionary.matching import effective, find_matches, fits, occurrences
from cijie.core.engine import Rows
from cijie.core.text.constraints import Constraints
from cijie.core.text.folding import key_of
from cijie.core.text.segmentation import Segmentation, Span
from cijie.core.text.units import split_units


class Verdict(StrEnum):
    CHANGED = "changed"  # it holds, and did not without the dictionary
    AGREED = "agreed"  # it holds, as it did anyway
    DECLINED = "declined"  # a suggestion that the model did not take
    OVERRIDDEN = "overridden"
    OTHER_CRITERION = "other criterion"
    INSIDE_UNIT = "inside unit"  # it would cut a Latin word, a number or an address
    INVISIBLE_IN_ENTRY = "invisible in entry"
    INVISIBLE_IN_TEXT = "invisible in text"
    ABSENT = "absent"


@dataclass(frozen=True)
class Outcome:
    entry: Entry
    span: Span | None
    verdict: Verdict
    criteria: tuple[str, ...]  # the rows of which the verdict is true
    rival: Entry | None = None  # the entry that overrode it
    character: str = ""  # the invisible character, as its code and name


class IndexedRow:
    """A row, indexed to tell quickly whether a match holds in it."""

    def __init__(self, row: Segmentation) -> None:
        self.spans = set(row.spans)
        self.edges = {offset for span in self.spans for offset in span}

    def honour(self, match: Match) -> bool:
        if match.entry.kind is Kind.SPLIT:
            return self.edges.issuperset(match.cuts)
        return (match.start, match.end) in self.spans


def changed_words(before: Segmentation, after: Segmentation) -> list[Span]:
    """The words of `after` that `before` does not have."""
    return sorted(set(after.spans).difference(before.spans))


def explain(dictionaries: Sequence[Dictionary], rows: Rows, plain: Rows) -> list[Outcome]:
    """Every entry that occurs in the text of `rows`, or would but for a control character.

    `plain` holds the same rows without the dictionaries.
    """
    if not rows or not dictionaries:
        return []
    text = next(iter(rows.values())).text
    found = {*_occurring(dictionaries, text, rows, plain), *_hidden(dictionaries, text, rows)}
    verdicts = list(Verdict)
    return sorted(
        found, key=lambda o: (o.span, o.entry.text, verdicts.index(o.verdict), o.criteria)
    )


def look_up(
    dictionaries: Sequence[Dictionary], word: str, rows: Rows, plain: Rows
) -> list[Outcome]:
    """What became of the entries for one word. Empty if no dictionary has it."""
    key = key_of(word).strip()
    keys = {key, key.replace(SPLIT_MARK, ""), _visible(key)}
    wanted: dict[Entry, None] = {}
    for dictionary in dictionaries:
        wanted.update((entry, None) for key in keys for entry in dictionary.entries_for(key))
        veiled = dictionary.entries_with_control()
        wanted.update((entry, None) for entry in veiled if _visible(entry.key) in keys)
    outcomes = [o for o in explain(dictionaries, rows, plain) if o.entry in wanted]
    seen = {outcome.entry for outcome in outcomes}
    absent = [Outcome(e, None, Verdict.ABSENT, tuple(rows)) for e in wanted if e not in seen]
    return outcomes + absent


def _occurring(
    dictionaries: Sequence[Dictionary], text: str, rows: Rows, plain: Rows
) -> Iterator[Outcome]:
    is_open = Constraints.of(split_units(text)).open_offsets()
    everywhere = occurrences(dictionaries, text)
    for start, end, entry, _ in everywhere.select(~fits(everywhere, is_open)):
        yield Outcome(entry, (start, end), Verdict.INSIDE_UNIT, tuple(rows))

    matches = find_matches(dictionaries, text, is_open)
    listed = list(dict.fromkeys(matches))
    grouped: dict[tuple[Match, Verdict, Entry | None], list[str]] = {}
    scopes = matches.scopes
    rivals_by_scope: dict[tuple[bool, ...], dict[Match, Entry]] = {}
    for name, row in rows.items():
        applying = tuple(name in scope for scope in scopes)
        if applying not in rivals_by_scope:
            rivals_by_scope[applying] = _rivals(listed, set(effective(matches, name)), name)
        after, before = IndexedRow(row), IndexedRow(plain[name])
        for match in listed:
            rival = rivals_by_scope[applying].get(match)
            if not match.entry.applies_to(name):
                verdict = Verdict.OTHER_CRITERION
            elif rival:
                verdict = Verdict.OVERRIDDEN
            elif not after.honour(match):
                verdict = Verdict.DECLINED
            else:
                verdict = Verdict.AGREED if before.honour(match) else Verdict.CHANGED
            grouped.setdefault((match, verdict, rival), []).append(name)
    for ((start, end, entry, _), verdict, rival), names in grouped.items():
        yield Outcome(entry, (start, end), verdict, tuple(names), rival)


def _rivals(matches: Sequence[Match], winners: set[Match], criterion: str) -> dict[Match, Entry]:
    binding = [match for match in winners if match.entry.kind is not Kind.SUGGEST]
    losers = (m for m in matches if m not in winners and m.entry.applies_to(criterion))
    return {loser: _rival(loser, binding) for loser in losers}


def _rival(loser: Match, winners: Sequence[Match]) -> Entry:
    """The strongest winner that joins where the loser cuts, or cuts where it joins."""

    def cuts_into(cutter: Match, word: Match) -> bool:
        return not word.cuts and any(word.start < cut < word.end for cut in cutter.edges)

    near = (other for other in winners if other.start < loser.end and loser.start < other.end)
    rivals = (other for other in near if cuts_into(other, loser) or cuts_into(loser, other))
    return min(rivals, key=lambda m: (m.start - m.end, m.start, m.entry.text)).entry


def _hidden(dictionaries: Sequence[Dictionary], text: str, rows: Rows) -> Iterator[Outcome]:
    """Entries that occur only once control characters are left out of both sides."""
    hidden = {found.start() for found in CONTROL.finditer(text)}
    places = [place for place in range(len(text)) if place not in hidden]
    visible = _visible(text)
    if hidden:
        for first, end, entry, _ in occurrences(dictionaries, visible):
            start, stop = places[first], places[end - 1] + 1
            if character := first_invisible(text[start:stop]):
                verdict = Verdict.INVISIBLE_IN_TEXT
                yield Outcome(entry, (start, stop), verdict, tuple(rows), character=character)
    key = key_of(text)
    veiled = (e for d in dictionaries for e in d.entries_with_control() if e.key not in key)
    for entry in veiled:
        cleaned = Dictionary([Entry(_visible(entry.surface))])
        for first, end, _, _ in islice(occurrences([cleaned], visible), 1):
            span = (places[first], places[end - 1] + 1)
            character = first_invisible(entry.text)
            yield Outcome(entry, span, Verdict.INVISIBLE_IN_ENTRY, tuple(rows), character=character)


def _visible(text: str) -> str:
    return CONTROL.sub("", text)
