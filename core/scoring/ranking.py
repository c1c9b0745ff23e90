"""Which standard is mine: criteria ranked by their F1 against someone's own cuts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cijie.core.engine import Engine
from cijie.core.errors import CijieError
from cijie.core.progress import Progress, unwatched
from cijie.core.rows import ModelRows, cut_lines
from cijie.core.scoring.bootstrap import Estimate, differences, estimates
from cijie.core.scoring.counts import Counts, count_each, total
from cijie.core.text.segmentation import Segmentation

FEWEST_SENTENCES = 30


@dataclass(frozen=True)
class Standing:
    criterion: str
    rank: int  # never worse than that of a lower F1
    f1: Estimate
    behind_best: Estimate


def rank_criteria(
    gold: Sequence[Segmentation],
    engine: Engine,
    report: Progress = unwatched,
) -> list[Standing]:
    """The model's own criteria, best first. [UNC] is no standard, so it is not ranked."""
    if len(gold) < FEWEST_SENTENCES:
        raise CijieError(
            "A ranking needs {needed} finished sentences, and there are {count}.",
            needed=FEWEST_SENTENCES,
            count=len(gold),
        )
    return rank(counts_by_criterion(gold, engine, engine.model.manifest.criteria, report))


def counts_by_criterion(
    gold: Sequence[Segmentation],
    engine: Engine,
    criteria: Sequence[str],
    report: Progress = unwatched,
) -> dict[str, list[Counts]]:
    counts: dict[str, list[Counts]] = {name: [] for name in criteria}
    results = cut_lines([sentence.text for sentence in gold], [ModelRows(engine, criteria)], report)
    for sentence, rows in zip(gold, results, strict=True):
        for name, row in rows.items():
            counts[name] += count_each([sentence], [row])
    return counts


def rank(counts: Mapping[str, Sequence[Counts]]) -> list[Standing]:
    """The best of the unranked shares its rank down to the last that cannot be told from it."""
    scores = {name: total(sentences).f1 or 0 for name, sentences in counts.items()}
    unranked = sorted(counts, key=lambda name: -scores[name])
    best = counts[unranked[0]]
    standings: list[Standing] = []
    while unranked:
        leader, place = counts[unranked[0]], len(standings) + 1
        tied = [n for n in unranked if not differences(leader, counts[n])["f1"].excludes_zero]
        for name in [n for n in unranked if scores[n] >= scores[tied[-1]]]:
            f1, behind = estimates(counts[name])["f1"], differences(best, counts[name])["f1"]
            standings.append(Standing(name, place, f1, behind))
            unranked.remove(name)
    return standings
