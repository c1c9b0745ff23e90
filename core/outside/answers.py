"""The segmentation of one short text, out of a pasted answer that may say more."""

import json
import re
from contextlib import suppress
from itertools import groupby

from rapidfuzz.distance import Levenshtein

from cijie.core.errors import CijieError
from cijie.core.formats.decoding import split_lines
from cijie.core.outside.separators import separators_of, split_words
from cijie.core.text.correspondence import letters_of

LONGEST_ANSWER = 200_000

_LIST_MARK = re.compile(r"^\s*(?:[-*•>]|\d+[.、)）])\s+")
_LABEL = re.compile(r"^[^:：]{1,40}[:：]")
_TAG = re.compile(r"[/_][A-Za-z]+(?!\S)")
_EMPHASIS = re.compile(r"\*\*|`+")


def words_in_answer(answer: str, text: str) -> str:
    """The words as one line: those of the passage that spells the text best, and cuts it.

    A chatbot repeats the sentence, labels its answer, lists the words and explains them.
    """
    if len(answer) > LONGEST_ANSWER:
        raise CijieError(
            "These words have {count:,} characters, and one text's row may have {limit:,}. "
            "Give only the part that holds the text.",
            count=len(answer),
            limit=LONGEST_ANSWER,
        )
    lines = split_lines(answer)
    paragraphs = [list(group) for filled, group in groupby(lines, key=_is_filled) if filled]
    lists = [list(group) for listed, group in groupby(lines, key=_is_listed) if listed]
    passages = [lines, *paragraphs, *(p[1:] for p in paragraphs), *lists, *([x] for x in lines)]
    readings = [reading for passage in passages for reading in _readings(passage)]
    letters, packed = letters_of(text), "".join(text.split())

    def misfit(reading: str) -> tuple[int, bool, int]:
        words = split_words(reading, separators_of([reading], text))
        return (
            Levenshtein.distance(letters_of(reading), letters),
            len(words) <= len(text.split()),
            Levenshtein.distance("".join(words), packed),
        )

    return min(readings, key=misfit)


def _is_filled(line: str) -> bool:
    return bool(line.strip()) and not line.startswith("```")


def _is_listed(line: str) -> bool:
    return bool(_LIST_MARK.match(line))


def _readings(passage: list[str]) -> list[str]:
    """As it stands, and without each thing that may have been put around the words."""
    readings = [" ".join(passage), " ".join(_LIST_MARK.sub("", line) for line in passage)]
    for pattern in (_EMPHASIS, _LABEL, _TAG):
        readings += [pattern.sub(" ", reading) for reading in readings]
    for reading in list(readings):
        with suppress(ValueError, TypeError, RecursionError):
            listed = reading[reading.index("[") : reading.rindex("]") + 1]
            readings.append(
                " ".join(json.loads(listed if '"' in listed else listed.replace("'", '"')))
            )
    return list(dict.fromkeys(" ".join(reading.split()) for reading in readings))
