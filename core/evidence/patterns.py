"""The pattern language that constructions and searches share. docs/atlas.md describes it."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, product
from math import prod
from string import ascii_letters

import numpy as np

from cijie.core.arrays import Symbols
from cijie.core.errors import CijieError
from cijie.core.evidence.matching import PatternMatches, PatternVariant, span_keys
from cijie.core.evidence.steps import AnyCharacter, Numerals, Step, Strings
from cijie.core.text.folding import INVISIBLE, fold

LONGEST_PATTERN = 1000
MOST_PARTS = 30
MOST_VARIANTS = 32
JOINT = "+"

_DIGITS = "0123456789"
BUILT_IN_CLASSES: Mapping[str, Step] = {
    "han": AnyCharacter(only_han=True),
    "digits": Numerals(_DIGITS),
    "number": Numerals(f"{_DIGITS}〇○零一二两三四五六七八九十百千万亿"),
}

# A Chinese keyboard gives the full-width form of each sign and letter.
_HALF_WIDTH = {ord(narrow) + 0xFEE0: narrow for narrow in f"?*+(|){{}}\\{ascii_letters}"}
_TOKEN = re.compile(r"\\.|\{[^{}]*\}|\S")
_LETTERS = "ABCD"
# In a reading, a bar is a cut and a + a joint.
_WRITTEN = {"|": "/", "\\|": "｜", "\\+": "＋"}

_Choices = list[list[Step]]  # the alternatives of one item, each a run of steps


@dataclass(frozen=True)
class Pattern:
    source: str
    parts: Sequence[str]  # how each is written in a reading
    variants: Sequence[PatternVariant]
    open_start: bool
    open_end: bool

    @property
    def shape(self) -> str:
        return JOINT.join(self.parts)

    @property
    def string(self) -> str | None:
        """The one string that it matches, folded, if there is only one."""
        steps = self.variants[0].steps
        strings = [step.strings for step in steps if isinstance(step, Strings)]
        is_one = len(self.variants) == 1 and [*map(len, strings)] == [1] * len(steps)
        is_closed = not (self.open_start or self.open_end)
        return "".join(chain(*strings)) if is_one and is_closed else None

    def find(self, folded: Symbols) -> PatternMatches:
        """Every match, in order. Of several with one start and end, the first is kept."""
        edges = np.concatenate([variant.find(folded) for variant in self.variants])
        if len(edges) > 1:
            edges = edges[np.unique(span_keys(edges), return_index=True)[1]]
        return PatternMatches(edges, self.open_start, self.open_end)


def parse_pattern(
    source: str, classes: Mapping[str, Step], *, joints_only: bool = False
) -> Pattern:
    """A pattern without a + has a joint between every two items, unless `joints_only`."""
    if len(source) > LONGEST_PATTERN:
        raise CijieError("A pattern may have up to {limit:,} characters.", limit=LONGEST_PATTERN)
    tokens = _TOKEN.findall(
        INVISIBLE.sub("", unicodedata.normalize("NFC", source)).translate(_HALF_WIDTH)
    )
    open_start, open_end = tokens[:1] == ["*"], tokens[-1:] == ["*"]
    tokens = tokens[open_start : len(tokens) - open_end]
    if not tokens:
        raise CijieError("Give a string or a pattern to look for, such as 两个 or AABB.")
    parts = _parts(list(_items(tokens, source)), joints_only)
    if len(parts) > MOST_PARTS:
        raise CijieError("A pattern may have up to {limit} parts. Shorten it.", limit=MOST_PARTS)
    reader = _ItemReader(source, classes, _has_letters(tokens))
    variants = _variants([[reader.choices(item) for item in part] for part in parts], source)
    written = ["".join(_WRITTEN.get(token, token) for token in chain(*part)) for part in parts]
    return Pattern(source, written, variants, open_start, open_end)


def _items(tokens: list[str], source: str) -> Iterator[list[str]]:
    """The tokens of each item: one alone, or all those of a list of alternatives."""
    if "|" in tokens and "(" not in tokens:
        tokens = ["(", *tokens, ")"]
    while tokens:
        if tokens[0] == "(" and ")" not in tokens:
            raise _misplaced("(", source)
        size = tokens.index(")") + 1 if tokens[0] == "(" else 1
        yield tokens[:size]
        tokens = tokens[size:]


def _parts(items: list[list[str]], joints_only: bool) -> list[list[list[str]]]:
    if [JOINT] not in items and not joints_only:
        return [[item] for item in items]
    joints = [number for number, item in enumerate(items) if item == [JOINT]]
    return [items[a + 1 : b] for a, b in zip([-1, *joints], [*joints, len(items)], strict=True)]


def _has_letters(tokens: Sequence[str]) -> bool:
    """AABB and A不A are patterns, but A股, BBC and NBA are strings."""
    latin = [token for token in tokens if len(token) == 1 and token.isascii() and token.isalpha()]
    return "A" in latin and set(latin) <= set(_LETTERS) and len(set(latin)) < len(latin)


@dataclass(frozen=True)
class _ItemReader:
    source: str
    classes: Mapping[str, Step]
    has_letters: bool

    def choices(self, item: list[str]) -> _Choices:
        """Alternatives that are plain strings become one step."""
        options: list[list[str]] = [[]]
        for token in item[1:-1] if item[0] == "(" else item:
            if token == "|" and item[0] == "(":
                options.append([])
            else:
                options[-1].append(token)
        strings, choices = [], []
        for option in options:
            pieces = list(map(self._piece, option))
            if pieces and all(isinstance(piece, str) for piece in pieces):
                strings.append("".join(map(str, pieces)))
            else:
                choices.append([Strings([p]) if isinstance(p, str) else p for p in pieces])
        return [[Strings(strings)], *choices] if strings else choices

    def _piece(self, token: str) -> Step | str:
        if token == "?":
            return AnyCharacter(only_han=False)
        if self.has_letters and token in _LETTERS:
            return AnyCharacter(only_han=True, letter=token)
        if len(token) == 1 and token in "*+(|){}\\":
            raise _misplaced(token, self.source)
        if not token.startswith("{"):
            return fold(token[-1])
        if (step := self.classes.get(token[1:-1].strip())) is None:
            raise CijieError(
                "There is no list {name}. Choose from {choices}.",
                name=token,
                choices=", ".join(sorted(self.classes)),
            )
        return step


def _variants(parts: list[list[_Choices]], source: str) -> list[PatternVariant]:
    if prod(len(choices) for part in parts for choices in part) > MOST_VARIANTS:
        raise CijieError("This pattern has too many alternatives. Ask for them one at a time.")
    variants = []
    for runs in product(*([list(chain(*run)) for run in product(*part)] for part in parts)):
        if not all(runs):
            raise CijieError(
                "A part of {pattern} may be empty. Put a + between two parts that always match "
                "something, or write \\+ for the sign itself.",
                pattern=source,
            )
        variant = PatternVariant(list(chain(*runs)), [0, *accumulate(map(len, runs))])
        if not variant.is_selective:
            raise CijieError(
                "{pattern} matches everywhere. Add a character, a list or a repeated letter.",
                pattern=source,
            )
        variants.append(variant)
    return variants


def _misplaced(sign: str, source: str) -> CijieError:
    return CijieError(
        "The {sign} in {pattern} is out of place. To look for the sign itself, write \\{sign}.",
        sign=sign,
        pattern=source,
    )
