"""`cijie convert` and `cijie audit`, for a file or for words in memory."""

import os
from pathlib import Path

from cijie.api.arguments import Segmented, StrPath, choice, records_of
from cijie.api.segmenter import Segmenter
from cijie.core.annotation.files import by_line, read_gold_by_line
from cijie.core.engine import Engine
from cijie.core.errors import CijieError
from cijie.core.formats.records import Output, ReadOptions
from cijie.core.formats.rewriting import SegmentedFile
from cijie.core.gold import audit as auditing
from cijie.core.gold import conversion
from cijie.core.gold.changes import Conversion
from cijie.core.gold.outputs import ConversionOutputs
from cijie.core.text.segmentation import Segmentation
from cijie.own_criteria import with_own_criteria


def convert(
    gold: Segmented,
    source: str,
    target: str,
    *,
    out: StrPath | None = None,
    format: str | None = None,
    log: StrPath | None = None,
    review: StrPath | None = None,
    corrections: StrPath | None = None,
    segmenter: Segmenter | None = None,
    encoding: str | None = None,
) -> Conversion:
    """Convert gold to another standard, changing only what the two standards do differently.

    `gold` is a file or sentences, as for `score`. The other arguments are the command's options.
    """
    output = choice(Output, format) if format else None
    outputs = ConversionOutputs(_path(out), output, _path(log), _path(review), _path(corrections))
    file = None
    if isinstance(gold, str | os.PathLike):
        outputs.check([Path(gold)])
        file = SegmentedFile.open(Path(gold), ReadOptions(encoding=encoding))
        outputs = outputs.for_gold(file)
    elif out:
        raise CijieError("`out` rewrites a file. For sentences in memory, use `sentences`.")
    else:
        outputs.check([])
    sentences = by_line(file.document.records) if file else _sentences(gold, encoding)
    engine = _engine(segmenter, [source, target])
    converted = conversion.convert(sentences, source, target, engine)
    return outputs.save(converted, file, engine.provenance)


def audit(
    gold: Segmented,
    criterion: str | None = None,
    *,
    segmenter: Segmenter | None = None,
    encoding: str | None = None,
) -> auditing.Audit:
    """A gold's likely mistakes, the likeliest first. With no `criterion`, the closest is taken."""
    sentences = _sentences(gold, encoding)
    engine = _engine(segmenter, [criterion] if criterion else [])
    return auditing.audit(sentences, engine, criterion)


def _path(path: StrPath | None) -> Path | None:
    return Path(path) if path else None


def _sentences(gold: Segmented, encoding: str | None) -> dict[int, Segmentation]:
    if isinstance(gold, str | os.PathLike):
        return read_gold_by_line(Path(gold), ReadOptions(encoding=encoding))
    given = [gold] if isinstance(gold, Segmentation) else gold
    # A line's spaces mark its cuts. Left in its text, they would keep its words from joining.
    words = [sentence.split() if isinstance(sentence, str) else sentence for sentence in given]
    return by_line(records_of(words, "gold"))


def _engine(segmenter: Segmenter | None, criteria: list[str]) -> Engine:
    engine = (segmenter or Segmenter()).engine
    return Engine(with_own_criteria(engine.model, criteria), engine.dictionaries)
