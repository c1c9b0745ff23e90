import numpy as np
import pytest

from cijie.core.criteria import BUILT_IN
from cijie.core.models.model import Prediction
from cijie.trainer.data.corpora import Corpus
from cijie.trainer.data.text import gold_gaps
from cijie.trainer.dev import dev_f1


@pytest.mark.parametrize("name", BUILT_IN)
def test_units_and_constraints_leave_the_gold_within_reach(lstm, shared, name, monkeypatch):
    gold = Corpus(shared / "corpora" / name).read("dev")
    _, truth = gold_gaps(gold)
    perfect = Prediction({name: truth.astype(np.float32)}, np.zeros(0))
    monkeypatch.setattr(lstm, "predict", lambda *_: perfect)
    assert dev_f1(lstm, {name: gold})[name] > 0.998
