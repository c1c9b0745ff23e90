"""`cijie score` and `cijie agree`, for files or for words in memory."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from cijie.api.arguments import Segmented, StrPath, checked_texts, records_of
from cijie.core.annotation import files
from cijie.core.formats.paths import read_whole
from cijie.core.formats.records import ReadOptions
from cijie.core.scoring.agreement import Agreement
from cijie.core.scoring.counts import KnownWords
from cijie.core.scoring.inputs import read_known_words
from cijie.core.scoring.report import ScoreReport, score_records
from cijie.core.text.segmentation import Segmentation


def read_gold(
    path: StrPath, *, criterion: str | None = None, encoding: str | None = None
) -> list[Segmentation]:
    """The sentences of a segmented file of any format. `criterion` picks one of several rows."""
    return files.read_gold(Path(path), ReadOptions(encoding=encoding, criterion=criterion))


def score(
    gold: Segmented,
    predicted: Segmented,
    *,
    words: StrPath | Iterable[str] | None = None,
    errors: int = 0,
    criterion: str | None = None,
    encoding: str | None = None,
) -> ScoreReport:
    """Score a segmentation against the gold. The two must have the same text.

    Args:
        gold: a file, or sentences: each a `Segmentation`, a list of words or a line with spaces.
        predicted: likewise.
        words: the training words, or a file of them, for the figures on unknown words.
        errors: how many of the commonest errors to list.
        criterion: whose words to score, if the predicted file has several.
        encoding: that of the files, where it cannot be detected.
    """
    wanted = records_of(gold, "gold", ReadOptions(encoding=encoding))
    reading = ReadOptions(encoding=encoding, criterion=criterion, may_be_uncut=True)
    given = records_of(predicted, "predicted", reading)
    known = None
    if isinstance(words, str | os.PathLike):
        known = read_known_words(*read_whole(Path(words)), encoding)
    elif words is not None:
        known = KnownWords(checked_texts(words))
    return score_records(wanted, given, known, errors)


def agree(
    *annotators: Segmented | Mapping[str, Segmented], encoding: str | None = None
) -> Agreement:
    """Word F1, Cohen's kappa and Krippendorff's alpha between segmentations of one text.

    Each is given as for `score`, or is an annotation file. A mapping gives several, by name.
    """
    named: list[tuple[str, Segmented]] = []
    for given in annotators:
        named += given.items() if isinstance(given, Mapping) else [("", given)]
    sources = [
        Path(work) if isinstance(work, str | os.PathLike) else records_of(work, name or str(number))
        for number, (name, work) in enumerate(named, 1)
    ]
    read = files.read_annotators(sources, ReadOptions(encoding=encoding))
    return files.agreement_of(
        [replace(file, name=name or file.name) for file, (name, _) in zip(read, named, strict=True)]
    )
