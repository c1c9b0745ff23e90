"""One text under several criteria, as a dict that draws itself."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from cijie.api.arguments import StrPath, choice, strings
from cijie.core.engine import Rows
from cijie.core.formats.destinations import open_destination
from cijie.core.formats.provenance import Provenance
from cijie.core.formats.records import Record
from cijie.core.nesting.extremes import EXTREMES
from cijie.core.text.segmentation import Segmentation

if TYPE_CHECKING:
    import pandas as pd

    from cijie.api.tree import WordTree
    from cijie.core.outside.changes import TextChange
    from cijie.core.scoring.closest import Closest

_LONGEST_DRAWN = 1000  # characters; a longer grid would swell the notebook by megabytes


class TextComparison(dict[str, Segmentation]):
    """Each criterion's `Segmentation` of one text. A notebook shows it as the grid."""

    def __init__(self, rows: Rows, made_by: Provenance | None = None) -> None:
        super().__init__(rows)
        self._made_by = [made_by] if made_by else []
        self._notes: dict[str, str] = {}  # of the added rows
        self.closest: dict[str, Closest] = {}
        self.changes: dict[str, list[TextChange]] = {}

    def with_rows(self, *peers: str, **words: str | Iterable[str]) -> "TextComparison":
        """A copy with more rows: peers, `finest` or `coarsest`, and others' words by name.

        Words are a list, or a string with spaces, slashes or bars, such as a chatbot's answer.
        """
        from cijie.core.comparison.beside import put_beside
        from cijie.core.outside.added import AddedRows, NamedWords
        from cijie.core.outside.answers import words_in_answer

        text = next(iter(self.values())).text
        lines = {
            name: words_in_answer(given, text)
            if isinstance(given, str)
            else " ".join(strings(given))
            for name, given in words.items()
        }
        named = [NamedWords(name, [Record(line, name, 1)]) for name, line in lines.items()]
        beside = put_beside(self._without_extremes(), AddedRows.of(peers, named), self._notes)
        more = TextComparison(self | beside.rows, *self._made_by)
        more._notes = self._notes | beside.notes
        more.closest, more.changes = self.closest | beside.closest, self.changes | beside.changes
        return more

    def tree(self) -> "WordTree":
        """How the rows' words nest."""
        from cijie.api.tree import WordTree

        return WordTree(self._without_extremes(), self._made_by)

    def to_frame(self) -> "pd.DataFrame":
        """A line for each word of each row: `criterion`, `word`, `start` and `end`.

        Rows with evidence add `grade` and `confidence`.
        """
        import pandas as pd

        lines = [
            (criterion, word, start, end)
            for criterion, row in self.items()
            for word, (start, end) in zip(row, row.spans, strict=True)
        ]
        frame = pd.DataFrame(lines, columns=["criterion", "word", "start", "end"])
        if any(row.grading for row in self.values()):
            verdicts = chain(*map(_verdicts, self.values()))
            frame = frame.join(pd.DataFrame(verdicts, columns=["grade", "confidence"]))
        return frame

    def save(self, path: StrPath) -> None:
        """Write the grid as a figure: .tex, .docx, .svg or .html."""
        figure = self._figure(Path(path).suffix.removeprefix("."))
        with open_destination(Path(path)) as file:
            file.write(figure)

    def _repr_html_(self) -> str | None:
        """SVG, since it needs no style sheet, which would clash with the notebook's."""
        if not any(self.values()):
            return None
        if (length := max(len(row.text) for row in self.values())) > _LONGEST_DRAWN:
            return (
                f"<p>The grid of {length:,} characters is too long to show here. "
                "Use <code>.save('grid.html')</code> or <code>.to_frame()</code>.</p>"
            )
        return f'<div style="overflow-x: auto">{self._figure("svg").decode()}</div>'

    def _without_extremes(self) -> Rows:
        return {name: row for name, row in self.items() if name not in EXTREMES}

    def _figure(self, suffix: str) -> bytes:
        from cijie.core.grid.export import GridOutput, export_grid
        from cijie.core.grid.figure import describe
        from cijie.core.grid.view import Comparison, SteeredRows

        output = choice(GridOutput, suffix)
        return export_grid(
            output,
            describe(Comparison({"": SteeredRows(self, self)}, added=self._notes)),
            self._made_by,
        )


def _verdicts(row: Segmentation) -> list[tuple[str | None, float | None]]:
    if row.grades is None or row.confidence is None:
        return [(None, None)] * len(row)
    return list(zip((grade.value for grade in row.grades), row.confidence, strict=True))
