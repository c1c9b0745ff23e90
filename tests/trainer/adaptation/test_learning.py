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
from cijie.core.scoring.counts import Counts, total
from cijie.core.scoring.ranking import counts_by_criterion
from cijie.core.text.alignment import from_words
from cijie.core.text.cuts import with_cuts
from cijie.trainer.adaptation.held_out import HeldOutScores, Worth
from cijie.trainer.adaptation.learning import adapt, learn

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
    assert adapt(gold, "same", tmp_path).worth is Worth.NO_BETTER


def test_a_dozen_sentences_are_too_few_to_tell(lstm):
    report = learn(GOLD[:12], "few", lstm)[1]
    assert report.gain.value > 0
    assert report.worth is Worth.TOO_FEW


def test_a_gain_in_one_document_is_not_called_better():
    built_in = [Counts(10, 10, 9)] * 400
    in_one_stretch = [Counts(10, 10, 10)] * 40 + built_in[40:]
    spread_out = [Counts(10, 10, 10), *built_in[:9]] * 40
    assert HeldOutScores.of(in_one_stretch, 5, "PKU", built_in).worth is Worth.TOO_FEW
    assert HeldOutScores.of(spread_out, 5, "PKU", built_in).worth is Worth.BETTER


def test_gold_that_contradicts_itself_by_document_leaves_the_best_row_as_it_is(lstm):
    """Each document has a habit of its own, which the others lack."""
    documents = []
    for number, word in enumerate(["老师", "学生", "医生", "朋友", "孩子"]):
        owner = [word[0], f"{word[1]}的"] if number % 2 else [word, "的"]
        documents += [
            from_words([*owner, thing, end])
            for thing, end in product(["电脑", "房间", "衣服", "汽车"], "。？")
        ]
    criterion, report = learn(documents, "mixed", lstm)
    assert not report.is_better
    rows = Engine(AdaptedModel(lstm, [criterion])).compare("记者的手机。")
    assert rows["mixed"].words == rows[report.best_built_in].words


def test_an_own_criterion_is_no_base(learned, tmp_path):
    with pytest.raises(CijieError, match="itself an own criterion"):
        adapt(GOLD, "second", tmp_path, model=learned[0])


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


@pytest.mark.slow
def test_300_sentences_of_a_new_domain_remove_many_errors(shared, lstm):
    train, dev = (read_segmented(shared / "domains/MED" / f"{n}.txt") for n in ("train", "dev"))
    model = AdaptedModel(lstm, [learn(train[:300], "MED", lstm)[0]])
    rows = counts_by_criterion(dev, Engine(model), model.criteria)
    errors = {name: 1 - total(counts).f1 for name, counts in rows.items()}
    assert errors.pop("MED") < 0.85 * min(errors.values())
