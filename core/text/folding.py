"""Folding of width, case, script and look-alikes, for models and dictionaries alike."""

import unicodedata
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
import regex

from cijie.core.arrays import Ints, code_points

# Models are trained on folded text and entries are stored by their keys, so a change here needs
# a new version and a migration. Older models still serve if it only folds more characters.
FOLDING_VERSION = 2
FOLDING_RULES = (
    "full-width, half-width, small and vertical forms to the plain form",
    "radicals, kanbun marks and compatibility ideographs to the ordinary character",
    "upper case to lower case",
    "traditional and variant characters to one simplified character",
    "name separators to the middle dot",
    "invisible characters to nothing, and accents alike whether composed or not",
    "a run of digits or letters to its length class",
)

LINE_ENDS = "\n\r"
INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")

_WIDTH_FORMS = ("<wide>", "<narrow>", "<small>", "<vertical>")
_NAME_SEPARATORS = "‧・•∙"
# Unicode's Equivalent_Unified_Ideograph of each supplementary radical, from U+2E80 on.
_RADICAL_EQUIVALENTS = (
    "⺀厂乛乚乙亻冂𠘨刀刂卜㔾小小兀尣尢𡯂巳幺彑彐忄心扌攵⺚旡日月歺母民氵氺灬爫爫丬牛"
    "犭王𤴔目示礻𥫗糹纟罓罒㓁冗𦉫羊𦍌𦍋耂肀聿肉𦥑艹艹艹虎衤覀西见角𧢲讠贝𧾷车辶辶辶邑"
    "钅長镸长门𨸏阝雨青韦页风飞食𩙿飠饣𩠐马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟"
)
# A PDF's font has one glyph for a character and its radical, and copying gives either.
LOOK_ALIKES = {
    **{chr(code): plain for code, plain in enumerate(_RADICAL_EQUIVALENTS, start=0x2E80)},
    **{
        chr(code): unicodedata.normalize("NFKC", chr(code))
        for code in (*range(0x2F00, 0x2FD6), *range(0x3038, 0x303B), *range(0x3192, 0x31A0))
    },
    "\N{KANGXI RADICAL BLUE}": "青",  # Unicode gives the old form 靑, which no corpus uses
}


class CharacterTable(dict[int, str]):
    """A `str.translate` table that works out each character when it is first seen."""

    def __init__(self, rule: Callable[[str], str]) -> None:
        super().__init__()
        self._rule = rule

    def __missing__(self, code: int) -> str:
        self[code] = translation = self._rule(chr(code))
        return translation


@cache
def variant_classes() -> dict[str, str]:
    """For each Han character with variants, all of them, the simplified form first."""
    lines = Path(__file__).with_name("variants.txt").read_text(encoding="utf-8").split()
    return {character: line for line in lines for character in line}


def _plain_form(character: str) -> str:
    is_width_form = unicodedata.decomposition(character).startswith(_WIDTH_FORMS)
    plain = unicodedata.normalize("NFKC" if is_width_form else "NFC", character)
    return LOOK_ALIKES.get(character, plain if len(plain) == 1 else character)


def _fold_character(character: str) -> str:
    if character.isspace():
        return "\n" if character in LINE_ENDS else " "
    character = _plain_form(character)
    if len(lower := character.lower()) == 1:
        character = lower
    if character in _NAME_SEPARATORS:
        return "·"
    return variant_classes().get(character, character)[0]


_FOLDED = CharacterTable(_fold_character)


def fold(text: str) -> str:
    """The text with each character folded. Offsets into the result hold for the original."""
    return text.translate(_FOLDED)


def _key_of_character(character: str) -> str:
    return "" if INVISIBLE.match(character) else fold(unicodedata.normalize("NFD", fold(character)))


_KEYS = CharacterTable(_key_of_character)
_KEY_LENGTHS = CharacterTable(lambda character: chr(len(_KEYS[ord(character)])))


def key_of(text: str) -> str:
    """What entries are matched by: the folded text, less invisible characters, accents apart."""
    return unicodedata.normalize("NFD", text.translate(_KEYS))  # which puts the accents in order


def key_offsets(text: str) -> Ints:
    """For each offset from 0 to the text's length, the same place in its key."""
    return np.append(0, np.cumsum(code_points(text.translate(_KEY_LENGTHS)), dtype=np.int64))


def script_of(character: str) -> int:
    """1 if only traditional script has the character, -1 if only simplified, and else 0."""
    if (character := _plain_form(character)) not in variant_classes():
        return 0
    return bool(character.encode("big5", "ignore")) - bool(character.encode("gb2312", "ignore"))
