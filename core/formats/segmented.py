"""Readers of the formats that hold words: SIGHAN, tagged words, BMES and CoNLL."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TypeVar

from cijie.core.errors import CijieError
from cijie.core.formats.decoding import HAN
from cijie.core.formats.records import ReadOptions, Record
from cijie.core.formats.tags import EMPTY, WordTags, tagged_as
from cijie.core.text.alignment import align, from_words
from cijie.core.text.segmentation import Segmentation

BMES_TAG = re.compile(r"[BMIES]\d?(?:[-_]\S+)?", re.IGNORECASE)
NO_SPACE = "SpaceAfter=No"

Numbered = Iterable[tuple[int, str]]
T = TypeVar("T")

# People's Daily numbers its paragraphs, and brackets compounds: [中央/n 电视台/n]nt
_PARAGRAPH_ID = re.compile(r"\d{8}-\d\d-\d{3}-\d{3}")
COMPOUND_START = re.compile(r"(?<!\S)\[(?=[^\s/]+/[^\]]*/\w+\])")
_BMES_CELLS = re.compile(r'(?:"([^"])"|([^"])|"{4})[\t,;]"?([BMIES])"?')
_COMMENT = re.compile(r"#\s*([^=]+?)\s*= ?(.*)")
_RAW_TEXT = re.compile(rf"{HAN.pattern}{{3}}[，。！？；]|{HAN.pattern}{{12}}")
_TOKEN_ID = re.compile(r"\d+(?:([-.])\d+)?")


class Chooser:
    """Takes one criterion's words where a file holds several, and notes which it has met."""

    def __init__(self, options: ReadOptions) -> None:
        self.met: dict[str, None] = {}
        self._wanted = (options.criterion or "").strip("[]").casefold()
        self._takes_all = options.all_criteria

    def fill(
        self, record: Record, rows: Mapping[str, T], cut: Callable[[T], Segmentation]
    ) -> Record:
        """The record with the row that was asked for or, if none was, with the only one."""
        self.met |= dict.fromkeys(rows)
        is_alone = len(rows) == 1 and (not self._wanted or "" in rows)
        for name, row in rows.items():
            if is_alone or name.casefold() == self._wanted:
                return replace(record, segmentation=cut(row))
        if self._takes_all and rows:
            return replace(record, rows={name: cut(row) for name, row in rows.items()})
        return record


def read_sighan(name: str, lines: Numbered) -> Iterator[Record]:
    for number, line in lines:
        yield _record(name, number, from_words(line.split()), {})


def read_tagged(name: str, lines: Numbered, separator: str, keeps_tags: bool) -> Iterator[Record]:
    for number, line in lines:
        words, tags = [], []
        for token in (COMPOUND_START.sub("", line) if "]" in line else line).split():
            word, _, tag = token.rpartition(separator)
            if not word or tag.isdecimal():
                raise CijieError(
                    "{file}, line {line}: {token!r} is not written as word{separator}TAG. "
                    "Add its tag, or choose another format.",
                    file=name,
                    line=number,
                    token=token[:40],
                    separator=separator,
                )
            words.append(word)
            tags.append(tag)
        columns = {"id": words.pop(0)} if words and _PARAGRAPH_ID.fullmatch(words[0]) else {}
        kept = (
            [tagged_as(tag.partition("]")[0]) for tag in tags[len(columns) :]] if keeps_tags else ()
        )
        yield _record(name, number, from_words(words), columns, kept)


def paragraph_id(record: Record) -> str | None:
    """The one kind of id that can stand before tagged words, and be told from them."""
    found = _PARAGRAPH_ID.fullmatch(record.columns.get("id", ""))
    return found[0] if found else None


def read_bmes(name: str, lines: Numbered, keeps_tags: bool) -> Iterator[Record]:
    """A character and its tag on each line, or a sentence on each line as 研/B 究/E."""
    return (_from_tags(name, sentence, keeps_tags) for sentence in _bmes_sentences(lines))


