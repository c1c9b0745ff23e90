"""Sun's experiments: the same model under different dictionaries, whose words are suggested."""

from collections.abc import Container, Mapping

from cijie.core.dictionary.index import Dictionary
from cijie.trainer.evaluation.corpus import EvaluatedCorpus
from cijie.trainer.evaluation.sampled_model import Json, SampledModel, score

NO_DICTIONARY = "no dictionary"
TRAINING_DICTIONARY = "training dictionary"
TEST_DICTIONARY = "test dictionary"
SOURCE_DICTIONARY = "source dictionary"
TARGET_DICTIONARY = "target dictionary"


def in_domain(sampled: SampledModel, corpus: EvaluatedCorpus) -> Json:
    """The test dictionary is an oracle: it holds the words of the very text that is scored."""
    conditions = {
        TRAINING_DICTIONARY: corpus.dictionary("train"),
        TEST_DICTIONARY: corpus.dictionary(corpus.split),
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
