from itertools import islice

import numpy as np
import pytest

from cijie.core.errors import CijieError
from cijie.core.models.features import CORPUS_FEATURES
from cijie.core.models.lexicon import WORD_FREQUENCY, Evidence, Lexicon
from cijie.core.text.alignment import from_words
from cijie.trainer.building import build
from cijie.trainer.data.batches import BatchMaker
from cijie.trainer.data.corpora import find_corpora
from cijie.trainer.data.counting import count_strings
from cijie.trainer.data.sampling import plan_batches
from cijie.trainer.data.text import TrainingText
from cijie.trainer.dev import fit_knots
from cijie.trainer.loop import rate_factor
from cijie.trainer.recipes import preset

ROWS = ("A", "B", "UNC")


def text_of(*corpora, folds=1):
    return TrainingText.of([[from_words(line.split()) for line in c] for c in corpora], folds)


def test_counts_tell_whole_from_inside_and_cut_and_survive_saving(tmp_path):
    text = text_of(["大学 很 大", "大学生 很 多", "很 大 学 不 会", "大", "学"], ["大學 好"])
    count_strings(text, ROWS, 1)[0].save(tmp_path / "counts.npz")
    lexicon = Lexicon.load(tmp_path / "counts.npz", ROWS)

    assert lexicon.evidence(["大学", "没有", ""], "A") == {"大学": Evidence(1, 1, 1)}
    assert lexicon.evidence(["大学生"], "B") == {"大学生": Evidence(0, 0, 0)}
    assert lexicon.evidence(["大學"], "UNC") == {"大學": Evidence(2, 1, 1)}


def test_a_line_is_trained_without_the_counts_of_its_own_fold():
    lexicon, held_out = count_strings(text_of(["风筝 飞", "柳树 绿"], ["好"], folds=2), ROWS, 2)
    kite, willow = lexicon.lookup(["风筝", "柳树"])
    is_known = held_out[:, [kite, willow], WORD_FREQUENCY].reshape(2, 3, 2) > 0
    assert is_known[0].tolist() == [[False, True], [False, False], [False, True]]
    assert is_known[1].tolist() == [[True, False], [False, False], [True, False]]


def test_an_epoch_has_every_unit_once_in_sequences_that_fit_the_window():
    text = text_of(["河边 的 柳树 ， " * 9, "词" * 30, *["春天 来 了"] * 20])
    recipe = preset("lstm").changed(["window=16", "batch_units=40", "joining=0.5"])
    spans = np.concatenate(list(islice(plan_batches(text, recipe), 1000)))
    times = np.bincount(np.concatenate([np.arange(*span) for span in spans]))
    assert (spans[:, 1] - spans[:, 0]).max() <= 16
    assert len(times) == len(text)
    assert times.min() > 0.9 * times.max()


@pytest.mark.parametrize("coining", [0, 1])
def test_only_a_suggested_word_changes_the_targets(toy_corpora, coining):
    text = TrainingText.of([corpus.read("train") for corpus in find_corpora(toy_corpora)], 1)
    settings = f"coining={coining} folds=1 sparse_dictionary=0.5 batch_units=600 joining=0"
    recipe = preset("lstm").changed(settings.split())
    lexicon, held_out = count_strings(text, ROWS, 1)
    maker = BatchMaker(text, lexicon, held_out, build(recipe, text.symbols, lexicon)[1], recipe)
    spans = next(plan_batches(text, recipe))

    batch = maker[0, spans]

    changed = 0
    for number, (start, end) in enumerate(spans):
        differs = batch.gaps[number, 0, : end - start].numpy() != text.ends_word[start:end]
        suggested = batch.inputs[2][number, : end - start, CORPUS_FEATURES + 16].numpy() > 0
        assert suggested[differs].all()
        changed += differs.any()
    assert (changed > 0) == bool(coining)
    assert maker[0, spans].gaps.equal(batch.gaps)


def test_calibration_recovers_the_true_accuracy():
    random = np.random.default_rng(0)
    truth = random.uniform(0.5, 1, 200_000) ** 0.5
    smoothed = (0.5 + (truth - 0.5) * 0.8).astype(np.float32)
    raw, calibrated = fit_knots(smoothed, random.random(len(truth)) < truth)
    assert (np.diff(raw) > 0).all()
    assert (np.diff(calibrated) > 0).all()
    assert np.interp(0.74, raw, calibrated) == pytest.approx(0.8, abs=0.01)


def test_the_rate_warms_up_and_decays():
    assert [rate_factor(done, preset("chou")) for done in (0, 0.05, 0.1, 0.55, 1)] == pytest.approx(
        [0, 0.5, 1, 0.5, 0]
    )


@pytest.mark.parametrize(
    ("setting", "message"),
    [("stepz=3", "Unknown setting"), ("steps=0", "from 1"), ("decay=maybe", "true or false")],
)
def test_a_wrong_setting_is_refused(setting, message):
    with pytest.raises(CijieError, match=message):
        preset("lstm").changed([setting])
