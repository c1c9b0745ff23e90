"""The grid's figure as its component takes it, with what pointing at a word or a name shows."""

from collections.abc import Sequence

from cijie.core.criteria import UNC, label
from cijie.core.grid.figure import FigureRow, GridFigure
from cijie.core.models.lexicon import Lexicon
from cijie.core.text.segmentation import Segmentation
from cijie.webapp.components.grid.drawing import columns
from cijie.webapp.i18n import t
from cijie.webapp.views.compare import cards


def grid_content(figure: GridFigure, lexicon: Lexicon) -> dict[str, object]:
    grid = figure.grid
    criteria = list(dict.fromkeys(name for row in figure.rows for name in row.criteria))
    return {
        "text": grid.text,
        "columns": columns(grid),
        "wrapPoints": grid.wrap_points,
        "disputes": figure.disputes,
        "voters": len(grid.rows),
        "rows": [_row(row, figure.added) for row in figure.rows],
        "takesReference": not figure.pairs_models,
        "evidence": _evidence(lexicon, criteria, grid.rows),
        "legend": figure.legend,
    }


def _row(row: FigureRow, added: Sequence[str]) -> dict[str, object]:
    return {
        "criteria": [
            {
                "criterion": name,
                "label": label(name),
                "about": cards.about_added(name) if name in added else _about(name, row),
                "isAdded": name in added,
                "isReference": name == row.reference,
            }
            for name in row.criteria
        ],
        "note": row.note,
        "gloss": cards.gloss(row.criteria[0]) if len(row.criteria) == 1 else "",
        "apart": row.apart,
        "probabilities": [round(chance, 3) for chance in row.probabilities],
        "doubts": row.doubts,
        "words": [word._asdict() for word in row.words],
    }


def _about(criterion: str, row: FigureRow) -> str:
    shares = ", ".join(f"{name} {share:.0%}" for name, share in row.resemblance[:3])
    return (
        f"{cards.summary(criterion)}\n≈ {shares}" if criterion == UNC else cards.summary(criterion)
    )


def _evidence(
    lexicon: Lexicon, criteria: Sequence[str], rows: Sequence[Segmentation]
) -> dict[str, object]:
    strings = sorted({word for row in rows for word in row.words})
    return {
        name: {
            "corpus": t("all corpora") if name == UNC else name,
            "counts": {
                string: (found.whole, found.inside_longer_word, found.cut)
                for string, found in lexicon.evidence(strings, name).items()
            },
        }
        for name in criteria
        if name in lexicon.rows
    }
