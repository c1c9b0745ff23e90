"""Reads SubRip (.srt) subtitles as their text."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from cijie.core.formats.records import Record
from cijie.core.formats.segmented import Numbered

_TIME = r"(\d+:\d\d?:\d\d?(?:[,.]\d+)?)"
TIMING = re.compile(rf"\s*{_TIME}\s*-->\s*{_TIME}.*")
_STYLE = re.compile(r"</?(?:[bius]|font)(?: [^<>]*)?>|\{\\[^{}]*\}", re.IGNORECASE)


def read_srt(name: str, lines: Numbered) -> Iterator[Record]:
    """A record for each line on the screen, with its cue's times as columns."""
    times: dict[str, str] = {}
    for (number, line), (_, following) in pairwise(chain(lines, [(0, "")])):
        is_counter = line.strip().isdecimal() and TIMING.fullmatch(following)
        if timing := TIMING.fullmatch(line):
            times = {"start": timing[1], "end": timing[2]}
        elif not is_counter and (text := _STYLE.sub("", line).strip()):
            yield Record(text, name, number, times)
