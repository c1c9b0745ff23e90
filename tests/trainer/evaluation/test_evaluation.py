import json
import shlex
from dataclasses import replace

import numpy as np
import pytest

from cijie.core.errors import CijieError
from cijie.core.storage import checksum
from cijie.core.text.alignment import from_words
from cijie.core.text.segmentation import Segmentation
from cijie.trainer.data.corpora import Corpus
from cijie.trainer.evaluation import analysis
from cijie.trainer.evaluation.baselines import MaximumMatcher
from cijie.trainer.evaluation.calibration import EDGES, calibration_bins
from cijie.trainer.evaluation.dictionaries import JIEBA_DICTIONARY
from cijie.trainer.evaluation.plan import PARTS, Evaluation, Request
from cijie.trainer.evaluation.result_file import ResultFile

TRAIN = "我们 今天 学习 汉语 。\n他们 喜欢 音乐 。\n"
TEST = "我们 喜欢 学习 。\n这个 问题 很 重要 。\n他们 今天 参观 鑫淼焱垚 。\n"


@pytest.fixture
def request_(tmp_path, lstm):
    for place in ("corpora/MSRA", "corpora/PKU", "FORUM"):
        (tmp_path / place).mkdir(parents=True)
        for split, text in {"train": TRAIN, "dev": TEST, "test": TEST}.items():
            Corpus(tmp_path / place).path(split).write_bytes(text.encode())
    return Request(tmp_path / "corpora", lstm, [tmp_path / "FORUM"], ["scores"])


def evaluate(request, out, merge=()):
    Evaluation(request, out, merge).run()
    return ResultFile.load(out)


def test_the_command_writes_every_part_with_its_provenance(cijie, request_, tmp_path, lstm):
    pytest.importorskip("opencc")
    out = tmp_path / "out" / "lstm.json"
    printed = cijie("evaluate", request_.folder, "--domain", tmp_path / "FORUM", "--out", out)
    assert "sentences cut alike: 6 of 6" in printed.stdout
    assert str(tmp_path) not in out.read_text(encoding="utf-8")

    record = ResultFile.load(out)
    assert list(record.parts) == list(PARTS)
    assert record.model["checksum"] == lstm.manifest.checksum
    assert record.data["PKU"]["test"] == {
        "sha256": checksum(request_.folder / "PKU" / "test.txt"),
        "lines": 3,
        "words": 14,
        "characters": 26,
    }
    hinted = record.results("scores")["PKU"]["scores"]["hinted"]
    assert (hinted["counts"]["gold"], hinted["counts"]["oov"]) == (14, 6)
    assert 0.5 < hinted["f1"]["low"] <= hinted["f1"]["value"] <= hinted["f1"]["high"]
    assert record.results("hints")["PKU"]["scores"]["PKU"] == hinted
    assert sum(record.results("scores")["PKU"]["classifier"].values()) == 3
    assert list(record.results("domains")["FORUM"]["scores"]) == list(lstm.criteria)
    assert record.results("dictionaries")["FORUM"]["row"] == "UNC"
    with_jieba = record.results("dictionaries")["PKU"]["scores"][JIEBA_DICTIONARY]
    assert with_jieba["counts"]["gold"] == 14
    assert {name: r["row"] for name, r in record.results("transfer").items()} == {
        "PKU": "MSRA",
        "FORUM": "MSRA",
    }
    lengths = record.results("lengths")["PKU"]["scores"]
    assert lengths["long"]["counts"]["gold"] == lengths["short"]["counts"]["gold"] == 14


def test_a_recorded_command_makes_its_part_again(cijie, request_, tmp_path, monkeypatch):
    asked = replace(request_, parts=["transfer"], source="pku", sample=10, seed=3, split="dev")
    record = evaluate(asked, tmp_path / "first" / "out.json")
    monkeypatch.chdir(tmp_path)
    cijie(*shlex.split(record.parts["transfer"]["command"])[1:])
    assert ResultFile.load(tmp_path / "out.json") == record


