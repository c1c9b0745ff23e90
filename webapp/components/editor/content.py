"""What the editor's scripts are given to draw."""

from collections.abc import Sequence

from cijie.core.annotation.work import Annotation, SentenceStatus
from cijie.core.criteria import label
from cijie.core.engine import Rows
from cijie.core.grid.columns import identical_readings
from cijie.core.text.cuts import cells, cuts_of
from cijie.core.text.segmentation import Segmentation, Span
from cijie.webapp.i18n import mark, t

STATUS_LABELS = {
    SentenceStatus.UNSEEN: mark("Unseen"),
    SentenceStatus.DRAFT: mark("Begun"),
    SentenceStatus.ACCEPTED: mark("Accepted"),
    SentenceStatus.CHANGED: mark("Changed"),
    SentenceStatus.UNSURE: mark("Unsure"),
}

_SURE = 0.9


def columns(
    versions: Sequence[Segmentation], within: Span | None = None
) -> list[dict[str, object]]:
    """Unlike the grid's, they part letters and digits too: an annotator may cut at any gap."""
    text = versions[0].text
    first, past = within or (0, len(text))
    return [
        {"text": text[start:end], "offset": start, "space": text[end : end + 1].isspace()}
        for start, end in cells(versions)
        if first <= start < past
    ]


def sentence(position: int, annotation: Annotation) -> dict[str, object]:
    return {
        "position": position,
        "line": annotation.line,
        "columns": columns([annotation.start, annotation.segmentation]),
        "start": cuts_of(annotation.start),
        "cuts": cuts_of(annotation.segmentation),
        "status": annotation.status,
        "note": annotation.note,
        "revision": annotation.revision,
    }


def hints(position: int, rows: Rows, doubting: str) -> dict[str, object]:
    """Each distinct reading once, and the chance of a cut wherever one row is not sure."""
    chances = enumerate(rows[doubting].probabilities.tolist(), start=1)
    return {
        "position": position,
        "rows": [
            {"label": " ".join(map(label, names)), "cuts": cuts_of(rows[names[0]])}
            for names in identical_readings(rows)
        ],
        "doubts": {str(cut): round(100 * p) for cut, p in chances if 1 - _SURE < p < _SURE},
    }


def gap_labels() -> dict[str, str]:
    return {
        "cut": t("{left}, cut, {right}"),
        "joined": t("{left}, joined, {right}"),
        "sheet": t("The sentence. Left and right arrows choose a gap, and Space toggles it."),
    }


def editor_labels(model: str, doubting: str) -> dict[str, object]:
    """Templates whose placeholders the script fills."""
    return gap_labels() | {
        "statuses": {status: t(name) for status, name in STATUS_LABELS.items()},
        "sentence": t("Sentence"),
        "previous": t("Previous sentence"),
        "next": t("Next sentence"),
        "line": t("Line {line}"),
        "accept": t("Accept"),
        "unsure": t("Unsure"),
        "undo": t("Undo"),
        "redo": t("Redo"),
        "note": t("Note"),
        "rows": t("Other criteria"),
        "doubts": t("Doubts"),
        "yours": t("Yours"),
        "loading": t("Loading…"),
        "saving": t("Saving…"),
        "saved": t("Saved"),
        "notSaved": t("One change is not saved"),
        "keptHere": t("No answer from the server. Your changes are kept in this browser."),
        "keepOpen": t("No answer from the server. Keep this tab open."),
        "conflict": t("Sentence {number} was changed elsewhere, so your edit is not saved yet."),
        "savedStatus": t("The saved version is marked {status}."),
        "savedNote": t("Its note is “{note}”."),
        "savedVersion": t("Saved version"),
        "showConflict": t("Compare the two"),
        "keepOwn": t("Keep mine"),
        "takeSaved": t("Keep the saved one"),
        "goToNext": t("Go to the next of these"),
        "finished": t("You have been through every sentence."),
        "aboutRows": t(
            "Rows are imitations of each corpus by {model}. A row's key or a click adopts it.",
            model=model,
        ),
        "aboutDoubts": t(
            "Percentages give the chance of a cut under {row}, where the model is unsure.",
            row=label(doubting),
        ),
        "noDoubts": t("Under {row}, the model is sure of every gap here.", row=label(doubting)),
        "keys": t(
            "Click a gap, or choose it with ← → and press Space. ↑ ↓ change the sentence. "
            "A diamond marks a gap that you changed."
        ),
    }
