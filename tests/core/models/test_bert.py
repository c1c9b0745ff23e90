import hashlib
import shutil
import subprocess
import sys
import threading
from dataclasses import asdict, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub
import pytest
import torch
import transformers
from filelock import FileLock

from cijie.core.engine import Engine
from cijie.core.errors import CijieError
from cijie.core.models.bert import base
from cijie.core.models.bert.shape import BertShape
from cijie.core.models.loading import load_model
from cijie.core.models.manifest import Manifest
from cijie.core.models.vocabulary import Vocabulary
from cijie.core.networks.bert import BertNetwork
from cijie.core.networks.runner import load_bert
from cijie.core.text.alignment import from_words
from cijie.trainer.building import save_model
from cijie.trainer.data.counting import count_strings
from cijie.trainer.data.text import TrainingText

LINES = ["研究生命的起源", "南京市长江大桥", "他說的確實在理，ok？", "好", "长江的起源" * 9]
SHAPE = BertShape(layers=3, shared_layers=2, rank=2, rows=3, added_symbols=2)
FILES = {"config.json": b"{}", "vocab.txt": b"[UNK]", "model.safetensors": b"x" * 100}
REPOSITORY = "models--google-bert--bert-base-chinese"


@pytest.fixture(scope="module")
def small_base(tmp_path_factory):
    folder = tmp_path_factory.mktemp("base")
    sizes = {"vocab_size": 110, "hidden_size": 24, "intermediate_size": 32, "num_hidden_layers": 3}
    torch.manual_seed(0)
    bert = transformers.BertModel(transformers.BertConfig(**sizes))
    for weight in bert.parameters():
        torch.nn.init.normal_(weight, std=0.4)
    bert.save_pretrained(folder)
    (folder / "vocab.txt").touch()
    return folder


@pytest.fixture
def cache(small_base, tmp_path, monkeypatch):
    monkeypatch.setenv("CIJIE_BERT_BASE", str(small_base))
    monkeypatch.setenv("CIJIE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def random_model(folder, shape=SHAPE, seed=0):
    torch.manual_seed(seed)
    network = BertNetwork(shape, base.base_folder())
    for weight in network.learned_weights().values():
        weight.normal_(std=0.3)
    corpora = [[from_words(w)] for w in (["研究", "生命"], ["长江", "大桥"])]
    lexicon, _ = count_strings(TrainingText.of(corpora, 1), ["A", "B", "UNC"], 1)
    vocabulary = Vocabulary({c: 104 + n for n, c in enumerate("研究生命长江的好")}, 100)
    manifest = Manifest("bert", ["A", "B"], 32, asdict(shape), {}, {})
    save_model(folder, network, vocabulary, lexicon, manifest)
    return folder


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"shared_layers": 0},
        {"layers": 2, "shared_layers": 6},
        {"layers": 1},
        {"rank": 0},
        {"interface": False},
        {"shared_layers": 0, "rank": 0, "interface": False},
    ],
)
def test_every_shape_is_served_as_it_was_trained(cache, tmp_path, change):
    folder = random_model(tmp_path / "model", replace(SHAPE, **change))
    served, trained = Engine(load_model(folder)), Engine(load_bert(folder, torch.device("cpu")))
    for criteria in (["B"], ["UNC", "A"]):
        batches = served.batch(LINES, criteria), trained.batch(LINES, criteria)
        for line, ours, theirs in zip(LINES, *batches, strict=True):
            (alone,) = served.batch([line], criteria)
            for name, row in ours.items():
                assert row.probabilities == pytest.approx(theirs[name].probabilities, abs=1e-5)
                assert row.resemblance == pytest.approx(theirs[name].resemblance, abs=1e-5)
                assert list(row.probabilities) == list(alone[name].probabilities)
                assert row.resemblance == alone[name].resemblance


def test_a_light_install_serves_bert_and_says_what_training_needs(cache, tmp_path):
    def run_without_torch(*arguments):
        program = "import sys; sys.modules['torch'] = None; from cijie.cli import main; main()"
        command = [sys.executable, "-c", program, *map(str, arguments)]
        return subprocess.run(command, input="好", capture_output=True, encoding="utf-8")

    folder = random_model(tmp_path / "model")
    assert run_without_torch("segment", "--model", folder).stdout == "好\n"
    refused = run_without_torch("train", tmp_path, "--out", tmp_path / "run")
    assert refused.returncode == 1
    assert "needs torch" in refused.stderr
    assert refused.stderr.count("\n") == 1


