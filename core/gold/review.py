"""Places in doubt as an annotation task, and the finished work back into the gold."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from cijie.core.annotation.exchange import Exchange, match_sentences, read_exchange, write_exchange
from cijie.core.annotation.planning import IMPORTED_CUTS
from cijie.core.annotation.work import (
    LONGEST_NOTE,
    LONGEST_SENTENCE,
    MOST_SENTENCES,
    Annotation,
    Sentence,
    SentenceStatus,
    gold_of,
)
from cijie.core.errors import CijieError, CijieWarning, warn
from cijie.core.formats.destinations import open_destination
from cijie.core.formats.paths import read_whole
from cijie.core.gold.changes import Conversion
from cijie.core.gold.places import Place
from cijie.core.text.segmentation import Segmentation

ANNOTATOR = "A"


def review_task(
    name: str,
    gold: Mapping[int, Segmentation],
    places: Iterable[Place],
    annotator: str = ANNOTATOR,
) -> tuple[Exchange, list[CijieWarning]]:
    """The sentences in the order of their first place, each a draft whose note names its places."""
    notes: dict[int, list[str]] = defaultdict(list)
    for place in places:
        notes[place.line].append(f"{place.cut} → {place.other_cut} ?")
    lines = [line for line in notes if len(gold[line].text) <= LONGEST_SENTENCE][:MOST_SENTENCES]
    drafts = [
        Annotation(n, gold[n], gold[n], SentenceStatus.DRAFT, "   ".join(notes[n])[:LONGEST_NOTE])
        for n in lines
    ]
    notice = CijieWarning(
        "Sentences left out of the project: {count:,}. The editor takes {sentences:,} sentences "
        "of up to {characters:,} characters.",
        count=len(notes) - len(lines),
        sentences=MOST_SENTENCES,
        characters=LONGEST_SENTENCE,
    )
    return Exchange(name, IMPORTED_CUTS, annotator, drafts), [notice] * (len(notes) > len(lines))


def corrections_to(
    gold: Mapping[int, Segmentation], settled: Mapping[int, Segmentation], source: str
) -> dict[int, Segmentation]:
    """The sentences that a person has settled, by their line in the gold, which may have moved."""
    work = [Annotation(line, one, one, SentenceStatus.ACCEPTED) for line, one in settled.items()]
    matched = match_sentences(work, (Sentence(*item) for item in gold.items()))
    if not settled:
        raise CijieError("{name} has no finished sentence yet.", name=source)
    if len(matched) < len(work):
        raise CijieError(
            "{name} has sentences that this gold lacks: {count:,}. Choose work on this gold.",
            name=source,
            count=len(work) - len(matched),
        )
    return gold_of(matched)


def with_corrections(
    conversion: Conversion, settled: Mapping[int, Segmentation], source: str
) -> Conversion:
    """A settled sentence is hers, so the model's changes to it leave the log."""
    found = corrections_to(conversion.by_line, settled, source)
    changes = [change for change in conversion.changes if change.line not in found]
    return replace(conversion, by_line=conversion.by_line | found, changes=changes)


def read_corrections(path: Path) -> dict[int, Segmentation]:
    """By line, the sentences that an annotation file has accepted or changed."""
    return gold_of(read_exchange(*read_whole(path)).annotations)


def save_task(
    path: Path, name: str, gold: Mapping[int, Segmentation], places: Iterable[Place]
) -> None:
    task, notices = review_task(name, gold, places)
    if task.annotations:
        with open_destination(path) as file:
            file.write(write_exchange(task))
    else:
        notices.append(CijieWarning("Nothing is in doubt, so {file} is not written.", file=path))
    warn(notices)
