import shutil

import pytest
import torch

from cijie.core.engine import Engine
from cijie.core.errors import CijieError
from cijie.core.models.lexicon import Lexicon
from cijie.core.models.loading import load_model
from cijie.core.models.manifest import COUNTS, Manifest
from cijie.core.networks.runner import load_bert
from cijie.trainer.continuing import fitted
from cijie.trainer.data.corpora import find_corpora
from cijie.trainer.recipes import preset
from cijie.trainer.recounting import recount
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
    assert model.manifest.mixture == Manifest.load(starts[kind]).mixture


@pytest.mark.parametrize(
    ("changes", "options", "message"),
    [
        (["hidden=32"], {}, r"another shape \(hidden\)"),
        (["hidden=16"], {}, r"another shape \(hidden\)"),
        (["hidden=32", "imitating=true"], {}, r"another shape \(hidden\)"),
        (["head_size=0", "imitating=true"], {}, r"another shape \(head_size\)"),
        (["imitating=true"], {"start": None}, "Imitating needs an lstm as --start"),
        (["imitating=true"], {"rows": ["FINE"]}, "takes no --row"),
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


@pytest.mark.parametrize("name", ["lstm", "lstm-cpu", "lstm-rows"])
def test_a_width_that_is_not_set_follows_the_start(starts, name):
    assert fitted(preset(name), starts["lstm"], Manifest.load(starts["lstm"])).shape.hidden == 24


def test_a_slimmer_model_learns_to_cut_as_its_start(toy_corpora, starts, tmp_path):
    def distance(steps):
        folder = tmp_path / str(steps)
        slim = recipe("lstm", "hidden=6", f"steps={steps}", "learning_rate=0.01", stage="-slim")
        model = train(find_corpora(toy_corpora), slim, folder, start=starts["lstm"])
        assert model.manifest.network["hidden"] == 6
        assert model.manifest.mixture == Manifest.load(starts["lstm"]).mixture
        wide, ours = chances("lstm", starts["lstm"]), chances("lstm", folder / "model")
        return sum(abs(ours[name] - wide[name]).mean() for name in wide)

    assert distance(100) < distance(1) / 2


def test_only_the_gold_takes_an_imitator_past_its_start(toy_corpora, tmp_path):
    def dev_f1(name, plan, **options):
        model = train(find_corpora(toy_corpora), plan, tmp_path / name, **options)
        return min(model.manifest.training["dev_f1"].values())

    def imitated(share):
        plan = recipe("lstm", "steps=60", f"gold_share={share}", stage="-slim")
        return dev_f1(str(share), plan, start=tmp_path / "start" / "model")

    assert dev_f1("start", recipe("lstm", "steps=1", "learning_rate=0")) < 0.8
    assert imitated(0) < 0.8
    assert imitated(0.8) == 1


def test_a_start_of_another_kind_or_other_corpora_is_refused(toy_corpora, starts, tmp_path):
    corpora = find_corpora(toy_corpora)
    with pytest.raises(CijieError, match="of the kind bert"):
        train(corpora, recipe("lstm"), tmp_path, start=starts["bert"])
    with pytest.raises(CijieError, match=r"own \(COARSE, FINE\), and differ in FINE"):
        train(corpora[:1], recipe("lstm"), tmp_path, start=starts["lstm"])


@pytest.fixture(scope="module")
def more_text(toy_corpora, tmp_path_factory):
    """Its new characters and pairs are frequent, and sort before the old ones."""
    folder = shutil.copytree(toy_corpora, tmp_path_factory.mktemp("more") / "corpora")
    with (folder / "FINE" / "train.txt").open("a", encoding="utf-8") as file:
        file.write("一丁 七万 三丈\n" * 40)
    return folder


@pytest.mark.parametrize("kind", SMALL)
def test_a_recount_has_the_new_counts_and_cuts_other_text_as_before(
    more_text, starts, tmp_path, kind
):
    earlier = Manifest.load(starts[kind])

    manifest = recount(starts[kind], find_corpora(more_text), tmp_path)

    assert manifest.data["FINE"]["sentences"] == 240
    assert manifest.training["trained_on"] == earlier.data
    assert manifest.calibration == earlier.calibration
    lexicon = Lexicon.load(tmp_path / COUNTS, (*manifest.criteria, "UNC"))
    assert lexicon.evidence(["七万"], "FINE")["七万"].whole == 40
    before, after = chances(kind, starts[kind]), chances(kind, tmp_path)
    assert all(after[name].tolist() == before[name].tolist() for name in before)


def test_training_goes_on_over_more_text_with_each_embedding_at_its_string(
    more_text, starts, tmp_path
):
    model = train(
        find_corpora(more_text), recipe("lstm", "learning_rate=0"), tmp_path, start=starts["lstm"]
    )

    assert model.lexicon.evidence(["七万"], "FINE")["七万"].whole == 40
    before, after = chances("lstm", starts["lstm"]), chances("lstm", tmp_path / "model")
    assert after["FINE"] == pytest.approx(before["FINE"], abs=1e-4)


def test_the_recount_command_says_what_grew_and_overwrites_nothing(
    cijie, more_text, starts, tmp_path
):
    result = cijie("recount", more_text, "--model", starts["lstm"], "--out", tmp_path)
    was = Manifest.load(starts["lstm"]).data["FINE"]["characters"]
    assert f"FINE\t{was + 240:,} characters (was {was:,})" in result.stdout
    with pytest.raises(CijieError, match="already exists"):
        recount(starts["lstm"], find_corpora(more_text), tmp_path)
