"""How the rows of one text nest, as a value that draws itself."""

from collections.abc import Sequence
from pathlib import Path

from cijie.api.arguments import StrPath, choice
from cijie.core.engine import Rows
from cijie.core.formats.destinations import check_destination, open_destination
from cijie.core.formats.provenance import Provenance
from cijie.core.nesting.brackets import brackets
from cijie.core.nesting.export import TreeOutput, export_nesting
from cijie.core.nesting.extremes import COARSEST, FINEST, extreme_cut
from cijie.core.nesting.tree import nest


class WordTree:
    """Every word of every row, inside the smallest that holds it. `str` gives it as brackets."""

    def __init__(self, rows: Rows, made_by: Sequence[Provenance] = ()) -> None:
        self._nesting, self._made_by = nest(rows), made_by
        self.nodes = self._nesting.trees
        self.finest = extreme_cut(FINEST, rows)
        self.coarsest = extreme_cut(COARSEST, rows)

    def export(self, format: str) -> str:
        """As `brackets`, `labelled` brackets, `svg` or `tex`."""
        return export_nesting(choice(TreeOutput, format), self._nesting, self._made_by).decode()

    def save(self, path: StrPath) -> None:
        """Write .svg or .tex, or else brackets."""
        check_destination(path := Path(path))
        output = TreeOutput.for_suffix(path.suffix)
        with open_destination(path) as file:
            file.write(self.export(output).encode())

    def __str__(self) -> str:
        return brackets(self._nesting)

    def __repr__(self) -> str:
        return f"<WordTree {self}>"

    def _repr_svg_(self) -> str:
        return self.export(TreeOutput.SVG)
