import numpy as np
import pytest

from cijie.core.criteria import BUILT_IN, OPEN
from cijie.core.models.loading import OPEN_MODEL, SHIPPED, load_model
from cijie.core.scoring.counts import Counts, count
from cijie.core.storage import checksum
from cijie.core.text.alignment import from_words
from cijie.trainer.data.corpora import Corpus
from cijie.trainer.evaluation.analysis import gains, tallies
from cijie.trainer.evaluation.baselines import BASELINES, MAXIMUM_MATCHING, MaximumMatcher
from cijie.trainer.evaluation.dictionaries import (
    FILTERED_JIEBA_DICTIONARY,
    FILTERED_TRAINING_DICTIONARY,
    JIEBA_DICTIONARY,
    TRAINING_DICTIONARY,
)
from cijie.trainer.evaluation.findings import MEAN, shipped_findings
from cijie.trainer.evaluation.plan import PARTS
from cijie.trainer.evaluation.result_file import describe_model

# The official SIGHAN script agrees on PKU: P 0.843, R 0.907, F 0.874.
MAXIMUM_MATCHING_COUNTS = {
    "AS": Counts(122_610, 129_366, 111_765, 5_145, 54),
    "CITYU": Counts(40_936, 44_340, 37_176, 3_028, 491),
    "MSRA": Counts(106_873, 111_480, 102_268, 2_796, 70),
    "PKU": Counts(104_372, 112_281, 94_641, 3_611, 62),
}


@pytest.fixture(scope="module")
def findings():
    return shipped_findings()


@pytest.mark.parametrize("name", SHIPPED)
def test_the_shipped_results_belong_to_the_shipped_weights(findings, name):
    shipped = describe_model(load_model(name))
    assert findings.files[name].model == shipped, "Run `cijie evaluate` on the new weights."


@pytest.mark.parametrize("name", ["lstm", "bert"])
def test_the_shipped_results_are_complete_and_on_the_papers_whole_test_sets(findings, name):
    record = findings.files[name]
    assert {part for part in PARTS if record.results(part)} == set(PARTS)
    assert record.data == findings.files[BASELINES].data
    scored = {
        n: r["scores"]["hinted"]["counts"]["gold"] for n, r in record.results("scores").items()
    }
    assert scored == {f.corpus: f.value for f in findings.published("chou", "Table 7", "words")}


@pytest.mark.parametrize("name", ["lstm", "bert"])
def test_the_shipped_results_show_that_real_lists_are_safe(findings, name):
    record = findings.files[name]

    def changes(condition):
        return np.array([100 * g.gain.value for g in gains(record, "dictionaries", condition)])

    own, jieba = changes(TRAINING_DICTIONARY), changes(JIEBA_DICTIONARY)
    assert own.mean() > -0.2
    assert own == pytest.approx(changes(FILTERED_TRAINING_DICTIONARY), abs=0.3)
    assert jieba == pytest.approx(changes(FILTERED_JIEBA_DICTIONARY), abs=0.3)
    assert tallies(record)["uptake"].share >= 0.92
    assert tallies(record)["restraint"].share >= 0.99


def test_the_open_model_is_scored_on_its_own_corpora_and_apart_from_the_ten(findings):
    record = findings.files[OPEN_MODEL]
    assert tuple(record.results("scores")) == tuple(record.results("grades")) == OPEN
    assert record.parts["scores"]["settings"] == {"split": "test", "sample": None, "seed": 0}
    assert OPEN_MODEL not in {figure.system for figure in findings.accuracy("f1")}


@pytest.mark.parametrize("name", MAXIMUM_MATCHING_COUNTS)
def test_the_scorer_reproduces_the_maximum_matching_counts(findings, shared, name):
    corpus = Corpus(shared / "corpora" / name)
    gold, match = corpus.read("test"), MaximumMatcher(corpus.text("words").split())
    counts = count(gold, [from_words(match(s.text)) for s in gold], corpus.known_words())
    assert counts == MAXIMUM_MATCHING_COUNTS[name]

    shipped = findings.files[BASELINES]
    assert counts == Counts(**shipped.results("scores")[name]["scores"][MAXIMUM_MATCHING]["counts"])
    assert shipped.data[name]["test"]["sha256"] == checksum(corpus.path("test"))


@pytest.mark.parametrize("table", ["Table 2", "Table 3"])
def test_each_published_row_has_the_mean_that_the_paper_prints(findings, table):
    rows = {}
    for figure in findings.published("chou", table):
        assert (figure.citation, figure.low) == (f"Chou et al., {table}", None)
        rows.setdefault((figure.system, figure.condition), {})[figure.corpus] = figure.value
    assert len(rows) == 3
    for row in rows.values():
        assert sum(row[name] for name in BUILT_IN) / 10 == pytest.approx(row[MEAN], abs=0.0101)


def test_a_mean_is_over_the_ten_criteria_and_no_other_domain(findings):
    jieba = {f.corpus: f.value for f in findings.accuracy("f1") if f.system == "jieba"}
    assert jieba[MEAN] == pytest.approx(sum(jieba[name] for name in BUILT_IN) / 10)
    assert list(findings.smaller_training_sets()) == ["AS", "CITYU", "CNC", "MSRA"]
