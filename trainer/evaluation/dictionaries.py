"""Sun's experiments and real lists: the same model under different dictionaries, as suggestions."""

from collections.abc import Container, Mapping
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from cijie.core.dictionary.entry import Entry
from cijie.core.dictionary.index import Dictionary
from cijie.trainer.evaluation.baselines import JIEBA
from cijie.trainer.evaluation.corpus import EvaluatedCorpus
from cijie.trainer.evaluation.sampled_model import Json, SampledModel, score

NO_DICTIONARY = "no dictionary"
TRAINING_DICTIONARY = "training dictionary"
TEST_DICTIONARY = "test dictionary"
SOURCE_DICTIONARY = "source dictionary"
TARGET_DICTIONARY = "target dictionary"
JIEBA_DICTIONARY = "jieba dictionary"
# The same lists less their one-character entries, which should make no difference.
FILTERED_TRAINING_DICTIONARY = "training, filtered"
FILTERED_JIEBA_DICTIONARY = "jieba, filtered"


def in_domain(sampled: SampledModel, corpus: EvaluatedCorpus) -> Json:
    """The test dictionary is an oracle: it holds the words of the very text that is scored."""
    conditions = {
        TRAINING_DICTIONARY: corpus.dictionary("train"),
        FILTERED_TRAINING_DICTIONARY: corpus.dictionary("train", shortest=2),
        TEST_DICTIONARY: corpus.dictionary(corpus.split),
        JIEBA_DICTIONARY: _jieba_dictionary(),
        FILTERED_JIEBA_DICTIONARY: _jieba_dictionary(shortest=2),
    }
    return _compare(sampled, corpus, sampled.own_row(corpus), corpus.known, conditions)


def cross_domain(sampled: SampledModel, target: EvaluatedCorpus, source: EvaluatedCorpus) -> Json:
    """The source's hint on the target's text. No dictionary here has seen the scored text."""
    conditions = {
        SOURCE_DICTIONARY: source.dictionary("train"),
        TARGET_DICTIONARY: target.dictionary("train"),
    }
    return _compare(
        sampled, target, sampled.own_row(source), source.known_in_either_script, conditions
    )


@cache
def _jieba_dictionary(shortest: int = 1) -> Dictionary | None:
    """The list that most users own. jieba is no dependency, so it may be missing."""
    if not (package := find_spec(JIEBA)) or not package.origin:
        return None
    lines = Path(package.origin).with_name("dict.txt").read_text(encoding="utf-8").splitlines()
    words = (line.partition(" ")[0] for line in lines)
    return Dictionary(Entry(word) for word in words if len(word) >= shortest)


def _compare(
    sampled: SampledModel,
    corpus: EvaluatedCorpus,
    row: str,
    known: Container[str] | None,
    conditions: Mapping[str, Dictionary | None],
) -> Json:
    gold = sampled.gold(corpus)
    plain = sampled.count(gold, [row], known)[row]
    scores = {NO_DICTIONARY: score(plain, sampled.seed)}
    for condition, dictionary in conditions.items():
        if dictionary is not None:
            counts = sampled.count(gold, [row], known, [dictionary])[row]
            scores[condition] = score(counts, sampled.seed, plain)
    return {"row": row, "scores": scores}
