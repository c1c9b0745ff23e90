"""What programs pass, checked and turned into the values that the rest of Cijie takes."""

import os
import reprlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from cijie.core.errors import CijieError, NotTextError
from cijie.core.formats.reading import DETECT, read_file
from cijie.core.formats.records import ReadOptions, Record
from cijie.core.text.alignment import align, from_words
from cijie.core.text.segmentation import Segmentation

if TYPE_CHECKING:
    from cijie.core.outside.added import AddedRows

StrPath = str | os.PathLike[str]
# A file, one sentence, or sentences: each a `Segmentation`, its words, or a line with spaces.
Segmented = StrPath | Segmentation | Iterable[Sequence[str]]
# A peer, `finest` or `coarsest`; or words by the row's name; or a list of any of these.
OutsideRows = str | Mapping[str, Segmented] | Iterable[str | Mapping[str, Segmented]]
Choice = TypeVar("Choice", bound=StrEnum)

_MISSING = ("None", "nan", "<NA>", "NaT")  # as Python, NumPy and pandas print an empty cell


def one_text(value: object) -> str:
    """It has no position that is known here, though it may be a cell under pandas' `map`."""
    if isinstance(value, str):
        return value
    raise NotTextError(
        "Expected a text as str, not {type}: {value}. "
        "For a column, `segment_many` gives the position of such a cell.",
        type=type(value).__name__,
        value=reprlib.repr(value),
    )


def checked_text(value: object, position: int) -> str:
    if isinstance(value, str):
        return value
    if (spelling := str(value)) in _MISSING:
        raise NotTextError(
            "The text at position {position} (counted from 0) is missing: {value}. "
            "Drop it, or give an empty string, as with fillna('').",
            position=position,
            value=spelling,
        )
    raise NotTextError(
        "The text at position {position} (counted from 0) must be a str, not {type}.",
        position=position,
        type=type(value).__name__,
    )


def checked_texts(texts: Iterable[object]) -> Iterator[str]:
    """The whole is checked at once, and each text when it is reached."""
    if isinstance(texts, str):
        raise NotTextError("Expected an iterable of texts, not one text.")
    is_iterable = isinstance(texts, Iterable) or hasattr(texts, "__getitem__")
    if not is_iterable or _is_table(texts):
        raise NotTextError(
            "Expected texts, such as a list or one column of a table, not {type}.",
            type=type(texts).__name__,
        )
    return (checked_text(text, position) for position, text in enumerate(texts))


def numbered_records(texts: Iterable[str]) -> list[Record]:
    """Those that are not blank, each with its number from 1 as its line."""
    return [Record(text, line=line) for line, text in enumerate(texts, 1) if text.strip()]


def records_of(segmented: Segmented, name: str, options: ReadOptions = DETECT) -> list[Record]:
    """The sentences that are not blank. Errors call those that are in memory by `name`."""
    if isinstance(segmented, str | os.PathLike):
        return read_file(Path(segmented), options, words=True).records
    if _is_keyed(segmented) or not isinstance(segmented, Iterable):
        raise _not_sentences(segmented)
    given = [segmented] if isinstance(segmented, Segmentation) else segmented
    sentences = (_sentence(sentence, position) for position, sentence in enumerate(given))
    return [
        Record(sentence.text, name, line, segmentation=sentence)
        for line, sentence in enumerate(sentences, 1)
        if sentence
    ]


def added_rows(rows: OutsideRows) -> "AddedRows":
    from cijie.core.outside.added import AddedRows, NamedWords

    items = [rows] if isinstance(rows, str | Mapping) else list(rows)
    reading = ReadOptions(may_be_uncut=True)
    given = [
        NamedWords(name, records_of(words, name, reading))
        for item in items
        if isinstance(item, Mapping)
        for name, words in item.items()
    ]
    return AddedRows.of(strings(item for item in items if not isinstance(item, Mapping)), given)


def strings(values: str | Iterable[str]) -> list[str]:
    return [values] if isinstance(values, str) else list(checked_texts(values))


def paths(values: StrPath | Iterable[StrPath]) -> list[Path]:
    return [Path(values)] if isinstance(values, str | os.PathLike) else list(map(Path, values))


def choice(choices: type[Choice], name: str, what: str = "format") -> Choice:
    try:
        return choices(name.lower())
    except ValueError:
        raise CijieError(
            "Unknown {what} {name!r}. Choose from {choices}.",
            what=what,
            name=name,
            choices=", ".join(choices),
        ) from None


def _sentence(sentence: object, position: int) -> Segmentation:
    if isinstance(sentence, Segmentation):
        return sentence
    if _is_keyed(sentence):
        raise _not_sentences(sentence)
    if isinstance(sentence, Iterable) and not isinstance(sentence, str):
        return from_words(checked_text(word, position) for word in sentence)
    line = checked_text(sentence, position)
    return align(line, line.split())


def _is_table(value: object) -> bool:
    return hasattr(type(value), "columns")


def _is_keyed(value: object) -> bool:
    """Iterating over it would give names, not what they stand for."""
    return isinstance(value, Mapping) or _is_table(value)


def _not_sentences(value: object) -> NotTextError:
    return NotTextError(
        "Expected segmented sentences, such as one row of a comparison or one column of a table, "
        "not {type}.",
        type=type(value).__name__,
    )
