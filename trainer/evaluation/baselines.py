"""Two segmenters to measure the models against: forward maximum matching, and jieba."""

import logging
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from importlib.util import find_spec

from cijie.core.rows import ToolRow, cut_lines
from cijie.core.scoring.counts import count_each
from cijie.trainer.data.corpora import sample
from cijie.trainer.evaluation.corpus import EvaluatedCorpus
from cijie.trainer.evaluation.sampled_model import Json, score

BASELINES = "baselines"
MAXIMUM_MATCHING = "maximum matching"
JIEBA = "jieba"


class MaximumMatcher:
    """Takes the longest listed word at each position, or else one character. It folds nothing."""

    def __init__(self, words: Iterable[str]) -> None:
        self._words = frozenset(words)
        self._longest: dict[str, int] = {}
        for word in self._words:
            self._longest[word[0]] = max(len(word), self._longest.get(word[0], 1))

    def __call__(self, text: str) -> Iterator[str]:
        text = "".join(text.split())
        start = 0
        while start < len(text):
            ends = range(min(start + self._longest.get(text[start], 1), len(text)), start, -1)
            end = next((end for end in ends if text[start:end] in self._words), start + 1)
            yield text[start:end]
            start = end


def describe_baselines() -> Json:
    """jieba is no dependency of Cijie, so it is measured only where it is installed."""
    return {"name": BASELINES, JIEBA: version(JIEBA) if find_spec(JIEBA) else None}


def score_baselines(evaluated: EvaluatedCorpus, characters: int | None, seed: int) -> Json:
    gold, known = sample(evaluated.gold, characters, seed), evaluated.known
    corpus = evaluated.corpus
    tools = [
        ToolRow(MAXIMUM_MATCHING, MaximumMatcher(corpus.text(corpus.vocabulary_split).split()))
    ]
    if find_spec(JIEBA):
        import jieba

        jieba.setLogLevel(logging.WARNING)
        tools.append(ToolRow(JIEBA, jieba.cut))
    results = list(cut_lines([sentence.text for sentence in gold], tools))
    counts = {t.name: count_each(gold, (rows[t.name] for rows in results), known) for t in tools}
    return {"scores": {name: score(sentences, seed) for name, sentences in counts.items()}}
