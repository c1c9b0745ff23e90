"""A sentence's lines in a segmented file, cut anew. What the new cuts do not touch stays as it is.

Each function takes the lines from the sentence's first to the next sentence's, and returns those
that replace them.
"""

import json
import re
from collections.abc import Collection, Iterator, Sequence

from cijie.core.formats.line_writers import tokens_of
from cijie.core.formats.segmented import (
    COMPOUND_START,
    NO_SPACE,
    conll_fields,
    is_inline_bmes,
    is_numbered,
    tagged_character,
)
from cijie.core.formats.tags import EMPTY, UNKNOWN_TAG
from cijie.core.text.segmentation import Segmentation

_SPACES = re.compile(r"(?<=\S)\s+(?=\S)")
_COMPOUND_END = re.compile(r"\]\w+$")
_WORD_ID = re.compile(r"\d+")
_HEAD, _DEPREL, _DEPS, _MISC = 6, 7, 8, 9


def recut_spaced(lines: list[str], old: Segmentation, new: Segmentation) -> list[str]:
    """Words with whitespace between them, as a whole line or as a cell of a table."""
    text = "\n".join(lines)
    # In a cell, a quotation mark may be doubled.
    pattern = r"\s+".join(re.escape(word).replace('"', '""?') for word in old.words)
    found = max(re.finditer(pattern, text), key=lambda match: _is_whole_cell(text, *match.span()))
    words = _separator(found[0]).join(new.words)
    if found[0].count('"') > old.text.count('"'):
        words = words.replace('"', '""')
    return (text[: found.start()] + words + text[found.end() :]).split("\n")


def recut_tagged(lines: list[str], old: Segmentation, new: Segmentation, mark: str) -> list[str]:
    line, *rest = lines
    tokens = COMPOUND_START.sub("", line).split()
    first = len(tokens) - len(old)  # a paragraph's number may come before the words
    opening, tokens = tokens[:first], tokens[first:]
    starts = [n for n, token in enumerate(line.split()[first:]) if token != tokens[n]]
    ends = [n for n, token in enumerate(tokens) if starts and _COMPOUND_END.search(token)]
    plain = [_COMPOUND_END.sub("", t) if n in ends else t for n, t in enumerate(tokens)]
    made = [
        f"{word}{mark}{UNKNOWN_TAG}" if place is None else plain[place]
        for word, place in zip(new.words, _old_places(old, new), strict=True)
    ]
    # People's Daily's [compound]nt keeps its brackets while its edges are cuts. As one word, it
    # takes their tag.
    lefts, rights = ({edge: n for n, edge in enumerate(side)} for side in new.bounds.T.tolist())
    for start, end in zip(starts, ends, strict=False):
        left, right = lefts.get(int(old.bounds[start, 0])), rights.get(int(old.bounds[end, 1]))
        tag = tokens[end].rpartition("]")[2]
        if left is not None and left == right:
            made[left] = f"{new.words[left]}{mark}{tag}"
        elif left is not None and right is not None:
            made[left], made[right] = f"[{made[left]}", f"{made[right]}]{tag}"
    return [line.replace(line.strip(), _separator(line).join([*opening, *made])), *rest]


def recut_bmes(
    lines: list[str], old: Segmentation, new: Segmentation, letters: Collection[str]
) -> list[str]:
    """`letters` are those that the file uses, for it may have I for M, and no E or S."""
    middle = "I" if "I" in letters else "M"
    scheme = {"M": middle} | ({} if "E" in letters else {"E": middle, "S": "B"})
    kept = set(old.spans) & set(new.spans)
    spans = [span for span in new.spans for c in new.text[slice(*span)] if not c.isspace()]
    is_inline = is_inline_bmes(lines[0])
    items = re.split(r"(\s+)", lines[0]) if is_inline else list(lines)
    done = 0
    for number, item in enumerate(items):
        if not item.strip():
            continue
        fields = [item[:-2], item[-1]] if is_inline else tagged_character(item)
        if len(fields) < 2:  # a space
            continue
        (character, tag), span = fields, spans[done]
        begins = done == 0 or spans[done - 1] != span
        done += len(character)
        ends = done == len(spans) or spans[done] != span
        if span not in kept:
            letter = ("S" if ends else "B") if begins else ("E" if ends else "M")
            suffix = f"{tag[1]}{UNKNOWN_TAG}" if tag[1:2] in ("-", "_") else ""
            *_, place = re.finditer(rf'(?<![^\s",;/_]){re.escape(tag)}(?![^\s"])', item)
            retagged = scheme.get(letter, letter) + suffix
            items[number] = item[: place.start()] + retagged + item[place.end() :]
    return ["".join(items), *lines[1:]] if is_inline else items


