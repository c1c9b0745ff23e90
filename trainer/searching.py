"""A search over corpora on disk, with the shipped counts for those of the ten that are missing."""

from collections.abc import Sequence

from cijie.core.criteria import BUILT_IN
from cijie.core.evidence.search import Answer, Query, search_text
from cijie.trainer.data.corpora import Corpus
from cijie.trainer.data.index import indexed_text


def search_corpora(
    query: Query, names: Sequence[str], corpora: Sequence[Corpus], lines: int = 0
) -> Answer:
    """An attestation for each name, which is that of one of the corpora or of one of the ten."""
    found = {c.name: search_text(query, indexed_text(c), lines) for c in corpora if c.name in names}
    if not found.keys() >= set(names):
        from cijie.core.evidence.shipped_search import search_shipped  # it loads ONNX Runtime

        found = search_shipped(query) | found
    return Answer(query, {name: found[name] for name in names})


def with_built_in(corpora: Sequence[Corpus]) -> list[str]:
    """The names of the ten, and then of any other of these corpora."""
    return list(dict.fromkeys([*BUILT_IN, *(corpus.name for corpus in corpora)]))
