"""The grid's figure as its component takes it, with what pointing at a word or a name shows."""

from collections import ChainMap, Counter, defaultdict
from collections.abc import Sequence
from urllib.parse import urlencode

from cijie.core.criteria import UNC, label
from cijie.core.evidence.constructions import shipped_inventory
from cijie.core.grid.figure import FigureRow, FigureWord, GridFigure
from cijie.core.models.lexicon import Lexicon
from cijie.core.text.segmentation import Segmentation
from cijie.webapp.components.grid.drawing import columns
from cijie.webapp.i18n import LANGUAGE_PARAMETER, language, t
from cijie.webapp.views.compare import cards


def grid_content(figure: GridFigure, lexicons: Sequence[Lexicon]) -> dict[str, object]:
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
        "evidence": dict(ChainMap(*(_evidence(one, criteria, grid.rows) for one in lexicons))),
        "legend": figure.legend,
        **_constructions(figure),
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
        "words": list(map(_word, row.words)),
    }


def _word(word: FigureWord) -> dict[str, object]:
    drawn = {"first": word.first, "past": word.past, "marked": word.marked, "before": word.before}
    if not word.verdict:
        return drawn
    grade, confidence, reason = word.verdict
    text, construction = reason or ("", "")
    graded = {"grade": grade, "isSure": grade.is_sure, "confidence": confidence}
    return drawn | graded | {"reason": text, "construction": construction}


def _constructions(figure: GridFigure) -> dict[str, object]:
    """The links to the atlas, and the construction that most rows see at each disputed gap."""
    at_gaps: dict[int, Counter[str]] = defaultdict(Counter)
    names = set()
    for row in figure.rows:
        found = [word.construction for word in row.words]
        names.update(found)
        for word, name, following in zip(row.words, found, [*found[1:], ""], strict=True):
            for gap in range(word.first, word.past - (name != following)) if name else ():
                at_gaps[gap][name] += 1
    known = shipped_inventory().constructions
    return {
        "gapConstructions": {
            gap: counts.most_common(1)[0][0]
            for gap, counts in at_gaps.items()
            if gap in figure.disputes
        },
        "constructions": {
            name: {
                "label": t("In the atlas: {title}", title=known[name].title(language())),
                "url": "./atlas?"
                + urlencode({"construction": name, LANGUAGE_PARAMETER: language()}),
            }
            for name in sorted(filter(None, names))
        },
    }


def _about(criterion: str, row: FigureRow) -> str:
    shares = ", ".join(f"{name} {share:.0%}" for name, share in row.resemblance[:3])
    return (
        f"{cards.summary(criterion)}\n≈ {shares}"
        if criterion == UNC and shares
        else cards.summary(criterion)
    )


def _evidence(
    lexicon: Lexicon, criteria: Sequence[str], rows: Sequence[Segmentation]
) -> dict[str, object]:
    strings = sorted({word for row in rows for word in row.words})
    entries = lexicon.lookup(strings)
    return {
        name: {
            "corpus": t("all corpora") if name == UNC else name,
            "counts": {
                string: (found.whole, found.inside_longer_word, found.cut)
                for string, found in lexicon.evidence(strings, name, entries).items()
            },
        }
        for name in criteria
        if name in lexicon.rows
    }