def recut_conll(lines: list[str], old: Segmentation, new: Segmentation) -> list[str]:
    """Heads are renumbered. A word whose head was cut anew has none, and nor has a new word."""
    first = next(n for n, line in enumerate(lines) if line[:1] != "#" or line[:2] == "#\t")
    last = next((n for n in range(first, len(lines)) if not lines[n].strip()), len(lines))
    rows = [conll_fields(line) for line in lines[first:last]]
    places = _old_places(old, new)
    if is_numbered(rows):
        rows = list(_renumbered([row for row in rows if _WORD_ID.fullmatch(row[0])], places, new))
    else:
        rows = [
            [word, *[UNKNOWN_TAG] * (len(rows[0]) - 1)] if place is None else rows[place]
            for word, place in zip(new.words, places, strict=True)
        ]
    separator = "\t" if "\t" in lines[first] else " "
    return [*lines[:first], *map(separator.join, rows), *lines[last:]]


def recut_json(lines: list[str], old: Segmentation, new: Segmentation) -> list[str]:
    """Any other list with a string or a number for each word is taken to hold its tags."""
    fields, places = json.loads(lines[0]), _old_places(old, new)
    words = "words" if "words" in fields else "tokens"
    for key, values in fields.items():
        if not isinstance(values, list) or len(values) != len(old):
            continue
        if values == old.bounds.tolist():
            fields[key] = new.bounds.tolist()
        elif all(isinstance(value, str) for value in values):
            fields[key] = [UNKNOWN_TAG if place is None else values[place] for place in places]
        elif key in ("head", "heads"):  # nothing says whether they count from 0 or from 1
            fields[key] = [None] * len(new)
        elif all(isinstance(value, int | float | None) for value in values):
            fields[key] = [None if place is None else values[place] for place in places]
    return [json.dumps(fields | {words: new.words}, ensure_ascii=False), *lines[1:]]


def _renumbered(
    rows: Sequence[list[str]], places: Sequence[int | None], new: Segmentation
) -> Iterator[list[str]]:
    numbers = {str(place + 1): str(n) for n, place in enumerate(places, 1) if place is not None}
    numbers["0"] = "0"
    marks_spaces = any(NO_SPACE in row[-1] for row in rows)
    for number, (place, (word, glued)) in enumerate(zip(places, tokens_of(new), strict=True), 1):
        if place is None:
            row = [str(number), word, *[EMPTY] * (len(rows[0]) - 2)]
            yield [*row[:-1], NO_SPACE] if marks_spaces and glued else row
            continue
        row = [str(number), *rows[place][1:]]
        if len(row) > _DEPREL and _WORD_ID.fullmatch(row[_HEAD]):
            head = numbers.get(row[_HEAD])
            row[_HEAD], row[_DEPREL] = (head, row[_DEPREL]) if head else (EMPTY, EMPTY)
        if len(row) > _MISC and ":" in row[_DEPS]:
            arcs = (arc.partition(":") for arc in row[_DEPS].split("|"))
            kept = (f"{numbers[to]}:{label}" for to, _, label in arcs if to in numbers)
            row[_DEPS] = "|".join(kept) or EMPTY
        yield row


def _old_places(old: Segmentation, new: Segmentation) -> list[int | None]:
    """For each new word, which of the old words it is, if it is one."""
    places = {span: place for place, span in enumerate(old.spans)}
    return [places.get(span) for span in new.spans]


def _is_whole_cell(text: str, start: int, end: int) -> bool:
    """A short sentence may also be a part of another cell of its row."""
    edges = text[:start].rstrip(" ")[-1:], text[end:].lstrip(" ")[:1]
    return all(edge in '\t\n,;|"' for edge in edges)


def _separator(words: str) -> str:
    found = _SPACES.search(words)
    return found[0] if found else " "