def test_only_outdated_copies_are_removed(cache, tmp_path):
    def prepare(folder):
        load_model(folder)
        return f"bert-{Manifest.load(folder).checksum[:16]}-v2"

    names = ("kept", "moved", "deleted", "retrained")
    copies = {n: prepare(random_model(tmp_path / n, seed=seed)) for seed, n in enumerate(names)}
    prepare((tmp_path / "moved").rename(tmp_path / "elsewhere"))
    shutil.rmtree(tmp_path / "deleted")
    outdated = [f"bert-{'0' * 16}-v1.onnx", f".partial-a/bert-{'0' * 16}-v2/weights.bin"]
    others = ["bert-mine-v1.onnx", ".partial-b/model-labelled.npy"]
    for path in (cache / name for name in outdated + others):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()

    newest = prepare(random_model(tmp_path / "retrained", seed=9))

    left = {path.name for path in cache.iterdir() if path.suffix != ".lock"}
    assert left == {copies["kept"], copies["moved"], newest, "bert-mine-v1.onnx", ".partial-b"}


def test_a_damaged_base_is_named(cache, small_base, tmp_path, monkeypatch):
    folder = random_model(tmp_path / "model")
    damaged = shutil.copytree(small_base, tmp_path / "damaged")
    (damaged / "model.safetensors").write_bytes(b"half")
    monkeypatch.setenv("CIJIE_BERT_BASE", str(damaged))
    with pytest.raises(CijieError, match=r"Could not prepare bert .*damaged\.$"):
        load_model(folder)
    assert not list(cache.glob("bert-*"))


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A hub on loopback with a tiny base. Gives the paths that it was asked for."""
    asked = []

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            content = FILES.get(self.path.rpartition("/")[2], b"")
            self.send_response(200)
            self.send_header("Content-Length", str(len(content)))
            self.send_header("ETag", f'"{hashlib.sha256(content).hexdigest()}"')
            self.send_header("X-Repo-Commit", base.BASE_REVISION)
            self.end_headers()
            return content

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        template = url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(huggingface_hub.constants, "ENDPOINT", url)
        monkeypatch.setattr(huggingface_hub.constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(base, "BASE_BYTES", 100)
        monkeypatch.setattr(base, "_CHECKSUM", hashlib.sha256(b"x" * 100).hexdigest())
        monkeypatch.delenv("CIJIE_BERT_BASE", raising=False)
        yield asked
        server.shutdown()


def test_the_download_is_pinned_and_its_bar_only_advances(hub):
    shares = []
    folder = base.base_folder(lambda _, share: shares.append(share))
    assert folder.name == base.BASE_REVISION
    assert {path.split("/")[-2] for path in hub if "/resolve/" in path} == {base.BASE_REVISION}
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_two_bars_of_one_download_show_as_one(hub, monkeypatch):
    def download_as_xet_does(*arguments, tqdm_class, **options):
        received, written = tqdm_class(), tqdm_class()
        for bar, size in ((received, 60), (written, 20), (received, 40), (written, 80)):
            bar.update(size)
        raise OSError("cut off")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download_as_xet_does)
    shares = []
    with pytest.raises(CijieError, match="cut off"):
        base.base_folder(lambda _, share: shares.append(share))
    assert shares == [0.6, 0.6, 1, 1]


@pytest.mark.parametrize("is_right", [True, False])
def test_a_copy_under_another_revision_is_used_if_its_weights_are_right(hub, tmp_path, is_right):
    snapshot = tmp_path / REPOSITORY / "snapshots" / ("b" * 40)
    snapshot.mkdir(parents=True)
    for name, content in FILES.items():
        (snapshot / name).write_bytes(content if is_right else b"other")
    (tmp_path / REPOSITORY / "refs").mkdir()
    (tmp_path / REPOSITORY / "refs" / "main").write_text(snapshot.name)
    assert (base.base_folder() == snapshot) == is_right
    assert bool(hub) != is_right
    assert (snapshot / "model.safetensors").exists()


def test_partial_downloads_are_removed_unless_they_are_running(hub, tmp_path):
    blobs = tmp_path / REPOSITORY / "blobs"
    blobs.mkdir(parents=True)
    for name in ("killed.1.incomplete", "killed.2.incomplete", "running.1.incomplete"):
        (blobs / name).touch()
    with FileLock(tmp_path / ".locks" / REPOSITORY / "running.lock"):
        base.base_folder()
    assert [path.name for path in blobs.glob("*.incomplete")] == ["running.1.incomplete"]
