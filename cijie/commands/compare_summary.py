"""The report of `cijie compare`, set for a terminal."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import pandas as pd
from rich.cells import cell_len

from cijie.core.comparison.report import AnalysisReport
from cijie.core.comparison.tables import COUNT_PREFIX, GRADE_PREFIX
from cijie.core.criteria import label
from cijie.core.outside.changes import spell_change, spell_lines
from cijie.core.text.grades import GRADES, Grade

_TableLine = Sequence[object]

_CAVEAT = "Each row is a model's imitation of a corpus, not the standard's own ruling."


def print_summary(report: AnalysisReport) -> None:
    print(f"Lines: {report.lines:,}. Characters: {report.characters:,}. {report.provenance}")
    print(_CAVEAT)
    for name, table in report.tables.items():
        title, lay_out = _SECTIONS[name]
        print(f"\n{title}")
        print("  None." if table.empty else "\n".join(_aligned(lay_out(table))))


def _disagreements(table: pd.DataFrame) -> Iterator[_TableLine]:
    yield "string", "kind", "disputed", "agreed", "variant", "usually chosen by"
    previous = None
    for line in table.to_dict("records"):
        string, kind, frequency, undisputed, variant, names, *_ = line.values()
        grades = ((name, line.get(GRADE_PREFIX + name)) for name in names.split(" "))
        names = " ".join(Grade(g).sign + name if g in GRADES else name for name, g in grades)
        head = (string, kind, frequency, undisputed)
        if head != previous:
            yield *head, variant, names
        else:
            yield "", "", "", "", variant, names or "(none: it is only chosen now and then)"
        previous = head


def _agreement(table: pd.DataFrame) -> Iterator[_TableLine]:
    names = list(table["criterion"].unique())
    scores = {(first, second): f1 for first, second, f1 in table.to_numpy().tolist()}
    yield "", *map(label, names)
    for first in names:
        yield label(first), *(_Right.percent(scores.get((first, second))) for second in names)


def _statistics(table: pd.DataFrame) -> Iterator[_TableLine]:
    yield "criterion", "tokens", "types", "mean length", "hapax %", "OOV own %", "OOV all %"
    for name, tokens, types, length, *shares in table.to_numpy().tolist():
        mean = _Right("-" if pd.isna(length) else f"{length:.3f}")
        yield label(name), tokens, types, mean, *map(_Right.percent, shares)


def _words(table: pd.DataFrame) -> Iterator[_TableLine]:
    counts = [column for column in table.columns if column.startswith(COUNT_PREFIX)]
    yield "word", *(label(column.removeprefix(COUNT_PREFIX)) for column in counts)
    yield from table[["word", *counts]].to_numpy().tolist()


def _candidates(table: pd.DataFrame) -> Iterator[_TableLine]:
    yield "term", "frequency", "reason", "kept whole %", "otherwise cut as"
    for term, frequency, reason, kept_whole, usual_cut, _ in table.to_numpy().tolist():
        yield term, frequency, reason, _Right.percent(kept_whole), usual_cut


def _concordance(table: pd.DataFrame) -> Iterator[_TableLine]:
    yield "place", _Right("left"), "match", "right"
    for source, line, left, match, right, _ in table.to_numpy().tolist():
        yield f"{source}:{line}", _Right(left), match, right


def _closest(table: pd.DataFrame) -> Iterator[_TableLine]:
    yield "row", "closest to", "word F1 %"
    for name, criteria, f1 in table.to_numpy().tolist():
        yield name, criteria, _Right.percent(f1)


def _changes(table: pd.DataFrame) -> Iterator[_TableLine]:
    yield "row", "the text has", "the row has", "times", "lines"
    for name, text, given, times, lines in table.to_numpy().tolist():
        where = spell_lines(list(map(int, lines.split())))
        yield name, spell_change(text), spell_change(given), times, where


_SECTIONS: dict[str, tuple[str, Callable[[pd.DataFrame], Iterable[_TableLine]]]] = {
    "disagreements": ("Disagreements", _disagreements),
    "agreement": ("Agreement (word F1, %)", _agreement),
    "statistics": ("Statistics", _statistics),
    "words": ("Word frequencies", _words),
    "candidates": ("Candidate terms", _candidates),
    "concordance": ("Concordance", _concordance),
    "closest": ("Outside rows and their closest standard", _closest),
    "changes": ("Where outside rows differ from the text", _changes),
}


class _Right(str):
    """Text that is set to the right, as numbers are."""

    @classmethod
    def percent(cls, share: float | None) -> "_Right":
        return cls("-" if share is None or pd.isna(share) else f"{share * 100:.1f}")


def _aligned(rows: Iterable[_TableLine]) -> Iterator[str]:
    """Never wrapped or cut short, so that the output can be searched and piped."""
    columns = []
    for cells in zip(*rows, strict=True):
        texts = [f"{cell:,}" if isinstance(cell, int) else _printable(str(cell)) for cell in cells]
        width = max(map(cell_len, texts))
        pads = [" " * (width - cell_len(text)) for text in texts]
        is_right = any(isinstance(cell, int | _Right) for cell in cells)
        columns.append([p + t if is_right else t + p for p, t in zip(pads, texts, strict=True)])
    return (f"  {'  '.join(line)}".rstrip() for line in zip(*columns, strict=True))


def _printable(text: str) -> str:
    """A user's text may hold tabs or escape codes, which a terminal would obey."""
    return "".join(" " if c < " " or "\x7f" <= c <= "\x9f" else c for c in text)
