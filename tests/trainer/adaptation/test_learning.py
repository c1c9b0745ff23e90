import copy
import json
import random
import shutil
from itertools import product

import numpy as np
import pytest

from cijie.core.dictionary.entry import Entry, Kind
from cijie.core.dictionary.index import Dictionary
from cijie.core.engine import Engine
from cijie.core.errors import CijieError
from cijie.core.formats.reading import read_segmented
from cijie.core.models import loading
from cijie.core.models.loading import load_model
from cijie.core.models.own.model import AdaptedModel
from cijie.core.scoring.counts import total
from cijie.core.text.alignment import from_words
from cijie.core.text.cuts import with_cuts
from cijie.trainer.adaptation.learning import adapt, closest_row, learn, score
from cijie.workbench import criteria
from cijie.workbench.criteria import (
    folder_for,
)

# No corpus keeps 的 on its noun, so only learning can get these right.
GOLD = [
    from_words([f"{owner}的", thing, end])
    for owner, thing, end in product(
        ["老师", "学生", "医生", "朋友", "孩子"], ["电脑", "房间", "衣服", "汽车"], "。？"
    )
]
TEXTS = ["记者的手机。", "", "好", "𠮷家🍜 12,480元的票", "研究生命的起源" * 60]


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("learned") / "mine"
    return folder, adapt(GOLD, "我的", folder)


def test_it_learns_a_habit_that_no_row_has(learned):
    folder, report = learned
    assert report.is_better
    assert report.f1.value > 0.9 > report.built_in_f1.value
    rows = Engine(load_model(folder)).compare("记者的手机。", "我的")
    assert rows["我的"].words == ["记者的", "手机", "。"]


def test_held_out_figures_do_not_reward_memory(tmp_path):
    chance = random.Random(1)
    texts = ["".join(chance.choices("天地人山水火木金土日月星", k=12)) for _ in range(20)]
    noise = [with_cuts(text, chance.sample(range(1, 12), 6)) for text in texts]
    report = adapt(noise * 3, "noise", tmp_path)
    assert report.f1.value < 0.5


def test_it_says_when_it_is_no_better(lstm, tmp_path):
    gold = [rows["PKU"] for rows in Engine(lstm).batch([s.text for s in GOLD], "PKU")]
    assert not adapt(gold, "same", tmp_path).is_better


def test_built_in_rows_do_not_change_and_no_line_depends_on_its_batch(learned, lstm):
    engine = Engine(load_model(learned[0]))
    assert engine.model.criteria[-2:] == ("我的", "UNC")
    together = engine.batch(TEXTS)
    for text, rows, before in zip(TEXTS, together, Engine(lstm).batch(TEXTS), strict=True):
        own = rows.pop("我的")
        assert rows == before
        alone = engine.compare(text, "我的")["我的"]
        assert alone == own
        np.testing.assert_allclose(alone.probabilities, own.probabilities, atol=1e-5)


def test_dictionaries_and_constraints_hold(learned):
    entries = [Entry("星环协议"), Entry("的手", Kind.FORCE), Entry("老师|的", Kind.SPLIT)]
    engine = Engine(load_model(learned[0]), [Dictionary(entries)])
    rows = engine.compare("老师的同事说记者的手机值12,480美元，星环协议发布了。", "我的")
    assert {"老师", "的手", "星环协议"} <= set(rows["我的"].words)
    assert any("12,480" in word for word in rows["我的"].words)


def test_it_works_when_moved_and_without_the_shipped_models(learned, tmp_path, monkeypatch):
    expected = Engine(load_model(learned[0])).batch(TEXTS)
    moved = shutil.copytree(learned[0], tmp_path / "moved")
    monkeypatch.setattr(loading, "_SHIPPED_FOLDER", tmp_path / "nothing")
    monkeypatch.setattr(loading, "_loaded", {})
    model = load_model(moved)
    shutil.rmtree(moved)
    assert Engine(model).batch(TEXTS) == expected


def test_it_is_the_same_row_beside_a_model_that_is_not_its_base(learned, lstm):
    model = load_model(learned[0])
    beside = AdaptedModel(copy.copy(lstm), list(model.own.values()))
    assert Engine(beside).batch(TEXTS) == Engine(model).batch(TEXTS)


def test_stored_criteria_are_rows_and_a_damaged_one_is_set_aside(learned, lstm, home_workspace):
    assert criteria.added_to(home_workspace, lstm) is lstm
    shutil.copytree(learned[0], folder_for("我的"))
    damaged = shutil.copytree(learned[0], folder_for("other"))
    (damaged / "weights.npz").write_bytes(b"")
    model = criteria.added_to(home_workspace, lstm)
    assert set(model.criteria) - set(lstm.criteria) == {"我的"}
    assert model.manifest.checksum != lstm.manifest.checksum
    (stored,), errors = criteria.listed(home_workspace)
    assert stored.report == learned[1]
    assert "weights.npz is missing or damaged" in str(errors[damaged])
    criteria.delete(home_workspace, stored.folder, stored.checksum)
    assert criteria.added_to(home_workspace, lstm) is lstm


def test_a_newer_folder_is_refused(learned, tmp_path):
    path = shutil.copytree(learned[0], tmp_path / "newer") / "manifest.json"
    manifest = json.loads(path.read_text(encoding="utf-8"))
    manifest["network"]["version"] += 1
    path.write_text(json.dumps(manifest), encoding="utf-8")
    with pytest.raises(CijieError, match="newer Cijie"):
        load_model(path.parent)


@pytest.mark.parametrize(
    ("gold", "name", "cause"),
    [
        (GOLD, "pku", "built-in name"),
        (GOLD, "../up", "cannot name a criterion"),
        (GOLD[:1] * 50, "x", "there are 1"),
        (GOLD * 3000, "x", "up to 500,000"),
        ([from_words([str(n)]) for n in range(20)], "x", "no gap"),
    ],
)
def test_refusals_write_nothing(tmp_path, gold, name, cause):
    with pytest.raises(CijieError, match=cause):
        adapt(gold, name, tmp_path / "out")
    assert not any(tmp_path.iterdir())


def test_it_replaces_only_a_criterion_of_its_own_name(learned, tmp_path):
    (tmp_path / "thesis.docx").touch()
    for folder in (tmp_path, tmp_path / "thesis.docx", learned[0]):
        with pytest.raises(CijieError, match="already exists"):
            adapt(GOLD, "other", folder)
    again = shutil.copytree(learned[0], tmp_path / "again")
    assert adapt(GOLD[:20], "我的", again).sentences == 20


def test_300_sentences_of_a_new_domain_remove_many_errors(shared, lstm):
    train, dev = (read_segmented(shared / "domains/MED" / f"{n}.txt") for n in ("train", "dev"))
    own = learn(train[:300], "MED", lstm, closest_row(train[:300], lstm)[0])
    errors = [1 - total(counts).f1 for counts in (score(own, dev), closest_row(dev, lstm)[1])]
    assert errors[0] < 0.85 * errors[1]
