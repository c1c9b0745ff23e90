"""Sun's experiments: the same model under different dictionaries, whose words are suggested."""

from collections.abc import Container, Mapping

from core.dictionary.index import Dictionary
from trainer.evaluation.material import Material
from trainer.evaluation.trial import Json, Trial, score

NO_DICTIONARY = "no dictionary"
TRAINING_DICTIONARY = "training dictionary"
TEST_DICTIONARY = "test dictionary"
SOURCE_DICTIONARY = "source dictionary"
TARGET_DICTIONARY = "target dictionary"


def in_domain(trial: Trial, corpus: Material) -> Json:
    """The test dictionary is an oracle: it holds the words of the very text that is scored."""
    conditions = {
        TRAINING_DICTIONARY: corpus.dictionary("train"),
        TEST_DICTIONARY: corpus.dictionary(corpus.split),
    }
    return _compare(trial, corpus, trial.own_row(corpus), corpus.known, conditions)


def cross_domain(trial: Trial, target: Material, source: Material) -> Json:
    """The source's hint on the target's text. No dictionary here has seen the scored text."""
    conditions = {
        SOURCE_DICTIONARY: source.dictionary("train"),
        TARGET_DICTIONARY: target.dictionary("train"),
    }
    return _compare(trial, target, trial.own_row(source), source.known_in_either_script, conditions)


def _compare(
    trial: Trial,
    corpus: Material,
    row: str,
    known: Container[str] | None,
    conditions: Mapping[str, Dictionary | None],
) -> Json:
    gold = trial.gold(corpus)
    plain = trial.count(gold, [row], known)[row]
    scores = {NO_DICTIONARY: score(plain, trial.seed)}
    for condition, dictionary in conditions.items():
        if dictionary is not None:
            counts = trial.count(gold, [row], known, [dictionary])[row]
            scores[condition] = score(counts, trial.seed, plain)
    return {"row": row, "scores": scores}
