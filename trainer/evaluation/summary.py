"""A result file in a few lines of plain text."""

from collections.abc import Iterator, Sequence

from cijie.core.criteria import label
from cijie.core.scoring.bootstrap import Estimate, mean_of
from cijie.trainer.evaluation.analysis import (
    beaten_own_hints,
    grade_errors,
    long_line_difference,
    tallies,
)
from cijie.trainer.evaluation.grades import WORD_SETS, grouped_by_training
from cijie.trainer.evaluation.result_file import ResultFile
from cijie.trainer.evaluation.sampled_model import Json

_MEASURES = {"f1": "F1", "oov_recall": "OOV recall"}
_TALLIES = {
    "scripts": {"scripts": "sentences cut alike"},
    "uptake": {"uptake": "uptake", "restraint": "restraint"},
}


def summarise(record: ResultFile) -> Iterator[str]:
    for part, stored in record.parts.items():
        if stored["results"]:
            settings = stored["settings"]
            size = f"{settings['sample']:,} characters a corpus" if settings["sample"] else "whole"
            yield f"{part} ({settings['split']}, {size})"
            yield from (f"  {line}" for line in _part(record, part))
            yield ""


def _part(record: ResultFile, part: str) -> Iterator[str]:
    if part == "grades":
        yield from _grades(record.results(part))
        return
    if part in _TALLIES:
        for key, title in _TALLIES[part].items():
            tally = tallies(record)[key]
            share = "n/a" if tally.share is None else f"{tally.share:.2%}"
            yield f"{title}: {tally.right:,} of {tally.of:,} ({share})"
        return
    for measure in _MEASURES if part in ("scores", "domains") else ["f1"]:
        yield from _table(record.results(part), measure)
    if part == "hints":
        yield f"another hint beats the own one on: {', '.join(beaten_own_hints(record)) or 'none'}"
    if part == "lengths" and (change := long_line_difference(record)):
        yield "long less short: {:+.2f} ({:+.2f} to {:+.2f})".format(*(100 * n for n in change))


def _grades(results: dict[str, Json]) -> Iterator[str]:
    for title, group in grouped_by_training(results).items():
        for words in WORD_SETS:
            yield _line(f"{title} {words}", ["words", "%", "wrong", "from", "to"])
            for grade, (count, share, wrong) in grade_errors(group, words).items():
                cells = [f"{100 * number:.2f}" for number in (share, *(wrong or ()))]
                yield _line(f"  {grade}", [str(count), *cells])
        texts, total = (sum(one["unfamiliar"][key] for one in group) for key in ("texts", "of"))
        yield f"{title}: {texts:,} of {total:,} short texts are unlike the training text"


def _table(results: dict[str, Json], measure: str) -> Iterator[str]:
    rows: dict[str, dict[str, Estimate]] = {}
    for corpus, result in results.items():
        for row, score in result["scores"].items():
            if measure in score:
                rows.setdefault(row, {})[corpus] = Estimate(**score[measure])
    if rows:
        yield _line(_MEASURES[measure], [*results, "mean", "±"])
    for row, by_corpus in rows.items():
        cells = [f"{by_corpus[c].value * 100:.2f}" if c in by_corpus else "n/a" for c in results]
        mean, low, high = mean_of(list(by_corpus.values()))
        yield _line(label(row), [*cells, f"{mean * 100:.2f}", f"{(high - low) * 50:.2f}"])


def _line(head: str, cells: Sequence[str]) -> str:
    return f"{head:<19}" + "".join(f" {cell:>6}" for cell in cells)
