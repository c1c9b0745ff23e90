"""Corpora as training text, with the record of them that a manifest keeps."""

from collections.abc import Sequence
from typing import Any

from cijie.core.storage import checksum
from cijie.trainer.data.corpora import Corpus
from cijie.trainer.data.punctuating import with_punctuation
from cijie.trainer.data.text import TrainingText


def read_training_text(
    corpora: Sequence[Corpus], *, folds: int, punctuating: float, seed: int
) -> tuple[TrainingText, dict[str, Any]]:
    texts = [corpus.read_some("train") for corpus in corpora]
    data = {
        corpus.name: {
            "sentences": len(sentences),
            "words": sum(map(len, sentences)),
            "characters": sum(len(sentence.text) for sentence in sentences),
            "sha256": checksum(corpus.path("train")),
        }
        for corpus, sentences in zip(corpora, texts, strict=True)
    }
    texts = [with_punctuation(text, punctuating, seed) for text in texts]
    return TrainingText.of(texts, folds), data
