"""Keeps a user's text literal wherever Streamlit reads Markdown."""

import re

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Emoji codes, links and arrows are found after backslashes are resolved, so they must be parted.
_FOUND_LATE = re.compile(
    r"(?<=:)(?=[\w+-]+:|//)|(?<=www)(?=\.)|(?<=\w@)|(?<=[<>~-])(?=[-=>])", re.I
)
_INVISIBLE_ELEMENT = ":red[]"


def escape(text: object) -> str:
    """One line of Markdown that shows exactly this text."""
    pieces = _FOUND_LATE.split(re.sub(r"[\r\n]+", " ", str(text)).strip(" \t"))
    return _INVISIBLE_ELEMENT.join(_PUNCTUATION.sub(r"\\\g<0>", piece) for piece in pieces)
