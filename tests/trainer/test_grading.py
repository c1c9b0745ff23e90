import json
import shutil
from dataclasses import replace

import pytest

from cijie.commands import calibrate
from cijie.core.engine import Engine
from cijie.core.errors import CijieError
from cijie.core.evidence.grading import GradingEngine
from cijie.core.models.grader import Grader
from cijie.core.models.loading import load_model, model_folder
from cijie.core.models.manifest import MANIFEST, Manifest
from cijie.trainer.evaluation.analysis import grade_errors
from cijie.trainer.evaluation.plan import Evaluation, Request
from cijie.trainer.evaluation.summary import summarise

PLACES = ["学校", "医院", "银行", "公园", "机场", "商店"]
TEXTS = [f"{who}今天去{place}看朋友。" for who in ("我们", "他们", "老师") for place in PLACES]


@pytest.fixture(scope="module")
def corpora(lstm, tmp_path_factory):
    """Each gold is the row itself, except that PKU's cuts 今天 in two."""
    folder = tmp_path_factory.mktemp("corpora")
    lines = Engine(lstm).batch(TEXTS)
    for name in lstm.manifest.criteria:
        gold = "".join(f"{rows[name]}\n" for rows in lines)
        (folder / name).mkdir()
        gold = gold.replace("今天", "今 天") if name == "PKU" else gold
        (folder / name / "dev.txt").write_text(gold, encoding="utf-8")
    return folder


@pytest.fixture
def folder(tmp_path):
    """A model folder from before there were grades."""
    folder = shutil.copytree(model_folder("lstm"), tmp_path / "model")
    stored = json.loads((folder / MANIFEST).read_bytes())
    del stored["grader"]
    (folder / MANIFEST).write_text(json.dumps(stored), encoding="utf-8")
    return folder


def test_calibrating_learns_what_a_row_gets_wrong_and_changes_nothing_else(folder, corpora):
    before = Manifest.load(folder)
    assert before.grader == Grader()
    calibrate.command(folder, corpora)
    after = Manifest.load(folder)
    assert replace(after, grader=Grader()) == before
    assert {name: slips for name, slips in after.grader.slips.items() if slips} == {
        "PKU": {"今天": [len(TEXTS), len(TEXTS)]}
    }
    rows = GradingEngine(load_model(folder)).compare("今天很冷", ["PKU", "MSRA"])
    assert [row.grades[0] for row in rows.values()] == ["unsure", "attested"]


def test_a_damaged_grader_is_named(folder):
    stored = json.loads((folder / MANIFEST).read_bytes()) | {"grader": {"weights": {"model": "x"}}}
    (folder / MANIFEST).write_text(json.dumps(stored), encoding="utf-8")
    with pytest.raises(CijieError, match="damaged"):
        Manifest.load(folder)


def test_the_evaluation_counts_each_grade_and_its_errors(lstm, corpora, tmp_path):
    request = Request(corpora / "PKU", lstm, parts=["grades"], split="dev")
    evaluation = Evaluation(request, tmp_path / "results.json")
    evaluation.run()
    found = grade_errors(evaluation.record.results("grades").values(), "all")
    grades = [
        grade for rows in GradingEngine(lstm).batch(TEXTS, "PKU") for grade in rows["PKU"].grades
    ]
    words, share, wrong = found["attested"]
    assert (words, share) == (grades.count("attested"), words / len(grades))
    assert wrong.low < wrong.value == len(TEXTS) / words < wrong.high
    assert found["ruled"] == (0, 0, None)
    assert any(
        line.split()[:2] == ["attested", str(words)] for line in summarise(evaluation.record)
    )
