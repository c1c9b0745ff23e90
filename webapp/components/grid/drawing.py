"""The Python side of drawing.js and drawing.css."""

from collections.abc import Sequence
from pathlib import Path

from cijie.core.grid.columns import Grid

_FOLDER = Path(__file__).parent


def with_drawing(*files: Path) -> str:
    """A component's scripts or styles, after the shared one. Inline components cannot import."""
    shared = _FOLDER / f"drawing{files[0].suffix}"
    return "\n".join(path.read_text(encoding="utf-8") for path in (shared, *files))


def columns(grid: Grid) -> Sequence[dict[str, str]]:
    """Each column's text and the whitespace after it. JavaScript never counts characters."""
    follows = [start for start, _ in grid.columns[1:]]
    return [
        {"text": grid.text[start:end], "space": grid.text[end:following]}
        for (start, end), following in zip(grid.columns, [*follows, 0], strict=False)
    ]
