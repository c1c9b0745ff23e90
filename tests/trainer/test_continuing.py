import shutil

import pytest
import torch

from cijie.core.engine import Engine
from cijie.core.errors import CijieError
from cijie.core.models.loading import load_model
from cijie.core.networks.runner import load_bert
from cijie.trainer.data.corpora import find_corpora
from cijie.trainer.recipes import preset
from cijie.trainer.training import train

SMALL = {
    "lstm": "hidden=24 steps=10 batch_units=150 learning_rate=0.02 evaluations=1",
    "bert": "layers=2 shared_layers=1 rank=4 steps=3 batch_units=60 evaluations=1",
}


def recipe(kind, *changes, stage=""):
    return preset(kind + stage).changed([*SMALL[kind].split(), *changes])


def chances(kind, folder):
    model = load_model(folder) if kind == "lstm" else load_bert(folder, torch.device("cpu"))
    model.manifest.calibration.clear()  # it is fitted anew, so it moves every row a little
    rows = Engine(model).compare("王建华喜欢两个风筝。")
    return {name: row.probabilities for name, row in rows.items()}


@pytest.fixture(scope="module")
def starts(toy_corpora, tmp_path_factory):
    folders = {kind: tmp_path_factory.mktemp(kind) for kind in SMALL}
    for kind, folder in folders.items():
        train(find_corpora(toy_corpora), recipe(kind), folder)
    return {kind: folder / "model" for kind, folder in folders.items()}


@pytest.mark.parametrize("kind", SMALL)
def test_tuning_a_row_leaves_the_others_as_they_were(toy_corpora, starts, tmp_path, kind):
    tuning = recipe(kind, "learning_rate=0.02", stage="-rows")
    model = train(find_corpora(toy_corpora), tuning, tmp_path, start=starts[kind], rows=["fine"])

    before, after = chances(kind, starts[kind]), chances(kind, tmp_path / "model")
    assert after["COARSE"] == pytest.approx(before["COARSE"], abs=1e-5)
    assert after["FINE"] != pytest.approx(before["FINE"], abs=1e-3)
    assert model.manifest.training["tuned_rows"] == ["FINE"]
    assert model.manifest.training["start"]["training"]["steps_run"] == recipe(kind).steps
    assert bool(model.manifest.mixture) == (kind == "bert")


@pytest.mark.parametrize(
    ("changes", "options", "message"),
    [
        (["hidden=32"], {}, r"another shape \(hidden\)"),
        ([], {"rows": ["MEDIUM"]}, "Unknown criterion 'MEDIUM'"),
        ([], {"rows": ["FINE"], "start": None}, "needs --start"),
    ],
)
def test_a_start_that_does_not_fit_is_refused(
    toy_corpora, starts, tmp_path, changes, options, message
):
    options = {"start": starts["lstm"]} | options
    with pytest.raises(CijieError, match=message):
        train(find_corpora(toy_corpora), recipe("lstm", *changes), tmp_path, **options)


def test_a_start_of_another_kind_or_text_is_refused(toy_corpora, starts, tmp_path):
    with pytest.raises(CijieError, match="of the kind bert"):
        train(find_corpora(toy_corpora), recipe("lstm"), tmp_path / "a", start=starts["bert"])
    other = shutil.copytree(toy_corpora, tmp_path / "corpora")
    (other / "FINE" / "train.txt").write_text("风筝 飞 了\n", encoding="utf-8")
    with pytest.raises(CijieError, match=r"other text \(FINE\)"):
        train(find_corpora(other), recipe("lstm"), tmp_path / "b", start=starts["lstm"])
