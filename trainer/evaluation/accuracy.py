"""Scores with no dictionary: by row, by hint, by script and by length of line."""

import random
from collections import Counter
from collections.abc import Sequence
from itertools import chain

from core.alignment import from_words
from core.criteria import UNC
from core.models.model import HINTED
from core.scoring import count_each, total
from core.segmentation import Segmentation
from trainer.evaluation.calibration import calibration_bins
from trainer.evaluation.material import Material
from trainer.evaluation.trial import Json, Trial, score

LONG_LINE_CHARACTERS = 1_000


def hinted_and_unknown(trial: Trial, corpus: Material) -> Json:
    """Under the corpus's own hint and under [UNC], with all else that the same pass tells."""
    gold, known = trial.gold(corpus), corpus.known
    own = trial.own_row(corpus)
    rows = {UNC: UNC} if own == UNC else {HINTED: own, UNC: UNC}
    outputs = trial.cut((sentence.text for sentence in gold), list(rows.values()))
    knots = trial.model.manifest.calibration
    guesses = Counter(max(s.resemblance, key=s.resemblance.__getitem__) for s in outputs[UNC])
    return {
        "scores": {
            key: score(count_each(gold, outputs[row], known), trial.seed)
            for key, row in rows.items()
        },
        "classifier": dict(sorted(guesses.items())),
        "calibration": {
            key: calibration_bins(gold, outputs[row], knots.get(key)) for key, row in rows.items()
        },
    }


def every_hint(trial: Trial, corpus: Material) -> Json:
    return _against_own_row(trial, corpus, [row for row in trial.model.criteria if row != UNC])


def every_row(trial: Trial, corpus: Material) -> Json:
    return _against_own_row(trial, corpus, trial.model.criteria)


def _against_own_row(trial: Trial, corpus: Material, rows: Sequence[str]) -> Json:
    counts = trial.count(trial.gold(corpus), rows, corpus.known)
    own = counts.get(trial.own_row(corpus))
    return {"scores": {row: score(counts[row], trial.seed, own) for row in rows}}


def both_scripts(trial: Trial, corpus: Material) -> Json:
    """How many sentences are cut alike in both scripts, of those that the script changes."""
    from opencc import OpenCC

    to_simplified, to_traditional = OpenCC("t2s").convert, OpenCC("s2t").convert
    pairs = [(to_simplified(s.text), to_traditional(s.text)) for s in trial.gold(corpus)]
    pairs = [(one, other) for one, other in pairs if one != other and len(one) == len(other)]
    row = trial.own_row(corpus)
    outputs = trial.cut(chain.from_iterable(pairs), [row])[row]
    alike = sum(a.spans == b.spans for a, b in zip(outputs[::2], outputs[1::2], strict=True))
    return {"row": row, "alike": {"right": alike, "of": len(pairs)}}


def long_and_short_lines(trial: Trial, corpus: Material) -> Json:
    """Runs of consecutive sentences, cut one by one and then as single lines."""
    passages = _passages(corpus.gold)
    if trial.characters is not None:
        random.Random(trial.seed).shuffle(passages)
        del passages[max(trial.characters // LONG_LINE_CHARACTERS, 1) :]
    row, known = trial.own_row(corpus), corpus.known
    lines = [from_words(word for s in passage for word in s.words) for passage in passages]
    long = trial.count(lines, [row], known)[row]
    by_sentence = iter(trial.count(list(chain.from_iterable(passages)), [row], known)[row])
    short = [total(next(by_sentence) for _ in passage) for passage in passages]
    scores = {"short": score(short, trial.seed), "long": score(long, trial.seed, short)}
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
