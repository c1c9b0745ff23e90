import os
import signal
import socket
import subprocess
import sys

import pytest
import torch

from cijie.core.engine import Engine
from cijie.core.errors import CijieError
from cijie.core.models.loading import load_model
from cijie.core.networks.runner import load_bert
from cijie.trainer.checkpoint import CHECKPOINT
from cijie.trainer.data.corpora import find_corpora
from cijie.trainer.evaluation.ablations import record, recorded, run_experiment
from cijie.trainer.recipes import preset
from cijie.trainer.training import train

SMALL = ["steps=150", "batch_units=150", "hidden=24", "learning_rate=0.02", "evaluations=5"]
ONE_THREAD = os.environ | {"OMP_NUM_THREADS": "1"}


def command(corpora, out):
    settings = [word for setting in SMALL for word in ("--set", setting)]
    return [sys.executable, "-m", "cijie", "train", corpora, "--out", out, *settings]


def checkpoint(folder):
    return torch.load(folder / CHECKPOINT, weights_only=True)


def assert_learned(model):
    rows = Engine(model).compare("王建华喜欢两个风筝。")
    assert list(rows) == ["COARSE", "FINE", "UNC"]
    assert str(rows["COARSE"]) == "王建华 喜欢 两个 风筝 。"
    assert str(rows["FINE"]) == "王 建华 喜欢 两 个 风筝 。"
    assert list(model.manifest.grader.slips) == ["COARSE", "FINE"]


@pytest.fixture(autouse=True)
def _one_thread():
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="needs SIGKILL")
def test_a_killed_run_resumes_to_the_same_weights(toy_corpora, tmp_path):
    killed, unbroken = tmp_path / "killed", tmp_path / "unbroken"
    with subprocess.Popen(
        command(toy_corpora, killed), stderr=subprocess.PIPE, env=ONE_THREAD
    ) as run:
        assert any(b"min left" in line for line in run.stderr)
        run.send_signal(signal.SIGKILL)
    stopped_at = checkpoint(killed)["state"]["step"]
    assert 0 < stopped_at < 150

    corpora, recipe, seen = find_corpora(toy_corpora), preset("lstm-cpu").changed(SMALL), []
    with pytest.raises(CijieError, match=r"other settings \(seed\)"):
        train(corpora, recipe.changed(["seed=2"]), killed)
    model = train(corpora, recipe, killed, report=seen.append)
    train(corpora, recipe, unbroken)

    assert seen[0].step == stopped_at + 1
    theirs = checkpoint(unbroken)["weights"]
    assert all(weight.equal(theirs[name]) for name, weight in checkpoint(killed)["weights"].items())
    scores = model.manifest.training["dev_f1"].values()
    assert sum(scores) / 2 == pytest.approx(checkpoint(killed)["state"]["best_f1"])
    assert_learned(load_model(killed / "model"))


@pytest.mark.slow
def test_two_processes_train_one_model(toy_corpora, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    world = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(port), "WORLD_SIZE": "2"}
    if sys.platform == "linux":
        world["GLOO_SOCKET_IFNAME"] = "lo"
    runs = [
        subprocess.Popen(
            [*command(toy_corpora, tmp_path), "--minutes", "5"],
            env=ONE_THREAD | world | {"RANK": rank, "LOCAL_RANK": rank, "CUDA_VISIBLE_DEVICES": ""},
        )
        for rank in "01"
    ]
    try:
        assert [run.wait(timeout=300) for run in runs] == [0, 0]
    finally:
        for run in runs:
            run.kill()
    model = load_model(tmp_path / "model")
    assert model.manifest.training["processes"] == 2
    assert_learned(model)


def test_minutes_end_a_run_before_its_steps(toy_corpora, tmp_path):
    recipe = preset("lstm-cpu").changed([*SMALL, "steps=100000000"])
    model = train(find_corpora(toy_corpora), recipe, tmp_path, minutes=0.01)
    assert 0 < model.manifest.training["steps_run"] < recipe.steps
    assert (tmp_path / "model" / "manifest.json").exists()


def test_a_bert_trains_and_teaches_an_lstm(toy_corpora, tmp_path, monkeypatch):
    monkeypatch.setenv("CIJIE_CACHE", str(tmp_path / "cache"))
    corpora = find_corpora(toy_corpora)
    small = "layers=2 shared_layers=1 rank=4 steps=40 batch_units=60 learning_rate=0.002"
    train(corpora, preset("bert").changed([*small.split(), "evaluations=1"]), tmp_path / "bert")
    teacher = tmp_path / "bert" / "model"
    assert_learned(load_bert(teacher, torch.device("cpu")))

    recipe = preset("lstm").changed([*SMALL, "teacher_units=200"])
    student = train(corpora, recipe, tmp_path / "lstm", teacher=teacher)

    assert student.manifest.training["teacher"]
    assert_learned(student)
    with pytest.raises(CijieError, match="must be a bert model"):
        train(corpora, recipe, tmp_path / "other", teacher=tmp_path / "lstm" / "model")


@pytest.mark.slow
def test_suns_steps_switch_on_one_thing_at_a_time(toy_corpora, tmp_path):
    corpora = find_corpora(toy_corpora / "COARSE")
    settings = [*SMALL, "steps=40", "evaluations=1"]
    outcome = run_experiment("sun-steps", corpora, tmp_path / "runs", settings, lambda _: None)
    record(tmp_path / "ablations.json", "sun-steps", outcome)

    runs = recorded(tmp_path / "ablations.json")["sun-steps"]["runs"]
    steps = ("dense_dictionary", "dictionary_dropout", "coining")
    switched_on = [[run["settings"][step] > 0 for step in steps] for run in runs[1:]]
    assert switched_on == [[True, False, False], [True, True, False], [True, True, True]]
    assert list(runs[0]["scores"]) == ["no dictionary"]
    assert all(run["scores"]["test dictionary"]["f1"] > 0.9 for run in runs[1:])
