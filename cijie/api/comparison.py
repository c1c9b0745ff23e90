"""One text under several criteria, as a dict that draws itself."""

from pathlib import Path
from typing import TYPE_CHECKING

from cijie.api.arguments import StrPath, choice
from cijie.core.engine import Rows
from cijie.core.formats.destinations import open_destination
from cijie.core.formats.provenance import Provenance
from cijie.core.text.segmentation import Segmentation

if TYPE_CHECKING:
    import pandas as pd

_LONGEST_DRAWN = 1000  # characters; a longer grid would swell the notebook by megabytes


class TextComparison(dict[str, Segmentation]):
    """Each criterion's `Segmentation` of one text. A notebook shows it as the grid."""

    def __init__(self, rows: Rows, made_by: Provenance | None = None) -> None:
        super().__init__(rows)
        self._made_by = [made_by] if made_by else []

    def to_frame(self) -> "pd.DataFrame":
        """A line for each word of each row: `criterion`, `word`, `start` and `end`."""
        import pandas as pd

        lines = [
            (criterion, word, start, end)
            for criterion, row in self.items()
            for word, (start, end) in zip(row, row.spans, strict=True)
        ]
        return pd.DataFrame(lines, columns=["criterion", "word", "start", "end"])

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

    def _figure(self, suffix: str) -> bytes:
        from cijie.core.grid.export import GridOutput, export_grid
        from cijie.core.grid.figure import describe
        from cijie.core.grid.view import Comparison, SteeredRows

        output = choice(GridOutput, suffix)
        return export_grid(
            output, describe(Comparison({"": SteeredRows(self, self)})), self._made_by
        )
