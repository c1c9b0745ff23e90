"""How much a list would change ordinary text, worked out before it is imported."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from cijie.core.dictionary.entry import Entry
from cijie.core.dictionary.index import Dictionary
from cijie.core.engine import Engine
from cijie.core.errors import CijieError
from cijie.core.models.model import Model
from cijie.core.steering.effects import changed_stretches

SAMPLE_CHARACTERS = 20_000

# A corpus's own words change well under 1% of ordinary text, and a general lexicon over 10%.
_MANY_SHARE = 0.03
_MANY_WORDS = 5
_EXAMPLES = 6

Recut = tuple[tuple[str, ...], tuple[str, ...]]  # the words before and after


@dataclass(frozen=True)
class ListPreview:
    words: int  # of the model alone
    changed: int  # of those, the ones that the list cuts or joins
    examples: list[Recut]  # the commonest first

    @property
    def share(self) -> float:
        return self.changed / self.words

    @property
    def is_many(self) -> bool:
        return self.changed >= _MANY_WORDS and self.share >= _MANY_SHARE


def preview_list(
    model: Model, entries: Iterable[Entry], criterion: str, sample: Sequence[str] | None = None
) -> ListPreview:
    """On the first `SAMPLE_CHARACTERS` of the sample's lines, or on the built-in sentences."""
    if sample is None:
        sample = Path(__file__).with_name("sample.txt").read_text(encoding="utf-8").split()
    if not (text := "\n".join(sample).strip()):
        raise CijieError("The sample text is empty. Give some sentences, or leave it out.")
    lines = text[:SAMPLE_CHARACTERS].split("\n")
    plain = [rows[criterion] for rows in Engine(model).batch(lines, criterion)]
    steered = Engine(model, [Dictionary(entries)]).batch(lines, criterion)
    recuts = Counter(
        (tuple(stretch.before), tuple(stretch.after))
        for number, (before, rows) in enumerate(zip(plain, steered, strict=True), start=1)
        for stretch in changed_stretches(number, before, rows[criterion])
    )
    return ListPreview(
        words=sum(map(len, plain)),
        changed=sum(len(before) * count for (before, _), count in recuts.items()),
        examples=[recut for recut, _ in recuts.most_common(_EXAMPLES)],
    )
