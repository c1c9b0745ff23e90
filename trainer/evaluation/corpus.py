"""What an evaluation takes from a corpus, read once for all of its parts."""

from functools import cache, cached_property

from cijie.core.dictionary.entry import Entry
from cijie.core.dictionary.index import Dictionary
from cijie.core.errors import CijieError
from cijie.core.scoring.counts import KnownWords
from cijie.core.text.folding import fold
from cijie.core.text.segmentation import Segmentation
from cijie.trainer.data.corpora import Corpus


class InEitherScript:
    """A vocabulary in which the other script alone does not make a word unknown."""

    def __init__(self, words: KnownWords) -> None:
        self._words = frozenset(fold("\n".join(words)).split())

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and fold(word) in self._words


class EvaluatedCorpus:
    def __init__(self, corpus: Corpus, split: str) -> None:
        corpus.require(split)
        self.corpus = corpus
        self.name = corpus.name
        self.split = split
        self.dictionary = cache(self._dictionary)

    @cached_property
    def gold(self) -> list[Segmentation]:
        if sentences := self.corpus.read(self.split):
            return sentences
        raise CijieError("{file} has no sentences to score.", file=self.corpus.path(self.split))

    @cached_property
    def known(self) -> KnownWords | None:
        """A corpus that is a test set alone has no vocabulary, and so no OOV figures."""
        corpus = self.corpus
        return corpus.known_words() if corpus.has(corpus.vocabulary_split) else None

    @cached_property
    def known_in_either_script(self) -> InEitherScript | None:
        return None if self.known is None else InEitherScript(self.known)

    def _dictionary(self, split: str, shortest: int = 1) -> Dictionary | None:
        """A split's words of at least so many characters, as suggestions."""
        if not self.corpus.has(split):
            return None
        words = set(self.corpus.text(split).split())
        return Dictionary(Entry(word) for word in words if len(word) >= shortest)
