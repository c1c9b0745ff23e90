import json

import pytest

from cijie.core.engine import Engine
from cijie.core.models.terms import Terms, strictest, terms_of


@pytest.mark.parametrize(
    ("corpora", "terms"),
    [
        (["GSD", "kyoto"], Terms.OPEN),
        (["GSD", "MINE"], Terms.OWN_TEXT),
        (["GSD", "MINE", "pku"], Terms.RESEARCH),
    ],
)
def test_a_model_inherits_the_strictest_terms_of_its_corpora(corpora, terms):
    assert terms_of(corpora) is terms
    assert strictest(terms_of([name]) for name in corpora) is terms


def test_exports_state_the_terms(lstm, cijie):
    assert str(Engine(lstm).provenance).endswith("for non-commercial research only.")
    line = json.loads(cijie("segment", "--format", "jsonl", stdin="词界").stdout)
    assert line["model_terms"] == "non-commercial research only"
