"""A copy of a lexicon's tables in the cache folder. Working them out is nearly half of a start."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from cijie.core.models.lexicon import LONGEST_WORD, KeyTable, Lexicon, StringIndex, read_counts
from cijie.core.storage import cache_folder, replacing
from cijie.core.text.folding import FOLDING_VERSION

PREPARED = "lexicon.npz"
_VERSION = 1  # of what `Lexicon` and `StringIndex` work out from the counts
_STRINGS = [f"strings_{length + 1}" for length in range(LONGEST_WORD)]


def prepared_lexicon(counts: Path, rows: Sequence[str], checksum: str) -> Lexicon:
    """As `Lexicon.load`. A copy that is damaged, or is of other counts, is made anew."""
    copy, origin = cache_folder() / PREPARED, f"{checksum} {FOLDING_VERSION} {_VERSION}"
    with suppress(OSError, EOFError, KeyError, ValueError, BadZipFile), np.load(copy) as arrays:
        if arrays["origin"] == origin:
            table = KeyTable(*(arrays[name] for name in KeyTable._fields))
            index = StringIndex([arrays[name] for name in _STRINGS], table)
            return Lexicon(index, rows, partial(read_counts, counts, rows), arrays["strengths"])
    lexicon = Lexicon.load(counts, rows)
    with suppress(OSError), replacing(copy) as draft:  # the folder may be read-only or full
        tables = dict(zip(_STRINGS, lexicon.index.strings, strict=True))
        tables |= lexicon.index.table._asdict()
        strengths = lexicon.strengths(range(len(rows)))
        np.savez(draft, origin=origin, strengths=strengths, allow_pickle=False, **tables)
    return lexicon
