from copy import copy
from dataclasses import replace

import numpy as np
import pytest

from cijie.core.models.mixture import Mixture
from cijie.core.text.constraints import Constraints
from cijie.core.text.units import split_units
from cijie.trainer.data.corpora import Corpus
from cijie.trainer.dev import dev_f1

LINES = ["王建华见到两位科学家。", "他說的確實在理", "好", "会议于1998年3月在北京举行，" * 25]


def voting_by(mixture, model):
    model = copy(model)
    model.manifest = replace(model.manifest, mixture=mixture, calibration={})
    return model


def predict(model, mixture, criteria):
    model = voting_by(mixture, model)
    units = split_units("\n".join(LINES))
    return model.predict(units, np.zeros((0, 2), np.int64), Constraints.of(units).cuts, criteria)


def test_a_corpus_gains_nothing_from_its_size():
    guesses = np.array([[0.8, 0.2], [0.5, 0.5]], dtype=np.float32)
    assert Mixture([0.8, 0.2]).resemblance(guesses) == pytest.approx(
        np.array([[0.5, 0.5], [0.2, 0.8]])
    )


def test_only_likely_corpora_vote():
    resemblance = np.array([[0.5, 0.4, 0.1], [0, 1, 0]], dtype=np.float32)
    votes = Mixture([1, 1, 1], direct=0.3, floor=0.2).votes(resemblance)
    assert votes == pytest.approx(np.array([[0.4, 0.3, 0, 0.3], [0, 0.7, 0, 0.3]]), abs=1e-6)


def test_a_lean_gives_a_small_corpus_more_of_the_vote_and_no_more_resemblance():
    mixture = Mixture([0.64, 0.32, 0.04], direct=0, floor=0.25, lean=0.5)
    guesses = np.array([[0.64 * 8, 0, 0.04]], dtype=np.float32)

    resemblance = mixture.resemblance(guesses)

    assert resemblance == pytest.approx(np.array([[8 / 9, 0, 1 / 9]]))
    assert mixture.votes(resemblance) == pytest.approx(np.array([[0.75, 0, 0.25, 0]]))
    assert mixture.voters(guesses).tolist() == [[True, False, True]]
    assert replace(mixture, lean=0).voters(guesses).tolist() == [[True, False, False]]


@pytest.mark.parametrize("criteria", [["UNC"], ["UNC", "CNC"], ["MSRA", "UNC", "AS"]])
def test_unc_is_the_vote_of_all_rows_whichever_were_asked_for(lstm, criteria):
    mixture = Mixture([1] * 10, floor=0.05)
    plain = predict(lstm, None, lstm.criteria)
    votes = mixture.votes(plain.resemblance)
    assert len(np.unique(votes > 0, axis=0)) > 2  # lines have different voters
    vote = sum(votes[:, row] * gaps for row, gaps in enumerate(plain.gaps.values()))

    mixed = predict(lstm, mixture, criteria)

    assert list(mixed.gaps) == criteria
    for name, gaps in mixed.gaps.items():
        assert gaps == pytest.approx(vote if name == "UNC" else plain.gaps[name], abs=1e-5)


def test_the_shipped_vote_costs_nothing_in_a_domain_that_no_corpus_has(lstm, shared):
    dev = {"MED": Corpus(shared / "domains" / "MED").read("dev")}
    assert dev_f1(lstm, dev, "UNC")["MED"] >= dev_f1(voting_by(None, lstm), dev, "UNC")["MED"]