def bmes_letters(lines: Iterable[str]) -> set[str]:
    sentences = _bmes_sentences(enumerate(lines))
    return {fields[-1][0].upper() for sentence in sentences for _, fields in sentence}


def is_inline_bmes(line: str) -> bool:
    return all(token[-2:-1] in ("/", "_") for token in line.split())


def _bmes_sentences(lines: Numbered) -> Iterator[list[tuple[int, list[str]]]]:
    for block in _blocks(lines):
        if is_inline_bmes(block[0][1]):
            for number, line in block:
                yield [(number, [token[:-2], token[-1]]) for token in line.split()]
        else:
            yield [(number, tagged_character(line)) for number, line in block]


def tagged_character(line: str) -> list[str]:
    """A character and its tag, in either order, among other columns, or as a table saves them."""
    fields = line.split()
    if len(fields) == 2 and not BMES_TAG.fullmatch(fields[1]) and BMES_TAG.fullmatch(fields[0]):
        return fields[::-1]
    if len(fields) > 2:
        return [fields[0], fields[-1 if BMES_TAG.fullmatch(fields[-1]) else 1]]
    if not BMES_TAG.fullmatch(fields[-1]) and (cells := _BMES_CELLS.fullmatch(line.strip())):
        return [cells[1] or cells[2] or '"', cells[3]]
    return fields


def _from_tags(name: str, tagged: Sequence[tuple[int, list[str]]], keeps_tags: bool) -> Record:
    words: list[str] = []
    tags = []  # as in B-NN
    inside = False
    for number, fields in tagged:
        # A tag that stands alone belongs to a space.
        character, tag = fields[0] if len(fields) > 1 else " ", fields[-1][0].upper()
        continues = tag in "MIE" or fields[-1][1:].isdecimal()
        if not BMES_TAG.fullmatch(fields[-1]) or (continues and not inside):
            raise CijieError(
                "{file}, line {line}: the tag {tag!r} cannot stand here. "
                "Tag a word as S, or as B, any number of M or I, and E.",
                file=name,
                line=number,
                tag=fields[-1][:40],
            )
        words.append(words.pop() + character if continues else character)
        inside = tag in "BMI"
        if keeps_tags and not continues:
            tags.append(tagged_as(fields[-1][2:] or EMPTY))
    kept = [tag for word, tag in zip(words, tags, strict=False) if word.strip()]
    return _record(name, tagged[0][0], from_words(words), {}, kept)


def read_conll(name: str, lines: Numbered, chooser: Chooser, keeps_tags: bool) -> Iterator[Record]:
    """CoNLL-U, CoNLL-X and bare columns. Copies of a sentence under several criteria are one."""
    sentences = filter(None, (_conll_sentence(name, block, keeps_tags) for block in _blocks(lines)))
    first: Record | None = None
    rows: dict[str, Segmentation] = {}
    for record, segmentation in sentences:
        own = record.columns.get("criterion", "")
        if first and (own in rows or record.text != first.text):
            yield _with_choice(first, rows, chooser)
            first, rows = None, {}
        first = first or record
        rows[own] = segmentation
    if first:
        yield _with_choice(first, rows, chooser)


def _with_choice(record: Record, rows: dict[str, Segmentation], chooser: Chooser) -> Record:
    columns = {key: value for key, value in record.columns.items() if key != "criterion"}
    tags = record.tags if len(rows) == 1 else ()
    return chooser.fill(replace(record, columns=columns, tags=tags), rows, lambda row: row)


def conll_fields(line: str) -> list[str]:
    return line.strip().split("\t" if "\t" in line else None)


def is_numbered(rows: Sequence[list[str]]) -> bool:
    """Whether the first column holds each word's number, and not the word."""
    first = rows[0]
    numbered = len(first) > 5 or (len(first) > 1 and all(row[0][0].isdigit() for row in rows))
    return numbered and (len(first) > 2 or first[0] == "1")


