"""What follows from a result file: ties, confusions, dictionary gains and reliability."""

from collections.abc import Iterable, Sequence
from statistics import NormalDist, StatisticsError, correlation
from typing import NamedTuple

import numpy as np

from cijie.core.scoring.bootstrap import LEVEL, Estimate, mean_of
from cijie.core.scoring.counts import Counts, share
from cijie.core.text.grades import GRADES
from cijie.trainer.evaluation.dictionaries import NO_DICTIONARY
from cijie.trainer.evaluation.grades import ANY_SURE
from cijie.trainer.evaluation.result_file import ResultFile
from cijie.trainer.evaluation.sampled_model import Json

_Z = NormalDist().inv_cdf((1 + LEVEL) / 2)


class Tally(NamedTuple):
    right: int
    of: int

    @classmethod
    def sum(cls, tallies: Iterable[Json]) -> "Tally":
        pairs = [(tally["right"], tally["of"]) for tally in tallies]
        return cls(sum(right for right, _ in pairs), sum(of for _, of in pairs))

    @property
    def share(self) -> float | None:
        return share(self.right, self.of)

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, which stays inside 0 to 1 for the shares near either end."""
        centre = (self.right + _Z**2 / 2) / (self.of + _Z**2)
        spread = self.right * (self.of - self.right) / self.of + _Z**2 / 4
        half = _Z * spread**0.5 / (self.of + _Z**2)
        return centre - half, centre + half


class HintCell(NamedTuple):
    corpus: str
    hint: str
    f1: Estimate
    lead: Estimate | None  # over the corpus's own hint


class Gain(NamedTuple):
    corpus: str
    oov_rate: float
    plain_f1: float
    gain: Estimate


class Correlations(NamedTuple):
    """Pearson's r of each with the OOV rate, over the corpora."""

    gain: float | None
    plain_f1: float | None
    helped_f1: float | None


class Bin(NamedTuple):
    low: float
    high: float
    mean_probability: float
    cuts: Tally


class GradeErrors(NamedTuple):
    words: int
    share: float  # of the words of every grade
    wrong: Estimate | None  # None where there is no word


def hint_cells(record: ResultFile, part: str = "hints") -> list[HintCell]:
    return [
        HintCell(corpus, hint, Estimate(**score["f1"]), _difference(score))
        for corpus, result in record.results(part).items()
        for hint, score in result["scores"].items()
    ]


def beaten_own_hints(record: ResultFile) -> list[str]:
    """The corpora on which another hint is better than their own, beyond the paired interval."""
    winners = (cell for cell in hint_cells(record) if cell.lead and cell.lead.low > 0)
    return list(dict.fromkeys(cell.corpus for cell in winners))


def confusions(record: ResultFile) -> dict[tuple[str, str], Tally]:
    """For each corpus and each guess under [UNC], the share of the corpus's sentences."""
    guesses = {corpus: result["classifier"] for corpus, result in record.results("scores").items()}
    return {
        (corpus, guess): Tally(counts.get(guess, 0), sum(counts.values()))
        for corpus, counts in guesses.items()
        for guess in guesses
    }


def gains(record: ResultFile, part: str, condition: str) -> list[Gain]:
    found = []
    for corpus, result in record.results(part).items():
        plain = result["scores"][NO_DICTIONARY]
        rate = Counts(**plain["counts"]).oov_rate
        if rate is not None and (gain := _difference(result["scores"].get(condition, {}))):
            found.append(Gain(corpus, rate, plain["f1"]["value"], gain))
    return found


def correlations(points: Sequence[Gain]) -> Correlations:
    def with_oov(values: list[float]) -> float | None:
        try:
            return correlation([point.oov_rate for point in points], values)
        except StatisticsError:
            return None

    return Correlations(
        with_oov([point.gain.value for point in points]),
        with_oov([point.plain_f1 for point in points]),
        with_oov([point.plain_f1 + point.gain.value for point in points]),
    )


def long_line_difference(record: ResultFile) -> Estimate | None:
    """Mean F1 in long lines, less that in short ones."""
    each = [_difference(result["scores"]["long"]) for result in record.results("lengths").values()]
    return mean_of(list(filter(None, each))) if each else None


def tallies(record: ResultFile) -> dict[str, Tally]:
    """Sentences cut alike in both scripts, and the dictionary's uptake and restraint."""
    found = {}
    if scripts := record.results("scripts"):
        found["scripts"] = Tally.sum(result["alike"] for result in scripts.values())
    for result in record.results("uptake").values():
        found |= {key: Tally.sum([total]) for key, total in result["total"].items()}
    return found


def reliability(record: ResultFile, row: str, stage: str) -> list[Bin]:
    """Bins pooled over the corpora. `stage` is served or raw. Empty bins are left out."""
    stored = (result["calibration"].get(row, {}) for result in record.results("scores").values())
    tables = [stages[stage] for stages in stored if stage in stages]
    if not tables:
        return []
    edges = tables[0]["edges"]
    sums = np.sum([[t["gaps"], t["expected_cuts"], t["cuts"]] for t in tables], axis=0)
    return [
        Bin(edges[n], edges[n + 1], expected / gaps, Tally(int(cuts), int(gaps)))
        for n, (gaps, expected, cuts) in enumerate(sums.T.tolist())
        if gaps
    ]


def calibration_error(bins: Sequence[Bin]) -> float:
    """How far a gap's probability is from the share of cuts in its bin, on average."""
    misses = sum(abs(b.mean_probability * b.cuts.of - b.cuts.right) for b in bins)
    return misses / sum(b.cuts.of for b in bins)


def grade_errors(results: Iterable[Json], words: str) -> dict[str, GradeErrors]:
    """For each grade, and for the sure ones together, pooled. `words` is all or disputed."""
    tables = [result[words] for result in results]
    total = sum(table[grade]["words"] for table in tables for grade in GRADES)
    found = {}
    for key in (*map(str, GRADES), ANY_SURE):
        cells = [[t[key]["words"], t[key]["wrong"], *t[key]["squares"]] for t in tables]
        count, wrong, *squares = np.sum(cells, axis=0).tolist()
        rate = _clustered(wrong, count, *squares) if count else None
        found[key] = GradeErrors(count, count / (total or 1), rate)
    return found


def _clustered(wrong: int, words: int, words_2: int, both: int, wrong_2: int) -> Estimate:
    """Wilson's interval, on as many words as the variance between sentences is worth."""
    rate = wrong / words
    between = wrong_2 - 2 * rate * both + rate**2 * words_2
    effect = max(between / (wrong * (1 - rate) or 1), 1)
    return Estimate(rate, *Tally(round(wrong / effect), round(words / effect) or 1).interval)


def _difference(score: Json) -> Estimate | None:
    return Estimate(**score["difference"]["f1"]) if "difference" in score else None
