"""Counts the atlas in corpora's training text, and measures a model on their test sets."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import regex

from cijie.core.criteria import BUILT_IN
from cijie.core.engine import Engine
from cijie.core.errors import CijieError
from cijie.core.evidence.atlas import (
    SHIPPED_COUNTS,
    Atlas,
    Cell,
    count_agreement,
    count_cell,
    shipped_atlas,
)
from cijie.core.evidence.constructions import COMMON_WORDS, Construction, shipped_inventory
from cijie.core.evidence.cut_text import CutText
from cijie.core.progress import Progress, unwatched
from cijie.core.storage import replacing
from cijie.core.text.folding import fold
from cijie.trainer.data.corpora import Corpus
from cijie.trainer.data.index import indexed_text

_TWO_HAN = regex.compile(r"\p{Han}{2}")
_FEWEST_CORPORA = 3


def count_atlas(
    constructions: Sequence[Construction],
    corpora: Sequence[Corpus],
    engine: Engine | None = None,
    progress: Progress = unwatched,
) -> Atlas:
    """Agreement is measured where there is a model with the corpus's criterion, and a test set."""
    cells: dict[str, dict[str, Cell]] = {construction.name: {} for construction in constructions}
    characters = {}
    for done, corpus in enumerate(corpora):
        progress(done, len(corpora))
        text = indexed_text(corpus)
        characters[corpus.name] = int(np.count_nonzero(text.folded > ord(" ")))
        agreements = _agreements(constructions, corpus, engine) if engine else {}
        for construction in constructions:
            held_out, agreed = agreements.get(construction.name, (0, 0))
            cell = replace(count_cell(construction, text), held_out=held_out, agreed=agreed)
            cells[construction.name][corpus.name] = cell
    model = f"{engine.provenance.model} ({engine.provenance.checksum})" if engine else None
    return Atlas(constructions, characters, cells, model)


def rebuild_shipped_atlas(
    corpora: Sequence[Corpus], engine: Engine | None, progress: Progress = unwatched
) -> Atlas:
    if missing := sorted(set(BUILT_IN).difference(corpus.name for corpus in corpora)):
        raise CijieError(
            "The grades rely on the shipped atlas, so it needs all ten corpora. These are "
            "missing: {names}.",
            names=", ".join(missing),
        )
    with replacing(COMMON_WORDS) as draft:
        draft.write_bytes("".join(f"{word}\n" for word in common_words(corpora)).encode())
    shipped_inventory.cache_clear()
    atlas = count_atlas(list(shipped_inventory().constructions.values()), corpora, engine, progress)
    with replacing(SHIPPED_COUNTS) as draft:
        atlas.save(draft)
    shipped_atlas.cache_clear()
    return atlas


def common_words(corpora: Sequence[Corpus]) -> list[str]:
    """The list {word}: words of two characters in several corpora, which none cuts more often.

    So it holds nothing on which the standards differ, such as a name or 两个.
    """
    corpora_with: Counter[str] = Counter()
    disputed = set()
    for corpus in corpora:
        words = fold(corpus.text("train")).split()
        whole = Counter(word for word in words if len(word) == 2)
        cut = Counter(a + b for a, b in pairwise(words) if len(a) == len(b) == 1)
        corpora_with.update(whole.keys())
        disputed |= {pair for pair, count in cut.items() if count > whole[pair] + 1}
    return sorted(
        word
        for word, count in corpora_with.items()
        if count >= _FEWEST_CORPORA and word not in disputed and _TWO_HAN.fullmatch(word)
    )


def _agreements(
    constructions: Sequence[Construction], corpus: Corpus, engine: Engine
) -> Mapping[str, tuple[int, int]]:
    if not corpus.has("test") or corpus.name not in engine.model.criteria:
        return {}
    sentences = corpus.read("test")
    rows = engine.stream((sentence.text for sentence in sentences), corpus.name)
    gold, cut = CutText.of(sentences), CutText.of([row[corpus.name] for row in rows])
    return {one.name: count_agreement(one, gold, cut) for one in constructions}
