import pytest

from cijie import Segmenter
from cijie.core.criteria import OPEN, UNC
from cijie.core.models.loading import OPEN_MODEL, load_model
from cijie.core.models.terms import Terms
from cijie.core.storage import checksum


@pytest.mark.parametrize(
    ("criterion", "words"),
    [
        ("GSD", "该县 位 于 省 的 西部 ， 面积 为 三百 平方公里 。"),
        ("HKCANCOR", "佢哋 今日 唔 想 返工 。"),
        ("KYOTO", "君子 居 山 中 ， 不 問 天 下 之 事 。"),
    ],
)
def test_each_row_cuts_its_own_variety_and_unc_finds_it(criterion, words):
    rows = Segmenter(OPEN_MODEL).compare(words.replace(" ", ""), [criterion, UNC])
    assert rows[criterion].words == words.split()
    assert max(rows[UNC].resemblance, key=rows[UNC].resemblance.get) == criterion


def test_it_takes_a_suggestion_and_grades_its_words():
    text = "佢哋今日去買咖喱魚蛋粉。"
    assert "咖喱魚蛋粉" not in Segmenter(OPEN_MODEL).segment(text, "HKCANCOR").words
    row = Segmenter(OPEN_MODEL, suggest="咖喱魚蛋粉", evidence=True).segment(text, "HKCANCOR")
    assert "咖喱魚蛋粉" in row.words
    assert row.grades[0] == "attested"


def test_nothing_but_the_open_corpora_went_into_it(shared):
    manifest = load_model(OPEN_MODEL).manifest
    assert manifest.terms is Terms.OPEN
    assert manifest.training["teacher"] is manifest.training["start"] is None
    sums = {name: checksum(shared / "open" / name / "train.txt") for name in OPEN}
    assert {name: data["sha256"] for name, data in manifest.data.items()} == sums
