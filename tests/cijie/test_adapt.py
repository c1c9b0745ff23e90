import json
import pickle
from itertools import product

import pytest

from cijie import CijieError, Segmenter
from cijie.workbench import criteria

PAIRS = list(product(["老师", "学生", "医生", "朋友", "孩子"], ["电脑", "房间", "衣服", "汽车"]))


def test_a_learned_criterion_works_as_a_model_folder(cijie, tmp_path, home_workspace):
    gold, out = tmp_path / "gold.txt", tmp_path / "model"
    gold.write_text("".join(f"{owner}的 {thing} 。\n" for owner, thing in PAIRS), encoding="utf-8")
    tracing = {"PYTHONPROFILEIMPORTTIME": "1"}

    learned = cijie("adapt", gold, "--name", "Mine", "--out", out, env=tracing)

    assert "Mine is better than" in learned.stdout
    assert not {"torch", "sklearn", "scipy"} & set(learned.stderr.split())
    assert criteria.listed(home_workspace) == []
    cut = cijie("segment", "--model", out, "--criterion", "mine", stdin="老师的汽车。\n")
    assert cut.stdout == "老师的 汽车 。\n"


def test_without_a_folder_it_is_stored_for_the_app(cijie, tmp_path, home_workspace):
    gold = tmp_path / "gold.txt"
    gold.write_text("".join(f"{owner} 的 {thing}\n" for owner, thing in PAIRS), encoding="utf-8")
    report = json.loads(cijie("adapt", gold, "--name", "plain", "--json").stdout)
    (stored,) = criteria.listed(home_workspace)
    assert (report["is_better"], stored.source) == (False, "gold.txt")
    assert report["f1"]["value"] == stored.held_out["f1"][0]
    assert "plain" in Segmenter(report["folder"]).criteria
    assert cijie("segment", "-c", "PLAIN", stdin="老师的汽车").stdout == "老师 的 汽车\n"
    segmenter = Segmenter()
    assert list(segmenter.compare("老师的汽车", "pku,Plain")) == ["PKU", "plain"]
    assert "plain" not in segmenter.compare("老师的汽车")
    with pytest.raises(CijieError, match=r"Unknown criterion 'plane'.*plain"):
        segmenter.segment("老师的汽车", "plane")
    terms = tmp_path / "terms.csv"
    terms.write_text("word,criteria\n的汽车,Plain HKCANCOR\n", encoding="utf-8")
    rows = Segmenter(force_files=terms).compare("老师的汽车", "pku,plain")
    assert [str(row) for row in rows.values()] == ["老师 的 汽车", "老师 的汽车"]
    sent = pickle.loads(pickle.dumps(segmenter))
    criteria.delete(home_workspace, stored)
    here, there = (one.segment("老师的汽车", "plain") for one in (segmenter, sent))
    assert here.probabilities.tolist() == there.probabilities.tolist()
