"""Folding of width, case and script, one character to one, for models and dictionaries alike."""

import unicodedata
from collections.abc import Callable
from functools import cache
from pathlib import Path

# Models are trained on folded text, so any change here needs a new version and new models.
FOLDING_VERSION = 1
FOLDING_RULES = (
    "full-width, half-width, small and vertical forms to the plain form",
    "upper case to lower case",
    "traditional and variant characters to one simplified character",
    "name separators to the middle dot",
    "a run of digits or letters to its length class",
)

LINE_ENDS = "\n\r"
_WIDTH_FORMS = ("<wide>", "<narrow>", "<small>", "<vertical>")
_NAME_SEPARATORS = "‧・•∙"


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


def _fold_character(character: str) -> str:
    if character.isspace():
        return "\n" if character in LINE_ENDS else " "
    is_width_form = unicodedata.decomposition(character).startswith(_WIDTH_FORMS)
    plain = unicodedata.normalize("NFKC" if is_width_form else "NFC", character)
    if len(plain) == 1:
        character = plain
    if len(lower := character.lower()) == 1:
        character = lower
    if character in _NAME_SEPARATORS:
        return "·"
    return variant_classes().get(character, character)[0]


_FOLDED = CharacterTable(_fold_character)


def fold(text: str) -> str:
    """The text with each character folded. Offsets into the result hold for the original."""
    return text.translate(_FOLDED)


TRADITIONAL, SIMPLIFIED = "t", "s"


def _script_of(character: str) -> str:
    if character not in variant_classes():
        return " "
    in_simplified = bool(character.encode("gb2312", "ignore"))
    in_traditional = bool(character.encode("big5", "ignore"))
    if in_simplified == in_traditional:
        return " "
    return SIMPLIFIED if in_simplified else TRADITIONAL


_SCRIPTS = CharacterTable(_script_of)


def scripts(text: str) -> str:
    """For each character, `TRADITIONAL` or `SIMPLIFIED` if it belongs to that script alone."""
    return text.translate(_SCRIPTS)
