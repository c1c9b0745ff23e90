"""Words that slashes or bars part, in a text that may have slashes and bars of its own."""

import re
from collections.abc import Sequence

_MARKS = ("/／", "|｜¦")


def separators_of(lines: Sequence[str], text: str) -> str:
    """The marks that the lines have more of than their text, and not far fewer of than spaces."""
    joined, spaces = "".join(lines), sum(max(len(line.split()) - 1, 0) for line in lines)
    found = ""
    for marks in _MARKS:
        added = sum(map(joined.count, marks)) - sum(map(text.count, marks))
        if added > 0 and added * 2 >= spaces:
            found += marks
    return found


def split_words(line: str, separators: str) -> list[str]:
    """A mark between two others is a word, as in 和///或."""
    if not separators:
        return line.split()
    mark = f"[{separators}]"
    return re.sub(rf"{mark}(?:\s*({mark})\s*{mark})?", r" \1 ", line).split()
