import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from cijie.core.models.own.features import Features
from cijie.core.progress import unwatched
from cijie.trainer.adaptation.regression import Regression


def test_the_fit_matches_scikit_learn():
    random = np.random.default_rng(0)
    measures = random.normal(size=(400, 3)).astype(np.float32)
    patterns = random.integers(5, size=(400, 1)).astype(np.uint64)
    is_cut = measures[:, 0] + (patterns[:, 0] > 2) + random.normal(size=400) > 0
    features = Features(measures, patterns)

    importance = random.uniform(0.2, 1, size=400).astype(np.float32)

    weights = Regression(features, is_cut, importance).fit(np.zeros(3), np.full(3, 2), 2, unwatched)

    table = np.hstack([measures, np.eye(5)[patterns[:, 0]]])
    reference = LogisticRegression(C=1 / 2, fit_intercept=False, tol=1e-8).fit(
        table, is_cut, importance
    )
    assert weights.chances(features) == pytest.approx(
        reference.predict_proba(table)[:, 1], abs=2e-3
    )
