"""How a suggested word works out on dev: taken when it is right, passed over when it is not."""

import random
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from cijie.core.dictionary.entry import Entry
from cijie.core.dictionary.index import Dictionary
from cijie.core.engine import Engine
from cijie.core.models.model import Model
from cijie.core.text.folding import fold
from cijie.core.text.segmentation import Segmentation, Span
from cijie.trainer.data.corpora import Corpus, sample

_LONGEST_STRADDLER = 8


class _Case(NamedTuple):
    gold: Segmentation
    span: Span

    @property
    def word(self) -> str:
        return self.gold.text[slice(*self.span)]


def measure(
    model: Model, corpora: Sequence[Corpus], characters: int | None, seed: int
) -> dict[str, Any]:
    """Under each corpus's own criterion, with one word suggested at a time.

    Uptake: of the gold words that are not in the training text and that the model gets wrong,
    those that come out right. Restraint: of the sentences that it gets right and in which a
    training word straddles two gold words, those that stay right. A word that is exactly two
    gold words is counted apart, as `restraint_on_pairs`: to suggest it is to ask for the join.
    """
    by_corpus = {corpus.name: _measure_one(model, corpus, characters, seed) for corpus in corpora}
    total = {
        name: {key: sum(c[name][key] for c in by_corpus.values()) for key in ("right", "of")}
        for name in ("uptake", "restraint", "restraint_on_pairs")
    }
    return {"corpora": by_corpus, "total": total}


def _measure_one(
    model: Model, corpus: Corpus, characters: int | None, seed: int
) -> dict[str, dict[str, int]]:
    sentences = sample(corpus.read("dev"), characters, seed)
    seen = set(fold(corpus.text("train")).split())
    cases: dict[str, list[_Case]] = {"uptake": [], "restraint": [], "restraint_on_pairs": []}
    choose = random.Random(seed).choice
    results = Engine(model).batch([gold.text for gold in sentences], corpus.name)
    for gold, rows in zip(sentences, results, strict=True):
        wrong = [_Case(gold, s) for s in sorted(set(gold.spans) - set(rows[corpus.name].spans))]
        cases["uptake"] += [case for case in wrong if fold(case.word) not in seen]
        found = [] if wrong else list(_straddlers(gold, seen))
        for name, whole_pairs in (("restraint", False), ("restraint_on_pairs", True)):
            if spans := [span for span, is_pair in found if is_pair == whole_pairs]:
                cases[name].append(_Case(gold, choose(spans)))
    outcomes = {
        name: [
            case.span in cut.spans if name == "uptake" else cut == case.gold
            for case, cut in _suggested(model, corpus.name, members)
        ]
        for name, members in cases.items()
    }
    return {name: {"right": sum(right), "of": len(right)} for name, right in outcomes.items()}


def _straddlers(gold: Segmentation, words: set[str]) -> Iterator[tuple[Span, bool]]:
    """Words that lie across two gold words, and whether each covers both of them whole."""
    folded = fold(gold.text)
    for (first, boundary), (_, last) in pairwise(gold.spans):
        for start in range(max(first, boundary - _LONGEST_STRADDLER), boundary):
            for end in range(boundary + 1, min(last, start + _LONGEST_STRADDLER) + 1):
                if folded[start:end] in words:
                    yield (start, end), (start, end) == (first, last)


def _suggested(
    model: Model, criterion: str, cases: Sequence[_Case]
) -> Iterator[tuple[_Case, Segmentation]]:
    """Each case cut with its word suggested. Cases that cannot interfere share a dictionary."""
    groups: list[list[tuple[_Case, str, str]]] = []
    for case in cases:
        word, text = fold(case.word), fold(case.gold.text)
        apart = (g for g in groups if not any(word in t or w in text for _, w, t in g))
        if (group := next(apart, None)) is None:
            groups.append(group := [])
        group.append((case, word, text))
    for members in ([case for case, _, _ in group] for group in groups):
        engine = Engine(model, [Dictionary(Entry(case.word) for case in members)])
        results = engine.batch([case.gold.text for case in members], criterion)
        yield from zip(members, (rows[criterion] for rows in results), strict=True)
