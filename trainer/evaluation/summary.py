"""A result file in a few lines of plain text."""

from collections.abc import Iterable, Iterator, Sequence

from core.bootstrap import Estimate, mean_of
from core.criteria import label
from trainer.evaluation.plan import ALL_CORPORA
from trainer.evaluation.result_file import ResultFile
from trainer.evaluation.trial import Json

_MEASURES = {"f1": "F1", "oov_recall": "OOV recall"}


def summarise(record: ResultFile) -> Iterator[str]:
    for part, stored in record.parts.items():
        results, settings = record.results(part), stored["settings"]
        if not results:
            continue
        size = f"{settings['sample']:,} characters a corpus" if settings["sample"] else "whole"
        yield f"{part} ({settings['split']}, {size})"
        if part == "scripts":
            yield f"  cut alike: {_tally(result['alike'] for result in results.values())}"
        elif part == "uptake":
            totals = results[ALL_CORPORA].get("total", results[ALL_CORPORA])
            yield from (f"  {key}: {_tally([totals[key]])}" for key in ("uptake", "restraint"))
        else:
            for measure in _MEASURES if part in ("scores", "domains") else ["f1"]:
                yield from _table(results, measure)
        if part == "hints":
            beaten = [name for name, result in results.items() if own_hint_is_beaten(result)]
            yield f"  another hint beats the own one on: {', '.join(beaten) or 'none'}"
        yield ""


def own_hint_is_beaten(result: Json) -> bool:
    scores = result["scores"].values()
    return any(score["difference"]["f1"]["low"] > 0 for score in scores if "difference" in score)


def _tally(tallies: Iterable[Json]) -> str:
    right, of = map(sum, zip(*((tally["right"], tally["of"]) for tally in tallies), strict=True))
    return f"{right:,} of {of:,}" + (f" ({right / of:.2%})" if of else "")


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
    return f"  {head:<19}" + "".join(f" {cell:>6}" for cell in cells)
