"""Scores with no dictionary: by row, by hint, by script and by length of line."""

import random
from collections import Counter
from collections.abc import Sequence
from itertools import chain

from cijie.core.criteria import UNC
from cijie.core.models.model import HINTED
from cijie.core.scoring.counts import count_each, total
from cijie.core.text.alignment import from_words
from cijie.core.text.segmentation import Segmentation
from cijie.trainer.data.punctuating import clauses_of, has_punctuation, with_punctuation
from cijie.trainer.evaluation.calibration import calibration_bins
from cijie.trainer.evaluation.corpus import EvaluatedCorpus
from cijie.trainer.evaluation.sampled_model import Json, SampledModel, score

LONG_LINE_CHARACTERS = 1_000
PUNCTUATED = "punctuated"


def hinted_and_unknown(sampled: SampledModel, corpus: EvaluatedCorpus) -> Json:
    """Under the corpus's own hint and under [UNC], with all else that the same pass tells."""
    gold, known = sampled.gold(corpus), corpus.known
    own = sampled.own_row(corpus)
    rows = {UNC: UNC} if own == UNC else {HINTED: own, UNC: UNC}
    outputs = sampled.cut((sentence.text for sentence in gold), list(rows.values()))
    knots = sampled.model.manifest.calibration
    guesses = Counter(max(s.resemblance, key=s.resemblance.__getitem__) for s in outputs[UNC])
    scored = {key: outputs[row] for key, row in rows.items()}
    if not has_punctuation(corpus.gold):
        texts = (sentence.text for sentence in with_punctuation(gold, 1, sampled.seed))
        scored[PUNCTUATED] = clauses_of(sampled.cut(texts, [own])[own])
    return {
        "scores": {
            key: score(count_each(gold, output, known), sampled.seed)
            for key, output in scored.items()
        },
        "classifier": dict(sorted(guesses.items())),
        "calibration": {
            key: calibration_bins(gold, outputs[row], knots.get(key)) for key, row in rows.items()
        },
    }


def every_hint(sampled: SampledModel, corpus: EvaluatedCorpus) -> Json:
    return _against_own_row(sampled, corpus, [row for row in sampled.model.criteria if row != UNC])


def every_row(sampled: SampledModel, corpus: EvaluatedCorpus) -> Json:
    return _against_own_row(sampled, corpus, sampled.model.criteria)


def _against_own_row(sampled: SampledModel, corpus: EvaluatedCorpus, rows: Sequence[str]) -> Json:
    counts = sampled.count(sampled.gold(corpus), rows, corpus.known)
    own = counts.get(sampled.own_row(corpus))
    return {"scores": {row: score(counts[row], sampled.seed, own) for row in rows}}


def both_scripts(sampled: SampledModel, corpus: EvaluatedCorpus) -> Json:
    """How many sentences are cut alike in both scripts, of those that the script changes."""
    from opencc import OpenCC

    to_simplified, to_traditional = OpenCC("t2s").convert, OpenCC("s2t").convert
    pairs = [(to_simplified(s.text), to_traditional(s.text)) for s in sampled.gold(corpus)]
    pairs = [(one, other) for one, other in pairs if one != other and len(one) == len(other)]
    row = sampled.own_row(corpus)
    outputs = sampled.cut(chain.from_iterable(pairs), [row])[row]
    alike = sum(a.spans == b.spans for a, b in zip(outputs[::2], outputs[1::2], strict=True))
    return {"row": row, "alike": {"right": alike, "of": len(pairs)}}


def long_and_short_lines(sampled: SampledModel, corpus: EvaluatedCorpus) -> Json:
    """Runs of consecutive sentences, cut one by one and then as single lines."""
    passages = _passages(corpus.gold)
    if sampled.characters is not None:
        random.Random(sampled.seed).shuffle(passages)
        del passages[max(sampled.characters // LONG_LINE_CHARACTERS, 1) :]
    row, known = sampled.own_row(corpus), corpus.known
    lines = [from_words(word for s in passage for word in s.words) for passage in passages]
    long = sampled.count(lines, [row], known)[row]
    by_sentence = iter(sampled.count(list(chain.from_iterable(passages)), [row], known)[row])
    short = [total(next(by_sentence) for _ in passage) for passage in passages]
    scores = {"short": score(short, sampled.seed), "long": score(long, sampled.seed, short)}
    return {"row": row, "scores": scores}


def _passages(sentences: Sequence[Segmentation]) -> list[list[Segmentation]]:
    passages: list[list[Segmentation]] = []
    size = LONG_LINE_CHARACTERS
    for sentence in sentences:
        if size >= LONG_LINE_CHARACTERS:
            passages.append([])
            size = 0
        passages[-1].append(sentence)
        size += len(sentence.text)
    return passages
