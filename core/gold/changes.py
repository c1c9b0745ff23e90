"""What a conversion did: its changes, and their log by construction."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from cijie.core.arrays import Bools, Ints
from cijie.core.criteria import label
from cijie.core.errors import CijieWarning
from cijie.core.evidence.constructions import find_constructions, shipped_inventory
from cijie.core.evidence.matching import NO_READING
from cijie.core.gold.gaps import GoldGaps
from cijie.core.gold.places import Place
from cijie.core.text.segmentation import Segmentation
from cijie.core.translation import Translator

if TYPE_CHECKING:
    import pandas as pd

# What a change is filed under when no construction of the atlas explains it.
_JOINED, _SPLIT, _MOVED = _OTHERS = "other-joined", "other-split", "other-moved"
LOG_COLUMNS = ("construction", "line", "start", "end", "left", "old", "new", "right", "outcome")

_EXAMPLES = 3


class ChangeOutcome(StrEnum):
    SURE = "sure"
    UNSURE = "unsure"  # changed all the same
    KEPT = "kept"  # in doubt, and left as it was


@dataclass(frozen=True)
class CutChange(Place):
    """From `words` to `other`, unless it was `KEPT`."""

    outcome: ChangeOutcome
    construction: str
    shift: float  # the least among its gaps

    @property
    def is_made(self) -> bool:
        return self.outcome is not ChangeOutcome.KEPT

    @property
    def log_row(self) -> tuple[object, ...]:
        old, new = " ".join(self.words), " ".join(self.other)
        where = self.line, self.start, self.end
        return self.construction, *where, self.left, old, new, self.right, str(self.outcome)


class ChangeGroup(NamedTuple):
    construction: str
    changes: list[CutChange]

    def title(self, t: Translator) -> str:
        others = t("Other words joined"), t("Other words split"), t("Other cuts moved")
        if self.construction in _OTHERS:
            return others[_OTHERS.index(self.construction)]
        return shipped_inventory().constructions[self.construction].title(t.language)

    @property
    def outcomes(self) -> Counter[ChangeOutcome]:
        return Counter(change.outcome for change in self.changes)

    @property
    def examples(self) -> list[str]:
        """The commonest of the changes that were made, or else of those that were not."""
        shown = [change for change in self.changes if change.is_made] or self.changes
        counts = Counter(f"{one.cut} → {one.other_cut}" for one in shown)
        return [example for example, _ in counts.most_common(_EXAMPLES)]


@dataclass(frozen=True)
class Conversion:
    source: str
    target: str
    by_line: dict[int, Segmentation] = field(repr=False)
    changes: list[CutChange] = field(repr=False)  # in the text's order

    @property
    def sentences(self) -> list[Segmentation]:
        return list(self.by_line.values())

    @property
    def groups(self) -> list[ChangeGroup]:
        """The changes by construction: the commonest first, and the unexplained last."""
        grouped = defaultdict(list)
        for change in self.changes:
            grouped[change.construction].append(change)
        groups = map(ChangeGroup._make, grouped.items())
        return sorted(groups, key=lambda g: (g.construction in _OTHERS, -len(g.changes)))

    @property
    def doubts(self) -> list[Place]:
        """What a person should look at, each place as it is cut now, the closest call first."""
        unsure = [change for change in self.changes if change.outcome is not ChangeOutcome.SURE]
        return [
            replace(change, words=change.other, other=change.words) if change.is_made else change
            for change in sorted(unsure, key=lambda change: abs(change.shift - 0.5))
        ]

    @property
    def log_rows(self) -> list[tuple[object, ...]]:
        return [change.log_row for group in self.groups for change in group.changes]

    @property
    def notices(self) -> list[CijieWarning]:
        spaces = sum(len(sentence.text.split()) - 1 for sentence in self.by_line.values())
        cuts = sum(len(sentence) - 1 for sentence in self.by_line.values())
        notice = CijieWarning(
            "This gold's text has spaces between its words, and no word is joined across a space. "
            "To have them joined, save it as SIGHAN text or word/TAG first."
        )
        return [notice] if self.source != self.target and spaces > cuts / 2 else []

    def describe(self, t: Translator) -> str:
        made = [change for change in self.changes if change.is_made]
        return t(
            "{source} to {target}. Changes: {count:,}, in {changed:,} of {sentences:,} sentences.",
            source=label(self.source),
            target=label(self.target),
            count=len(made),
            changed=len({change.line for change in made}),
            sentences=len(self.by_line),
        )

    def to_frame(self) -> "pd.DataFrame":
        """The log: a row for each change, by construction."""
        import pandas as pd

        return pd.DataFrame(self.log_rows, columns=list(LOG_COLUMNS))


def constructions_at(gaps: GoldGaps, is_cut: Bools) -> Callable[[Ints], str]:
    """Names the construction that best explains some of the gaps at which `is_cut` differs.

    That is one with a joint there, which both readings see, and then the longest.
    """
    is_flipped = gaps.is_cut != is_cut
    versions = np.flatnonzero(gaps.is_cut), np.flatnonzero(is_cut)
    best: dict[int, tuple[int, int, str]] = {}
    for construction, matches in find_constructions(gaps.text):
        old, new = map(matches.readings, versions)
        seen_by = (old != NO_READING).astype(int) + (new != NO_READING)
        for row in np.flatnonzero(old != new).tolist():
            start, *joints, end = matches.edges[row].tolist()
            fit = int(seen_by[row]), end - start, construction.name
            # A pattern with no joints, such as an idiom, may be cut anywhere.
            for gap in joints or range(start + 1, end if seen_by[row] == 2 else start):
                if is_flipped[gap]:
                    best[gap] = max(best.get(gap, fit), fit)

    def name(at: Ints) -> str:
        if fits := [best[gap] for gap in at.tolist() if gap in best]:
            return max(fits)[-1]
        return _SPLIT if is_cut[at].all() else _MOVED if is_cut[at].any() else _JOINED

    return name