def test_an_interrupted_run_resumes_to_the_same_file(request_, tmp_path):
    def interrupt(done):
        raise KeyboardInterrupt

    out = tmp_path / "resumed" / "out.json"
    with pytest.raises(KeyboardInterrupt):
        Evaluation(request_, out).run(interrupt)
    assert Evaluation(request_, out).pending == [("scores", "PKU")]
    assert evaluate(request_, out) == evaluate(request_, tmp_path / "out.json")


def test_other_settings_redo_one_part_and_other_text_redoes_all(request_, tmp_path):
    out, both = tmp_path / "out.json", replace(request_, parts=["scores", "domains"])
    evaluate(both, out)
    sampled = Evaluation(replace(request_, sample=5), out)
    assert len(sampled.pending) == 2
    assert sampled.record.results("domains")

    Corpus(tmp_path / "FORUM").path("test").write_bytes(TRAIN.encode())
    changed = Evaluation(both, out)
    assert (changed.starts_afresh, len(changed.pending)) == (True, 3)


def test_parts_from_elsewhere_merge_unless_the_model_differs(request_, tmp_path):
    there, here = tmp_path / "there.json", tmp_path / "here.json"
    evaluate(replace(request_, parts=["domains"]), there)
    assert list(evaluate(request_, here, [there]).parts) == ["domains", "scores"]

    other = ResultFile.load(there)
    other.model["checksum"] = "0"
    other.save(there)
    with pytest.raises(CijieError, match="another model"):
        Evaluation(request_, here, [there])


@pytest.mark.parametrize(
    ("content", "message"),
    [("notes", "not a result file"), ("[]", "not a result"), ('{"format_version": 9}', "newer")],
)
def test_a_foreign_file_is_never_overwritten(request_, tmp_path, content, message):
    (out := tmp_path / "out.json").write_text(content)
    with pytest.raises(CijieError, match=message):
        evaluate(request_, out)
    assert out.read_text() == content


def test_a_bare_test_set_gets_the_parts_that_it_can(request_, tmp_path, lstm):
    forum = Corpus(tmp_path / "FORUM")
    forum.path("train").unlink()
    record = evaluate(Request(forum.folder, lstm), tmp_path / "out.json")
    assert not record.parts.keys() & {"domains", "transfer", "uptake"}
    assert "oov_recall" not in record.results("scores")["FORUM"]["scores"]["UNC"]
    with pytest.raises(CijieError, match="The part transfer needs"):
        Evaluation(Request(forum.folder, lstm, parts=["transfer"]), tmp_path / "out.json")


def test_two_corpora_of_one_name_are_refused(request_, tmp_path):
    twice = replace(request_, domain_folders=[request_.folder / "PKU"])
    with pytest.raises(CijieError, match="Two corpora are called PKU"):
        Evaluation(twice, tmp_path / "out.json")


def test_calibration_counts_only_the_gaps_that_the_model_decides():
    gold = [from_words(["好"]), from_words(["涨", "6.75", "元钱"])]
    served = np.array([0.9, 0, 0, 0, 0.9, 0.9], dtype=np.float32)
    outputs = [gold[0], Segmentation.from_arrays(gold[1].text, gold[1].bounds, served)]
    bins = calibration_bins(gold, outputs, knots=[[0.5, 0.7, 1], [0.5, 0.9, 1]])
    assert sum(bins["served"]["gaps"]) == bins["raw"]["gaps"][EDGES.index(0.65)] == 3

    results = {name: {"calibration": {"hinted": json.loads(json.dumps(bins))}} for name in "AB"}
    record = ResultFile({}, parts={"scores": {"results": results}})
    (only,) = analysis.reliability(record, "hinted", "served")
    assert only == (0.85, 0.95, pytest.approx(0.9), (4, 6))
    assert analysis.calibration_error([only]) == pytest.approx(0.9 - 4 / 6)
    assert analysis.Tally(9, 10).interval == pytest.approx((0.596, 0.982), abs=0.001)


def test_maximum_matching_takes_the_longest_word_from_the_left():
    match = MaximumMatcher(["研究", "研究生", "生命", "起源"])
    assert list(match("研究生命的 起源起")) == ["研究生", "命", "的", "起源", "起"]