def _conll_sentence(
    name: str, block: list[tuple[int, str]], keeps_tags: bool
) -> tuple[Record, Segmentation] | None:
    comments: dict[str, str] = {}
    tokens: list[tuple[int, list[str]]] = []
    for number, line in block:
        if line.startswith("#") and not line.startswith("#\t") and not tokens:
            if comment := _COMMENT.fullmatch(line):
                comments[comment[1]] = comment[2].strip()
        else:
            tokens.append((number, conll_fields(line)))
    if not tokens:
        return None
    numbered = is_numbered([fields for _, fields in tokens])
    words: list[str] = []
    spaced, tags = [], []
    for number, fields in tokens:
        identifier = _TOKEN_ID.fullmatch(fields[0])
        if numbered and identifier and identifier[1]:
            continue  # a range or an empty node
        if numbered and (len(fields) < 2 or fields[0] != str(len(words) + 1)):
            raise CijieError(
                "{file}, line {line}: word {expected} of the sentence should be here. "
                "Number the words from 1, and leave a blank line between sentences.",
                file=name,
                line=number,
                expected=len(words) + 1,
            )
        words.append(fields[1 if numbered else 0])
        spaced.append(NO_SPACE not in fields[-1])
        if keeps_tags:
            tags.append(_conll_tags(fields[2 if numbered else 1 :]))
    text = comments.pop("text", None)
    if text is None and not all(spaced):
        text = "".join(
            word + " " * space for word, space in zip(words, spaced, strict=True)
        ).strip()
    start = block[0][0]
    segmentation = from_words(words) if text is None else aligned(name, start, text, words)
    kept = [tag for word, tag in zip(words, tags, strict=False) if word.strip()]
    return Record(segmentation.text, name, start, comments, tags=kept), segmentation


def _conll_tags(fields: Sequence[str]) -> WordTags:
    """Of a few bare columns, the first is taken for the part of speech, and the rest are notes."""
    if len(fields) < 4:
        return WordTags(xpos=fields[0] if fields else EMPTY, misc="|".join(fields[1:]) or EMPTY)
    tags = WordTags(*(field or EMPTY for field in fields[: len(WordTags._fields)]))
    notes = [note for note in tags.misc.split("|") if note != NO_SPACE]  # the text holds that
    return tags._replace(misc="|".join(notes) or EMPTY)


def aligned(name: str, line: int, text: str, words: Iterable[str]) -> Segmentation:
    try:
        return align(text, words)
    except CijieError as error:
        raise CijieError(
            "{file}, line {line}: the words read {given!r} where the text reads {expected!r}. "
            "Make the two agree.",
            file=name,
            line=line,
            given=error.values["given"],
            expected=error.values["expected"],
        ) from None


def require_words(records: Sequence[Record]) -> None:
    """Refuse raw text, each line of which would pass for one long word."""
    cuts = [record.segmentation.words for record in records if record.segmentation]
    words = [word for cut in cuts for word in cut if HAN.search(word)]
    raw = [word for word in words if _RAW_TEXT.search(word)]
    has_no_cut = all(len(cut) == 1 for cut in cuts) and len("".join(words)) > 4 * max(len(cuts), 2)
    if has_no_cut or len("".join(raw)) * 2 > len("".join(words)):
        raise CijieError(
            "{file} is not segmented: {word!r} would be one word. Put spaces between the words.",
            file=records[0].source,
            word=(raw or words)[0][:20],
        )


def _blocks(lines: Numbered) -> Iterator[list[tuple[int, str]]]:
    for filled, block in groupby(lines, key=lambda numbered: bool(numbered[1].strip())):
        if filled:
            yield list(block)


def _record(
    name: str,
    line: int,
    words: Segmentation,
    columns: Mapping[str, str],
    tags: Sequence[WordTags] = (),
) -> Record:
    return Record(words.text, name, line, columns, words, tags=tags)
